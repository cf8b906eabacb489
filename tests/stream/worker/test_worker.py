"""One worker as its users meet it."""

import re
import sys
from contextlib import closing
from urllib.request import urlopen

import confluent_kafka
import orjson
import psutil

from namedis import normalise_name
from stream.servers.kafka import connect_producer
from stream.servers.topics import committed_offsets, end_offsets
from tests.stream.deployment import follow, wait_until
from tests.stream.pages import NAME, command, page

HOSTILE = ["a{b}c d", "}{ x:y", "head:maria novak", "=cmd|' /c calc'", "* [a-z]? %s", "王 伟"]

FAULTY = """
import sys
from stream.worker import applying
from stream.messages import routing
from stream.cli.main import main

def extract(document, real=routing.extract):
    return 1 / 0 if document.id == "unreadable" else real(document)

def step(state, given, *rest, real=applying.step):
    change = real(state, given, *rest)
    return 1 / 0 if getattr(given, "id", "") == "poison" else change

routing.extract, applying.step = extract, step
sys.exit(main())
"""


def test_bad_input_and_faults_in_the_code_hold_up_nothing_else(deployment):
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
    worker = deployment.worker(launcher=(sys.executable, "-c", FAULTY))
    deployment.producer.send(deployment.settings.topic("work"), b"stray").get(60)
    deployment.settle()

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
    assert worker.log.count("ZeroDivisionError") == 2
    assert worker.stop() == 0


def test_a_crawler_may_use_transactions(deployment):
    deployment.worker("--partitions", 1)
    topic = deployment.settings.topic("documents")
    options = {"bootstrap.servers": deployment.settings.kafka, "transactional.id": topic}
    producer = confluent_kafka.Producer(options)
    producer.init_transactions(120)
    for id, end in (("kept", producer.commit_transaction), ("undone", producer.abort_transaction)):
        producer.begin_transaction()
        producer.produce(topic, orjson.dumps(page(id)))
        producer.flush(120)
        end(120)
    deployment.settle()
    assert deployment.export().keys() == {(NAME, "kept")}


def test_a_backlog_of_the_largest_messages_is_not_held_in_memory(deployment):
    worker = psutil.Process(deployment.worker().pid)
    deployment.send([page("first")])
    deployment.settle()
    totals, sizes = deployment.store.directory.totals, [worker.memory_info().rss]
    ballast, topic = "x" * ((8 << 20) - 1000), deployment.settings.topic("documents")
    with closing(connect_producer(deployment.settings, compression_type="zstd")) as producer:
        worker.suspend()
        for n in range(48):
            producer.send(topic, orjson.dumps(page(n, unknown=ballast)), partition=n % 8)
        producer.flush()
    worker.resume()
    wait_until(lambda: sizes.append(worker.memory_info().rss) or totals().documents == 49)
    assert max(sizes) - sizes[0] < 200 << 20


def test_names_and_ids_stay_text_in_keys_and_output(deployment):
    ids = ["{0}", "a\nb", "\x1b[2J", "a b:c,d"]
    worker = deployment.worker()
    deployment.send(page(id, name=name, url=f"http://x/{id}") for name in HOSTILE for id in ids)
    deployment.send([command("same", HOSTILE[0], ids=ids[1:3])])
    deployment.settle()

    names = sorted(map(normalise_name, HOSTILE))
    assert deployment.export().keys() == {(name, id) for name in names for id in ids}
    assert follow(deployment.updates()) == deployment.export()
    assert {record.key.decode() for record in deployment.records("clusters")} == set(names)
    store = deployment.store
    assert [(h.name, h.id) for h in sorted(store.directory.holders("http://x/a\nb"), key=repr)] == [
        (name, "a\nb") for name in sorted(names, key=repr)
    ]
    assert list(store.load(HOSTILE[0]).judgements) == [("\x1b[2J", "a\nb")]
    assert "\x1b" not in deployment.run("export").stdout + worker.log


def test_a_late_consumer_starts_from_a_snapshot(deployment):
    deployment.worker()
    deployment.send([page(1), page(2, "cello"), page(3), page(1, name="david okafor")])
    deployment.settle()
    lines = deployment.run("export", "--snapshot", "Novak, Maria").stdout.splitlines()
    (snapshot,) = map(orjson.loads, lines)
    assert (snapshot["reset"], snapshot["cause"], snapshot["version"]) == (True, "snapshot", 3)

    deployment.send([command("delete", id="1"), page(4, "cello")])
    deployment.settle()
    later = [u for u in deployment.updates() if u["name"] == NAME and u["version"] > 3]
    renumbered = [{**update, "version": update["version"] - 2} for update in (snapshot, *later)]
    assert follow(renumbered) == {k: v for k, v in deployment.export().items() if k[0] == NAME}
    unknown = deployment.run("export", "Nobody Known")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert "no name 'nobody known'" in unknown.stderr


def test_sigterm_finishes_the_batch_commits_and_leaves_the_group(deployment):
    admin, settings = deployment.admin, deployment.settings
    deployment.send(page(id, name=f"person {id % 50}") for id in range(1500))
    worker = deployment.worker()
    wait_until(lambda: deployment.store.directory.totals().documents)
    assert worker.stop() == 0

    assert deployment.store.directory.totals().outbox == 0
    assert follow(deployment.updates()) == deployment.export()
    assert admin.describe_groups([settings.group])[settings.group]["members"] == []
    assert "\x1b" not in worker.log
    assert "ERROR" not in worker.log

    deployment.worker()
    deployment.send([page("last")])
    deployment.settle()
    assert deployment.processes[-1].stop() == 0
    assert len(deployment.export()) == len(deployment.updates()) == 1501
    ends = end_offsets(admin, deployment.topic("work"))
    assert committed_offsets(admin, settings, "work") == {p: end for p, end in ends.items() if end}


def test_a_crawlers_own_topic_with_metrics_probes_and_json_logs(deployment):
    topic = f"{deployment.settings.prefix}.crawled_firehose"
    wanted = {topic: {"num_partitions": 3, "configs": {"max.message.bytes": "1000000"}}}
    deployment.admin.create_topics(wanted, wait_for_metadata=True)
    worker = deployment.worker(
        *("--documents-topic", topic, "--map", "name=attrs.person,text=body"),
        *("--metrics-port", 0, "--log-format", "json"),
    )
    crawled = {"url": "http://x/1", "body": page(1)["text"], "attrs": {"person": NAME}}
    deployment.producer.send(topic, orjson.dumps(crawled)).get(60)

    address = re.search(r"http://127\.0\.0\.1:\d+", worker.log)[0]

    def get(path):
        with urlopen(address + path, timeout=30) as response:
            return response.read().decode()

    wait_until(lambda: 'namedis_applied_total{kind="features"} 1.0' in get("/metrics"))
    assert deployment.export().keys() == {(NAME, "http://x/1")}
    assert get("/healthz") == get("/readyz") == "ok\n"
    assert 'namedis_partitions{stage="read"} 3.0' in get("/metrics")
    entries = [orjson.loads(line) for line in worker.log.splitlines()]
    (warning,) = [entry["message"] for entry in entries if entry["level"] == "warning"]
    assert "1,000,000 bytes, less than the limit of 8 MiB" in warning
