from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from namedis.topics.counts import hold_out, pooling
from namedis.topics.em import Sample
from namedis.topics.search import search, unpooled
from namedis.topics.settings import TopicSettings
from tests.namedis.topics.nmf import run_nmf


def drawn(seed, documents=40, terms=300, topics=4, length=150):
    random = np.random.default_rng(seed)
    words = random.dirichlet(np.full(terms, 0.05), topics)
    mixtures = random.dirichlet(np.full(topics, 0.2), documents)
    counts = random.multinomial(length, mixtures @ words)
    used = counts.any(axis=0)
    return csr_array(counts[:, used].astype(np.float32)), words[:, used]


@pytest.mark.parametrize("seed", range(5))
def test_untempered_em_never_lowers_the_likelihood(seed):
    sample = Sample(drawn(seed)[0])
    model = sample.start(2 + seed, np.random.default_rng(seed))
    likelihoods = []
    for _ in range(60):
        likelihoods.append(sample.likelihood(model))
        model = sample.step(model)
    assert all(after >= before - 1e-6 for before, after in pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0] + 0.2


@pytest.mark.parametrize("tempering", [1.0, 0.7])
def test_a_step_is_hofmanns_with_the_posterior_spelled_out(tempering):
    counts = drawn(0)[0]
    sample = Sample(counts)
    model = sample.start(3, np.random.default_rng(0))._replace(tempering=tempering)
    posterior = (model.mixtures[:, None] * model.words[None]).astype(float) ** tempering
    expected = counts.toarray()[..., None] * posterior / posterior.sum(axis=2, keepdims=True)
    stepped = sample.step(model)
    assert stepped.mixtures == pytest.approx(expected.sum(1) / counts.sum(1)[:, None], rel=1e-4)
    assert stepped.words == pytest.approx(expected.sum(0) / expected.sum((0, 1)), rel=1e-4)


@pytest.mark.parametrize("tempering", [1.0, 0.7])
def test_pooling_the_terms_of_one_document_changes_nothing(tempering):
    counts = drawn(1, documents=8, terms=2000)[0]
    pools = pooling(counts)
    assert pools.shape[1] < 0.7 * pools.shape[0]
    whole, pooled = Sample(counts), Sample(counts @ pools)
    small = pooled.start(3, np.random.default_rng(0))._replace(tempering=tempering)
    large = unpooled(small, counts, pools)
    for _ in range(5):
        small, large = pooled.step(small), whole.step(large)
    assert unpooled(small, counts, pools).words == pytest.approx(large.words, rel=1e-3, abs=1e-8)


@pytest.mark.parametrize("seed", range(3))
def test_planted_topics_and_their_number_are_recovered(seed):
    counts, planted = drawn(seed, length=1000)
    words = search(counts, TopicSettings(starts=4)).words
    assert words.shape[1] == len(planted)
    distances = np.abs(planted[:, :, None] - words[None]).sum(axis=1) / 2
    assert sorted(distances.argmin(axis=1)) == [0, 1, 2, 3]
    assert distances.min(axis=1).max() < 0.2


@pytest.mark.parametrize("seed", range(2))
def test_em_reaches_the_objective_of_kullback_leibler_nmf(seed):
    counts, _ = drawn(seed)
    best_nmf = max(run_nmf(counts, 4, start)[1] for start in range(3))
    model = search(counts, TopicSettings(topics=4, held_out=0, min_step_gain=1e-6, steps=300))
    assert model.tempering == 1
    assert Sample(counts).likelihood(model) == pytest.approx(best_nmf, abs=0.002)


def test_tempering_predicts_held_out_tokens_better_when_topics_are_too_many():
    counts, _ = drawn(0, length=60)
    held = Sample(hold_out(counts, 0.1, np.random.default_rng(0))[1])
    tempered, plain = (search(counts, TopicSettings(topics=12, cooling=c)) for c in (0.9, 1))
    assert tempered.tempering < plain.tempering == 1
    assert held.likelihood(tempered) > held.likelihood(plain)


def test_a_tenth_of_the_occurrences_is_held_out():
    counts, _ = drawn(0)
    training, held = hold_out(counts, 0.1, np.random.default_rng(0))
    assert held.sum() / counts.sum() == pytest.approx(0.1, abs=0.015)
    assert (counts - training - held).min() == 0
    assert training.sum(axis=0)[held.indices].all()
