"""Run a real command with a trap before and after each step of the protocol.

A trap is a file named `STEP.MOMENT.SIGNAL`. The first process to come by claims it by renaming it
to end in its pid, and sends itself the signal. The product knows nothing of this.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from stream.cli.main import main
from stream.refit import names
from stream.store import staging
from stream.store.committing import Committer
from stream.store.model import ModelStore
from stream.store.refits import RefitStore
from stream.worker import inputs
from stream.worker.assign import Assigner
from stream.worker.inputs import BatchInputs
from stream.worker.loop import Loop
from stream.worker.read import Reader
from stream.worker.transport import consumer
from tests.faults.network import take_route


def _always(*_) -> bool:
    return True


def _has_forwards(_, messages) -> bool:
    return any(each.to.topic.endswith(".work") for each in messages)


def _has_updates(_, messages) -> bool:
    return any(each.to.topic.endswith(".clusters") for each in messages)


def _has_published(loop) -> bool:
    return loop.last_published


# A step's class and method, and when a call counts: on an idle tick a fault would prove nothing.
WORKER_STEPS = {
    "read": (Reader, "read", Reader.is_ready),
    "forward": (Loop, "publish", _has_forwards),
    "open": (Assigner, "open", _always),
    "load": (BatchInputs, "load_small", lambda self, works: not all(map(self.covers, works))),
    "step": (Assigner, "step", Assigner.is_ready),
    "commit": (Committer, "commit", lambda _, batches, __: batches),
    "publish": (Loop, "publish", _has_updates),
    "trim": (Committer, "commit", lambda _, __, delivered: delivered),
    "ack": (Loop, "ack", _has_published),
}
REFIT_STEPS = {
    "refit-model": (ModelStore, "publish", _always),
    "refit-propose": (RefitStore, "propose", _always),
    "refit-send": (names, "send_work", _always),
}
MOMENTS = ("before", "after")


@dataclass(frozen=True)
class Launch:
    """How the processes of one run start."""

    environment: dict[str, str]
    traps: Path
    session: int
    routes: Sequence[dict[int, int]]

    def __call__(self, words: list[str], log: Path) -> None:
        with log.open("ab") as output:
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
        os.setsid()  # As under a supervisor: only the harness signals it.
        threading.Thread(target=_end_with_the_harness, daemon=True).start()
        os.environ.update(self.environment)
        consumer.SESSION_SECONDS = self.session
        note_publishing(setattr)
        for step, (owner, method, counts) in (WORKER_STEPS | REFIT_STEPS).items():
            setattr(owner, method, trapped(step, getattr(owner, method), counts, self._spring))
        number = int(log.stem.rpartition("-")[2])
        take_route(self.routes[number % len(self.routes)])
        if words[0] == "worker" and number % 2:
            words = [*words, *_as_if_names_were_large()]
        sys.exit(main(words))

    def _spring(self, place: str) -> None:
        for how in (signal.SIGKILL, signal.SIGSTOP):
            trap = self.traps / f"{place}.{how.name}"
            try:
                trap.rename(f"{trap}.{os.getpid()}")
            except FileNotFoundError:
                continue
            # To this very thread: another might get the signal a moment after the step has run.
            signal.raise_signal(how)


def trapped(step: str, function: Callable, counts: Callable, spring: Callable) -> Callable:
    def wrapped(*arguments):
        if not counts(*arguments):
            return function(*arguments)
        spring(f"{step}.before")
        result = function(*arguments)
        spring(f"{step}.after")
        return result

    return wrapped


def note_publishing(patch: Callable) -> None:
    publish = Loop.publish

    def noted(self, messages):
        self.last_published = bool(messages)
        publish(self, messages)

    patch(Loop, "publish", noted)


def _as_if_names_were_large() -> list[str]:
    """Every other worker loads names slowly, lets others overtake them, and stages their refits."""
    inputs.SMALL_NAME, staging._PIECE_ARGUMENTS = 30, 20
    return ["--cache-mb", "4"]


def _end_with_the_harness() -> None:
    multiprocessing.parent_process().join()
    os._exit(1)
