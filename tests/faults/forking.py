"""Run the real commands, forked from a process that has done their imports and loaded its data."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress

CONTEXT = multiprocessing.get_context("forkserver")
CONTEXT.set_forkserver_preload(["__main__", "tests.faults.warm"])


class Forked:
    """A running command, with those methods of `Popen` that tests use."""

    def __init__(self, words, environment, *files):
        """`files` are the paths of its standard input, output and error."""
        self._process = CONTEXT.Process(target=_run, args=(words, environment, files))
        self._process.start()
        self.pid, self.args = self._process.pid, words

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.returncode is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, how):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, how)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def _run(words, environment, files):
    from stream.cli.main import main

    for number, (path, mode) in enumerate(zip(files, ("rb", "ab", "ab"), strict=True)):
        with path.open(mode) as file:
            os.dup2(file.fileno(), number)
    sys.stdin = os.fdopen(0)
    os.environ.clear()
    os.environ.update(environment)
    sys.exit(main(words))
