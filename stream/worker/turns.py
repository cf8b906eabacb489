"""Have the loads of large names give way to the loop, and to each other."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_PATIENCE = 3
"""A load waits at most this many times as long as the last one took, so none is starved."""
_LONGEST_WAIT_SECONDS = 2


class LoadTurns:
    """A load slows the loop down many times over, so it waits a while for the loop to catch up.

    Then one load serves all of its name's records in a backlog, and not just the first few.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._has_backlog = False
        self._loads = 0
        self._wait = 0.0

    def note_backlog(self, has_backlog: bool) -> None:
        with self._changed:
            self._has_backlog = has_backlog
            if not has_backlog:
                self._changed.notify()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(self._is_free, self._wait)
            self._loads += 1
        started = time.monotonic()
        try:
            yield
        finally:
            with self._changed:
                self._wait = min(_PATIENCE * (time.monotonic() - started), _LONGEST_WAIT_SECONDS)
                # The loop has yet to say whether this load has left it behind.
                self._loads, self._has_backlog = self._loads - 1, True

    def _is_free(self) -> bool:
        return not (self._has_backlog or self._loads)
