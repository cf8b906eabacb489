"""Drive a deployment as its users do: real processes, real topics."""

import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
from kafka import TopicPartition
from kafka.errors import KafkaError

from stream.errors import Failure
from stream.servers.kafka import close_producer, connect_admin, connect_consumer, connect_producer
from stream.servers.redis import ERRORS, connect_redis
from stream.servers.topics import committed_offsets, describe_topic, end_offsets, ensure_topics
from stream.settings import ServerSettings
from stream.store.progress import read_progress
from stream.store.reader import Store
from tests.faults.forking import Forked
from tests.stream.worker.stepping import SteppedWorker

NAMEDIS = (sys.executable, "-m", "stream")


def wait_until(condition, what="the condition", timeout=120):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited {timeout} s for {what}"
        time.sleep(0.02)
    return value


class Process:
    """A command in the background, with its output in a file. Otherwise like `Popen`."""

    def __init__(self, running, path):
        self.path = path
        self._running = running

    def __getattr__(self, name):
        return getattr(self._running, name)

    @property
    def log(self):
        return self.path.read_text()

    def wait_for(self, text, times=1):
        def logged():
            ended = self.poll() is not None
            found = self.log.count(text) >= times
            assert found or not ended, f"ended with {self.returncode}:\n{self.log}"
            return found

        wait_until(logged, f"{text!r} in {self.path}")

    def stop(self):
        """Send SIGTERM, and return the exit status."""
        self.send_signal(signal.SIGTERM)
        return self.wait(60)


class Deployment:
    """One prefix. `settings` are further fields of `ServerSettings`."""

    def __init__(self, servers, folder, **settings):
        given = {"kafka": servers.kafka, "redis": servers.redis, **settings}
        self.settings = ServerSettings(**{"prefix": f"test-{secrets.token_hex(4)}", **given})
        self.environment = {**os.environ, "OMP_NUM_THREADS": "1", **self.settings.environment()}
        self.folder = folder
        self.processes = []
        self._clients = ExitStack()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.kill()
            process.wait()
        with self._clients, suppress(Failure, KafkaError, *ERRORS):
            self.empty_redis()
            mine = f"{self.settings.prefix}."
            self.admin.delete_topics([t for t in self.admin.list_topics() if t.startswith(mine)])

    @cached_property
    def admin(self):
        return self._clients.enter_context(closing(connect_admin(self.settings)))

    @cached_property
    def producer(self):
        ensure_topics(self.admin, self.settings, ["documents"], partitions=4)
        producer = connect_producer(self.settings, linger_ms=5, batch_size=256 << 10)
        self._clients.callback(close_producer, producer)
        return producer

    @cached_property
    def redis(self):
        return self._clients.enter_context(closing(connect_redis(self.settings)))

    @property
    def store(self):
        return Store.open(self.settings)

    def run(self, *words, input=None, timeout=400):
        """Run a command to its end."""
        words = list(map(str, words))
        with TemporaryDirectory() as folder:
            given, *outputs = (Path(folder) / name for name in ("in", "out", "err"))
            given.write_text(input or "")
            running = Forked(words, self.environment, given, *outputs)
            try:
                status = running.wait(timeout)
            finally:
                running.kill()
            printed = (path.read_text() for path in outputs)
            return subprocess.CompletedProcess([*NAMEDIS, *words], status, *printed)

    def start(self, *words, launcher=None):
        """Run a command in the background: forked, or else by a launcher such as `NAMEDIS`."""
        words = list(map(str, words))
        path = self.folder / f"{self.settings.prefix}-{len(self.processes)}.log"
        with path.open("wb") as log:
            if launcher:
                options = {"env": self.environment, "stdout": log, "stderr": log}
                running = subprocess.Popen([*launcher, *words], **options)
            else:
                running = Forked(words, self.environment, Path(os.devnull), path, path)
        self.processes.append(Process(running, path))
        return self.processes[-1]

    def worker(self, *options, launcher=None):
        """Start a worker, and wait until it has joined the group."""
        process = self.start("worker", *options, launcher=launcher)
        process.wait_for("Ready")
        return process

    def loop(self, **options):
        """A worker's loop in this process, which does nothing until it is told to."""
        return self._clients.enter_context(closing(SteppedWorker(self, **options)))

    def work(self, **options):
        """Apply and publish all that has been sent, with no worker process. Much the quickest."""
        with closing(SteppedWorker(self, **options)) as worker:
            worker.catch_up()

    def send(self, messages, keyed=True, key=None):
        """Send dictionaries, or bytes as they are, to the documents topic."""
        sent = []
        for message in messages:
            structured = isinstance(message, dict)
            own = key or (_key(message) if keyed and structured else None)
            value = orjson.dumps(message) if structured else message
            sent.append(self.producer.send(self.settings.topic("documents"), value, own))
        return [future.get(timeout=120) for future in sent]

    def settle(self, timeout=400):
        """Wait until all that was sent is applied and published."""
        store = self.store
        documents, work = self.topic("documents"), self.topic("work")

        pauses = (min(0.01 * attempt, 0.5) for attempt in count())

        def settled():
            time.sleep(next(pauses))
            read = committed_offsets(self.admin, self.settings, "documents")
            if any(read.get(p, 0) < end for p, end in end_offsets(self.admin, documents).items()):
                return False
            ends = end_offsets(self.admin, work).items()
            done = all(read_progress(store.client, store.keys, p).offset >= end for p, end in ends)
            # What an outbox has relayed meanwhile shows as a new end.
            return (
                done
                and not store.directory.totals().outbox
                and end_offsets(self.admin, work).items() == ends
            )

        wait_until(settled, f"the workers to catch up (logs in {self.folder})", timeout)

    def topic(self, kind):
        return describe_topic(self.admin, self.settings.topic(kind))

    def records(self, kind):
        """All that a topic holds now, in order within each partition."""
        topic = self.topic(kind)
        ends = {TopicPartition(topic.name, p): n for p, n in end_offsets(self.admin, topic).items()}
        records = []
        with closing(connect_consumer(self.settings, fetch_max_wait_ms=5)) as consumer:
            consumer.assign(list(ends))
            deadline = time.monotonic() + 120
            while any(consumer.position(place) < end for place, end in ends.items()):
                assert time.monotonic() < deadline, f"waited for the end of {topic.name}"
                records.extend(record for batch in consumer.poll(100).values() for record in batch)
        return records

    def updates(self):
        return [orjson.loads(record.value) for record in self.records("clusters")]

    def alerts(self):
        return [orjson.loads(record.value) for record in self.records("alerts")]

    def rejections(self):
        """Without repeats."""
        found = (orjson.loads(record.value) for record in self.records("rejected"))
        return list({(r["topic"], r["partition"], r["offset"]): r for r in found}.values())

    def export(self):
        """`{(name, id): cluster}`, as `namedis export` prints it."""
        result = self.run("export")
        assert result.returncode == 0, result.stderr
        return memberships(result.stdout)

    def redis_keys(self):
        return list(self.redis.scan_iter(f"{self.settings.prefix}:*", count=1000))

    def empty_redis(self):
        pipeline = self.redis.pipeline(transaction=False)
        for key in self.redis_keys():
            pipeline.unlink(key)
        pipeline.execute()


