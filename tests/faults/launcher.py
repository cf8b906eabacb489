"""Run a real command with a trap before and after each step of the protocol.

A trap is a file named `STEP.MOMENT.SIGNAL`. The first process to come by claims it by renaming it
to end in its pid, and sends itself the signal. The product knows nothing of this.
"""

import inspect
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from aiokafka import AIOKafkaConsumer

from stream.cli.main import main
from stream.refit import names
from stream.store.model import ModelStore
from stream.store.refits import RefitStore
from stream.worker import assign, gathering
from stream.worker.assign import Assigner
from stream.worker.partition import Partition
from stream.worker.read import Reader
from stream.worker.transport import consumer

WORKER_STEPS = {
    "read-forward": (Reader, "forward"),
    "read-ack": (Reader, "ack"),
    "assign-open": (Partition, "open"),
    "assign-load": (Partition, "load"),
    "assign-apply": (Partition, "apply"),
    "assign-commit": (Partition, "commit"),
    "assign-publish": (Partition, "publish"),
    "assign-trim": (Partition, "trim"),
    "assign-ack": (Assigner, "ack"),
}
REFIT_STEPS = {
    "refit-model": (ModelStore, "publish"),
    "refit-propose": (RefitStore, "propose"),
    "refit-send": (names, "send_work"),
}
MOMENTS = ("before", "after")


@dataclass(frozen=True)
class Launch:
    """How the processes of one run start."""

    environment: dict[str, str]
    traps: Path
    session: int
    sabotage: Callable[[], None] | None = None

    def __call__(self, words: list[str], log: Path) -> None:
        with log.open("ab") as output:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
        os.setsid()  # As under a supervisor: only the harness signals it.
        threading.Thread(target=_end_with_the_harness, daemon=True).start()
        os.environ.update(self.environment)
        consumer.SESSION_SECONDS = self.session
        for step, (owner, method) in (WORKER_STEPS | REFIT_STEPS).items():
            setattr(owner, method, self._trapped(step, getattr(owner, method)))
        if self.sabotage:
            _hand_over_whole_fetches()
            self.sabotage()
        elif words[0] == "worker" and int(log.stem.rpartition("-")[2]) % 2:
            words = [*words, *_as_if_names_were_large()]
        sys.exit(main(words))

    def _trapped(self, step: str, function: Callable) -> Callable:
        def plain(*arguments):
            self._spring(f"{step}.before", arguments)
            result = function(*arguments)
            self._spring(f"{step}.after", arguments)
            return result

        async def awaited(*arguments):
            self._spring(f"{step}.before", arguments)
            result = await function(*arguments)
            self._spring(f"{step}.after", arguments)
            return result

        return awaited if inspect.iscoroutinefunction(function) else plain

    def _spring(self, place: str, arguments: tuple) -> None:
        # Each assignment begins with an empty run, on which a fault would prove nothing.
        if arguments[-1] == {} or getattr(arguments[-1], "records", None) == []:
            return
        for how in (signal.SIGKILL, signal.SIGSTOP):
            trap = self.traps / f"{place}.{how.name}"
            try:
                trap.rename(f"{trap}.{os.getpid()}")
            except FileNotFoundError:
                continue
            # To this very thread: another might get the signal a moment after the step has run.
            signal.raise_signal(how)


def _as_if_names_were_large() -> list[str]:
    """Every other worker loads names slowly, lets others overtake them, and sheds features."""
    gathering.SMALL_NAME, assign._PATIENCE_SECONDS = 30, 0.002
    return ["--cache-mb", "4"]


def _hand_over_whole_fetches() -> None:
    """Else a trap may spring on the first few messages, whose loss or repeat need not show."""
    getmany = AIOKafkaConsumer.getmany

    async def whole(self, *places, timeout_ms, max_records):
        return await getmany(self, *places, timeout_ms=timeout_ms)

    AIOKafkaConsumer.getmany = whole


def _end_with_the_harness() -> None:
    multiprocessing.parent_process().join()
    os._exit(1)
