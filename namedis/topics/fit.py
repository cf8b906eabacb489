"""From a name's documents to the topics that are stored for it."""

from collections.abc import Callable, Mapping, Sequence
from heapq import nsmallest

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Bag, Features, total
from namedis.topics.counts import Counts, Matrix, count_matrix
from namedis.topics.model import Topic, Topics
from namedis.topics.search import search
from namedis.topics.settings import TopicSettings

__all__ = ["TopicSettings", "fit_topics"]

_WORDS = 8


def fit_topics(
    documents: Mapping[int, Features],
    settings: TopicSettings,
    check_time: Callable[[], None] = lambda: None,
    level: int = 2,
) -> Topics:
    """Fit PLSA to an amount of context (`level`), by default the whole text.

    The result depends on the documents' content, not on their numbers or order.
    """
    sample = nsmallest(
        settings.max_documents, documents.values(), key=lambda one: (one.digest, one.id)
    )
    sample = [features for features in sample if len(features.context(level).terms)]
    if not sample:
        return Topics()
    bags = [_trimmed(features.context(level), settings.max_terms) for features in sample]
    terms = total(bags).terms
    counts = count_matrix(bags, terms)
    if len(bags) == 1:
        weights, words, tempering = np.ones(1), (counts.data / counts.data.sum())[:, None], 1.0
    else:
        mixtures, words, tempering = search(counts, settings, check_time)
        weights = mixtures.mean(axis=0, dtype=np.float64)
    order = np.argsort(-weights, kind="stable")
    weights, words = weights[order], words[:, order]
    spelt = _telling_words(words, terms, counts, sample)
    summary = tuple(map(Topic, weights.round(4).tolist(), spelt))
    return Topics.pruned(summary, terms, words, tempering, settings.stored_terms * len(bags))


def _trimmed(bag: Bag, limit: int) -> Bag:
    if len(bag.terms) <= limit:
        return bag
    kept = np.sort(np.argsort(-bag.counts.astype(np.int64), kind="stable")[:limit])
    return Bag(bag.terms[kept], bag.counts[kept])


def _telling_words(
    words: Matrix, terms: NDArray[np.uint32], counts: Counts, sample: Sequence[Features]
) -> list[tuple[str, ...]]:
    """Each topic's likeliest words, discounting those that all topics share."""
    telling = words**2 / (words.sum(axis=1, keepdims=True) + 1e-12)
    # A document keeps the spelling of only some of its terms, so ask for more than are shown.
    tops = np.argsort(-telling, axis=0, kind="stable")[: 3 * _WORDS].T
    missing = np.zeros(len(terms), bool)
    missing[tops] = True
    spelling: dict[int, str] = {}
    for row in np.argsort(-(counts @ telling).max(axis=1), kind="stable"):
        columns = counts.indices[counts.indptr[row] : counts.indptr[row + 1]]
        if len(wanted := terms[columns[missing[columns]]]):
            found = sample[row].spell(wanted.tolist())
            missing[terms.searchsorted(list(found))] = False
            spelling |= found
    return [
        tuple(spelling[term] for term in terms[top].tolist() if term in spelling)[:_WORDS]
        for top in tops
    ]
