"""Names that take long to load or to change, and names that do not fit the cache."""

import itertools
import sys
import threading

import orjson
import pytest
from redis.exceptions import ConnectionError

from namedis import Disambiguator
from namedis.clusters.inputs import Delete
from stream.errors import Failure
from stream.messages.fields import encode
from stream.servers.topics import commits
from stream.store.loading import Loader
from stream.store.progress import read_progress
from stream.worker import applying, inputs
from stream.worker.assign import Assigner
from tests.namedis.methods.linked.crowd import crowd
from tests.stream.deployment import follow, wait_until
from tests.stream.pages import NAME, command, page
from tests.stream.recovery.dump import dump, load

OTHER, THIRD = "david okafor", "ingrid sollberg"

STALLING = """
import sys
from pathlib import Path
from stream.worker import applying, inputs
from stream.cli.main import main

def step(state, given, *rest, real=applying.step):
    if getattr(given, "id", "") == "slow" and type(given).__name__ == "Delete":
        print("held up", file=sys.stderr, flush=True)
        while not Path({release!r}).exists():
            pass
    return real(state, given, *rest)

applying.step, inputs.SMALL_NAME = step, 3
sys.exit(main())
"""


@pytest.fixture
def release():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def busy(deployment, monkeypatch, release):
    """A worker whose thread for slow names is held up until `release` is set."""
    held_up, real = threading.Event(), applying.step

    def step(live, given, *rest):
        if given == Delete("slow") and not held_up.is_set():
            held_up.set()
            release.wait()
        return real(live, given, *rest)

    monkeypatch.setattr(applying, "step", step)
    monkeypatch.setattr(inputs, "SMALL_NAME", 3)
    worker = deployment.loop(partitions=1)
    deployment.send(map(page, [0, 1, 2, "slow"]))
    worker.catch_up()
    deployment.send([command("delete", id="slow")])
    worker.tick_until(held_up.is_set)
    return worker


def test_a_large_name_does_not_hold_up_a_rebalance(deployment, tmp_path):
    launcher = (sys.executable, "-c", STALLING.format(release=str(tmp_path / "release")))
    first = deployment.worker(launcher=launcher)
    deployment.send(map(page, [0, 1, 2, "slow"]))
    deployment.settle()
    deployment.send([command("delete", id="slow")])
    first.wait_for("held up")
    partition = deployment.store.keys.partition
    other = next(
        name for n in range(1, 99) if partition(name := f"ada {'q' * n}") == partition(NAME)
    )
    deployment.send([page(1, name=other)])
    admin, settings = deployment.admin, deployment.settings
    wait_until(lambda: commits(admin, settings, "work")[partition(NAME)].overtakes, "its commit")
    deployment.worker()
    first.wait_for("Ready: reading 4 partitions")
    (tmp_path / "release").touch()
    deployment.send([page("after")])
    deployment.settle()
    assert deployment.store.head(NAME).version == 6
    assert follow(deployment.updates()) == deployment.export()


@pytest.mark.parametrize("killed", [False, True])
def test_documents_overtake_a_slow_name_and_are_applied_once(deployment, busy, release, killed):
    store = busy.store
    deployment.send([page("after")])
    deployment.send([page(1, name=THIRD), command("delete", name=THIRD, id="1"), b"{"])
    deployment.send([page(1, name=THIRD), page(1, name=OTHER), page(1, "rowing", name=OTHER)])
    busy.tick_until(lambda: store.head(OTHER).version == 2 and store.head(THIRD).version)
    # A name's own records keep their order, and the partition stays at the slow one.
    assert (store.head(NAME).version, store.head(THIRD).version) == (4, 1)
    assert read_progress(store.client, store.keys, 0).offset == 4

    if killed:
        deployment.work()
    else:
        release.set()
        busy.catch_up()
    assert [store.head(name).version for name in (NAME, OTHER, THIRD)] == [6, 2, 3]
    assert store.directory.totals().rejections == {"invalid_json": 1}
    assert follow(deployment.updates()) == deployment.export()
    assert deployment.run("check").returncode == 0


def test_a_lost_write_is_noticed_though_the_offset_has_not_moved(deployment, busy):
    store = busy.store
    deployment.send([page(1, name=OTHER)])
    busy.tick_until(lambda: store.head(OTHER).version)
    progress = store.keys.of_partition(0, "progress")
    assert read_progress(store.client, store.keys, 0).reached == 6

    deployment.redis.hset(progress, "ahead", 7)
    assert "applied, up to 7" in deployment.run("check").stdout.replace("applied up", "applied, up")
    deployment.redis.hdel(progress, "ahead", "overtakes")
    with pytest.raises(Failure, match="Redis has lost writes"):
        busy.monitor.check_redis()


def test_a_lost_write_out_of_turn_is_noticed_though_its_worker_has_died(
    deployment, busy, monkeypatch
):
    # As on a Redis with a replica.
    monkeypatch.setattr(Assigner, "may_lose_writes", True)
    idle, before = deployment.loop(), dump(deployment.redis, deployment.settings.prefix)
    deployment.send([page(1, name=OTHER)])
    busy.tick_until(lambda: busy.store.head(OTHER).version)
    deployment.empty_redis()
    load(deployment.redis, deployment.settings.prefix, before)
    with pytest.raises(Failure, match="Redis has lost writes"):
        idle.loop.tick()
    with pytest.raises(Failure, match="Redis has lost writes"):
        idle.monitor.check_agreement()


def test_a_name_without_its_features_clusters_alike_through_cut_connections(
    deployment, monkeypatch
):
    documents, library = list(crowd(4, 60)), Disambiguator()
    for document in documents:
        library.add(document)
    deployment.send(orjson.loads(encode(document)) for document in documents[:120])
    deployment.work(cache_mb=1)

    calls, real = itertools.count(1), Loader.features

    def features(*arguments):
        if next(calls) in (1, 3):
            raise ConnectionError
        return real(*arguments)

    monkeypatch.setattr(Loader, "features", features)
    monkeypatch.setattr(inputs, "SMALL_NAME", 3)
    deployment.send(orjson.loads(encode(document)) for document in documents[120:])
    deployment.work(cache_mb=1)
    assert next(calls) > 4
    expected = {(NAME, id): each.id for each in library.clusters(NAME) for id in each.documents}
    assert follow(deployment.updates()) == deployment.export() == expected
    assert not deployment.rejections()
    assert deployment.run("check").returncode == 0
