"""One cycle that sees its work through: for scripts, and after a bulk load."""

import time
from collections import Counter
from collections.abc import Iterable

from stream.deployment.workers import until_caught_up
from stream.errors import Failure
from stream.refit.cycle import Cycles
from stream.refit.expiry import expire
from stream.refit.names import Outcome
from stream.servers.clients import Admin
from stream.settings import ServerSettings
from stream.store.reader import Store

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 2
_ROUNDS_OF_PERSONS = 3
"""The second round confirms the first. Under a steady flow there may be no last."""
_HEAD = ("born", "revision", "fitted_revision", "fitted_model")


def run_once(
    cycles: Cycles, store: Store, admin: Admin, servers: ServerSettings, timeout: float
) -> None:
    """Let the workers catch up, refit what is then due, and return when it has been applied."""
    deadline = time.monotonic() + timeout

    def wait(unfinished: Iterable[str]) -> None:
        for left in unfinished:
            if time.monotonic() > deadline:
                raise Failure(f"After {timeout:g} s, {left}. Is a `namedis worker` running?")
            cycles.pause(_POLL_SECONDS)

    wait(until_caught_up(store, admin, servers))
    store = Store.open(servers)  # The workers may have upgraded it.
    if expire(store, servers, cycles.pause):
        wait(until_caught_up(store, admin, servers))
    if store.deployment.refit_from:
        store.mark_outdated()
    cycles.recount(store)
    backlog = _Backlog(cycles, store, deadline)
    wait(iter(backlog.advance, ""))
    for _ in range(_ROUNDS_OF_PERSONS):
        while (told := cycles.settle(store, deadline)) is None:
            wait(["another refit worker is still forming persons"])
        if not told:
            break
        wait(until_caught_up(store, admin, servers))
    cycles.finish(store, backlog.outcomes)
    if failed := store.refits.postponed():
        raise Failure(f"{len(failed)} of the names could not be refitted. The log says why.")


class _Backlog:
    """The names that were due at the start, until a refit that covers that moment is applied."""

    def __init__(self, cycles: Cycles, store: Store, deadline: float) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self._cycles = cycles
        self._store = store
        self._deadline = deadline
        self._refits = store.refits
        for name in self._refits.postponed():
            self._refits.postpone(name, 0)
        names = self._refits.due()
        self._heads = dict(zip(names, self._refits.heads(names, *_HEAD), strict=True))
        self._next_try = 0.0

    def advance(self) -> str:
        """Refit what still needs it, and say what is left."""
        self._drop_finished()
        if self._heads and time.monotonic() >= self._next_try:
            self.outcomes += self._cycles.refit(self._store, list(self._heads), self._deadline)
            self._next_try = time.monotonic() + _RETRY_SECONDS
        return f"the refit of {len(self._heads)} names is not applied" if self._heads else ""

    def _drop_finished(self) -> None:
        """A name that fails is postponed, and so leaves the list too."""
        names, due = list(self._heads), set(self._refits.due())
        for name, (born, _, *fitted) in zip(names, self._refits.heads(names, *_HEAD), strict=True):
            old_born, revision, *old_fitted = self._heads[name]
            covered = fitted > old_fitted and fitted[0] >= revision
            if covered or name not in due or born != old_born:
                del self._heads[name]
