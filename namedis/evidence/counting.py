"""The papers' text: counts of words as they are written, without English stop words."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import pack_bag
from namedis.evidence.views import Views, count_views
from namedis.evidence.vocabulary import Vocabulary, collect, weightiest, words_at
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.lexicon import STOP

_BAG_TERMS = (100, 200, 800)
"""The most frequent terms that are kept of the close window, the wide one and the whole text."""


@dataclass(frozen=True, slots=True, eq=False)
class WordCounts:
    """A row of counts for each of the three contexts, and a column for each term."""

    vocabulary: Vocabulary
    counts: NDArray[np.integer]

    @classmethod
    def of(cls, layout: Layout, mentions: Mentions) -> Self:
        places = (layout.rarities != STOP).nonzero()[0]
        vocabulary = collect(layout.tokens, words_at(layout.tokens.terms, places))
        return cls.from_views(layout, vocabulary, count_views(layout, mentions, vocabulary))

    @classmethod
    def from_views(cls, layout: Layout, vocabulary: Vocabulary, views: Views) -> Self:
        """From counts that were already made. A page with no prose at all is taken whole."""
        whole = views.prose if views.prose.any() else views.page
        words = vocabulary.single & (vocabulary.firsts < layout.words)
        return cls(vocabulary, np.array([views.close, views.wide, whole]) * words)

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
