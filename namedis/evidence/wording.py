"""A page's words as its own languages have them: stems, real words, and their rarities there."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.detection import ENGLISH
from namedis.text.dictionary import dictionary, stems
from namedis.text.segmentation import UNSPACED_LANGUAGES, Words, segment
from namedis.text.tokens import Tokens, word_hashes

_LONGEST_STEMMED = 60
_NAME_SYLLABLE = 105
"""Two syllables of this rarity weigh as much as one unlisted word."""


def stemmed(layout: Layout) -> Layout:
    """Read each word in its language. An English page keeps the very layout that it came with."""
    foreign = {code: places for code, places in layout.languages.items() if code != ENGLISH}
    if not foreign:
        return layout
    tokens = layout.tokens
    terms, rarities = tokens.terms.copy(), layout.rarities.copy()
    for language in foreign.keys() - UNSPACED_LANGUAGES:
        places = foreign[language]
        terms[places], own = _stems_at(tokens, places, language)
        # A word that is common in another language, such as "login", stays common.
        rarities[places] = np.minimum(rarities[places], own)
    if "vi" in foreign:
        _raise_vietnamese_names(layout, foreign["vi"], rarities)
    return replace(layout, tokens=replace(tokens, terms=terms), rarities=rarities)


def _stems_at(
    tokens: Tokens, places: NDArray[np.intp], language: str
) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """The stems' terms and the rarities of some words. Only unlisted words meet the stemmer."""
    known = dictionary(language)
    words, firsts, owners = np.unique(tokens.terms[places], return_index=True, return_inverse=True)
    terms = known.word_stems.get(words, 0)
    unlisted = (terms == 0).nonzero()[0]
    starts, ends = tokens.starts[places[firsts[unlisted]]], tokens.ends[places[firsts[unlisted]]]
    spans = zip(starts.tolist(), np.minimum(ends, starts + _LONGEST_STEMMED).tolist(), strict=True)
    terms[unlisted] = word_hashes(stems([tokens.text[a:b].lower() for a, b in spans], language))
    return terms[owners], known.rarities(words, terms)[owners]


def _raise_vietnamese_names(
    layout: Layout, places: NDArray[np.intp], rarities: NDArray[np.uint8]
) -> None:
    """A name's syllables are common words, so only its run of capitals shows that it is rare."""
    opens = layout.capital[:-1] & layout.joined[:-1] & layout.capital[1:]
    named = places[(np.append(opens, False) | np.append(False, opens))[places]]
    rarities[named] = np.maximum(rarities[named], _NAME_SYLLABLE)


def segmented(
    layout: Layout, mentions: Mentions, written: NDArray[np.uint32]
) -> tuple[Layout, Mentions, NDArray[np.uint32]]:
    """Put real words in place of the overlapping pairs of characters, but for the name's.

    `written` has each word's term before stemming. All three are given back for the new words.
    """
    tokens, kept, parts = layout.tokens, np.ones(len(written), bool), []
    for language in sorted(layout.languages.keys() & UNSPACED_LANGUAGES):
        places = layout.languages[language]
        places = places[~mentions.own[places]]
        kept[places] = False
        inside = np.zeros(len(tokens.text), bool)
        inside[tokens.starts[places]] = inside[tokens.ends[places] - 1] = True
        if inside.any():
            parts += segment(tokens.text, inside, language)
    others = Words(tokens.starts, tokens.ends, tokens.terms, layout.rarities).at(kept)
    columns = [np.concatenate(column) for column in zip(others, *parts, strict=True)]
    order = columns[0].argsort(kind="stable")
    starts, ends, terms, rarities = (column[order] for column in columns)
    # Each new word takes its block and the like from the pair in which it starts.
    origins, old = tokens.starts.searchsorted(starts, "right") - 1, order < len(others.terms)
    layout = replace(
        layout,
        tokens=replace(tokens, starts=starts, ends=ends, terms=terms),
        words=int(origins.searchsorted(layout.words)),
        blocks=layout.blocks[origins],
        prose=layout.prose[origins],
        capital=layout.capital[origins],
        lengths=ends - starts,
        joined=layout.joined[origins],
        rarities=rarities,
    )
    places, full = (
        np.minimum(origins.searchsorted(each), len(origins) - 1)
        for each in (mentions.places, mentions.full)
    )
    spans, own = origins.searchsorted(mentions.spans), mentions.own[origins] & old
    mentions = replace(mentions, places=places, full=full, spans=spans, own=own)
    return layout, mentions, np.where(old, written[origins], terms)
