"""The worker's loop on real servers, ticked by the test: no Faust, no group and no process."""

import time
from functools import partial

import kafka

from stream.deployment.joining import RequestedSettings, join
from stream.monitoring.health import Health
from stream.servers.kafka import connect_consumer
from stream.servers.topics import Commit, commits, end_offsets
from stream.store.model import ModelStore
from stream.worker.monitor import Monitor
from stream.worker.ports import Polled
from stream.worker.setup import Setup, make_loop, outages


class SteppedClock:
    """Stands still, so that no batch ends early, unless somebody sleeps."""

    def __init__(self):
        self.slept = 0.0

    def time(self):
        return time.time() + self.slept

    def monotonic(self):
        return self.slept

    def sleep(self, seconds):
        self.slept += seconds


class SteppedWorker:
    """Owns every partition, and starts from the group's committed offsets. It is its own broker."""

    def __init__(self, deployment, method=None, partitions=None, cache_mb=240, mapping=None):
        servers, admin = deployment.settings, deployment.admin
        wanted = RequestedSettings(method=method, partitions=partitions)
        self.store, self.topics = join(servers, deployment.redis, admin, wanted)
        model = ModelStore(deployment.redis, servers.prefix).load()
        setup = Setup(servers, self.store, self.topics, admin, model, mapping, cache_mb << 20)
        self.clock, self.health = SteppedClock(), Health()
        redis, outage = outages(self.health, self.clock)
        self.loop = make_loop(setup, self, redis, outage, self.clock)
        self.monitor = Monitor(setup, self.loop.assigner, redis, self.health, self.clock)
        self._deployment = deployment
        self._consumer = connect_consumer(servers, fetch_max_wait_ms=5, max_poll_records=200)
        self._generation = 0
        self.rebalance()

    def rebalance(self):
        """Lose the acks that were not committed, and get the same partitions again."""
        deployment, self._acked = self._deployment, {}
        for kind in ("documents", "work"):
            topic = self.topics[kind]
            committed = commits(deployment.admin, deployment.settings, kind)
            for number in range(topic.partitions):
                place = kafka.TopicPartition(topic.name, number)
                self._acked[place] = committed.get(number, Commit())
        self._consumer.assign(list(self._acked))
        for partition, (offset, _) in self._acked.items():
            self._consumer.seek(partition, offset)
        self._generation += 1

    def tick_until(self, condition, timeout=120):
        deadline = time.monotonic() + timeout
        while True:
            if not self.loop.tick():
                self.clock.sleep(1)
                if condition():
                    return
            assert time.monotonic() < deadline, f"waited {timeout} s for the loop"

    def catch_up(self, commit=True):
        """Until all that was sent is applied and published."""
        self.monitor.follow_rules()
        self.tick_until(self._is_caught_up)
        self.loop.close()
        if commit:
            self.commit(self._generation)

    def close(self):
        self._consumer.close()

    def poll(self):
        fetched = self._consumer.poll(5)
        return Polled(self._generation, {each: fetched.get(each, []) for each in self._acked})

    def publish(self, messages):
        send = partial(self._deployment.producer.send, timestamp_ms=int(time.time() * 1000))
        sent = [send(to.topic, value, key, partition=to.partition) for to, key, value in messages]
        for each in sent:
            each.get(60)

    def ack(self, generation, offsets):
        self._acked.update(offsets)

    def commit(self, generation):
        offsets = {
            partition: kafka.OffsetAndMetadata(offset, str(overtakes), -1)
            for partition, (offset, overtakes) in self._acked.items()
            if offset or overtakes
        }
        if offsets:
            self._deployment.admin.alter_group_offsets(self._deployment.settings.group, offsets)
        return True

    def wake(self):
        """The test ticks again anyway."""

    def _is_caught_up(self):
        return all(
            self._acked[self.topics[kind].name, number].offset >= end
            for kind in ("documents", "work")
            for number, end in end_offsets(self._deployment.admin, self.topics[kind]).items()
        )
