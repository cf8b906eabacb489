"""A rebuild's scratch space: a temporary database, which goes with its process."""

import math
import sqlite3
from collections.abc import Container, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from stream.errors import Failure
from stream.messages.work import RELAYING, Work
from stream.recovery.rebuild.ordering import Event
from stream.recovery.rebuild.previous import PreviousName, PreviousState, merged
from stream.store.recovery.records import NameRecord

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE positions (key, part, at, position, PRIMARY KEY (part, at, key)) WITHOUT ROWID;
CREATE TABLE messages (key, part, at, applied, relayed, barrier, work);
CREATE INDEX messages_by_key ON messages (key);
CREATE TABLE routed (key, part, at, applied, relayed, barrier, work);
CREATE INDEX routed_by_key ON routed (key);
CREATE TABLE previous (name, packed);
CREATE INDEX previous_by_name ON previous (name);
CREATE TABLE names (packed);
CREATE TABLE routes (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE rejections (message);
"""
_EVENTS = """
SELECT part, at, COALESCE(position, CASE
    WHEN applied OR at < (SELECT MAX(at) FROM positions WHERE positions.part = m.part) THEN -1
    ELSE :never END), barrier, applied, relayed, work
FROM {} AS m LEFT JOIN positions USING (part, at, key) WHERE key = :key ORDER BY m.rowid
"""
_Row = tuple[int, int, float, bytes, bool, bool, bytes]


class History(NamedTuple):
    """All that a name is made from. Its events are unpacked by the process that makes it."""

    name: str
    rows: list[_Row]
    previous: PreviousName
    may_lack_relays: bool
    """Whether what was relayed to the name may have been lost before the old state applied it."""

    def size(self) -> int:
        return sum(len(row[-1]) for row in self.rows)

    def events(self) -> list[Event]:
        return list(map(_event, self.rows))


@contextmanager
def open_spool() -> Iterator["Spool"]:
    try:
        with closing(sqlite3.connect("")) as database:
            database.executescript(_TABLES)
            yield Spool(database)
    except sqlite3.OperationalError as error:
        raise Failure(f"Cannot use the temporary folder ({error}). Set TMPDIR.") from None


class Spool:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._run, self._run_many = database.execute, database.executemany

    def add_positions(self, works: Iterable[tuple[Work, int]]) -> None:
        """Note the offsets that records had in the old work topic."""
        rows = ((_key(work), *work.source[:2], at) for work, at in works if work.source)
        self._run_many("INSERT OR IGNORE INTO positions VALUES (?, ?, ?, ?)", rows)

    def add_work(
        self, work: Work, applied: bool, barrier: dict[int, int] | None, relayed: bool = False
    ) -> None:
        assert work.source
        table = "routed" if work.kind in RELAYING else "messages"
        row = (_key(work), *work.source[:2], applied, relayed, msgspec.msgpack.encode(barrier))
        self._run(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?, ?, ?)", (*row, work.pack()))

    def add_route(self, id: str, names: list[str]) -> None:
        self._run_many("INSERT INTO routes VALUES (?, ?)", ((name, id) for name in names))

    def narrow_routes(self, name: str, held: Container[str]) -> None:
        """Take a name out of the routes of the documents that it does not hold."""
        routed = self._run("SELECT name, id FROM routes WHERE name = ?", [name])
        gone = [row for row in routed if row[1] not in held]
        self._run_many("DELETE FROM routes WHERE name = ? AND id = ?", gone)

    def add_previous(self, name: str, previous: PreviousName) -> None:
        self._run("INSERT INTO previous VALUES (?, ?)", (name, msgspec.msgpack.encode(previous)))

    def add_name(self, record: NameRecord) -> None:
        self._run("INSERT INTO names VALUES (?)", [msgspec.msgpack.encode(record)])

    def add_rejection(self, message: bytes) -> None:
        self._run("INSERT INTO rejections VALUES (?)", [message])

    def routed(self) -> Iterator[tuple[str, bool, list[Event]]]:
        """Each routed id, whether it is a watch's, and its events."""
        for (key,) in self._run("SELECT DISTINCT key FROM routed"):
            events = list(map(_event, self._rows("routed", key)))
            yield events[0].work.id, key.startswith("W"), events

    def routes(self) -> Iterator[tuple[str, list[str]]]:
        for id, rows in groupby(
            self._run("SELECT id, name FROM routes ORDER BY id"), itemgetter(0)
        ):
            yield id, [name for _, name in rows]

    def histories(self, old: PreviousState) -> Iterator[History]:
        for (name,) in self._run("SELECT key FROM messages UNION SELECT name FROM previous"):
            rows = self._rows("messages", name)
            yield History(name, rows, self._previous(name), old.may_lack_relays(name))

    def previous(self) -> Iterator[tuple[str, PreviousName]]:
        for (name,) in self._run("SELECT DISTINCT name FROM previous"):
            yield name, self._previous(name)

    def names(self) -> Iterator[NameRecord]:
        for (packed,) in self._run("SELECT packed FROM names"):
            yield msgspec.msgpack.decode(packed, type=NameRecord)

    def rejections(self) -> Iterator[bytes]:
        return (message for (message,) in self._run("SELECT message FROM rejections"))

    def _rows(self, table: str, key: str) -> list[_Row]:
        return self._run(_EVENTS.format(table), {"key": key, "never": math.inf}).fetchall()

    def _previous(self, name: str) -> PreviousName:
        rows = self._run("SELECT packed FROM previous WHERE name = ?", [name])
        found = (msgspec.msgpack.decode(packed, type=PreviousName) for (packed,) in rows)
        return reduce(merged, found, PreviousName())


def _key(work: Work) -> str:
    """A name, or an id after a capital, with which no normalised name begins."""
    if work.kind not in RELAYING:
        return work.name
    return ("W" if work.kind in ("route_watch", "relay") else "D") + work.id


def _event(row: _Row) -> Event:
    partition, offset, position, packed_barrier, applied, relayed, packed = row
    work, barrier = Work.unpack(packed), msgspec.msgpack.decode(packed_barrier)
    given = None if work.kind in RELAYING else work.input()
    return Event(partition, offset, position, barrier, applied, relayed, work, given)
