"""Turn "joins this cluster" into a link to one of its members."""

from collections.abc import Mapping, Sequence

import numpy as np

from namedis.evidence.features import Bag, Features
from namedis.methods.spc.similarity import Floats

_CANDIDATES = 64
"""Only a cluster's latest members are tried, so that its size does not set a document's cost."""


def closest(
    bag: Bag, weights: Floats, members: Sequence[int], documents: Mapping[int, Features], level: int
) -> int:
    """The member that shares most weight with a bag, for its length. Ties go to the older."""
    members = members[-_CANDIDATES:]
    if len(members) == 1 or not len(bag.terms):
        return members[0]
    bags = [documents[member].context(level) for member in members]
    terms = np.concatenate([one.terms for one in bags])
    counts = np.concatenate([one.counts for one in bags], dtype=np.float64)
    owners = np.repeat(np.arange(len(bags)), [len(one.terms) for one in bags])
    places = np.minimum(bag.terms.searchsorted(terms), len(bag.terms) - 1)
    shared = np.bincount(owners, (bag.terms[places] == terms) * weights[places] * counts, len(bags))
    lengths = np.sqrt(np.bincount(owners, counts**2, len(bags)))
    return members[int(np.argmax(shared / np.maximum(lengths, 1)))]


def in_rank_order(documents: Mapping[int, Features]) -> list[int]:
    """The paper's order: by rank and then arrival, the unranked last."""
    ranks = {number: features.rank for number, features in documents.items()}
    return sorted(documents, key=lambda number: (ranks[number] is None, ranks[number] or 0, number))
