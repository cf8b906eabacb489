"""The public producer and follower, against a live worker."""

import re
from dataclasses import asdict
from pathlib import Path

import pytest
from kafka import TopicPartition
from kafka.admin import ConfigResource

from namedis import Document, Rejected
from stream.client import Failure, Follower, MissedUpdates, Producer
from stream.servers.topics import ensure_topics
from tests.stream.deployment import wait_until

MANUAL = Path(__file__).parents[3] / "docs" / "library.md"
TRADES = {"bees": "keeps bees and sells heather honey", "kiln": "fires porcelain in a wood kiln"}


def page(name, id):
    return Document(name, id=id, text=f"{name} {TRADES[id[:4]]}.")


def send(live, *documents):
    with Producer(**asdict(live.settings)) as producer:
        for document in documents:
            producer.send(document)
    live.settle()


class Mirror:
    """What a profile builder would store."""

    def __init__(self):
        self.held, self.versions, self.offsets = {}, {}, None

    def apply(self, changes):
        for change in changes:
            assert (change.epoch, change.version) > self.versions.get(change.name, (0, 0))
            self.versions[change.name] = (change.epoch, change.version)
            self.offsets = change.offsets
            for message in change.messages:
                self._apply(change.name, message)
        return self

    def _apply(self, name, message):
        if message.get("reset"):
            self.held = {key: cluster for key, cluster in self.held.items() if key[0] != name}
        for cluster in message["clusters"]:
            for id in cluster["removed"]:
                del self.held[name, id]
        for cluster in message["clusters"]:
            self.held |= {(name, id): cluster["id"] for id in cluster["added"]}

    def catch_up(self, live):
        place = {"offsets": self.offsets, "versions": self.versions}
        with Follower(**place, **asdict(live.settings)) as follower:
            return self.apply(follower.changes(wait=False))


def test_what_changes_while_the_snapshot_is_read_is_neither_lost_nor_doubled(live):
    send(live, *(page(name, "bees-1") for name in ("Ada Quill", "Bo Tern", "Cy Marsh")))
    with Follower(**asdict(live.settings)) as follower, Producer(**asdict(live.settings)) as late:
        late.send(page("Ada Quill", "kiln-1"))
        late.send(page("Di Vetch", "kiln-1"))
        late.send(page("Bo Tern", "kiln-1"))
        late.forget("Bo Tern")
        late.forget("Cy Marsh")
        late.send(page("Cy Marsh", "kiln-2"))
        late.flush()
        live.settle()
        mirror = Mirror().apply(follower.changes(wait=False))
        assert ("di vetch", "kiln-1") in mirror.held
        assert mirror.held == live.export()

        late.send(page("Bo Tern", "bees-2"))
        change = next(follower.changes())
        assert (change.name, change.version) == ("bo tern", 4)


def test_a_follower_resumes_where_it_stopped_and_drops_repeats(live):
    send(live, page("Eli Rook", "bees-1"))
    mirror = Mirror().catch_up(live)
    for record in live.records("clusters"):
        live.producer.send(record.topic, record.value, record.key, partition=record.partition)
    live.producer.flush()
    send(live, page("Eli Rook", "kiln-1"))
    assert ("eli rook", "kiln-1") in mirror.catch_up(live).held
    assert mirror.held == live.export()


def test_the_topic_alone_is_enough_from_its_first_message(live, tmp_path):
    send(live, page("Fay Sedge", "bees-1"))
    no_redis = asdict(live.settings) | {"redis": f"unix://{tmp_path}/absent"}
    with Follower(offsets={}, **no_redis) as follower:
        assert Mirror().apply(follower.changes(wait=False)).held == live.export()


def test_corrections_take_effect_in_the_order_sent(live):
    mirror = Mirror()

    def people():
        producer.flush()
        live.settle()
        return [id for (name, _), id in mirror.catch_up(live).held.items() if name == "gus pike"]

    with Producer(**asdict(live.settings)) as producer:
        producer.send(page("Gus Pike", "bees-1"))
        producer.send(page("GUS  PIKE", "kiln-1"))
        producer.same("Pike, Gus", "bees-1", "kiln-1", by="a test")
        assert len(set(people())) == 1
        producer.different("Gus Pike", "bees-1", "kiln-1")
        assert len(set(people())) == 2
        producer.unsure("Gus Pike", "bees-1", "kiln-1")
        producer.flush()
        live.settle()
        assert not live.store.load("gus pike").judgements
        producer.delete("Gus Pike", "bees-1")
        assert len(people()) == 1
    assert live.rejections() == []


def test_a_name_too_large_for_one_message_arrives_as_one_change(live):
    send(live, *(page("Hal Finch", f"bees-{n}-" + "x" * 2000) for n in range(250)))
    with Follower(**asdict(live.settings)) as follower:
        changes = list(follower.changes(wait=False))
    (large,) = (change for change in changes if change.name == "hal finch")
    *first, last = (message.get("more") for message in large.messages)
    assert first and all(first) and not last
    assert Mirror().apply(changes).held == live.export()
    assert [change.offsets is None for change in changes] == [True] * (len(changes) - 1) + [False]


