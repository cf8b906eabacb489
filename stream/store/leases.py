"""Keep refit workers from doing the same work. Correctness never rests on a lease."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from redis import Redis
from redis.exceptions import LockError
from redis.lock import Lock

LEASE_SECONDS = 10
"""How long the work of a killed worker waits for another."""


class Leases:
    """The leases that this process holds. Call `renew` well within `LEASE_SECONDS`."""

    def __init__(self, client: Redis) -> None:
        self._client = client
        self._held: set[Lock] = set()
        self._guard = threading.Lock()

    @contextmanager
    def hold(self, key: str) -> Iterator[bool]:
        """Take a lease if it is free, and say whether it was."""
        lock = Lock(self._client, key, LEASE_SECONDS, blocking=False, thread_local=False)
        if not lock.acquire():
            yield False
            return
        with self._guard:
            self._held.add(lock)
        try:
            yield True
        finally:
            with self._guard:
                self._held.discard(lock)
            with suppress(LockError):
                lock.release()

    def renew(self) -> None:
        with self._guard:
            held = list(self._held)
        for lock in held:
            with suppress(LockError):
                lock.reacquire()
