"""Read PDF and Word files, in another process.

The PDF library is native code, and the files are strangers'. If it crashes, hangs or runs out of
memory, only that process ends. The text that it had sent is used, and the next file starts another.
"""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress

from namedis.pages import converter
from namedis.pages.page import BLOCK, Page

MAX_WAIT_SECONDS = 10
"""The converter limits its own CPU time. This limit is for one that gets none, and for Windows."""


class _Converter:
    """The process that runs `converter.py`. It is started at the first file, and then kept."""

    def __init__(self) -> None:
        self.disown()

    def disown(self) -> None:
        """After a fork, leave the parent's process to the parent."""
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def convert(self, content: bytes) -> list[bytes]:
        """The messages that answer a file. The last is not `DONE` if the process ended early."""
        with self._lock:
            process, messages = self._running(), []
            timer = threading.Timer(MAX_WAIT_SECONDS, process.kill)
            timer.start()
            try:
                with suppress(OSError):  # A closed pipe is EPIPE, or on Windows EINVAL.
                    messages = list(_exchange(process, content))
            finally:
                timer.cancel()
                timer.join()
                if not (messages and messages[-1].startswith(converter.DONE)):
                    self.stop()
            return messages

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            # Without -P, the modules beside the program would hide Python's own, such as `html`.
            command, pipe = [sys.executable, "-P", converter.__file__], subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        return self._process


def read_attachment(content: bytes) -> Page:
    """The text of a PDF or Word file, or a page whose `unreadable` says why there is none."""
    messages = _CONVERTER.convert(content)
    texts = [one[1:].decode(errors="replace") for one in messages if one[:1] == converter.TEXT]
    blocks = filter(None, map(str.strip, BLOCK.join(texts).split(BLOCK)))
    if body := BLOCK.join(blocks):
        return Page("", "", body, cut=messages[-1] != converter.DONE)
    cause = messages[-1][1:].decode() if messages else "a file that is damaged or too slow to read"
    return Page("", "", "", unreadable=cause)


def _exchange(process: "subprocess.Popen[bytes]", content: bytes) -> Iterator[bytes]:
    assert process.stdin and process.stdout
    converter.send(process.stdin, content)
    while message := process.stdout.read(int.from_bytes(process.stdout.read(4))):
        yield message
        if message.startswith(converter.DONE):
            return


_CONVERTER = _Converter()
atexit.register(_CONVERTER.stop)
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_CONVERTER.disown)
