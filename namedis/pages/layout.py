"""Where each word of a page stands: in which block, and beside what."""

import re
from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.pages.page import BLOCK, Page
from namedis.text.characters import BREAK, PUNCTUATION, UPPER
from namedis.text.detection import ENGLISH, languages_of
from namedis.text.lexicon import rarity
from namedis.text.tokens import Tokens, tokenise

TITLE_BAR = re.compile(r" (?:[-–—|·•»]|::) ")
_PROSE_WORDS = 10
"""The paper's rule: a shorter block is navigation."""


class Layout(Struct, frozen=True, eq=False):
    """A page's title, snippet, body and URL as one run of words. Arrays have an entry per word."""

    tokens: Tokens
    words: int
    """How many words the page has. Those after them are the URL's."""
    snippet: int
    """The snippet's block. The title's come before it, and the body's after."""
    blocks: NDArray[np.intp]
    prose: NDArray[np.bool_]
    """The word belongs to the paper's text."""
    capital: NDArray[np.bool_]
    lengths: NDArray[np.intp]
    joined: NDArray[np.bool_]
    """Only space separates the word from the next, or the full stop of an initial."""
    rarities: NDArray[np.uint8]
    """How rare the word is in whichever language it is commonest."""
    languages: Mapping[str, NDArray[np.intp]]
    """The places of each language's words, the main language first. Empty for plain English."""

    @property
    def language(self) -> str:
        """The ISO 639 code of the page's main language. It is English if nothing tells."""
        return next(iter(self.languages), ENGLISH)


def lay_out(page: Page, address: tuple[str, str] = ("", "")) -> Layout:
    """Tokenise a page and the host and path of its URL, once for all that is drawn from it."""
    # A title's parts are blocks of their own, since one is usually the name of the site.
    head = [part.replace(BLOCK, " ") for part in (*TITLE_BAR.split(page.title), page.snippet)]
    tail = (part.replace(BLOCK, " ") for part in address)
    tokens = tokenise(BLOCK.join([*head, page.body, *tail]))
    kinds, starts, ends = tokens.kinds, tokens.starts, tokens.ends
    breaks = (kinds == BREAK).nonzero()[0]
    blocks = _count_before(breaks, starts)
    marks = _count_before((kinds == PUNCTUATION).nonzero()[0], starts)
    heading, words = starts.searchsorted(breaks[[len(head) - 1, -2]]).tolist()
    prose = np.bincount(blocks)[blocks] >= (_PROSE_WORDS if page.has_blocks else 0)
    prose[:heading], prose[words:] = True, False
    lengths = ends - starts
    joined = np.zeros(len(starts), bool)
    joined[:-1] = (blocks[1:] == blocks[:-1]) & (marks[1:] - marks[:-1] <= (lengths[:-1] == 1))
    capital = kinds[starts] == UPPER
    rarities = rarity(tokens.terms)
    languages = languages_of(tokens, rarities[:words], blocks[:words])
    return Layout(
        tokens, words, len(head) - 1, blocks, prose, capital, lengths, joined, rarities, languages
    )


def _count_before(places: NDArray[np.intp], starts: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many of the places come before each word."""
    return np.bincount(starts.searchsorted(places), minlength=len(starts) + 1)[:-1].cumsum()
