"""Names that the first release stored move to their new normal form."""

from dataclasses import asdict

import orjson
import pytest

from namedis import Document
from namedis.clusters.inputs import Forget
from namedis.evidence.analysis import extract
from namedis.settings import Settings
from stream.client import Follower
from stream.errors import Failure
from stream.messages.work import Source, Work
from stream.servers.topics import end_offsets
from stream.store.model import ModelStore
from stream.store.recovery.notes import Notes
from stream.store.recovery.writing import Writer
from tests.stream.recovery.format_1.loading import FOLDER, released_site

ORLA, CURLY, LUKASZ = "orla o'dwenny", "orla o\u2019dwenny", "\u0142ukasz nowak"
NEW_NAMES = {"ada quill", "ilka brandvold, rn", "lukasz nowak", ORLA}
LEAVES, ARRIVES = "ada g\u0142owa", "ada glowa"
"""One name in two normal forms, which have different partitions."""


@pytest.fixture
def site(deployment):
    return released_site(deployment, "renamed.msgpack.gz")


def leave_old_work(deployment):
    """A page of `LEAVES`, as the first release put it in the work topic."""
    body = extract(Document(ARRIVES, id="1", text=f"{ARRIVES} rows.")).pack()
    line = orjson.dumps([1, "features", LEAVES, [9, 0, 0], ""])
    send_work(deployment, LEAVES, b"%b\n%b" % (line, body))


def send_work(deployment, name, packed):
    partition = deployment.store.keys.partition(name)
    deployment.producer.send(deployment.topic("work").name, packed, partition=partition).get(60)


def assert_moved(site, before, epoch):
    store, now = site.deployment.store, site.clusters()
    assert now.keys() == NEW_NAMES
    assert now["ada quill"] == before["ada quill"]
    assert now["ilka brandvold, rn"] == before["rn ilka brandvold"]
    assert now["lukasz nowak"].items() >= before[LUKASZ].items()
    assert now[ORLA].keys() == before[ORLA].keys() | before[CURLY].keys()
    assert now[ORLA]["bees-1"] == before[ORLA]["bees-1"]
    assert now[ORLA]["kiln-1"] == now[ORLA]["kiln-2"]
    assert before[CURLY]["organ-1"] == now[ORLA]["organ-1"] != now[ORLA]["organ-2"]
    judged = {name: {j.by for j in store.load(name).judgements.values()} for name in now}
    assert (judged[ORLA], judged["lukasz nowak"]) == ({"ana"}, {"ben"})
    assert ModelStore(store.client, store.keys.prefix).load().census.pins == {"lukasz nowak": 3}
    assert Settings.from_toml(store.deployment.settings) == Settings()
    assert not any(old in key.decode() for key in site.dump() for old in (CURLY, LUKASZ))
    site.assert_consumer_is_right(epoch)


def test_names_move_with_their_ids_judgements_and_pins_and_a_follower_keeps_its_place(site):
    deployment, before = site.deployment, site.clusters()
    site.follow()
    place = {
        "offsets": end_offsets(deployment.admin, deployment.topic("clusters")),
        "versions": {name: held.position for name, held in site.consumer.names.items()},
    }
    with pytest.raises(Failure, match=r"4 must move.*`namedis upgrade`"):
        site.work()
    assert deployment.store.deployment.format == 1

    assert "moved 4 names" in site.run("upgrade").output
    assert "already" in site.run("upgrade").output
    site.work()

    assert_moved(site, before, epoch=1)
    assert "kiln-9" in site.clusters()["lukasz nowak"], "it waited in the work topic"
    with Follower(**place, **asdict(deployment.settings)) as follower:
        first = {}
        for change in follower.changes(wait=False):
            first.setdefault(change.name, change.messages[0])
    assert first[LUKASZ]["reset"] and not first[LUKASZ]["clusters"]
    assert "ada quill" not in first
    assert "12 documents from an old extractor" in site.run("status").output


def test_a_forget_follows_the_work_that_waited_under_the_old_name(site):
    leave_old_work(site.deployment)
    assert site.run("upgrade").status == 0
    assert site.run("forget", ARRIVES).status == 0
    site.work()
    assert site.clusters().keys() == NEW_NAMES


def test_an_upgrade_can_be_run_again_wherever_it_is_interrupted(site, monkeypatch):
    before = site.clusters()
    for owner, method in (
        (Notes, "set"),
        (Writer, "name"),
        (Notes, "remove"),
        (Writer, "counters"),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(owner, method, _flush_and_interrupt)
            assert site.run("upgrade").status == 130
        assert "was interrupted" in site.run("check").output
    site.work()
    assert_moved(site, before, epoch=1)


def test_a_rebuild_moves_the_names_too(site):
    before = site.clusters()
    assert (rebuilt := site.run("rebuild")).status == 0, rebuilt.output
    site.work()
    now = site.clusters()
    assert now.keys() == NEW_NAMES and now["lukasz nowak"]["bees-1"] == before[LUKASZ]["bees-1"]
    site.assert_consumer_is_right(epoch=2)


def test_a_restore_moves_the_names_too(site):
    before = site.clusters()
    site.deployment.empty_redis()
    for kind in ("documents", "work"):
        site.expire(kind)
    restored = site.run("restore", FOLDER / "renamed.backup", "--accept-loss")
    assert restored.status == 0, restored.output
    site.work()
    assert_moved(site, before, epoch=2)


def test_a_restore_says_that_it_would_undo_the_removal_of_a_moved_name(site, tmp_path):
    deployment, file = site.deployment, tmp_path / "state"
    assert site.run("backup", file).status == 0
    leave_old_work(deployment)
    assert site.run("restore", file).status == 0
    send_work(deployment, ARRIVES, Work.of(ARRIVES, Forget(), Source(9, 1)).pack())
    refused = site.run("restore", file)
    assert refused.status == 1 and "new normal form" in refused.output


def _flush_and_interrupt(owner, *_):
    getattr(owner, "flush", lambda: None)()
    raise KeyboardInterrupt
