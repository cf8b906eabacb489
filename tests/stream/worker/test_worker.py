"""One worker process, with Faust and the consumer group, as its users meet it."""

import re
import signal
import sys
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import confluent_kafka
import orjson
import psutil

from stream.servers.kafka import connect_producer
from stream.servers.topics import committed_offsets, end_offsets
from stream.store.heartbeats import live_workers
from tests.stream.deployment import follow, wait_until
from tests.stream.pages import NAME, page


def test_a_worker_that_says_it_is_ready_has_told_status_so(deployment):
    deployment.start("worker", "--partitions", 2).wait_for("assigning [0, 1]")
    (heartbeat,) = live_workers(deployment.redis, deployment.settings.prefix)
    assert (heartbeat.partitions, heartbeat.problem) == ((0, 1), "")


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


def test_neither_a_backlog_of_the_largest_messages_nor_a_bomb_is_held_in_memory(deployment):
    ballast, topic = "x" * ((8 << 20) - 1000), deployment.settings.topic("documents")
    worker = deployment.worker()
    deployment.send([page("first")])
    deployment.settle()
    before = peak_memory(worker)
    worker.send_signal(signal.SIGSTOP)
    with closing(connect_producer(deployment.settings, compression_type="zstd")) as producer:
        for n in range(40):
            producer.send(topic, orjson.dumps(page(n, unknown=ballast)), partition=n % 8)
        producer.flush()
    worker.send_signal(signal.SIGCONT)
    options = {"max_request_size": 1 << 30, "compression_type": "zstd"}
    with closing(connect_producer(deployment.settings, **options)) as producer:
        bomb = producer.send(topic, bytes(65 << 20), partition=0).get(120)
        producer.send(topic, orjson.dumps(page("behind")), partition=0).get(120)
    deployment.settle()

    assert peak_memory(worker) - before < 250 << 20
    assert deployment.store.directory.totals().documents == 42
    (rejection,) = deployment.rejections()
    assert (rejection["reason"], rejection["offset"]) == ("too_large", bomb.offset)


def peak_memory(process):
    """As the kernel has recorded it, so that no peak falls between two looks."""
    if sys.platform != "linux":
        return psutil.Process(process.pid).memory_info().rss
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) << 10
    )


def test_sigterm_finishes_the_batch_commits_and_leaves_the_group(deployment):
    admin, settings = deployment.admin, deployment.settings
    deployment.send(page(id, name=f"person {id % 50}") for id in range(600))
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
    assert len(deployment.export()) == len(deployment.updates()) == 601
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
