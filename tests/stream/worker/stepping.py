"""The worker's loop on real servers, ticked by the test: no Faust, no group and no process."""

import time

from stream.deployment.joining import RequestedSettings, join
from stream.monitoring.health import Health
from stream.servers.kafka import connect_consumer
from stream.worker.direct import DirectBroker
from stream.worker.monitor import Monitor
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


class SteppedWorker(DirectBroker):
    """Owns every partition, and starts from the group's committed offsets. It is its own broker."""

    def __init__(self, deployment, method=None, partitions=None, cache_mb=240, mapping=None):
        servers, admin = deployment.settings, deployment.admin
        wanted = RequestedSettings(method=method, partitions=partitions)
        self.store, self.topics = join(servers, deployment.redis, admin, wanted)
        setup = Setup(servers, self.store, self.topics, admin, mapping, cache_mb << 20)
        self.clock, self.health = SteppedClock(), Health()
        redis, outage = outages(self.health, self.clock)
        self.loop = make_loop(setup, self, redis, outage, self.clock)
        self.monitor = Monitor(setup, self.loop.assigner, redis, self.health, self.clock)
        consumer = connect_consumer(servers, fetch_max_wait_ms=5, max_poll_records=200)
        super().__init__(servers, self.topics, admin, consumer, deployment.producer)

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
        self.tick_until(lambda: all(map(self.has_read_all, ("documents", "work"))))
        self.loop.close()
        if commit:
            self.commit(self.generation)

    def close(self):
        self._consumer.close()
