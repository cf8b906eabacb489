"""A page's cues: its terms, weighed by how much each says about one person.

A term is counted in several views of the page, such as the words close to the name. What does not
depend on the name is in `PageTerms`, which all the names of a page share.
"""

from bisect import bisect, bisect_left
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.evidence.features import CUE, IDF_POWER, IDF_UNIT, MAX_CUES
from namedis.evidence.vocabulary import (
    MAX_COUNT,
    Occurrences,
    Pairs,
    collect,
    phrases_at,
    weightiest,
    words_at,
)
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.characters import DIGIT, UPPER
from namedis.text.lexicon import FURNITURE, STOP, UNLISTED

CLOSE_WORDS, WIDE_WORDS = 12, 60
_BESIDE_WORDS = 4
_WORDS_PER_MENTION = 300
"""A page that names the person once in so many words of prose is taken to be half about them."""
_MAX_IDF = 9.0
_NUMBER_IDF = np.array([0, 0.5, 0.5, 5, 4.5, 7])
"""By length: a day or a count says little, a year something, a postcode much."""
_WORD_IDF = np.clip((np.arange(UNLISTED + 1) - 45) * 0.07, 0.1, _MAX_IDF)
"""By rarity. The line follows the document frequencies of words in web pages."""
_DAMPED = np.concatenate([[0], 1 + np.log(np.arange(1, MAX_COUNT + 1))])
_NAME_RARITY = 100
"""A capitalised word that is rarer than this may be the name of a person or a place."""


class Blend(NamedTuple):
    """How much each view counts. docs/accuracy.md shows what each is worth."""

    close: float = 1.5
    wide: float = 1.0
    block: float = 0.5
    prose: float = 0.5
    page: float = 1.0
    phrases: float = 1.3
    capitals: float = 0.25
    """The bonus of a term that is always capitalised, as a name is."""
    beside: float = 3.0
    """The words next to the full name. They take the whole page's place in a passing mention."""


CLOSE, WIDE, IN_BLOCK, PROSE, PAGE, BESIDE, OWN, SMALL = range(8)
"""What a word can be: near the name (`WIDE` takes in the URL), in a block that holds the name, in
the prose, anywhere, next to the full name, a part of the name, and not capitalised."""
_VIEWS = np.array([CLOSE, WIDE, IN_BLOCK, PROSE, PAGE, PAGE, BESIDE])
"""The mark that each view of `Blend` counts."""
_SHARES = np.array([[0.5, 1], [0.5, 1], [0.5, 1], [0, 1], [0, 1], [1, 0], [0.5, 1]])
"""What a phrase and a word weigh in each view. Near the name a phrase's words count as well."""


class PageTerms:
    """A page's words and capitalised phrases, with all that holds of them for any name."""

    def __init__(self, layout: Layout, written: NDArray[np.uint32]) -> None:
        """`written` has each word's term before stemming."""
        self.layout = layout
        terms, pairs = layout.tokens.terms, _capitalised_pairs(layout)
        parts = [words_at(terms, (layout.rarities != STOP).nonzero()[0])]
        if written is terms:
            parts.append(phrases_at(terms, pairs))
        else:
            # Two stock words, as in the name of a news agency, make no telling phrase.
            telling = np.maximum(layout.rarities[pairs[0]], layout.rarities[pairs[1]]) > FURNITURE
            pairs = pairs[0][telling], pairs[1][telling]
            parts += [phrases_at(terms, pairs), *_names_as_written(layout, written, pairs)]
        self.vocabulary = vocabulary = collect(layout.tokens, *parts)
        self.prose_words = np.count_nonzero(layout.prose)
        firsts, single = vocabulary.firsts, vocabulary.single
        lengths, kinds = layout.lengths[firsts], layout.tokens.kinds[layout.tokens.starts[firsts]]
        rarities = layout.rarities[firsts], layout.rarities[vocabulary.lasts]
        idf, numbers = _WORD_IDF.take(rarities[0]), kinds == DIGIT
        idf[(lengths == 1) & (kinds >= DIGIT)] = _WORD_IDF[0]
        idf[numbers] = _NUMBER_IDF.take(lengths[numbers], mode="clip")
        self.idf = np.minimum(idf + _WORD_IDF.take(rarities[1]) * ~single, _MAX_IDF)
        """Each term's inverse document frequency, as far as word lists can tell it."""
        self.scales = _SHARES.take(single, axis=1) * self.idf**IDF_POWER
        """A row for each view of `Blend`: what one occurrence of each term weighs there."""
        self.capital = kinds == UPPER
        self.showable = (np.maximum(*rarities) > FURNITURE) & (firsts < layout.words)
        """The term is no number, letter or furniture, so a profile may show it."""
        self.showable &= (lengths > 1) & ~numbers
        sums = np.bincount(layout.blocks, layout.tokens.terms >> 12).astype(np.int64)
        self.checksums = np.concatenate([sums % 255 + 1, [0]])
        """For each block, a number from 1 to 255 that follows from its words; and then 0."""


