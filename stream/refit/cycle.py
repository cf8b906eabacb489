"""The parts of a cycle: recount, look for changed classes, then refit the names that are due."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from redis import Redis

from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.refit.names import NameRefitter, Outcome, Stopping
from stream.refit.persons import settle_persons
from stream.refit.recount import recount, sweep
from stream.servers.clients import Publisher
from stream.store.keys import model_key
from stream.store.leases import Leases
from stream.store.model import ModelStore
from stream.store.reader import Store

log = logging.getLogger(__name__)

_LARGE = 2000
"""A name with more documents takes seconds, so it is refitted beside the others, not before."""
_AWAITED, _APPLY_SECONDS = 20, 2


class Cycles:
    """The work of a refit worker, apart from its schedule. Deadlines are monotonic times."""

    def __init__(
        self, client: Redis, prefix: str, producer: Publisher, budget: float, health: Health
    ) -> None:
        self.leases = Leases(client)
        self.models = ModelStore(client, prefix)
        self.stop = threading.Event()
        self._producer = producer
        self._budget = budget
        self._health = health
        self._lane = ThreadPoolExecutor(1, "large-names")
        self._in_lane: dict[str, Future[Outcome]] = {}

    def recount(self, store: Store) -> None:
        """Publish the model and mark changed classes. One worker at a time does this."""
        while True:
            with self.leases.hold(model_key(store.keys.prefix, "lease")) as mine:
                if mine:
                    model = recount(store, self.models, self.go_on)
                    metrics.MODEL_VERSION.set(model.version)
                    sweep(store, model)
                    return
            self.pause(0.2)

    def refit(self, store: Store, names: list[str], deadline: float) -> Counter[Outcome]:
        """Refit names in their order until the deadline. Large ones go on in the background."""
        refits = store.refits
        refitter = NameRefitter(store, self.models, self.leases, self._producer, self._budget)

        def refit(name: str) -> Outcome:
            self.go_on()
            started = time.monotonic()
            outcome = refitter.refit(name, self.go_on)
            metrics.REFITS.labels(outcome).inc()
            if outcome == "proposed":
                metrics.REFIT_SECONDS.observe(time.monotonic() - started)
            return outcome

        finished = [name for name, future in self._in_lane.items() if future.done()]
        outcomes = Counter(self._in_lane.pop(name).result() for name in finished)
        for name, (size,) in zip(names, refits.heads(names, "documents"), strict=True):
            if name in self._in_lane:
                continue
            if size > _LARGE:
                self._in_lane[name] = self._lane.submit(refit, name)
            elif time.monotonic() < deadline or not outcomes["proposed"]:
                outcomes[refit(name)] += 1
        return outcomes

    def settle(self, store: Store, deadline: float, refitted: Sequence[str] = ()) -> int | None:
        """Form persons, once the last proposals have had a moment to be applied.

        Returns how many names were told of new ids, or None if another worker is at it.
        """
        refits, patience = store.refits, time.monotonic() + _APPLY_SECONDS
        while any(map(refits.has_proposal, refitted[-_AWAITED:])) and time.monotonic() < patience:
            self.pause(0.05)
        with self.leases.hold(model_key(store.keys.prefix, "persons_lease")) as mine:
            return settle_persons(store, self._producer, deadline, self.go_on) if mine else None

    def finish(self, store: Store, outcomes: Counter[Outcome]) -> None:
        """Record that a cycle has run."""
        self.models.note_cycle()
        metrics.REFIT_CYCLE.set_to_current_time()
        told = ", ".join(f"{count} {outcome}" for outcome, count in sorted(outcomes.items()))
        log.info(f"Cycle done under model {self.models.version()}: {told or 'nothing due'}.")

    def go_on(self) -> None:
        """Note progress, and raise `Stopping` if the process is to end."""
        self._health.progress()
        if self.stop.is_set():
            raise Stopping

    def pause(self, seconds: float) -> None:
        """Wait, unless the process is to end."""
        end = time.monotonic() + seconds
        self.go_on()
        while (left := end - time.monotonic()) > 0:
            self.stop.wait(min(left, 1))
            self.go_on()

    def close(self) -> None:
        self.stop.set()
        self._lane.shutdown(cancel_futures=True)
