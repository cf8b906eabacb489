"""The backup file: a line that names the format, then records in one gzip stream.

Each record is a MessagePack map after its length in four bytes, big-endian. A header comes first,
then the partitions, the routing and the names, and a trailer last.
"""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeAlias

import msgspec

from namedis.private_file import private_file
from stream.errors import Failure
from stream.store.deployment import FORMAT, Deployment
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord

_FIRST_LINE = re.compile(rb"namedis backup (\d+)\n")


class BackupHeader(msgspec.Struct, frozen=True, tag="header"):
    deployment: Deployment
    created: float
    """Seconds since 1970."""


class Trailer(msgspec.Struct, frozen=True, tag="trailer"):
    names: int
    documents: int
    model: int
    """The model's version. Its counts are made again from the names."""
    choices: bytes
    """A census that holds only what the operator has put in."""


Record: TypeAlias = BackupHeader | PartitionRecord | RoutingRecord | NameRecord | Trailer


def write_archive(path: Path, records: Iterable[Record]) -> None:
    try:
        with private_file(path) as file:
            write_records(file, records)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None


def read_archive(path: Path) -> Iterator[Record]:
    """The records. Damage may show only at the end, where the checksum is."""
    try:
        with path.open("rb") as file:
            _check_format(path, file.readline(40))
            yield from _read(file)
    except (EOFError, gzip.BadGzipFile, zlib.error, msgspec.DecodeError):
        raise Failure(f"The backup {path} is damaged or cut short.") from None
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None


def write_records(file: BinaryIO, records: Iterable[Record]) -> None:
    file.write(b"namedis backup %d\n" % FORMAT)
    with gzip.GzipFile("", "wb", 1, file, mtime=0) as stream:
        for record in records:
            packed = msgspec.msgpack.encode(record)
            stream.write(len(packed).to_bytes(4))
            stream.write(packed)
    file.flush()


def _read(file: BinaryIO) -> Iterator[Record]:
    decoder: msgspec.msgpack.Decoder[Record] = msgspec.msgpack.Decoder(Record)
    record = None
    with gzip.GzipFile(fileobj=file) as stream:
        while length := stream.read(4):
            yield (record := decoder.decode(stream.read(int.from_bytes(length))))
    if not isinstance(record, Trailer):
        raise EOFError


def _check_format(path: Path, line: bytes) -> None:
    if not (found := _FIRST_LINE.fullmatch(line)):
        raise Failure(f"{path} is not a file that `namedis backup` wrote.")
    if int(found[1]) > FORMAT:
        raise Failure(
            f"The backup {path} has format {int(found[1])}, and this version reads up to format "
            f"{FORMAT}. Nothing was changed. Upgrade namedis."
        )
