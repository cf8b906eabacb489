"""Have kafka-python unpack a batch within our bound, and go on past one that is too large."""

from collections.abc import Iterator
from typing import Any

from kafka.record import default_records, memory_records

from stream.servers.compression import DECODERS, IN_OVERSIZED_BATCH, BatchTooLarge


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
