"""A token's completions: the distinct tokens that make a full name with it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Bag
from namedis.perplexity.classes import FIRST_SHARES, LAST_SHARES, NAME_SHARES, Cuts, cut

People = NDArray[np.uint64]
"""Full names, each as the hash of its first token << 32 | the hash of its last."""


@dataclass(frozen=True, slots=True)
class Completions:
    """The counts for first and last names, and where the paper's shares cut them."""

    names: int
    first: Bag
    last: Bag
    first_cuts: Cuts
    last_cuts: Cuts
    name_cuts: Cuts
    """Cuts of the product of a name's two counts."""

    @staticmethod
    def among(people: People) -> "Completions":
        """Count a list of distinct full names."""
        first, of_first = _count((people >> np.uint64(32)).astype(np.uint32))
        last, of_last = _count(people.astype(np.uint32))
        if not len(people):
            return Completions(0, first, last, *[(1.0,) * 4] * 3)
        cuts = cut(first.counts, FIRST_SHARES), cut(last.counts, LAST_SHARES)
        return Completions(len(people), first, last, *cuts, cut(of_first * of_last, NAME_SHARES))


def completions(counts: Bag, term: int) -> int:
    """Look one hashed token up."""
    place = int(counts.terms.searchsorted(np.uint32(term)))
    found = place < len(counts.terms) and counts.terms.item(place) == term
    return int(counts.counts.item(place)) if found else 0


def _count(tokens: NDArray[np.uint32]) -> tuple[Bag, NDArray[np.intp]]:
    terms, places, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    return Bag(terms, counts.astype(np.uint32)), counts[places]
