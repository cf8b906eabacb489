"""A server that outlives the command that started it, and is found again by its pid file."""

import fcntl
import os
import shutil
import signal
import socket
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 240
STOP_SECONDS = 60


class StackError(Exception):
    """A server cannot be started or stopped. The message says why."""


def require(program: str, debian: str, homebrew: str) -> str:
    """The path of a program, or an error that says how to install it."""
    path = shutil.which(program)
    if path is None:
        raise StackError(f"{program} is missing. {how_to_install(debian, homebrew)}")
    return path


def how_to_install(debian: str, homebrew: str) -> str:
    return f"Install it with `sudo apt-get install {debian}` or `brew install {homebrew}`."


def wait_until(condition: Callable[[], bool], seconds: float, failure: str) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise StackError(f"{failure} within {seconds:.0f} s.")
        time.sleep(0.05)


def exchange(port: int, request: bytes) -> bytes:
    """The start of the reply to one request, or nothing if none comes."""
    try:
        with socket.create_connection((HOST, port), timeout=2) as connection:
            connection.sendall(request)
            return connection.recv(4096)
    except OSError:
        return b""


class Server(ABC):
    """One server, with `NAME.pid`, `NAME.log` and its data in `NAME/` under the stack's folder.

    The process inherits a lock on its pid file. It is alive exactly while the lock is held, so a
    pid that the system has given to another process is never signalled.
    """

    def __init__(self, folder: Path, name: str, port: int) -> None:
        self.name = name
        self.port = port
        self.data = folder / name
        self.log = folder / f"{name}.log"
        self._pid_file = folder / f"{name}.pid"
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def prepare(self) -> list[str]:
        """Write the configuration, and return the command that runs the server."""

    @abstractmethod
    def answers(self) -> bool:
        """Whether the server takes requests."""

    @property
    def pid(self) -> int | None:
        """The process id, or None if the server is not running."""
        if self._child is not None:
            self._child.poll()
        with suppress(FileNotFoundError), self._pid_file.open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return int(file.read())
        return None

    def start(self) -> None:
        """Start the server unless it is running, and wait until it answers."""
        self.launch()
        self.wait()

    def launch(self) -> None:
        if self.pid is not None:
            return
        self.data.mkdir(parents=True, exist_ok=True)
        command = self.prepare()
        with self._pid_file.open("w") as pid_file, self.log.open("ab") as log:
            fcntl.flock(pid_file, fcntl.LOCK_EX)
            self._child = subprocess.Popen(
                command,
                cwd=self.data,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[pid_file.fileno()],
                start_new_session=True,
            )
            pid_file.write(f"{self._child.pid}\n")

    def wait(self) -> None:
        def ready() -> bool:
            if self.pid is None:
                raise StackError(f"{self.name} ended while starting; see {self.log}.")
            return self.answers()

        wait_until(ready, START_SECONDS, f"{self.name} (see {self.log}) did not answer")

    def stop(self) -> None:
        """Let the server write its data and end."""
        try:
            self._end(signal.SIGTERM)
        except StackError:
            self.kill()

    def kill(self) -> None:
        """End the server as a crash would."""
        self._end(signal.SIGKILL)

    def send(self, how: signal.Signals) -> None:
        """Signal the whole group: a child that rewrites Redis's log holds the lock too."""
        if (pid := self.pid) is not None:
            with suppress(ProcessLookupError):
                os.killpg(pid, how)

    def _end(self, how: signal.Signals) -> None:
        if self.pid is not None:
            self.send(how)
            wait_until(lambda: self.pid is None, STOP_SECONDS, f"{self.name} did not stop")
        if self._child is not None:
            self._child.wait()
        self._pid_file.unlink(missing_ok=True)
