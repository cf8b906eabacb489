"""What the first release stored opens whole. What a later one stores is refused, untouched."""

from dataclasses import replace

import orjson
import pytest

from stream.store.deployment import write_deployment
from tests.stream.recovery.format_1.loading import FOLDER, released_site
from tests.stream.recovery.format_1.reading import describe
from tests.stream.recovery.site import Site, run

BACKUP = FOLDER / "state.backup"
EXPECTED = orjson.loads((FOLDER / "expected.json").read_bytes())


@pytest.fixture
def site(deployment):
    return released_site(deployment, "servers.msgpack.gz")


def test_the_state_reads_as_it_was_written_and_a_worker_goes_on_from_it(site):
    deployment = site.deployment
    assert list(describe(deployment.store)) == EXPECTED
    assert {fact[0] for fact in EXPECTED} >= {"judgement", "language model", "topic"}
    assert (check := site.run("check")).status == 0, check.output
    assert deployment.store.directory.totals().outbox == 1

    site.page("Maria Novak", "new")
    site.page("Gone Forgood", "back")
    site.work()
    store = deployment.store
    assert store.deployment.format == 3, "the release would misread what is written from now on"
    assert store.head("ирина волкова").fitted_revision == 3, "the waiting proposal was dropped"
    site.refit()

    site.assert_consumer_is_right(epoch=1)
    held = site.consumer.clusters()
    assert held.keys() == {"maria novak", "ирина волкова", "gone forgood"}
    maria = held["maria novak"]
    assert maria.keys() >= {"new", "violin-7"} and not maria.keys() & {"glacier-18", "violin-3"}
    assert maria["violin-1"] != maria["violin-2"]
    assert site.consumer.names["gone forgood"].position[1] == 3
    assert store.directory.totals().rejections == {"invalid_json": 1, "unknown_op": 1}


@pytest.mark.parametrize("by_command", [False, True])
def test_a_name_whose_last_document_the_release_deleted_goes_with_the_upgrade(site, by_command):
    redis, keys, name = site.deployment.redis, site.deployment.store.keys, "left empty"
    head = {"epoch": 1, "version": 2, "born": 1, "arrivals": 1, "minted": 1, "revision": 2}
    sizes = {"documents": 0, "clusters": 0, "changed": 0, "applied": 0}
    redis.hset(keys.of_name(name, "head"), mapping=head | sizes)
    for part in ("names", "largest", "latest", "due"):
        redis.zadd(keys.of_partition(keys.partition(name), part), {name: 0})
    if by_command:
        assert site.run("upgrade").status == 0
    site.work()
    assert name not in repr(site.dump())
    assert site.deployment.store.head(name).version == 2
    site.assert_consumer_is_right(epoch=1)


def test_the_backup_restores_whole(deployment):
    site = Site(deployment, partitions=2)
    assert (restored := site.run("restore", BACKUP, "--accept-loss")).status == 0, restored.output

    def without_model(facts):
        return [fact for fact in facts if fact[0] != "model"]

    assert without_model(describe(deployment.store)) == without_model(EXPECTED)
    assert (check := site.run("check")).status == 0, check.output


def test_a_newer_state_is_refused_by_every_command_that_writes(site, tmp_path):
    deployment = site.deployment
    newer = replace(deployment.store.deployment, format=4)
    write_deployment(deployment.redis, deployment.settings.prefix, newer)
    before = site.dump()

    commands = [["check"], ["backup", tmp_path / "new"], ["restore", BACKUP], ["rebuild"]]
    commands += [["perplexity", "Maria Novak", "--unpin"], ["refit"], ["upgrade"]]
    commands += [["configure", "--keep", "1d"]]
    outcomes = [site.run(*words) for words in commands]
    worker = deployment.run("worker")

    for status, output in [*outcomes, (worker.returncode, worker.stderr)]:
        assert status == 1 and "has format 4" in output
    assert site.dump() == before
    assert deployment.settings.topic("epochs") not in deployment.admin.list_topics()


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda whole: whole.replace(b"backup 1\n", b"backup 4\n", 1), "has format 4"),
        (lambda whole: whole[: len(whole) // 2], "damaged or cut short"),
        (lambda whole: whole[:-4], "damaged or cut short"),
        (lambda whole: whole[:900] + bytes([whole[900] ^ 1]) + whole[901:], "damaged or cut short"),
        (lambda whole: whole[: whole.index(b"\n") + 1], "damaged or cut short"),
        (lambda whole: b"", "is not a file that"),
        (lambda whole: b"REDIS0011" + whole, "is not a file that"),
    ],
)
def test_a_backup_that_cannot_be_used_is_refused_before_anything_changes(
    deployment, tmp_path, spoil, told
):
    (file := tmp_path / "spoilt").write_bytes(spoil(BACKUP.read_bytes()))
    deployment.redis.set(key := f"{deployment.settings.prefix}:kept", "1")
    status, output = run(deployment, "restore", file, "--accept-loss")
    assert status == 1 and told in output
    assert deployment.redis_keys() == [key.encode()]
