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
from namedis.local_inboxes import MemoryShelf
from namedis.migrations import upgrade_memory
from namedis.names.watchlist import Watchlist
from namedis.private_file import private_file
from namedis.registry import make_method
from namedis.routing import Route, Router, is_looked_for
from namedis.settings import Settings

FORMAT = 2
_FIRST_LINE = re.compile(rb"namedis state (\d{1,9})\n")


class _SavedState(msgspec.Struct):
    method: str
    settings: str
    model: bytes
    counted: dict[str, tuple[int, int]]
    watched: dict[str, tuple[str, ...]]
    reached: dict[str, tuple[str, ...]]
    """Format 1 had these in place of `routes`."""
    names: dict[str, PackedName]
    emptied: dict[str, PackedName] = {}
    routes: dict[str, Route] = {}
    discover: bool = False
    inboxes: MemoryShelf = msgspec.field(default_factory=MemoryShelf)


def save(path: Path, memory: InMemoryClusterer, method: str, settings: Settings) -> None:
    router, model = memory.router, memory.model.pack()
    names = {name: PackedName.of(live.state.stored()) for name, live in memory.names.items()}
    emptied = {hashed: PackedName.of(stored) for hashed, stored in memory.emptied.items()}
    saved = _SavedState(
        method, settings.to_toml(), model, memory.counted, router.watches, {}, names
    )
    saved.emptied, saved.routes, saved.discover = emptied, router.routes, memory.discover
    saved.inboxes = memory.inboxes.shelf
    packed = zstandard.ZstdCompressor(write_checksum=True).compress(msgspec.msgpack.encode(saved))
    with private_file(path) as file:
        file.writelines([b"namedis state %d\n" % FORMAT, packed])


def load(path: Path) -> tuple[InMemoryClusterer, str, Settings]:
    """What `save` was given. Raises `OSError`, or `ValueError` if the file cannot be used."""
    format, saved = _read(path)
    settings = Settings.from_toml(saved.settings)
    memory = InMemoryClusterer(make_method(saved.method, settings), Model.unpack(saved.model))
    memory.counted, memory.router = saved.counted, Router(saved.routes, saved.watched)
    memory.names = {
        name: LiveName(NameState(name, each.stored())) for name, each in saved.names.items()
    }
    memory.emptied = {hashed: each.stored() for hashed, each in saved.emptied.items()}
    memory.discover, memory.inboxes.shelf = saved.discover, saved.inboxes
    if format < FORMAT:
        upgrade_memory(memory, saved.reached)
    memory.watchlist = Watchlist(
        name for name, live in memory.names.items() if is_looked_for(live.state)
    )
    return memory, saved.method, settings


def _read(path: Path) -> tuple[int, _SavedState]:
    with path.open("rb") as file:
        if not (first := _FIRST_LINE.fullmatch(file.readline(40))):
            raise ValueError(f"{path} is not a file that Disambiguator.save wrote.")
        if int(first[1]) > FORMAT:
            raise ValueError(f"{path} has format {int(first[1])}. Upgrade namedis to read it.")
        try:
            packed = zstandard.decompress(file.read())
            return int(first[1]), msgspec.msgpack.decode(packed, type=_SavedState)
        except (zstandard.ZstdError, msgspec.DecodeError):
            raise ValueError(f"{path} is damaged or cut short.") from None
