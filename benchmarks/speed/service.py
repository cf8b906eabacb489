"""Load a real deployment, and watch what it costs."""

import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import orjson
import psutil
from confluent_kafka import Consumer, Producer, TopicPartition

from namedis import Document, normalise_name
from namedis.clusters.inputs import Watch
from stream.messages.fields import encode
from stream.servers.kafka import MAX_REQUEST_BYTES
from stream.servers.topics import end_offsets
from tests.servers import provide_servers
from tests.stream.deployment import NAMEDIS, Deployment, wait_until

_PATIENCE = 1800


@dataclass(frozen=True)
class Cost:
    """What a run of documents took."""

    per_second: float
    cpu_ms: float
    """Of the workers, for each document."""
    redis_bytes: float
    """Sent to Redis, for each document."""


class Service:
    """A fresh deployment, with its workers running."""

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        self.workers: list[psutil.Process] = []

    def add_worker(self, *options: str) -> None:
        self.workers.append(psutil.Process(self.deployment.worker(*options, launcher=NAMEDIS).pid))

    def add_refit_worker(self, interval: float) -> None:
        self.deployment.start("refit", "--interval", interval, launcher=NAMEDIS)

    def load(self, documents: Iterable[Document]) -> int:
        """Send documents as they are made, and wait until they are applied."""
        return self._drain(map(_record, documents))

    def cost(self, documents: Iterable[Document]) -> Cost:
        """Send documents that were made beforehand, as fast as they are taken."""
        records = list(map(_record, documents))
        cpu, sent, started = self.cpu(), self._redis("total_net_input_bytes"), time.perf_counter()
        count = self._drain(records)
        return Cost(
            count / (self._finished - started),
            (self.cpu() - cpu) * 1000 / count,
            (self._redis("total_net_input_bytes") - sent) / count,
        )

    def latencies(
        self, documents: Iterable[Document], per_second: float, stop: threading.Event | None = None
    ) -> dict[tuple[str, str], float]:
        """Milliseconds from each document's turn, at a steady rate, to its update's arrival."""
        records = {(normalise_name(one.name), one.id): _record(one) for one in documents}
        due: dict[tuple[str, str], float] = {}
        arrived: dict[tuple[str, str], float] = {}

        # librdkafka's clients take far less of the cores that the worker needs.
        options = {"linger.ms": 0, "message.max.bytes": MAX_REQUEST_BYTES}
        producer = Producer({"bootstrap.servers": self.deployment.settings.kafka, **options})
        topic = self.deployment.topic("documents").name
        producer.list_topics(topic)

        def send() -> int:
            started = time.perf_counter()
            for place, (key, (name, value)) in enumerate(records.items()):
                if stop and stop.is_set():
                    break
                due[key] = started + place / per_second
                time.sleep(max(due[key] - time.perf_counter(), 0))
                producer.produce(topic, value, name)
            producer.flush()
            return len(due)

        with self._listening() as consumer, ThreadPoolExecutor(1) as pool:
            sending = pool.submit(send)
            deadline = time.monotonic() + _PATIENCE
            while not sending.done() or len(arrived) < sending.result():
                assert time.monotonic() < deadline, "some updates never came"
                if record := consumer.poll(0.05):
                    now = time.perf_counter()
                    for key in filter(due.__contains__, _added(record.value())):
                        arrived.setdefault(key, now)
        return {key: (arrived[key] - due[key]) * 1000 for key in due}

    def refit(self) -> float:
        """Seconds for `namedis refit --once`."""
        self.deployment.run("--help")  # The first command starts the process that all fork from.
        started = time.perf_counter()
        times = ("--timeout", _PATIENCE, "--budget", _PATIENCE)
        result = self.deployment.run("refit", "--once", *times, timeout=2 * _PATIENCE)
        assert result.returncode == 0, result.stderr
        return time.perf_counter() - started

    def watch(self, names: Iterable[str]) -> float:
        """Seconds until each of these names is watched."""
        started, watches = time.perf_counter(), [Watch(name, (name.lower(),)) for name in names]
        for watch in watches:
            message = {"op": "watch", "id": watch.id, "names": watch.names}
            self._send((watch.id.encode(), orjson.dumps(message)))
        pending = partial(self.deployment.store.watches.pending, watches[-1000:])
        # Asking without a pause would take Redis and a core from the worker.
        wait_until(lambda: time.sleep(0.5) or not pending(), "the watches", _PATIENCE)
        self.deployment.settle(_PATIENCE)
        return time.perf_counter() - started

    def redis_memory(self) -> int:
        """Bytes that Redis has allocated, less its clients' and its log's buffers."""
        memory = self.deployment.redis.info("memory")
        buffers = memory["mem_clients_normal"] + memory["mem_not_counted_for_evict"]
        return int(memory["used_memory"] - buffers)

    def peak_memory(self) -> float:
        """The largest resident size that a worker has had, in MB."""
        lines = (Path(f"/proc/{worker.pid}/status").read_text() for worker in self.workers)
        return max(int(text.split("VmHWM:")[1].split()[0]) for text in lines) * 1024 / 1e6

    def _drain(self, records: Iterable[tuple[bytes, bytes]]) -> int:
        directory = self.deployment.store.directory

        def handled() -> int:
            totals = directory.totals()
            return totals.documents + totals.unmatched + sum(totals.rejections.values())

        before, count = handled(), 0
        for count, record in enumerate(records, start=1):
            self._send(record)
            if count % 2000 == 0:
                self.deployment.producer.flush()
        wait_until(
            lambda: time.sleep(0.05) or handled() >= before + count, "the workers", _PATIENCE
        )
        self._finished = time.perf_counter()
        return count

    def _send(self, record: tuple[bytes, bytes]) -> None:
        key, value = record
        self.deployment.producer.send(self.deployment.settings.topic("documents"), value, key)

    @contextmanager
    def _listening(self) -> Iterator:
        topic = self.deployment.topic("clusters")
        ends = end_offsets(self.deployment.admin, topic).items()
        settings = {"bootstrap.servers": self.deployment.settings.kafka, "group.id": "benchmark"}
        with closing(Consumer({**settings, "enable.auto.commit": False})) as consumer:
            consumer.assign([TopicPartition(topic.name, number, end) for number, end in ends])
            consumer.poll(1)
            yield consumer

    def cpu(self) -> float:
        """The seconds that the workers have used."""
        return sum(sum(worker.cpu_times()[:2]) for worker in self.workers)

    def _redis(self, counter: str) -> int:
        return int(self.deployment.redis.info("stats")[counter])


@contextmanager
def running(*options: str, workers: int = 1) -> Iterator[Service]:
    """Servers of its own, and workers that have each handled some documents."""
    with (
        provide_servers() as servers,
        tempfile.TemporaryDirectory() as folder,
        Deployment(servers, Path(folder)) as deployment,
    ):
        service = Service(deployment)
        for _ in range(workers):
            service.add_worker(*options)
        service.load(Document(f"Warm Up{n}", id="1", text="glacier moraine") for n in range(50))
        yield service


def _record(document: Document) -> tuple[bytes, bytes]:
    return (document.name or document.id).encode(), encode(document)


def _added(value: bytes) -> Iterator[tuple[str, str]]:
    update = orjson.loads(value)
    return ((update["name"], id) for cluster in update["clusters"] for id in cluster["added"])