def test_a_message_that_cannot_be_used_is_refused_at_once_and_the_next_is_sent(live):
    with Producer(**asdict(live.settings)) as producer:
        for reason, attempt in {
            "missing_name": lambda: producer.send(Document(" ", id="1", text="bees")),
            "too_large": lambda: producer.send(Document("Ivy Dace", id="1", text="x" * 2**23)),
            "invalid_field": lambda: producer.same("Ivy Dace", "bees-1", "bees-1"),
        }.items():
            with pytest.raises(Rejected) as refusal:
                attempt()
            assert refusal.value.reason == reason
        producer.send(page("Ivy Dace", "bees-1"))
    live.settle()
    assert list(live.store.load_light("ivy dace").ids.values()) == ["bees-1"]


def test_nothing_overtakes_a_message_that_kafka_refused(deployment):
    producer = Producer(**asdict(deployment.settings))
    topic = deployment.topic("documents").name
    deployment.admin.alter_configs([ConfigResource("TOPIC", topic, {"max.message.bytes": "1000"})])
    wait_until(lambda: deployment.topic("documents").max_message_bytes == 1000)
    with pytest.raises(Failure, match="'long': Kafka did not confirm"):
        producer.send(Document("Jo Lark", id="long", text="bees " * 1000))
        producer.flush()
    with pytest.raises(Failure, match="'long'"):
        producer.send(page("Jo Lark", "bees-1"))
    with pytest.raises(Failure, match="'long'"):
        producer.close()
    assert deployment.records("documents") == []


def test_a_place_that_the_topic_no_longer_holds_is_named_not_skipped(deployment):
    topic = ensure_topics(deployment.admin, deployment.settings, ["clusters"], 1)["clusters"]
    for _ in range(3):
        deployment.producer.send(topic.name, b"{}").get(timeout=60)
    deployment.admin.delete_records({TopicPartition(topic.name, 0): 2})
    for offset in (1, 9):
        for wait in (True, False):
            follower = Follower(offsets={0: offset}, **asdict(deployment.settings))
            with follower, pytest.raises(MissedUpdates, match="Start again from a snapshot"):
                next(follower.changes(wait=wait))


def test_the_manuals_examples_run(live, monkeypatch):
    for variable, value in live.settings.environment().items():
        monkeypatch.setenv(variable, value)
    sending, following = re.findall(r"```python\n(from .*?)```", MANUAL.read_text(), re.DOTALL)
    exec(sending, {})
    live.settle()
    exec(following, found := {})
    held = found["people"]["ada quill"]
    assert held["1"] == held["2"]


def work(deployment, *documents):
    with Producer(**asdict(deployment.settings)) as producer:
        for document in documents:
            producer.send(document)
    deployment.work(partitions=1)


def test_a_follower_stays_right_across_a_new_epoch(deployment):
    work(deployment, page("Kit Moss", "bees-1"), page("Kit Moss", "kiln-1"))
    mirror = Mirror().catch_up(deployment)
    rebuilt = deployment.run("rebuild")
    assert rebuilt.returncode == 0, rebuilt.stderr
    work(deployment, page("Kit Moss", "bees-2"))
    assert mirror.catch_up(deployment).held == deployment.export()
    assert (len(mirror.held), mirror.versions["kit moss"][0]) == (3, 2)


def test_a_running_follower_takes_up_partitions_that_are_added(deployment):
    names = [f"{first} Lark" for first in ("Jo", "Kit", "Lu", "Mo", "Ned", "Oz")]
    work(deployment, *(page(name, "bees-1") for name in names))
    with Follower(**asdict(deployment.settings)) as follower:
        mirror = Mirror().apply(follower.changes(wait=False))
        work(deployment, *(page(name, "bees-2") for name in names))
        deployment.admin.create_partitions({deployment.settings.topic("clusters"): 3})
        wait_until(lambda: deployment.topic("clusters").partitions == 3)
        del deployment.producer  # It knows one partition.
        work(deployment, *(page(name, "kiln-1") for name in names))
        assert mirror.apply(follower.changes(wait=False)).held == deployment.export()
    assert len(mirror.offsets) > 1


def test_a_follower_of_a_watch_gets_its_matches_and_their_end(live):
    with Producer(**asdict(live.settings)) as producer:
        producer.watch("crm-1", ["Pia Wren"], "midwife", born="1990")
        namesake = Document("Pia Wren", id="bees-1", text="Pia Wren (born 3 May 1931) keeps bees.")
        for document in (namesake, page("Rex Wren", "bees-1")):
            producer.send(document)
        producer.flush()
        live.settle()
        with Follower(watch="crm-1", **asdict(live.settings)) as follower:
            assert not list(follower.changes(wait=False))
            for verdict in (producer.same, producer.different):
                verdict("Pia Wren", "bees-1", watch="crm-1")
                producer.flush()
                live.settle()
            changes = list(follower.changes(wait=False))
    watches = [change.messages[0]["clusters"][0]["watches"] for change in changes]
    assert [[each["id"] for each in listed] for listed in watches] == [["crm-1"], []]
