"""Unpack Kafka's compressed batches within a bound: 20 kB of zstd can stand for a gigabyte."""

import gzip
import io
import struct
from collections.abc import Callable, Iterator
from typing import IO, Any, cast

import cramjam
import lz4.frame
import zstandard
from kafka.record import default_records, memory_records

MAX_BATCH_BYTES = 64 << 20
"""Eight of the largest messages. Producers fill a batch to a megabyte or so."""
IN_OVERSIZED_BATCH = ("namedis-oversized", b"")
"""The header of a message that stands in for one of a batch that was too large."""

_XERIAL_MAGIC = b"\x82SNAPPY\x00"
_XERIAL_HEADER_BYTES = 16


class BatchTooLarge(Exception):
    """A batch unpacks to more than `MAX_BATCH_BYTES`."""


def _bounded(stream: object) -> bytes:
    unpacked = io.BytesIO()
    while piece := cast(IO[bytes], stream).read(1 << 20):
        if unpacked.write(piece) and unpacked.tell() > MAX_BATCH_BYTES:
            raise BatchTooLarge
    return unpacked.getvalue()


def _snappy(packed: bytes) -> bytes:
    blocks = list(_snappy_blocks(bytes(packed)))
    if sum(map(cramjam.snappy.decompress_raw_len, blocks)) > MAX_BATCH_BYTES:
        raise BatchTooLarge
    return b"".join(bytes(cramjam.snappy.decompress_raw(block)) for block in blocks)


def _snappy_blocks(packed: bytes) -> Iterator[bytes]:
    """Java's clients write blocks, each after its length. librdkafka writes one bare block."""
    if not packed.startswith(_XERIAL_MAGIC):
        yield packed
        return
    at = _XERIAL_HEADER_BYTES
    while at < len(packed):
        (size,) = struct.unpack_from("!I", packed, at)
        yield packed[at + 4 : (at := at + 4 + size)]


DECODERS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": lambda packed: _bounded(gzip.GzipFile(fileobj=io.BytesIO(packed))),
    "lz4": lambda packed: _bounded(lz4.frame.open(io.BytesIO(packed))),
    "snappy": _snappy,
    "zstd": lambda packed: _bounded(
        zstandard.ZstdDecompressor().stream_reader(io.BytesIO(packed), read_across_frames=True)
    ),
}


def bound_unpacking() -> None:
    """From now on, each message of a batch that is too large arrives empty, with a header."""
    for codec, decode in DECODERS.items():
        setattr(default_records, f"{codec}_decode", decode)
    memory_records.DefaultRecordBatch = _Batch


class _Batch(default_records.DefaultRecordBatch):  # type: ignore[misc]
    def __iter__(self) -> Iterator[Any]:
        try:
            records: Iterator[Any] = super().__iter__()
        except BatchTooLarge:
            return map(self._empty, range(self.base_offset, self.next_offset))
        return records

    def _empty(self, offset: int) -> Any:
        headers = [IN_OVERSIZED_BATCH]
        return default_records.DefaultRecord(0, offset, self.max_timestamp, 0, None, None, headers)
