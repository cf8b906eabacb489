"""Names that take long to load or to change, and names that do not fit the cache."""

import sys

import orjson
import pytest

from namedis import Disambiguator
from stream.messages.outgoing import encode
from stream.store.progress import read_progress
from tests.namedis.methods.linked.crowd import crowd
from tests.stream.deployment import NAMEDIS, follow, wait_until
from tests.stream.pages import NAME, command, page

OTHER, THIRD = "david okafor", "ingrid sollberg"

STALLING = """
import sys
from pathlib import Path
from stream.worker import applying, gathering
from stream.cli.main import main

def step(state, given, *rest, real=applying.step):
    if getattr(given, "id", "") == "slow" and type(given).__name__ == "Delete":
        print("held up", file=sys.stderr, flush=True)
        while not Path({release!r}).exists():
            pass
    return real(state, given, *rest)

applying.step, gathering.SMALL_NAME = step, 3
sys.exit(main())
"""

UNSTEADY = """
import itertools, sys
from redis.exceptions import ConnectionError
from stream.worker import gathering
from stream.cli.main import main
from stream.store.loading import Loader

def features(*arguments, real=Loader.features, calls=itertools.count(1)):
    if next(calls) in (1, 3):
        print("connection cut", file=sys.stderr, flush=True)
        raise ConnectionError
    return real(*arguments)

Loader.features, gathering.SMALL_NAME = features, 3
sys.exit(main())
"""


def stalled(deployment, release, *options):
    """A worker that is busy with a large name until the file exists."""
    launcher = (sys.executable, "-c", STALLING.format(release=str(release)))
    busy = deployment.worker(*options, launcher=launcher)
    deployment.send(map(page, [0, 1, 2, "slow"]))
    deployment.settle()
    deployment.send([command("delete", id="slow")])
    busy.wait_for("held up")
    return busy


def test_a_large_name_does_not_hold_up_a_rebalance(deployment, tmp_path):
    busy = stalled(deployment, tmp_path / "release")
    deployment.worker()
    busy.wait_for("Ready: reading 4 partitions")
    (tmp_path / "release").touch()
    deployment.send([page("after")])
    deployment.settle()
    assert deployment.store.head(NAME).version == 6
    assert follow(deployment.updates()) == deployment.export()


@pytest.mark.parametrize("killed", [False, True])
def test_documents_overtake_a_slow_name_and_are_applied_once(deployment, tmp_path, killed):
    busy = stalled(deployment, tmp_path / "release", "--partitions", 1)
    store = deployment.store
    deployment.send([page("after")])
    deployment.send([page(1, name=THIRD), command("delete", name=THIRD, id="1"), b"{"])
    deployment.send([page(1, name=THIRD), page(1, name=OTHER), page(1, "rowing", name=OTHER)])
    wait_until(lambda: store.head(OTHER).version == 2 and store.head(THIRD).version)
    # A name's own records keep their order, and the partition stays at the slow one.
    assert (store.head(NAME).version, store.head(THIRD).version) == (4, 1)
    assert read_progress(store.client, store.keys, 0).offset == 4

    if killed:
        busy.kill()
        deployment.worker()
    else:
        (tmp_path / "release").touch()
    deployment.settle()
    assert [store.head(name).version for name in (NAME, OTHER, THIRD)] == [6, 2, 3]
    assert store.directory.totals().rejections == {"invalid_json": 1}
    assert follow(deployment.updates()) == deployment.export()
    assert deployment.run("check").returncode == 0


def test_a_lost_write_is_noticed_though_the_offset_has_not_moved(deployment, tmp_path):
    busy = stalled(deployment, tmp_path / "release", "--partitions", 1)
    store = deployment.store
    deployment.send([page(1, name=OTHER)])
    wait_until(lambda: any(update["name"] == OTHER for update in deployment.updates()))
    progress = store.keys.of_partition(0, "progress")
    assert read_progress(store.client, store.keys, 0).reached == 6

    deployment.redis.hset(progress, "ahead", 7)
    assert "Kafka has lost work that was applied, up to 7" in deployment.run("check").stdout
    deployment.redis.hdel(progress, "ahead", "overtakes")
    assert busy.wait(60) == 1
    assert "Redis has lost writes" in busy.log


def test_a_name_without_its_features_clusters_alike_through_cut_connections(deployment):
    documents, library = list(crowd(4, 60)), Disambiguator()
    for half in (documents[:120], documents[120:]):
        launcher = (sys.executable, "-c", UNSTEADY) if library.names() else NAMEDIS
        worker = deployment.worker("--cache-mb", 1, launcher=launcher)
        for document in half:
            library.add(document)
        deployment.send(orjson.loads(encode(document)) for document in half)
        deployment.settle()
        assert worker.stop() == 0
    assert worker.log.count("connection cut") == 2
    expected = {(NAME, id): each.id for each in library.clusters(NAME) for id in each.documents}
    assert follow(deployment.updates()) == deployment.export() == expected
    assert not deployment.rejections()
    assert deployment.run("check").returncode == 0
