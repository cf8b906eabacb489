"""Refit one name, and hand the result to the worker that owns the name."""

import logging
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from namedis.clusters.refit import is_due, propose
from namedis.names.normal import name_hash
from stream.messages.work import send_work
from stream.servers.clients import Publisher
from stream.store.deployment import read_deployment
from stream.store.leases import Leases
from stream.store.model import ModelStore
from stream.store.reader import Store

log = logging.getLogger(__name__)

Outcome = Literal["proposed", "waiting", "current", "taken", "out_of_time", "failed"]

_POSTPONED_BUDGETS = 5
"""A name that fails rests for this many budgets, so that it takes a sixth of a worker at most."""
_LEAST_REST = 60


class Stopping(Exception):
    """The process has been asked to end. Leave the work to another."""


class _OutOfTime(Exception):
    pass


class NameRefitter:
    """Refits names, each within `budget` seconds."""

    def __init__(
        self,
        store: Store,
        models: ModelStore,
        leases: Leases,
        producer: Publisher,
        budget: float,
    ) -> None:
        self._store = store
        self._models = models
        self._leases = leases
        self._producer = producer
        self._budget = budget

    def refit(self, name: str, go_on: Callable[[], None]) -> Outcome:
        """Refit a name, unless another worker is at it or there is no need."""
        with self._leases.hold(self._store.refits.lease_key(name)) as mine:
            outcome = self._propose(name, go_on) if mine else "taken"
            # For a waiting proposal too: its maker may have died before it could say so.
            if outcome in ("proposed", "waiting"):
                send_work(self._producer, self._store.keys, "proposal", [name])
            elif outcome in ("out_of_time", "failed"):
                self._store.refits.postpone(
                    name, max(_POSTPONED_BUDGETS * self._budget, _LEAST_REST)
                )
            return outcome

    def _propose(self, name: str, go_on: Callable[[], None]) -> Outcome:
        if self._store.refits.has_proposal(name):
            return "waiting"
        # In this order, a model from `refit_from` on is never used with the settings before it.
        model, head = self._models.load(), self._store.head(name)
        client, prefix = self._store.client, self._store.keys.prefix
        record = read_deployment(client, prefix) or self._store.deployment
        if not (is_due(name, head, model) or (head.born and head.fitted_model < record.refit_from)):
            self._store.refits.clear_due(name)
            return "current"
        deadline = time.monotonic() + self._budget

        def check_time() -> None:
            go_on()
            if time.monotonic() > deadline:
                raise _OutOfTime

        stored, method = self._store.load(name), Store(client, prefix, record).method()
        if head.fitted_model < record.refit_from:
            stored = replace(stored, topics=None)
        try:
            proposal = propose(name, stored, method, model, check_time)
            check_time()
        except Stopping:
            raise
        except _OutOfTime:
            log.warning(f"The refit of {name!r} ran past {self._budget:g} s. Raise --budget.")
            return "out_of_time"
        except Exception:
            log.exception(f"The refit of {name!r} failed.")
            return "failed"
        lags = self._models.counted([name_hash(name)]) != [(proposal.born, proposal.revision)]
        kept = self._store.refits.propose(name, proposal, self._store.deployment.epoch, lags)
        return "proposed" if kept else "current"
