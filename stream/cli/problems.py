"""Report input that could not be used, as it is met."""

import sys

from namedis.errors import Rejected
from stream.readers.entries import Problem
from stream.terminal import printable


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
