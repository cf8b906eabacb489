"""Bound what aiokafka unpacks. By itself it unpacks a batch whole, however large that is."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record._crecords import default_records, legacy_records
from aiokafka.record.memory_records import MemoryRecords

from stream.servers.compression import DECODERS, IN_OVERSIZED_BATCH, BatchTooLarge


def bound_unpacking() -> None:
    """From now on, each message of a batch that is too large arrives empty, with a header."""
    for module in (default_records, legacy_records):
        for codec, decode in DECODERS.items():
            setattr(module, f"{codec}_decode", decode)
    fetcher.MemoryRecords = _Batches


class _Batches:
    def __init__(self, fetched: bytes) -> None:
        self._records = MemoryRecords(fetched)
        self.has_next, self.size_in_bytes = self._records.has_next, self._records.size_in_bytes

    def next_batch(self) -> Any:
        batch = self._records.next_batch()
        return _Compressed(batch) if getattr(batch, "compression_type", 0) else batch


class _Compressed:
    def __init__(self, batch: Any) -> None:
        self._batch = batch

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[Any]:
        batch = self._batch
        try:
            yield from batch
        except BatchTooLarge:
            empty = {"key": None, "value": None, "checksum": None, "timestamp_type": 0}
            known = {"timestamp": batch.max_timestamp, "headers": [IN_OVERSIZED_BATCH]}
            for offset in range(batch.base_offset, batch.next_offset):
                yield SimpleNamespace(offset=offset, **empty, **known)
