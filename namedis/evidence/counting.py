"""The words that are kept of a page: counted for the papers' methods, and spelt for display."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import pack_bag
from namedis.evidence.vocabulary import Vocabulary, weightiest
from namedis.evidence.weighing import Views, WeighedTerms
from namedis.pages.layout import Layout
from namedis.text.characters import DIGIT
from namedis.text.lexicon import FURNITURE

_BAG_TERMS = (100, 200, 800)
"""The most frequent terms that are kept of the close window, the wide one and the whole text."""
_KEYWORDS, _PHRASES = 12, 6
_SPELT_CUES, _SPELT_FREQUENT = 48, 16


@dataclass(frozen=True, slots=True, eq=False)
class WordCounts:
    """Words as they are written, without English stop words: a row for each of three contexts."""

    vocabulary: Vocabulary
    counts: NDArray[np.integer]

    @classmethod
    def of(cls, layout: Layout, vocabulary: Vocabulary, views: Views, shared: bool) -> Self:
        """A page with no prose at all is taken whole.

        Of a page that is `shared` among names, each keeps the wide window as its whole text, so
        that an article's words are not stored again for everybody in it.
        """
        whole = views.prose if views.prose.any() else views.page
        words = vocabulary.single & (vocabulary.firsts < layout.words)
        counts = np.array([views.close, views.wide, whole]) * words
        if shared and counts[1].any():
            counts[2], counts[1] = counts[1], 0
        return cls(vocabulary, counts)

    def commonest(self, count: int) -> NDArray[np.intp]:
        """The whole text's most frequent terms, as indexes into the vocabulary."""
        return weightiest(self.counts[2], count)

    def packed_bags(self) -> tuple[bytes, bytes, bytes]:
        return self._packed(0), self._packed(1), self._packed(2)

    def _packed(self, level: int) -> bytes:
        counts = self.counts[level]
        kept = (counts > 0).nonzero()[0]
        if len(kept) > _BAG_TERMS[level]:
            kept = np.sort(kept[weightiest(counts[kept], _BAG_TERMS[level])])
        return pack_bag(self.vocabulary.terms[kept], counts[kept])


class Spelling(NamedTuple):
    """Everything is as the page first writes it."""

    words: dict[int, str]
    """By term: the weightiest cues, the bag's most frequent terms, and the two lists below."""
    keywords: list[str]
    phrases: list[str]


def spell(evidence: WeighedTerms, counts: WordCounts) -> Spelling:
    """Spell the terms that may be shown."""
    vocabulary, frequent = evidence.terms.vocabulary, counts.commonest(_SPELT_FREQUENT)
    keywords, phrases = _fit_for_a_profile(evidence)
    chosen = {*evidence.best[:_SPELT_CUES].tolist(), *keywords, *phrases}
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


def _fit_for_a_profile(evidence: WeighedTerms) -> tuple[list[int], list[int]]:
    """The best words and phrases that are no numbers, letters or furniture."""
    layout, vocabulary, best = evidence.terms.layout, evidence.terms.vocabulary, evidence.best
    firsts, lasts = vocabulary.firsts[best], vocabulary.lasts[best]
    starts = layout.tokens.starts[firsts]
    fit = np.maximum(layout.rarities[firsts], layout.rarities[lasts]) > FURNITURE
    fit &= firsts < layout.words
    fit &= (layout.tokens.kinds[starts] != DIGIT) & (layout.lengths[firsts] > 1)
    words = fit & (firsts == lasts)
    return (
        _one_at_each_start(best[words], starts[words], _KEYWORDS),
        _one_at_each_start(best[fit ^ words], starts[fit ^ words], _PHRASES),
    )


def _one_at_each_start(terms: NDArray[np.intp], starts: NDArray[np.intp], count: int) -> list[int]:
    """A word can give two terms, such as its stem and itself. Only one of them is shown."""
    shown: dict[int, int] = {}
    for start, term in zip(starts[: 2 * count].tolist(), terms[: 2 * count].tolist(), strict=True):
        shown.setdefault(start, term)
    return list(islice(shown.values(), count))
