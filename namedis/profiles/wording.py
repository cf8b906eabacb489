"""The words that go with the name in a cluster's pages, by which a description may know it."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from namedis.evidence.features import Features

_CUE, _CLOSE = 128, 240
"""Of 255: the least strength of a page's cue, and that of a word close to the name."""


class Wording(NamedTuple):
    """The terms of a cluster's sample in rising order, and how closely each goes with the name."""

    terms: Sequence[int]
    strengths: bytes
    language: str

    @classmethod
    def of(cls, sample: Sequence[Features]) -> Self:
        """A term is as strong as on the page where it is strongest.

        A page that lists several namesakes gives no terms, unless the sample has no other.
        """
        keys = []
        for features in [each for each in sample if each.entries < 2] or sample:
            cues = features.cues
            keys.append(cues["term"].astype(np.int64) << 8 | _CUE + cues["weight"] // 2)
            if features.packed_bags[0]:
                keys.append(features.context(0).terms.astype(np.int64) << 8 | _CLOSE)
        ordered = np.sort(np.concatenate(keys))
        strongest = ordered[np.diff(ordered >> 8, append=-1) != 0]
        terms = array("I", (strongest >> 8).astype(np.uint32).tobytes())
        language = Counter(features.language for features in sample).most_common(1)[0][0]
        return cls(terms, strongest.astype(np.uint8).tobytes(), language)

    def strength(self, term: int) -> float:
        """From 0, for a term that the sample lacks, to 1."""
        place = bisect_left(self.terms, term)
        found = place < len(self.terms) and self.terms[place] == term
        return self.strengths[place] / 255 if found else 0.0

    @property
    def nbytes(self) -> int:
        return 300 + 5 * len(self.terms)
