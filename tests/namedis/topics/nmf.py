"""scikit-learn's Kullback-Leibler NMF, which has PLSA's objective, as a reference."""

import time
import warnings

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from namedis.topics.counts import Counts
from namedis.topics.em import Aspects, Sample


def run_nmf(counts: Counts, topics: int, seed: int) -> tuple[float, float]:
    """NMF's CPU time, and its factors' log-likelihood per token when read as PLSA."""
    narrow = (counts.indices.astype(np.int32), counts.indptr.astype(np.int32))
    matrix = csr_array((counts.data, *narrow), counts.shape)
    nmf = NMF(topics, init="random", solver="mu", beta_loss="kullback-leibler", random_state=seed)
    started = time.process_time()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixtures = nmf.fit_transform(matrix)
    seconds = time.process_time() - started
    sizes = nmf.components_.sum(axis=1)
    mixtures *= sizes
    model = Aspects(mixtures / mixtures.sum(axis=1, keepdims=True), nmf.components_.T / sizes)
    return seconds, Sample(counts).likelihood(model)
