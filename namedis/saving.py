"""The library's state in one file: a line that names the format, then Zstandard MessagePack."""

import os
import re
import tempfile
from pathlib import Path

import msgspec
import zstandard

from namedis.background.model import Model
from namedis.clustering.caches import LiveName
from namedis.clustering.decisions import Decisions
from namedis.clustering.in_memory import InMemoryClusterer
from namedis.clustering.inputs import Judgement
from namedis.clustering.judgements import pair_of
from namedis.clustering.records import Head, Stored, Watching
from namedis.clustering.state import NameState
from namedis.features.record import Features
from namedis.registry import make_method
from namedis.routing import Router
from namedis.settings import Settings
from namedis.topics.model import Topics

FORMAT = 1
_FIRST_LINE = re.compile(rb"namedis state (\d{1,9})\n")


class _Name(msgspec.Struct):
    head: Head
    documents: dict[int, Features]
    clusters: dict[int, str]
    decisions: dict[int, bytes]
    judgements: list[Judgement]
    topics: bytes | None
    watches: dict[str, Watching]
    refusals: frozenset[str]


class _File(msgspec.Struct):
    method: str
    settings: str
    model: bytes
    counted: dict[str, tuple[int, int]]
    watched: dict[str, tuple[str, ...]]
    reached: dict[str, tuple[str, ...]]
    names: dict[str, _Name]


def save(path: Path, memory: InMemoryClusterer, method: str, settings: Settings) -> None:
    """Write a file that only its owner can read. An older one stays until this one is whole."""
    router, model = memory.router, memory.model.pack()
    names = {name: _saved(live.state.stored()) for name, live in memory.names.items()}
    saved = _File(
        method, settings.to_toml(), model, memory.counted, router.watched, router.reached, names
    )
    packed = zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.msgpack.encode(saved))
    with tempfile.TemporaryDirectory(prefix=".namedis-", dir=path.parent) as folder:
        descriptor, partial = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "wb") as file:
            file.writelines([b"namedis state %d\n" % FORMAT, packed])
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)


def load(path: Path) -> tuple[InMemoryClusterer, str, Settings]:
    """What `save` was given. Raises `OSError`, or `ValueError` if the file cannot be used."""
    saved = _read(path)
    settings = Settings.from_toml(saved.settings)
    memory = InMemoryClusterer(make_method(saved.method, settings), Model.unpack(saved.model))
    memory.counted, memory.router = saved.counted, Router(saved.watched, saved.reached)
    memory.names = {
        name: LiveName(NameState(name, _stored(each))) for name, each in saved.names.items()
    }
    return memory, saved.method, settings


def _read(path: Path) -> _File:
    with path.open("rb") as file:
        if not (first := _FIRST_LINE.fullmatch(file.readline(40))):
            raise ValueError(f"{path} is not a file that Disambiguator.save wrote.")
        if int(first[1]) > FORMAT:
            raise ValueError(f"{path} has format {int(first[1])}. Upgrade namedis to read it.")
        try:
            return msgspec.msgpack.decode(zstandard.decompress(file.read()), type=_File)
        except (zstandard.ZstdError, msgspec.DecodeError):
            raise ValueError(f"{path} is damaged or cut short.") from None


def _saved(stored: Stored) -> _Name:
    return _Name(
        stored.head,
        stored.documents,
        stored.clusters,
        Decisions.of(stored.decisions).packed,
        list(stored.judgements.values()),
        None if stored.topics is None else stored.topics.pack(),
        stored.watches,
        stored.refusals,
    )


def _stored(saved: _Name) -> Stored:
    return Stored(
        saved.head,
        saved.documents,
        saved.clusters,
        Decisions(saved.decisions),
        {pair_of(*judgement.ids): judgement for judgement in saved.judgements},
        None if saved.topics is None else Topics.unpack(saved.topics),
        saved.watches,
        saved.refusals,
    )
