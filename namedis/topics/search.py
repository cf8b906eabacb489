"""Choose among random starts and numbers of topics by the held-out likelihood."""

from collections.abc import Callable, Iterator
from itertools import islice
from operator import itemgetter

import numpy as np

from namedis.topics.counts import Counts, Matrix, hold_out, hold_out_documents, pooling
from namedis.topics.em import Aspects, Judge, Sample, UnseenDocuments, temper
from namedis.topics.settings import TopicSettings

_ENOUGH_DOCUMENTS = 20
_CHANCE_GAIN = 5
"""In total log-likelihood. A topic more than were planted in made-up counts gained up to 4."""

Fit = tuple[float, Aspects]
"""A model, after its likelihood."""


def search(
    counts: Counts, settings: TopicSettings, check_time: Callable[[], None] = lambda: None
) -> Aspects:
    """Fit PLSA to a count matrix, with no more topics than documents.

    The mixtures are those of the documents that were not held out whole.
    """
    kept, pools, training, judge = _split(counts, settings)
    most = min(kept.shape[0], settings.topics or settings.max_topics)
    least = most if settings.topics else min(2, most)
    least_gain = max(settings.min_gain, _CHANCE_GAIN / max(judge.tokens, 1))
    likelihood, model = _best_start(least, training, judge, settings, check_time)
    for topics in range(least + 1, most + 1):
        larger_likelihood, larger = _best_start(topics, training, judge, settings, check_time)
        if larger_likelihood - likelihood <= least_gain:
            break
        likelihood, model = larger_likelihood, larger
    return unpooled(model, kept, pools)


def _split(counts: Counts, settings: TopicSettings) -> tuple[Counts, Counts, Sample, Judge]:
    """The counts to train on, their pools, and the training and held-out samples.

    A search holds out whole documents. Held-out tokens of documents that the model has seen are
    nearly always predicted better by one more topic, so they serve only a small name, or a fixed
    number of topics.
    """
    random = np.random.default_rng(settings.seed)
    if not settings.topics and counts.shape[0] >= _ENOUGH_DOCUMENTS:
        kept, held = hold_out_documents(counts, settings.held_out, random)
        if held.nnz:
            pools = pooling(kept)
            return kept, pools, Sample(kept @ pools), UnseenDocuments(held @ pools, random)
    kept, held = hold_out(counts, settings.held_out, random)
    if not held.nnz:
        kept = counts
    pools = pooling(kept)
    training = Sample(kept @ pools)
    return kept, pools, training, Sample(held @ pools) if held.nnz else training


def unpooled(model: Aspects, counts: Counts, pools: Counts) -> Aspects:
    """Share each pool's probability among its terms, in proportion to their counts."""
    totals: Matrix = counts.sum(axis=0)
    shares = (totals / np.maximum((pools.T @ totals)[pools.indices], 1)).astype(np.float32)
    return model._replace(words=model.words[pools.indices] * shares[:, None])


def _best_start(
    topics: int,
    training: Sample,
    judge: Judge,
    settings: TopicSettings,
    check_time: Callable[[], None],
) -> Fit:
    def trial() -> tuple[float, Aspects, Iterator[Fit]]:
        start = training.start(topics, random)
        run = temper(start, training, judge, settings)
        return *_last(islice(run, settings.trial_steps), (-np.inf, start), check_time), run

    random = np.random.default_rng([settings.seed, topics])
    likelihood, model, run = max((trial() for _ in range(settings.starts)), key=itemgetter(0))
    return _last(run, (likelihood, model), check_time)


def _last(run: Iterator[Fit], fit: Fit, check_time: Callable[[], None]) -> Fit:
    for later in run:
        check_time()
        fit = later
    return fit
