"""The main job on real pages: WePS-1 train through Kafka, the worker's loop and Redis."""

from collections import defaultdict
from contextlib import suppress

import pytest

from namedis import Disambiguator, Rejected, normalise_name
from namedis.evaluation.weps import read_weps
from namedis.evidence.features import total
from stream.messages.fields import encode
from tests.stream.deployment import follow


@pytest.fixture(scope="module")
def pages(corpora):
    """Those of every fifth name."""
    names = read_weps(corpora / "weps1-train.tar.xz").names[::5]
    return [document for name in names for document in name.documents]


@pytest.fixture(scope="module")
def library(pages):
    """`{(name, id): cluster}` with no servers."""
    people = Disambiguator()
    for page in pages:
        with suppress(Rejected):
            people.add(page)
    clusters = ((name, each) for name in people.names() for each in people.clusters(name))
    return {(name, id): cluster.id for name, cluster in clusters for id in cluster.documents}


def test_unkeyed_pages_survive_a_worker_that_is_killed_in_mid_stream(deployment, pages, library):
    deployment.send(map(encode, pages))
    victim = deployment.loop()
    store = victim.store
    while store.directory.totals().documents < 100:
        victim.loop.tick()
    assert store.directory.totals().documents < len(library)
    deployment.work()

    exported, rejections = deployment.export(), deployment.rejections()
    assert exported.keys() == library.keys()
    assert len(rejections) == len(pages) - len(library) < len(pages) / 20
    assert follow(deployment.updates()) == exported
    totals = store.directory.totals()
    assert (totals.documents, totals.clusters) == (len(exported), len(set(exported.values())))
    assert sum(totals.rejections.values()) == len(rejections)

    sealed = 0
    for name in store.directory.names():
        stored, members = store.load(name), defaultdict(list)
        for number, cluster in stored.clusters.items():
            members[cluster].append(stored.documents[number].bag)
        assert dict(store.language_models(name)) == {c: total(bags) for c, bags in members.items()}
        sealed += len(store.load_light(name).segments)
    assert sealed > 3


def test_keyed_pages_give_the_clusters_of_the_library(deployment, pages, library):
    for page in pages:
        deployment.producer.send(
            deployment.settings.topic("documents"), encode(page), normalise_name(page.name).encode()
        )
    deployment.producer.flush()
    # A cache smaller than the corpus, so that names are loaded back from Redis as well.
    deployment.work(cache_mb=2)

    exported = deployment.export()
    assert len(exported) > 250
    assert exported == library
    used = sum(
        deployment.redis.memory_usage(key, samples=0) or 0 for key in deployment.redis_keys()
    )
    assert used / len(exported) <= 10_000