def _key(message):
    return (message.get("name") or str(message.get("id"))).lower().encode()


def memberships(jsonl):
    lines = [orjson.loads(line) for line in jsonl.split("\n") if line]
    found = {(line["name"], line["id"]): line["cluster"] for line in lines}
    assert len(found) == len(lines)
    return found


def follow(updates):
    """What a consumer of these updates holds, as `Deployment.export` gives it.

    It insists on versions without gaps, and on repeats that are identical.
    """
    seen, last, names = {}, {}, {}
    for update in updates:
        name, place = update["name"], (update["epoch"], update["version"])
        epoch, version = last.get(name, (0, 0))
        if place <= (epoch, version):
            assert seen.get((name, place), update) == update
            continue
        assert place[1] == (version + 1 if place[0] == epoch else 1), (name, place, version)
        seen[name, place], last[name] = update, place
        held = names[name] = {} if update.get("reset") else names.get(name, {})
        for cluster in update["clusters"]:
            for id in cluster["removed"]:
                assert held.pop(id) == cluster["id"]
        for cluster in update["clusters"]:
            assert not held.keys() & cluster["added"]
            held.update(dict.fromkeys(cluster["added"], cluster["id"]))
    return {(name, id): cluster for name, held in names.items() for id, cluster in held.items()}


def follow_alerts(messages):
    """The alerts that a consumer of these messages holds, by watch and document.

    It insists on versions without gaps, and on repeats that are identical.
    """
    seen, last, held = {}, {}, {}
    for alert in messages:
        watch, place = alert["watch"], (alert["epoch"], alert["version"])
        epoch, version = last.get(watch, (0, 0))
        if place <= (epoch, version):
            assert seen.get((watch, place), alert) == alert
            continue
        assert place[1] == (version + 1 if place[0] == epoch else 1), (watch, place, version)
        seen[watch, place], last[watch] = alert, place
        held[watch, alert["document"]] = alert
    return {key: alert for key, alert in held.items() if alert["event"] != "withdrawn"}
