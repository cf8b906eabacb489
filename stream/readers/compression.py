"""Unpack gzip, zstd, xz and bzip2 as they are read, and stop a bomb early."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable
from typing import IO, Any

from stream.readers.entries import Unreadable
from stream.readers.zstd import ZSTD_START, ZstdFile

HEAD_BYTES = 64 << 10

# Pages pack to about a fifth, and a bomb to a thousandth.
FREE_BYTES, BYTES_PER_BYTE = 64 << 20, 200
# A line or an object costs far more to read than a byte, so they have an allowance of their own.
FREE_RECORDS, RECORDS_PER_BYTE = 20_000, 4

SUFFIX = re.compile(r"\.(?:gz|zstd?|xz|bz2)$")
_OPENERS: dict[re.Pattern[bytes], Callable[[Any], io.BufferedIOBase]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"\xfd7zXZ\0"): lzma.open,
    re.compile(rb"BZh[1-9]1AY&SY"): bz2.open,
    ZSTD_START: lambda packed: io.BufferedReader(ZstdFile(packed)),
}


def unpacked(source: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """The start of a file's content, and the whole of it. The source need not be seekable."""
    read = getattr(source, "read1", source.read)
    head = _head(read)
    packed = _Stream(head, read)
    opener = next((opener for start, opener in _OPENERS.items() if start.match(head)), None)
    if opener is None:
        return head, io.BufferedReader(packed, HEAD_BYTES)
    guard = _Guard(packed, opener(packed))
    head = guard.read(HEAD_BYTES)
    return head, io.BufferedReader(_Stream(head, guard.read), HEAD_BYTES)


def _head(read: Callable[[int], bytes]) -> bytes:
    """A whole line of JSON is enough: a crawler at the end of a pipe may be slow to send more."""
    head = b""
    while len(head) < HEAD_BYTES and (more := read(HEAD_BYTES - len(head))):
        head += more
        if head.startswith(b'{"') and b"\n" in more:
            break
    return head


class _Stream(io.RawIOBase):
    """Bytes that were already looked at, then the rest."""

    def __init__(self, head: bytes, read: Callable[[int], bytes]) -> None:
        self._head, self._read = io.BytesIO(head), read
        self.position = 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)


class _Guard:
    """Reads an unpacking file, and raises if too much comes of the packed bytes used so far."""

    def __init__(self, packed: _Stream, file: io.BufferedIOBase) -> None:
        self._packed, self._file = packed, file
        self._bytes = self._records = 0

    def read(self, size: int) -> bytes:
        # `read` would drop the good bytes before the damage in a file that was cut short.
        data = self._file.read1(size)
        self._bytes += len(data)
        self._records += max(data.count(b"\n"), data.count(b"\r"), data.count(b"{"))
        used = self._packed.position
        if self._bytes > max(FREE_BYTES, BYTES_PER_BYTE * used):
            raise _bomb(f"over {BYTES_PER_BYTE} times its size")
        if self._records > max(FREE_RECORDS, RECORDS_PER_BYTE * used):
            raise _bomb(f"over {RECORDS_PER_BYTE} lines or objects for each byte")
        return data


def _bomb(amount: str) -> Unreadable:
    return Unreadable(f"It unpacks to {amount}, like a bomb; if it is sound, unpack it first")