class WeighedTerms(Struct, frozen=True, eq=False):
    """A page's terms for one name. `weights` has an entry for each term of the vocabulary."""

    terms: PageTerms
    mentions: Mentions
    counts: NDArray[np.uint8]
    """A row for each mark."""
    weights: NDArray[np.float64]
    best: NDArray[np.intp]
    """The terms that become the page's cues, weightiest first."""

    def packed_cues(self) -> bytes:
        """The `CUE` records of the best terms."""
        if not len(self.best):
            return b""
        chosen = np.sort(self.best)
        cues = np.empty(len(chosen), CUE)
        cues["term"] = self.terms.vocabulary.terms[chosen]
        cues["weight"] = self.weights[chosen] * (254 / self.weights[self.best[0]]) + 1
        cues["idf"] = self.terms.idf[chosen] / IDF_UNIT + 0.5
        cues["block"] = self._first_blocks(chosen)
        return cues.tobytes()

    def _first_blocks(self, chosen: NDArray[np.intp]) -> NDArray[np.int64]:
        """For each term, the checksum of the first block that holds it and not the name, or 0."""
        blocks, vocabulary = self.terms.layout.blocks, self.terms.vocabulary
        checksums = self.terms.checksums
        unnamed = np.arange(len(checksums))
        unnamed[blocks[self.mentions.places]] = len(checksums) - 1
        firsts = np.minimum.reduceat(unnamed[blocks[vocabulary.places]], vocabulary.openings)
        found: NDArray[np.int64] = checksums[firsts[chosen]]
        return found


def weigh(
    terms: PageTerms, mentions: Mentions, marks: NDArray[np.bool_], blend: Blend
) -> WeighedTerms:
    """Sum the views' TF.IDF vectors, each at unit length, so a long page drowns no window."""
    vocabulary = terms.vocabulary
    counts = vocabulary.count(marks)
    np.minimum(counts[BESIDE], 1, out=counts[BESIDE])
    vectors = _DAMPED.take(counts[_VIEWS]) * terms.scales
    # Every page has the name, so its words are no evidence.
    vectors *= (counts[OWN] == 0) > mentions.own[vocabulary.lasts]
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-9
    named = len(mentions.places) * _WORDS_PER_MENTION
    central = named / (named + terms.prose_words) if np.count_nonzero(counts[BESIDE]) else 1
    shares = [*blend[:3], *(each * central for each in blend[3:6]), blend.beside * (1 - central)]
    weights = np.einsum("i,ij->j", shares / lengths, vectors)
    weights[terms.capital > counts[SMALL]] *= 1 + blend.capitals
    return WeighedTerms(terms, mentions, counts, weights, weightiest(weights, MAX_CUES))


def mark_words(layout: Layout, mentions: Mentions) -> NDArray[np.bool_]:
    """A row for each word, and a column for each mark from `CLOSE` to `SMALL`."""
    marks = np.zeros((len(layout.tokens), 8), bool)
    text, blocks = marks[: layout.words], layout.blocks.data
    marks[:, PAGE] = marks[layout.words :, WIDE] = True
    marks[:, PROSE], marks[:, OWN] = layout.prose, mentions.own
    text[:, SMALL] = ~layout.capital[: layout.words]
    full, start, end = set(mentions.full.tolist()), 0, 0
    for place, span in zip(mentions.places.tolist(), mentions.spans.tolist(), strict=True):
        text[max(place - CLOSE_WORDS, 0) : place + CLOSE_WORDS + 1, CLOSE] = True
        text[max(place - WIDE_WORDS, 0) : place + WIDE_WORDS + 1, WIDE] = True
        if place >= end:
            start, end = bisect_left(blocks, blocks[place]), bisect(blocks, blocks[place])
            marks[start:end, IN_BLOCK] = True
        if place in full:
            before = slice(max(span[0] - _BESIDE_WORDS, start), span[0])
            after = slice(span[1], min(span[1] + _BESIDE_WORDS, end))
            # A mention with hardly any small word beside it is a byline or a heading.
            capital = layout.capital.data
            if [*capital[before], *capital[after]].count(False) >= 2:
                marks[before, BESIDE] = marks[after, BESIDE] = True
    return marks


def _capitalised_pairs(layout: Layout) -> Pairs:
    """The places of each two capitalised words in a row, an initial between them skipped."""
    proper = layout.capital & (layout.lengths > 1) & (layout.rarities != STOP)
    firsts = (proper & layout.joined).nonzero()[0]
    seconds = firsts + 1
    seconds += (layout.lengths[seconds] == 1) & layout.capital[seconds] & layout.joined[seconds]
    whole = proper[seconds]
    return firsts[whole], seconds[whole]


def _names_as_written(
    layout: Layout, written: NDArray[np.uint32], pairs: Pairs
) -> list[Occurrences]:
    """Names count unstemmed as well, so that they match in pages of another language."""
    changed = layout.capital & (layout.rarities > _NAME_RARITY) & (written != layout.tokens.terms)
    either = changed[pairs[0]] | changed[pairs[1]]
    return [
        words_at(written, changed.nonzero()[0]),
        phrases_at(written, (pairs[0][either], pairs[1][either])),
    ]
