"""The workers of a run, started again when they end, as a supervisor would."""

import multiprocessing
import os
import re
import signal
import threading
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.faults.forking import CONTEXT
from tests.faults.launcher import Launch


@dataclass
class Member:
    role: str
    process: multiprocessing.Process
    log: Path
    busy: bool = False
    """A fault is being done to it."""
    asked_to_end: bool = False

    def signal(self, how: signal.Signals) -> None:
        self.asked_to_end |= how == signal.SIGTERM
        with suppress(ProcessLookupError):
            os.kill(self.process.pid, how)


class Fleet:
    """Keeps `wanted` processes of each role running. Threads may share it."""

    def __init__(self, launch: Launch, folder: Path, commands: dict[str, list[str]]) -> None:
        self.wanted: Counter[str] = Counter()
        self.problems: list[str] = []
        self._launch = launch
        self._folder = folder
        self._commands = commands
        self._members: dict[int, Member] = {}
        self._started = 0
        self._lock = threading.RLock()

    def resize(self, role: str, change: int) -> None:
        with self._lock:
            self.wanted[role] += change

    def tend(self) -> None:
        with self._lock:
            for pid, member in list(self._members.items()):
                if member.process.exitcode is not None:
                    self._judge_end(self._members.pop(pid))
            for role, count in self.wanted.items():
                if len(self.pids(role)) < count:
                    self._start(role)

    def pids(self, role: str) -> list[int]:
        with self._lock:
            return [pid for pid, member in self._members.items() if member.role == role]

    def claim(self, role: str, pid: int | None = None) -> Member | None:
        """The oldest process that no other fault has, or the one with this pid."""
        with self._lock:
            for member in map(self._members.get, self.pids(role)):
                if member.process.pid == pid or not (pid or member.busy or member.asked_to_end):
                    member.busy = True
                    return member
        return None

    def stop(self, role: str) -> None:
        """Ask every process of a role to end, and wait for that."""
        with self._lock:
            self.wanted[role] = 0
            for member in map(self._members.get, self.pids(role)):
                member.signal(signal.SIGTERM)
                member.process.join(120)
            self.tend()

    def close(self) -> None:
        with self._lock:
            self.wanted.clear()
            for member in self._members.values():
                member.process.kill()
                member.process.join()

    def _start(self, role: str) -> None:
        self._started += 1
        log = self._folder / f"{role}-{self._started}.log"
        log.touch()
        process = CONTEXT.Process(target=self._launch, args=(self._commands[role], log))
        process.start()
        self._members[process.pid] = Member(role, process, log)

    def _judge_end(self, member: Member) -> None:
        """Only a process that is starting may give up on a server; the rest wait."""
        status, log = member.process.exitcode, member.log.read_text()
        asked = status == -signal.SIGKILL or (
            member.asked_to_end and status in (0, -signal.SIGTERM)
        )
        # Another thread may still log a warning after the line that gives the cause.
        last = [line for line in ["", *log.splitlines()] if " WARNING " not in line][-1]
        starting = "Ready" not in log and "Cycle done" not in log
        refused = status == 1 and starting and re.search("(Kafka|Redis) at ", last)
        if not (asked or refused):
            self.problems.append(f"process ended: status {status}, {member.log.name}: {last}")
