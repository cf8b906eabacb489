"""The sparse document-term matrix that PLSA works on."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import scipy
from numpy.typing import NDArray

from namedis.evidence.features import Bag

Matrix = NDArray[np.float32]
Counts: TypeAlias = "scipy.sparse.csr_array[np.float32, tuple[int, int]]"


def count_matrix(bags: Sequence[Bag], terms: NDArray[np.uint32]) -> Counts:
    """A row for each bag and a column for each of the sorted `terms`. Others are left out."""
    found = np.concatenate([bag.terms for bag in bags])
    columns = np.minimum(terms.searchsorted(found), len(terms) - 1)
    known = terms[columns] == found
    ends = np.cumsum([0, *(len(bag.terms) for bag in bags)])
    starts = np.concatenate([[0], np.cumsum(known)])[ends]
    counts = np.concatenate([bag.counts for bag in bags])[known].astype(np.float32)
    return scipy.sparse.csr_array((counts, columns[known], starts), shape=(len(bags), len(terms)))


def split_tokens(
    counts: Counts, share: float, random: np.random.Generator
) -> tuple[Counts, Counts]:
    """The token occurrences in two random parts, of which the second has this share."""
    first, second = counts.copy(), counts.copy()
    second.data = random.binomial(counts.data.astype(np.int64), share).astype(np.float32)
    first.data -= second.data
    first.eliminate_zeros()
    second.eliminate_zeros()
    return first, second


def hold_out(counts: Counts, share: float, random: np.random.Generator) -> tuple[Counts, Counts]:
    """Split the token occurrences. Held-out terms that training never sees are dropped."""
    training, held = split_tokens(counts, share, random)
    return training, _known(held, training)


def hold_out_documents(
    counts: Counts, share: float, random: np.random.Generator
) -> tuple[Counts, Counts]:
    """Split the documents. Held-out terms that training never sees are dropped."""
    order, size = random.permutation(counts.shape[0]), max(round(share * counts.shape[0]), 1)
    training = counts[order[size:]]
    return training, _known(counts[order[:size]], training)


def _known(held: Counts, training: Counts) -> Counts:
    held.data *= training.sum(axis=0)[held.indices] > 0
    held.eliminate_zeros()
    return held


def pooling(counts: Counts) -> Counts:
    """A terms-by-pools matrix that gathers the terms found in one document only.

    EM gives all such terms of a document the same posterior, so fitting them as one column
    changes nothing, and they are most of the vocabulary.
    """
    documents, terms = counts.shape
    holder = np.zeros(terms, np.int64)
    holder[counts.indices] = np.repeat(np.arange(documents), np.diff(counts.indptr))
    shared = np.bincount(counts.indices, minlength=terms) > 1
    keys, pools = np.unique(
        np.where(shared, documents + np.arange(terms), holder), return_inverse=True
    )
    return scipy.sparse.csr_array(
        (np.ones(terms, np.float32), pools, np.arange(terms + 1)), shape=(terms, len(keys))
    )
