"""Crawlers that are not written in Python: librdkafka's and Java's batches, in every codec."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import confluent_kafka
import orjson
import pytest

from deploy.local.servers.jars import java_command
from namedis import Document
from stream.client import Producer
from tests.stream.deployment import wait_until

CODECS = ("gzip", "snappy", "lz4", "zstd")
PAGES = 20


def pages(name):
    # Repetitive, because librdkafka sends a batch uncompressed unless that makes it smaller.
    text = f"{name} répare des horloges à Besançon. " * 100
    return [orjson.dumps({"name": name, "id": f"é-{n}", "text": text}) for n in range(PAGES)]


def assert_stored(live, name):
    live.settle()
    assert set(live.store.load_light(name).ids.values()) == {f"é-{n}" for n in range(PAGES)}
    assert live.rejections() == []


@pytest.mark.parametrize("codec", CODECS)
def test_librdkafka(live, codec):
    name = f"rd {codec}"
    options = {"bootstrap.servers": live.settings.kafka, "compression.type": codec}
    producer = confluent_kafka.Producer(options)
    for page in pages(name):
        producer.produce(live.settings.topic("documents"), page, name)
    assert producer.flush(120) == 0
    assert_stored(live, name)


def test_the_java_console_producer(live):
    def send(codec):
        command = [
            *java_command("org.apache.kafka.tools.ConsoleProducer"),
            *("--bootstrap-server", live.settings.kafka),
            *("--topic", live.settings.topic("documents")),
            *("--compression-codec", codec),
        ]
        subprocess.run(command, input=b"\n".join(pages(f"java {codec}")) + b"\n", check=True)

    with ThreadPoolExecutor() as pool:
        list(pool.map(send, CODECS))
    for codec in CODECS:
        assert_stored(live, f"java {codec}")


def test_a_command_follows_transactions_that_are_open_committed_or_aborted(live):
    options = {"bootstrap.servers": live.settings.kafka, "transactional.id": live.settings.prefix}
    crawler = confluent_kafka.Producer(options)
    crawler.init_transactions()
    with Producer(**asdict(live.settings)) as producer:
        for end in (crawler.commit_transaction, crawler.abort_transaction):
            crawler.begin_transaction()
            for partition, page in enumerate(pages("tx quill")[:2]):
                crawler.produce(live.settings.topic("documents"), page, partition=partition)
            crawler.flush()
            producer.forget("tx quill")
            producer.flush()
            end()
        # Each partition now ends in a transaction's marker, which no worker forwards.
        wait_until(lambda: live.store.head("tx quill").version == 3, "the first forget")
        producer.forget("tx quill")
        producer.send(Document("tx quill", id="last", text="tx quill rows."))
    wait_until(lambda: list(live.store.load_light("tx quill").ids.values()) == ["last"], timeout=30)
