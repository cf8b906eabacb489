"""The words that are kept of a page: counted for the papers' methods, and spelt for display."""

from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.evidence.vocabulary import Vocabulary, weightiest
from namedis.evidence.weighing import CLOSE, PAGE, PROSE, WIDE, WeighedTerms
from namedis.pages.layout import Layout
from namedis.text.folding import lowered, well_formed

_BAG_TERMS = (100, 200, 800)
"""The most frequent terms that are kept of the close window, the wide one and the whole text."""
_KEYWORDS, _PHRASES = 12, 6
_SPELT = {False: (48, 16), True: (24, 6)}
"""The weightiest and the most frequent terms that are spelt, by whether names share the page."""


class WordCounts(Struct, frozen=True, eq=False):
    """Words as they are written, without English stop words: a row for each of three contexts."""

    vocabulary: Vocabulary
    counts: NDArray[np.uint8]

    @classmethod
    def of(
        cls, layout: Layout, vocabulary: Vocabulary, marked: NDArray[np.uint8], shared: bool
    ) -> Self:
        """A page with no prose at all is taken whole.

        Of a page that is `shared` among names, each keeps the wide window as its whole text, so
        that an article's words are not stored again for everybody in it.
        """
        whole = PROSE if np.count_nonzero(marked[PROSE]) else PAGE
        words = vocabulary.single & (vocabulary.firsts < layout.words)
        counts = marked.take([CLOSE, WIDE, whole], axis=0) * words
        if shared and np.count_nonzero(counts[1]):
            counts[2], counts[1] = counts[1], 0
        return cls(vocabulary, counts)

    def packed_bags(self) -> tuple[bytes, bytes, bytes]:
        return self._packed(0), self._packed(1), self._packed(2)

    def _packed(self, level: int) -> bytes:
        counts = self.counts[level]
        kept = counts.nonzero()[0]
        if len(kept) > _BAG_TERMS[level]:
            kept = np.sort(kept[weightiest(counts[kept], _BAG_TERMS[level])])
        return b"".join([self.vocabulary.terms[kept].astype("<u4").data, counts[kept].data])


class Spelling(NamedTuple):
    """The fields of `Features` that spell a page's terms."""

    keywords: str
    phrases: str
    terms: bytes
    others: str


def spell(evidence: WeighedTerms, counts: WordCounts, shared: bool) -> Spelling:
    """Spell the terms that may be shown: the weightiest cues, and the bag's most frequent words."""
    cues, commonest = _SPELT[shared]
    vocabulary, frequent = evidence.terms.vocabulary, weightiest(counts.counts[2], commonest)
    showable = evidence.best[evidence.terms.showable[evidence.best]]
    single = vocabulary.single[showable]
    # A word can give two terms, its stem and itself. Only the weightier is shown.
    twice = 1 + bool(evidence.terms.layout.languages)
    words, pairs = showable[single][: twice * _KEYWORDS], showable[~single][: twice * _PHRASES]
    chosen = [words, pairs, evidence.best[:cues]]
    if counts.vocabulary is vocabulary:
        spelt = vocabulary.spell(np.concatenate([*chosen, frequent]))
    else:
        spelt = vocabulary.spell(np.concatenate(chosen)) + counts.vocabulary.spell(frequent)
    keywords = _first_terms(spelt[: len(words)], _KEYWORDS)
    phrases = _first_terms(spelt[len(words) :][: len(pairs)], _PHRASES)
    others = dict(spelt[len(words) + len(pairs) :])
    listed = [*keywords.values(), *phrases.values()]
    for term in listed:
        others.pop(term, None)
    return Spelling(
        well_formed(" ".join(keywords)),
        well_formed("\n".join(phrases)),
        np.array([*others, *listed], "<u4").tobytes(),
        well_formed(lowered("\n".join(others.values()))),
    )


def _first_terms(spelt: list[tuple[int, str]], count: int) -> dict[str, int]:
    """So many distinct texts, each with the first term that it spells."""
    terms: dict[str, int] = {}
    for term, text in spelt:
        terms.setdefault(text, term)
    return dict(islice(terms.items(), count))
