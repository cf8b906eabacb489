"""The loop on real servers, with no process around it."""

import threading
from dataclasses import replace

import orjson
import pytest
from prometheus_client import REGISTRY

from namedis import normalise_name
from namedis.evidence.features import EXTRACTOR_VERSION
from stream.messages import converting
from stream.store.deployment import write_deployment
from stream.worker import applying
from tests.stream.deployment import follow
from tests.stream.pages import NAME, command, page

HOSTILE = ["a{b}c d", "}{ x:y", "head:maria novak", "=cmd|' /c calc'", "* [a-z]? %s", "王 伟"]


def test_bad_input_and_faults_in_the_code_hold_up_nothing_else(deployment, monkeypatch, caplog):
    def extract(document, real=converting.extract):
        return 1 / 0 if document.id == "unreadable" else real(document)

    def step(state, given, *rest, real=applying.step):
        change = real(state, given, *rest)
        return 1 / 0 if getattr(given, "id", "") == "poison" else change

    monkeypatch.setattr(converting, "extract", extract)
    monkeypatch.setattr(applying, "step", step)
    messages = [
        page(1),
        page("poison"),
        page(2),
        page("unreadable"),
        command("same", ids=["1", "nobody"]),
        command("shuffle"),
        page(3),
    ]
    places = deployment.send(messages)
    deployment.send([b"\xff{", b"", b"[" * 100_000, b"x" * ((8 << 20) + 1)])
    deployment.producer.send(deployment.settings.topic("documents"), None, b"key").get(60)
    worker = deployment.loop()
    deployment.producer.send(deployment.settings.topic("work"), b"stray").get(60)
    worker.catch_up()

    assert deployment.export().keys() == {(NAME, "1"), (NAME, "2"), (NAME, "3")}
    assert follow(deployment.updates()) == deployment.export()
    reasons = {(r["topic"], r["partition"], r["offset"]): r for r in deployment.rejections()}
    found = [reasons.get((place.topic, place.partition, place.offset)) for place in places]
    assert [each and each["reason"] for each in found] == [
        *(None, "internal_error", None, "internal_error"),
        *("unknown_document", "unknown_op", None),
    ]
    assert orjson.loads(found[4]["payload"]) == messages[4]
    assert len(reasons) == sum(deployment.store.directory.totals().rejections.values()) == 10
    assert caplog.text.count("ZeroDivisionError") == 2


def test_names_and_ids_stay_text_in_keys_and_output(deployment):
    ids = ["{0}", "a\nb", "\x1b[2J", "a b:c,d"]
    deployment.send(page(id, name=name, url=f"http://x/{id}") for name in HOSTILE for id in ids)
    deployment.send([command("same", HOSTILE[0], ids=ids[1:3])])
    deployment.work()

    names = sorted(map(normalise_name, HOSTILE))
    assert deployment.export().keys() == {(name, id) for name in names for id in ids}
    assert follow(deployment.updates()) == deployment.export()
    assert {record.key.decode() for record in deployment.records("clusters")} == set(names)
    store = deployment.store
    assert [(h.name, h.id) for h in sorted(store.directory.holders("http://x/a\nb"), key=repr)] == [
        (name, "a\nb") for name in sorted(names, key=repr)
    ]
    assert list(store.load(HOSTILE[0]).judgements) == [("\x1b[2J", "a\nb")]
    assert "\x1b" not in deployment.run("export").stdout


def test_a_late_consumer_starts_from_a_snapshot(deployment):
    deployment.send([page(1), page(2, "cello"), page(3), page(1, name="david okafor")])
    deployment.work()
    lines = deployment.run("export", "--snapshot", "Novak, Maria").stdout.splitlines()
    (snapshot,) = map(orjson.loads, lines)
    assert (snapshot["reset"], snapshot["cause"], snapshot["version"]) == (True, "snapshot", 3)

    deployment.send([command("delete", id="1"), page(4, "cello")])
    deployment.work()
    later = [u for u in deployment.updates() if u["name"] == NAME and u["version"] > 3]
    renumbered = [{**update, "version": update["version"] - 2} for update in (snapshot, *later)]
    assert follow(renumbered) == {k: v for k, v in deployment.export().items() if k[0] == NAME}
    unknown = deployment.run("export", "Nobody Known")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "no name 'nobody known'" in unknown.stderr


def test_one_tick_writes_and_publishes_for_every_partition(deployment, monkeypatch):
    worker, flushes = deployment.loop(partitions=4), []
    deployment.send(page(1, name=f"person {letter}") for letter in "abcdefghijkl")
    worker.catch_up(commit=False)
    deployment.send(page(2, name=f"person {letter}") for letter in "abcdefghijkl")
    waiting = {}

    def poll_all(poll=worker.poll):
        """Hand the work records over only when all twelve are there."""
        polled = poll()
        for partition, records in polled.records.items():
            if partition.topic.endswith(".work"):
                waiting.setdefault(partition, []).extend(records)
                records.clear()
        if sum(map(len, waiting.values())) == 12:
            polled.records.update(waiting)
            waiting.clear()
        return polled

    def publish(messages, real=worker.publish):
        flushes.append([each for each in messages if each.to.topic.endswith(".clusters")])
        real(messages)

    monkeypatch.setattr(worker, "poll", poll_all)
    monkeypatch.setattr(worker, "publish", publish)
    worker.catch_up()
    assert [len(updates) for updates in flushes if updates] == [12]


