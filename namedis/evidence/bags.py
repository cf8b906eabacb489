"""Term counts as sorted arrays: a document's text, or a cluster's language model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Bag:
    """Distinct hashed terms in rising order, and how often each occurs."""

    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Bag)
            and np.array_equal(self.terms, other.terms)
            and np.array_equal(self.counts, other.counts)
        )


def total(bags: Iterable[Bag]) -> Bag:
    """Sum bags term by term."""
    nothing = np.empty(0, np.uint32)
    parts = [Bag(nothing, nothing), *bags]
    terms, places = np.unique(np.concatenate([bag.terms for bag in parts]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([bag.counts for bag in parts]), len(terms))
    return Bag(terms, counts.astype(np.uint32))


def weightiest_first(terms: NDArray[np.uint32], weights: NDArray[np.floating]) -> list[int]:
    ordered: list[int] = terms[np.argsort(-weights, kind="stable")].tolist()
    return ordered
