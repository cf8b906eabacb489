"""The main job on real pages: all of WePS-1 train through Kafka, workers and Redis."""

from collections import defaultdict

import orjson
import pytest

from namedis import normalise_name
from namedis.evaluation.weps import read_weps
from namedis.features.bags import total
from tests.stream.deployment import follow, memberships, wait_until

pytestmark = pytest.mark.timeout(1200)


@pytest.fixture
def archive(corpora):
    return corpora / "weps1-train.tar.xz"


def groups(assignments):
    clusters = defaultdict(set)
    for document, cluster in assignments.items():
        clusters[cluster].add(document)
    return set(map(frozenset, clusters.values()))


def test_unkeyed_pages_survive_a_worker_that_is_killed_in_mid_stream(deployment, archive):
    sent = {(normalise_name(n.name), d.id) for n in read_weps(archive).names for d in n.documents}
    assert len(sent) == 2569
    victim, survivor = deployment.start("worker"), deployment.start("worker")
    for worker in (victim, survivor):
        worker.wait_for("Ready: reading 4 partitions")
    store = deployment.store

    producer = deployment.start("produce", "--no-key", archive)
    wait_until(lambda: store.directory.totals().documents > 300, "the first documents")
    victim.kill()
    assert store.directory.totals().documents < 2400
    deployment.start("worker")
    assert producer.wait(400) == 0, producer.log
    deployment.settle()

    exported, rejections = deployment.export(), deployment.rejections()
    assert {rejection["reason"] for rejection in rejections} <= {"no_text"}
    originals = {(r.partition, r.offset): r.value for r in deployment.records("documents")}
    refused = [orjson.loads(originals[r["partition"], r["offset"]]) for r in rejections]
    assert exported.keys() == sent - {(normalise_name(m["name"]), m["id"]) for m in refused}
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
    assert sealed > 50


def test_keyed_pages_give_the_clusters_of_the_command_with_no_servers(deployment, archive):
    # A cache smaller than the corpus, so that names are loaded back from Redis as well.
    deployment.worker("--cache-mb", 8)
    assert deployment.run("produce", archive).returncode == 0
    offline = deployment.run("cluster", "--no-refit", "--format", "jsonl", archive)
    deployment.settle()

    exported = deployment.export()
    assert len(exported) > 2500
    assert groups(exported) == groups(memberships(offline.stdout))
    used = sum(
        deployment.redis.memory_usage(key, samples=0) or 0 for key in deployment.redis_keys()
    )
    assert used / len(exported) <= 10_000
