"""What a command reports on standard error as it runs: its progress, and unusable input."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from namedis.errors import Rejected
from stream.readers.entries import Problem
from stream.terminal import printable

Item = TypeVar("Item")

_REDRAW_SECONDS = 0.1


def warn(message: str) -> None:
    print(f"namedis: warning: {printable(message)}", file=sys.stderr)


class Problems:
    """Prints each on standard error, and gives the command its exit status."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, problem: Problem) -> None:
        self.count += not problem.warning
        level = "warning: " if problem.warning else ""
        print(f"namedis: {level}{printable(str(problem))}", file=sys.stderr)

    def reject(self, origin: str, error: Rejected) -> None:
        self.report(Problem.of(origin, error))

    def status(self) -> int:
        return 1 if self.count else 0


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items under a bar that is gone when they are."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,  # That takes a thread, and then `cluster` could not fork.
        redirect_stdout=False,
    ) as bar:
        task, drawn = bar.add_task(description, total=total), time.monotonic()
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                bar.update(task, completed=done, refresh=True)
                drawn = time.monotonic()
