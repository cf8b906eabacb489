"""The words that are kept of a page: counted for the papers' methods, and spelt for display."""

from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.evidence.vocabulary import Vocabulary, weightiest
from namedis.evidence.weighing import CLOSE, PAGE, PROSE, WIDE, WeighedTerms
from namedis.pages.layout import Layout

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
    """Everything is as the page first writes it."""

    words: dict[int, str]
    """By term: the weightiest cues, the bag's most frequent terms, and the two lists below."""
    keywords: list[str]
    phrases: list[str]


def spell(evidence: WeighedTerms, counts: WordCounts, shared: bool) -> Spelling:
    """Spell the terms that may be shown."""
    cues, commonest = _SPELT[shared]
    vocabulary, frequent = evidence.terms.vocabulary, weightiest(counts.counts[2], commonest)
    showable = evidence.best[evidence.terms.showable[evidence.best]]
    single = vocabulary.single[showable]
    keywords = _one_at_each_place(vocabulary, showable[single], _KEYWORDS)
    phrases = _one_at_each_place(vocabulary, showable[~single], _PHRASES)
    chosen = {*evidence.best[:cues].tolist(), *keywords, *phrases}
    words: dict[int, str] = {}
    if counts.vocabulary is vocabulary:
        chosen.update(frequent.tolist())
    else:
        words = dict(zip(*counts.vocabulary.spell(frequent), strict=True))
    indexes = sorted(chosen)
    terms, texts = vocabulary.spell(np.array(indexes, np.intp))
    words.update(zip(terms, texts, strict=True))
    text_of = dict(zip(indexes, texts, strict=True)).__getitem__
    return Spelling(words, list(map(text_of, keywords)), list(map(text_of, phrases)))


def _one_at_each_place(vocabulary: Vocabulary, terms: NDArray[np.intp], count: int) -> list[int]:
    """A word can give two terms, such as its stem and itself. Only one of them is shown."""
    starts, firsts, shown = vocabulary.tokens.starts.data, vocabulary.firsts.data, dict[int, int]()
    for term in terms[: 2 * count].tolist():
        shown.setdefault(starts[firsts[term]], term)
    return list(shown.values())[:count]
