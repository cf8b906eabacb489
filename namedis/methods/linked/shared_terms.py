"""How many of a name's own pages hold each term, which only the refit can know."""

import numpy as np
from numpy.typing import NDArray

_WEIGHT = 0.02
"""Small, since the terms of a name's best-known bearer are frequent under it too."""
_FEW_PAGES = 20
_COMPARED = 2
"""The two pages that are compared do not make their own terms frequent."""


class SharedTerms:
    """Namesakes often share a country or a field, whose terms are rare under other names."""

    def __init__(self, terms: NDArray[np.uint32], pages: int) -> None:
        """Count the terms of so many pages, each given once for a page."""
        distinct, counts = np.unique(terms, return_counts=True)
        shared = counts > _COMPARED
        self._terms = np.append(distinct[shared], np.uint32(0xFFFFFFFF))
        others = np.append(counts[shared] - _COMPARED, 0)
        self._frequencies = (_WEIGHT * others / (pages + _FEW_PAGES)).astype(np.float32)

    def frequency(self, terms: NDArray[np.uint32]) -> NDArray[np.float32]:
        """What the name's own pages add to each term's frequency."""
        places = self._terms.searchsorted(terms)
        found: NDArray[np.float32] = self._frequencies[places] * (self._terms[places] == terms)
        return found
