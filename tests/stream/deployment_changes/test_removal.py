"""A removal covers all that Kafka had accepted, and lasts."""

import time
from base64 import b64encode, urlsafe_b64encode
from dataclasses import asdict
from uuid import UUID

import orjson
import pytest

from namedis import Document
from stream.client import Producer
from stream.deployment.barriers import Barriers
from stream.servers.barrier_header import HEADER, Barrier
from stream.servers.clients import KafkaRecord
from stream.store.heartbeats import Heartbeat, beat


def pages(name, *ids):
    return [{"name": name, "id": id, "text": f"{name} wrote the note {id}."} for id in ids]


def test_commands_wait_for_pages_in_other_partitions(site):
    for partition in range(3):
        # More than a worker fetches at once, so that the commands are at hand long before.
        backlog = [{"op": "allow", "name": "No Body", "by": "x" * 4000}] * 300 * bool(partition)
        late = pages("Ada Quill", f"a{partition}") + pages("Bo Tern", f"b{partition}")
        site.send_to(partition, backlog + late + pages("Cy Marsh", f"c{partition}"))
    with Producer(**asdict(site.deployment.settings)) as producer:
        for name in ("Ada Quill", "Bo Tern", "Cy Marsh"):
            producer.delete(name, f"{name[0].lower()}1")
            producer.same(name, f"{name[0].lower()}0", f"{name[0].lower()}2")
    assert site.run("forget", "Ada Quill").status == 0
    site.work()

    held = site.clusters()
    assert {name: set(ids) for name, ids in held.items()} == {
        "bo tern": {"b0", "b2"},
        "cy marsh": {"c0", "c2"},
    }
    assert [len(set(ids.values())) for ids in held.values()] == [1, 1]
    assert site.deployment.rejections() == []


def test_a_command_gives_up_waiting_only_while_no_worker_is_held_up(site):
    deployment = site.deployment
    worker, topic = deployment.loop(), deployment.topic("documents")
    header = orjson.dumps({"topic": topic.id, "ends": [0, 1]})
    command = KafkaRecord(topic.name, 0, 0, 0, None, b"", [(HEADER, header)])
    clock, admin, settings = worker.clock, deployment.admin, deployment.settings
    barriers = Barriers(admin, settings, worker.topics, worker.store, clock.monotonic)

    def passes_in_17_minutes():
        for _ in range(34):
            clock.sleep(30)
            passed = barriers.passed(command, {}, was_held=True)
        return passed

    assert not passes_in_17_minutes()
    for problem in ("Waiting for Redis.", ""):
        other = Heartbeat("other", "worker", time.time() + 600, problem=problem)
        beat(deployment.redis, deployment.settings.prefix, other)
        assert passes_in_17_minutes() == (not problem)


@pytest.mark.parametrize("is_the_first", [True, False])
def test_a_forget_waits_for_a_nameless_page_although_the_last_watch_has_gone(
    site, monkeypatch, is_the_first
):
    deployment = site.deployment
    worker = deployment.loop()
    keys, assigner = worker.store.keys, worker.loop.assigner
    earlier = [] if is_the_first else [{"text": "Ada Quill rows."}]
    for message in ({"op": "watch", "names": ["Ada Quill"]}, *earlier):
        deployment.send([{"id": "w", **message}])
        worker.catch_up()
    busy = {keys.partition("w"), keys.partition("ada quill")}
    id = next(id for id in "abcdefgh" if keys.partition(id) not in busy)
    with monkeypatch.context() as patch:
        patch.setattr(assigner.partitions[keys.partition(id)], "is_ready", lambda: False)
        site.send_to(0, [{"id": id, "text": "Ada Quill skates."}, {"op": "unwatch", "id": "w"}])
        worker.tick_until(lambda: not worker.store.watches.count())
        assert site.run("forget", "Ada Quill").status == 0
        for _ in range(20):
            worker.loop.tick()
    worker.catch_up()
    assert site.clusters() == {}


def test_a_producers_watches_route_just_the_pages_that_it_sends_while_they_stand(site):
    def feed(*ids):
        for id in ids:
            producer.send(Document("", id=id, text=f"Ada Quill met Bo Tern at the {id} fair."))

    with Producer(**asdict(site.deployment.settings)) as producer:
        producer.watch("ada", ["Ada Quill"])
        feed("a", "b", "c", "d")
        producer.watch("bo", ["Bo Tern"])
        producer.unwatch("ada")
        feed("e", "f", "g", "h")
        producer.unwatch("bo")
    site.work()
    held = {name: "".join(sorted(ids)) for name, ids in site.clusters().items()}
    assert held == {"ada quill": "abcd", "bo tern": "efgh"}


def test_one_person_is_forgotten_and_refused_until_the_name_is_allowed(site):
    crawl = pages("Ada Quill", "one", "two", "other")
    judged = [("same", ["one", "two"]), ("different", ["one", "other"])]
    site.deployment.send(
        crawl + [{"op": op, "name": "Ada Quill", "ids": ids} for op, ids in judged]
    )
    site.work()
    person = site.clusters()["ada quill"]["one"]
    unknown = site.run("forget", "Ada Quill", "--cluster", "c-unknown")
    assert unknown.status == 2 and "no cluster" in unknown.output
    assert site.run("forget", "Ada Quill", "--cluster", "").status == 2

    assert site.run("forget", "Ada Quill", "--cluster", person, "--refuse").status == 0
    site.deployment.send(crawl)
    site.work()
    assert site.clusters()["ada quill"].keys() == {"other"}
    site.deployment.empty_redis()
    assert "(2 rejected)" in site.run("rebuild", "--method", "linked").output
    assert site.clusters()["ada quill"].keys() == {"other"}

    assert site.run("allow", "Ada Quill").status == 0
    site.deployment.send(crawl)
    site.work()
    assert len(site.clusters()["ada quill"]) == 3


def test_a_header_takes_the_topics_id_as_any_client_writes_it_or_is_rejected(site):
    deployment, topic = site.deployment, site.deployment.topic("documents")
    raw = UUID(topic.id).bytes
    for id in (topic.id.upper(), b64encode(raw).decode(), urlsafe_b64encode(raw).decode()[:22]):
        header = [(HEADER, orjson.dumps({"topic": id, "ends": [5]}))]
        assert Barrier.of(KafkaRecord(topic.name, 0, 0, 0, None, b"", header), topic).ends == [5]
    site.page("Ada Quill", "1")
    forget = orjson.dumps({"op": "forget", "name": "Ada Quill"})
    for header in (b"17,4", b'{"topic": "documents", "ends": []}', b'{"ends": [1]}'):
        deployment.producer.send(topic.name, forget, headers=[(HEADER, header)]).get(60)
    site.work()
    assert [each["reason"] for each in deployment.rejections()] == ["invalid_header"] * 3
    assert site.clusters().keys() == {"ada quill"}
