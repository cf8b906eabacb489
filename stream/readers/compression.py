"""Unpack gzip, zstd, xz and bzip2 as they are read, and stop a bomb early."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from typing import IO, Any

from zstandard import ZstdCompressionDict, ZstdDecompressor, ZstdError

from stream.readers.entries import UnreadableFile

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
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): lambda packed: io.BufferedReader(
        _ZstdFile(packed)
    ),
}
_FRAME, _DICTIONARY = b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
_MAX_DICTIONARY_BYTES = 8 << 20
_STEP_BYTES = 256
"""Packed bytes that are unpacked at a time. They give at most 8 MiB."""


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


def _bomb(amount: str) -> UnreadableFile:
    return UnreadableFile(f"It unpacks to {amount}, like a bomb; if it is sound, unpack it first")


class _ZstdFile(io.RawIOBase):
    """Reads the dictionary that a `.warc.zst` file may begin with, and notices a file cut short."""

    def __init__(self, packed: io.RawIOBase) -> None:
        self._pieces = _unpack(io.BufferedReader(packed))
        self._piece = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (size := self._piece.readinto(buffer)) and (piece := next(self._pieces, b"")):
            self._piece = io.BytesIO(piece)
        return size


def _unpack(packed: io.BufferedReader) -> Iterator[bytes]:
    decompressor, data = ZstdDecompressor(dict_data=_dictionary(packed)), b""
    while data := data or packed.read(_STEP_BYTES):
        frame = decompressor.decompressobj()
        while True:
            if piece := frame.decompress(data):
                yield piece
            if frame.eof:
                break
            if not (data := packed.read(_STEP_BYTES)):
                raise EOFError
        data = frame.unused_data


def _dictionary(packed: io.BufferedReader) -> ZstdCompressionDict | None:
    if not packed.peek().startswith(_DICTIONARY):
        return None
    size = int.from_bytes(packed.read(8)[4:], "little")
    if size > _MAX_DICTIONARY_BYTES:
        raise ZstdError("the dictionary is too large")
    content = packed.read(size)
    if content.startswith(_FRAME):
        content = ZstdDecompressor().stream_reader(content).read(_MAX_DICTIONARY_BYTES)
    return ZstdCompressionDict(content)
