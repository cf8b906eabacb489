"""A deployment that is fed a known workload, and the commands that its operator runs."""

import io
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, redirect_stderr, redirect_stdout
from typing import NamedTuple

import orjson
from kafka import TopicPartition

from stream.cli.main import main
from stream.servers.topics import end_offsets, ensure_topics
from tests.faults import checker
from tests.faults.consumer import Consumer
from tests.faults.feeder import Feeder
from tests.faults.workload import Workload
from tests.stream.deployment import Deployment
from tests.stream.recovery.dump import dump
from tests.stream.worker.stepping import SteppedWorker


class Outcome(NamedTuple):
    status: int
    output: str


class Site:
    def __init__(self, deployment: Deployment, names: int = 8, partitions: int = 3) -> None:
        self.deployment = deployment
        self.feeder = Feeder(deployment, Workload(seed=5, names=names))
        self.ledgers = self.feeder.workload.ledgers
        self.consumer = Consumer()
        """It lives through every epoch, as a profile builder would."""
        ensure_topics(deployment.admin, deployment.settings, partitions=partitions)

    def crawl(self, documents: int) -> None:
        self.feeder.send(documents)
        self.feeder.flush()

    def page(self, name: str, id: str) -> None:
        """Send a page that the workload does not know of."""
        self.deployment.send([{"name": name, "id": id, "text": f"{name} keeps bees."}])

    def send_to(self, partition: int, messages: list[dict], **options: int) -> None:
        """Send messages to one partition, whatever their names."""
        topic, producer = self.deployment.settings.topic("documents"), self.deployment.producer
        for message in messages:
            producer.send(topic, orjson.dumps(message), partition=partition, **options)
        producer.flush()

    def work(self, **options: object) -> None:
        """Apply all that has been sent, and have the consumer catch up."""
        self.deployment.work(**options)
        self.follow()

    def refit(self) -> None:
        with self.working():
            assert (refit := self.run("refit", "--once")).status == 0, refit.output
        self.follow()

    @contextmanager
    def working(self) -> Iterator[None]:
        """A worker's loop runs meanwhile, in a thread, which starts sooner than a process."""
        done = threading.Event()

        def work() -> None:
            while not done.wait(0.02):
                worker.catch_up()
            worker.catch_up()

        with closing(SteppedWorker(self.deployment)) as worker, ThreadPoolExecutor(1) as thread:
            running = thread.submit(work)
            try:
                yield
            finally:
                done.set()
                running.result()

    def clusters(self) -> dict[str, dict[str, str]]:
        """The cluster of each document in Redis, by name."""
        store = self.deployment.store
        lights = {name: store.load_light(name) for name in store.directory.names()}
        return {
            name: {light.ids[number]: cluster for number, cluster in light.stored.clusters.items()}
            for name, light in lights.items()
            if light.ids
        }

    def follow(self) -> None:
        for record in self.deployment.records("clusters"):
            self.consumer.take(record.value)

    def run(self, *words: object) -> Outcome:
        return run(self.deployment, *words)

    def dump(self) -> dict:
        return dump(self.deployment.redis, self.deployment.settings.prefix)

    def expire(self, kind: str) -> None:
        """Remove all that a topic holds, as retention does."""
        topic, admin = self.deployment.topic(kind), self.deployment.admin
        ends = end_offsets(admin, topic).items()
        admin.delete_records({TopicPartition(topic.name, p): end for p, end in ends})

    def published(self, epoch: int) -> str:
        """All updates of an epoch, as text."""
        return str([update for update in self.deployment.updates() if update["epoch"] == epoch])

    def assert_nothing_is_lost(self, epoch: int) -> None:
        store = self.deployment.store
        assert not list(checker.state_problems(store, self.ledgers, self.consumer))
        assert sum(store.directory.totals().rejections.values()) == len(self.feeder.rejections)
        self.assert_consumer_is_right(epoch)

    def assert_consumer_is_right(self, epoch: int) -> None:
        held = self.consumer.clusters()
        assert held == self.clusters()
        assert not self.consumer.problems
        assert {self.consumer.names[name].position[0] for name in held} == {epoch}
        assert (check := self.run("check")).status == 0, check.output


def run(deployment: Deployment, *words: object) -> Outcome:
    """Run a command in this process, which saves its imports."""
    settings, output = deployment.settings, io.StringIO()
    servers = ["--kafka", settings.kafka, "--redis", settings.redis, "--prefix", settings.prefix]
    with redirect_stdout(output), redirect_stderr(output):
        status = main([*map(str, words), *servers])
    return Outcome(status, output.getvalue())


def interrupt(*_: object) -> None:
    """In place of a step, this ends a command there."""
    raise KeyboardInterrupt