@pytest.mark.parametrize("topic", ["work", "clusters"])
@pytest.mark.parametrize("delivered", [False, True])
def test_the_next_owner_finishes_what_a_crash_cut_short(deployment, monkeypatch, topic, delivered):
    deployment.send([page(1), page(2), command("delete", id="1"), page(1), b"{"])
    dying = deployment.loop(partitions=2)

    def publish(messages, real=dying.publish):
        fatal = any(each.to.topic.endswith(topic) for each in messages)
        real(messages if delivered or not fatal else [])
        if fatal:
            raise SystemExit

    monkeypatch.setattr(dying, "publish", publish)
    with pytest.raises(SystemExit):
        dying.catch_up()
    deployment.work()
    assert deployment.store.head(NAME).version == 4
    assert deployment.store.directory.totals().rejections == {"invalid_json": 1}
    assert len(deployment.rejections()) == 1
    assert follow(deployment.updates()) == deployment.export()


def test_a_former_owner_that_goes_on_changes_nothing(deployment):
    former = deployment.loop(partitions=1)
    deployment.send([page(1)])
    former.catch_up()
    deployment.send([page(2), command("delete", id="1")])
    deployment.work()
    former.catch_up()
    assert deployment.store.head(NAME).version == 3
    assert follow(deployment.updates()) == deployment.export()


def test_a_slow_file_holds_up_only_its_own_partition(deployment, monkeypatch):
    read = threading.Event()

    def extract(document, real=converting.extract):
        assert document.id != "file" or read.wait(60)
        return real(document)

    monkeypatch.setattr(converting, "extract", extract)
    worker, topic = deployment.loop(), deployment.settings.topic("documents")
    slow = page("file", text="%PDF-1.7", title="Maria Novak on glaciers")
    for partition, message in ((0, slow), (0, page("behind")), (1, page("beside"))):
        deployment.producer.send(topic, orjson.dumps(message), partition=partition).get(60)
    worker.tick_until(lambda: worker.store.head(NAME).version)
    assert list(worker.store.load_light(NAME).ids.values()) == ["beside"]
    read.set()
    worker.catch_up()
    assert list(worker.store.load_light(NAME).ids.values()) == ["beside", "file", "behind"]


def test_a_first_format_record_goes_to_the_present_form_of_its_name(deployment):
    worker, old, new = deployment.loop(), "łukasz nowak", "lukasz nowak"
    keys = worker.store.keys
    assert keys.partition(old) != keys.partition(new)
    deployment.send([page(1, name=new), page(2, name=new)])
    worker.catch_up()
    record = orjson.dumps([1, "delete", old, [0, 0, 0], ""]) + b'\n{"id":"1","url":""}'
    for _ in range(2):
        work = deployment.settings.topic("work")
        deployment.producer.send(work, record, partition=keys.partition(old)).get(60)
    worker.catch_up()
    assert deployment.export().keys() == {(new, "2")}


def test_unusable_fields_and_extractors_are_counted(deployment):
    deployment.send([page(1, published="soon"), page(2, published="?", meta=[1]), page(3)])
    deployment.send([page(3, "cello"), command("delete", id="2")])
    deployment.work()
    totals = deployment.store.directory.totals()
    assert totals.unusable == {"published": 2, "meta": 1}
    assert totals.extractors == {EXTRACTOR_VERSION: 2}


def test_a_worker_takes_up_new_settings_and_keeps_its_clusters(deployment):
    worker, store = deployment.loop(method="spc-cos"), deployment.store
    deployment.send([page(1), page(2)])
    worker.catch_up()
    (cluster,) = set(deployment.export().values())
    strict = replace(store.deployment, settings="[spc]\ncosine_threshold = 0.99\n")
    write_deployment(store.client, store.keys.prefix, strict)
    deployment.send([page(3, "glacier", "cello")])
    worker.catch_up()
    assert [held == cluster for _, held in sorted(deployment.export().items())] == [
        True,
        True,
        False,
    ]


def test_a_name_stays_in_the_cache_through_a_rebalance_that_leaves_its_partition(
    deployment, monkeypatch
):
    worker = deployment.loop(partitions=1)
    deployment.send([page(1)])
    worker.catch_up()
    with monkeypatch.context() as rebalancing:
        rebalancing.setattr(worker, "poll", lambda: None)
        assert not worker.loop.tick()
    worker.rebalance()
    loads = REGISTRY.get_sample_value("namedis_name_loads_total")
    deployment.send([page(2)])
    worker.catch_up()
    assert worker.store.head(NAME).version == 2
    assert REGISTRY.get_sample_value("namedis_name_loads_total") == loads


def test_a_trim_that_a_failover_loses_is_made_again(deployment):
    worker = deployment.loop(partitions=1)
    deployment.send([page(1)])
    worker.catch_up()
    keys = worker.store.keys
    deployment.redis.hset(keys.of_partition(0, "progress"), "published", 0)
    deployment.redis.rpush(keys.of_partition(0, "outbox"), b"rejected {}")
    worker.tick_until(lambda: not worker.store.directory.totals().outbox, timeout=30)
    assert not deployment.rejections()
