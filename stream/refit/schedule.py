"""Run cycles for ever, and wait out whatever is in their way."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from kafka.errors import KafkaError
from redis import Redis

from stream.errors import Failure
from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.refit.cycle import Cycles
from stream.refit.expiry import expire
from stream.servers.redis import ERRORS, is_outage
from stream.settings import ServerSettings
from stream.store.deployment import read_deployment
from stream.store.heartbeats import Heartbeat, beat, leave, worker_id
from stream.store.reader import Store

_RETRY_SECONDS = 2
_BEAT_SECONDS = 1


def run_cycles(
    cycles: Cycles, client: Redis, servers: ServerSettings, interval: float, health: Health
) -> None:
    """Begin a cycle every `interval` seconds. Ends only by `Stopping` or an error."""
    schedule = _Schedule(cycles, client, servers, interval)
    while True:
        deadline = time.monotonic() + interval
        try:
            obstacle = schedule.run_cycle()
        except ERRORS as error:
            if not is_outage(error):
                raise
            metrics.OUTAGES.labels("redis").inc()
            obstacle = f"Waiting for Redis: {error}"
        except KafkaError as error:
            metrics.OUTAGES.labels("kafka").inc()
            obstacle = f"Waiting for Kafka: {error}"
        if obstacle:
            health.trouble("The refit", obstacle)
        else:
            health.recovered("The refit")
        cycles.pause(_RETRY_SECONDS if obstacle else deadline - time.monotonic())


@dataclass(slots=True)
class _Schedule:
    cycles: Cycles
    client: Redis
    servers: ServerSettings
    interval: float
    refitted_from: int = 0
    """The last `Deployment.refit_from` that every name has been seen to follow."""

    def run_cycle(self) -> str:
        """Run one cycle, or say what it must wait for."""
        cycles, prefix = self.cycles, self.servers.prefix
        deployment = read_deployment(self.client, prefix)
        if deployment is None:
            return f"Waiting for the first `namedis worker` to create the deployment {prefix}."
        if deployment.unfinished:
            return f"Waiting for the {deployment.unfinished} to finish."
        store = Store(self.client, prefix, deployment)
        # A proposal under the old settings takes a name off the list that `configure` put it on.
        if deployment.refit_from != self.refitted_from and not store.mark_outdated():
            self.refitted_from = deployment.refit_from
        cycles.recount(store)
        due = store.refits.due()
        metrics.REFIT_DUE.set(len(due))
        # Names get a whole interval, however long the recount took. The rest come first next time.
        outcomes = cycles.refit(store, due, time.monotonic() + self.interval)
        cycles.settle(store, time.monotonic() + self.interval, due)
        cycles.finish(store, outcomes)
        try:
            expire(store, self.servers, cycles.pause)
        except Failure as failure:
            return f"Cannot remove expired documents: {failure}"
        return ""


@contextmanager
def beating(cycles: Cycles, client: Redis, prefix: str, health: Health) -> Iterator[None]:
    """Keep this process's heartbeat and leases alive from a thread."""
    done = threading.Event()

    def keep_alive() -> None:
        while not done.is_set():
            with suppress(*ERRORS):  # The cycle meets the same outage, and reports it.
                cycles.leases.renew()
                now, model = time.time(), cycles.models.version()
                beat(
                    client, prefix, Heartbeat(worker_id(), "refit", now, (), model, health.problem)
                )
            done.wait(_BEAT_SECONDS)

    thread = threading.Thread(target=keep_alive, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
        with suppress(*ERRORS):
            leave(client, prefix)
