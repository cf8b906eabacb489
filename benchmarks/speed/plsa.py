"""PLSA's time to the objective that scikit-learn's Kullback-Leibler NMF reaches.

Both minimise the same divergence on the same float32 counts, from random starts. NMF runs until its
own default rule stops it, and the median of its results is the target. EM runs, untempered, until
it is as good. Checking its progress is part of its time, and so is a start that stalls in a worse
optimum and is given up.
"""

import time
from statistics import fmean, median

import numpy as np

from namedis.evidence.features import Features, total
from namedis.topics.counts import Counts, count_matrix, pooling
from namedis.topics.em import Sample
from namedis.topics.search import unpooled
from tests.namedis.topics.nmf import run_nmf

TOPICS = 10
SEEDS = range(5)
_CHECK_EVERY = 5
_STALLED = 5e-4
"""A start is given up once it gains less per token between two checks."""
_MAX_STARTS = 100


def measure(documents: list[Features]) -> dict[str, float]:
    """The mean CPU seconds of each side, and their ratio."""
    bags = [features.bag for features in documents if len(features.bag.terms)]
    counts = count_matrix(bags, total(bags).terms)
    seconds, objectives = zip(*(run_nmf(counts, TOPICS, seed) for seed in SEEDS), strict=True)
    nmf, plsa = fmean(seconds), fmean(_time_em(counts, median(objectives), seed) for seed in SEEDS)
    return {"plsa_seconds": plsa, "nmf_seconds": nmf, "ratio": plsa / nmf}


def _time_em(counts: Counts, target: float, seed: int) -> float:
    started = time.process_time()
    pools, random = pooling(counts), np.random.default_rng(seed)
    sample = Sample(counts @ pools)
    model = sample.start(TOPICS, random)
    # Pooling terms shifts the likelihood by a constant.
    shift = Sample(counts).likelihood(unpooled(model, counts, pools)) - sample.likelihood(model)
    for _ in range(_MAX_STARTS):
        before, likelihood = -np.inf, sample.likelihood(model)
        while likelihood - before > _STALLED:
            for _ in range(_CHECK_EVERY):
                model = sample.step(model)
            before, likelihood = likelihood, sample.likelihood(model)
            if likelihood + shift >= target:
                return time.process_time() - started
        model = sample.start(TOPICS, random)
    raise RuntimeError(f"EM did not reach NMF's objective in {_MAX_STARTS} starts")
