"""Unpack zstd, with the dictionary that a `.warc.zst` file may begin with.

The library's own reader takes a file that was cut short for a whole one.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from zstandard import ZstdCompressionDict, ZstdDecompressor, ZstdError

_FRAME, _DICTIONARY = b"\x28\xb5\x2f\xfd", b"\x5d\x2a\x4d\x18"
ZSTD_START = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")
_MAX_DICTIONARY_BYTES = 8 << 20
_STEP_BYTES = 256
"""Packed bytes that are unpacked at a time. They give at most 8 MiB."""


class ZstdFile(io.RawIOBase):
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
