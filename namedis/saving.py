"""The library's state in one file: a line that names the format, then Zstandard MessagePack."""

import re
from pathlib import Path

import msgspec
import zstandard

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.packed_name import PackedName
from namedis.clusters.state import NameState
from namedis.in_memory import InMemoryClusterer
from namedis.private_file import private_file
from namedis.registry import make_method
from namedis.routing import Router
from namedis.settings import Settings

FORMAT = 1
_FIRST_LINE = re.compile(rb"namedis state (\d{1,9})\n")


class _File(msgspec.Struct):
    method: str
    settings: str
    model: bytes
    counted: dict[str, tuple[int, int]]
    watched: dict[str, tuple[str, ...]]
    reached: dict[str, tuple[str, ...]]
    names: dict[str, PackedName]
    emptied: dict[str, PackedName] = {}


def save(path: Path, memory: InMemoryClusterer, method: str, settings: Settings) -> None:
    router, model = memory.router, memory.model.pack()
    names = {name: PackedName.of(live.state.stored()) for name, live in memory.names.items()}
    emptied = {hashed: PackedName.of(stored) for hashed, stored in memory.emptied.items()}
    routes = router.watched, router.reached
    saved = _File(method, settings.to_toml(), model, memory.counted, *routes, names, emptied)
    packed = zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.msgpack.encode(saved))
    with private_file(path) as file:
        file.writelines([b"namedis state %d\n" % FORMAT, packed])


def load(path: Path) -> tuple[InMemoryClusterer, str, Settings]:
    """What `save` was given. Raises `OSError`, or `ValueError` if the file cannot be used."""
    saved = _read(path)
    settings = Settings.from_toml(saved.settings)
    memory = InMemoryClusterer(make_method(saved.method, settings), Model.unpack(saved.model))
    memory.counted, memory.router = saved.counted, Router(saved.watched, saved.reached)
    memory.names = {
        name: LiveName(NameState(name, each.stored())) for name, each in saved.names.items()
    }
    memory.emptied = {hashed: each.stored() for hashed, each in saved.emptied.items()}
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
