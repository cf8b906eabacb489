"""A rebuild's scratch space: a temporary database, which goes with its process."""

import math
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from namedis.clusters.inputs import Delete, ForgetPerson
from namedis.routing import URL_CHARACTERS, Departure, Route, Routed
from stream.errors import Failure
from stream.messages.work import Work
from stream.recovery.rebuild.ordering import Event
from stream.recovery.rebuild.previous import PreviousName, PreviousState, merged
from stream.store.recovery.records import NameRecord

_TABLES = """
PRAGMA journal_mode = OFF;
CREATE TABLE positions (key, part, at, position, PRIMARY KEY (part, at, key)) WITHOUT ROWID;
CREATE TABLE messages (key, part, at, applied, relayed, by_watch, barrier, work);
CREATE INDEX messages_by_key ON messages (key);
CREATE TABLE routed (key, part, at, applied, relayed, by_watch, barrier, work);
CREATE INDEX routed_by_key ON routed (key);
CREATE TABLE previous (name, packed);
CREATE INDEX previous_by_name ON previous (name);
CREATE TABLE names (packed);
CREATE TABLE urls (url, id, PRIMARY KEY (url, id)) WITHOUT ROWID;
CREATE TABLE routes (id PRIMARY KEY, packed);
CREATE TABLE copies (name, id, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE departures (id, turn, packed);
CREATE TABLE removals (name, packed);
CREATE INDEX removals_by_name ON removals (name);
CREATE TABLE rejections (message);
"""
_EVENTS = """
SELECT part, at, COALESCE(position, CASE
    WHEN applied OR at < (SELECT MAX(at) FROM positions WHERE positions.part = m.part) THEN -1
    ELSE :never END), barrier, applied, relayed, by_watch, work
FROM {} AS m LEFT JOIN positions USING (part, at, key) WHERE key = :key ORDER BY m.rowid
"""
_Row = tuple[int, int, float, bytes, bool, bool, bool, bytes]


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
        self,
        work: Work,
        applied: bool,
        barrier: dict[int, int] | None,
        relayed: bool = False,
        by_watch: bool = False,
    ) -> None:
        assert work.source
        row = (_key(work), *work.source[:2], applied, relayed, by_watch)
        self._run(
            f"INSERT INTO {'messages' if work.name else 'routed'} VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (*row, msgspec.msgpack.encode(barrier), work.pack()),
        )
        if isinstance(routed := work.kind == "routed" and work.routable(), Routed):
            url = routed.route.url or routed.id[:URL_CHARACTERS]
            self._run("INSERT OR IGNORE INTO urls VALUES (?, ?)", (url, routed.id))

    def spread_url_deletes(self, old: PreviousState) -> None:
        """Give a delete by URL alone to each id that has ever had the URL."""
        for event in map(_event, self._rows("routed", "D")):
            delete = event.work.routable()
            assert isinstance(delete, Delete)
            found = self._run("SELECT id FROM urls WHERE url = ?", [delete.url[:URL_CHARACTERS]])
            for work in [replace(event.work, id=id) for (id,) in found]:
                self.add_work(work, old.had_applied(work), event.barrier)

    def add_route(self, id: str, route: Route) -> None:
        self.replace_route(id, route)
        self._run_many("INSERT INTO copies VALUES (?, ?)", ((name, id) for name in route.copies))

    def replace_route(self, id: str, route: Route) -> None:
        self._run("REPLACE INTO routes VALUES (?, ?)", (id, msgspec.msgpack.encode(route)))

    def routed_to(self, name: str) -> list[str]:
        return [id for (id,) in self._run("SELECT id FROM copies WHERE name = ?", [name])]

    def add_departures(self, report: Departure, first: bool = False) -> None:
        for id in report.ids:
            packed = msgspec.msgpack.encode(msgspec.structs.replace(report, ids=(id,)))
            self._run("INSERT INTO departures VALUES (?, ?, ?)", (id, not first, packed))

    def departures(self) -> Iterator[tuple[str, Route, list[Departure]]]:
        """Each route that some of its names do not hold, with their reports."""
        rows = self._run(
            "SELECT id, routes.packed, departures.packed FROM departures JOIN routes USING (id) "
            "ORDER BY id, turn"
        ).fetchall()
        for (id, route), own in groupby(rows, itemgetter(0, 1)):
            reports = [msgspec.msgpack.decode(row[2], type=Departure) for row in own]
            yield id, msgspec.msgpack.decode(route, type=Route), reports

    def add_removal(self, name: str, removal: ForgetPerson) -> None:
        self._run("INSERT INTO removals VALUES (?, ?)", (name, msgspec.msgpack.encode(removal)))

    def removals(self, name: str) -> list[ForgetPerson]:
        """What a name must remove because its twins have."""
        rows = self._run("SELECT packed FROM removals WHERE name = ?", [name])
        return [msgspec.msgpack.decode(packed, type=ForgetPerson) for (packed,) in rows]

    def add_previous(self, name: str, previous: PreviousName) -> None:
        self._run("INSERT INTO previous VALUES (?, ?)", (name, msgspec.msgpack.encode(previous)))

    def add_name(self, record: NameRecord) -> None:
        self._run("INSERT INTO names VALUES (?)", [msgspec.msgpack.encode(record)])

    def add_rejection(self, message: bytes) -> None:
        self._run("INSERT INTO rejections VALUES (?)", [message])

    def routed(self) -> Iterator[tuple[str, list[Event]]]:
        """Each id of a watch, or of a nameless document, and its events."""
        for (key,) in self._run("SELECT DISTINCT key FROM routed WHERE key != 'D'"):
            yield key[1:], list(map(_event, self._rows("routed", key)))

    def watch_ids(self) -> set[str]:
        """The id of every watch that a message names."""
        keys = self._run("SELECT DISTINCT key FROM routed WHERE key >= 'W' AND key < 'X'")
        return {key[1:] for (key,) in keys}

    def of_watch(self, id: str) -> list[Event]:
        return list(map(_event, self._rows("routed", f"W{id}")))

    def routes(self) -> Iterator[tuple[str, Route]]:
        for id, packed in self._run("SELECT id, packed FROM routes"):
            if (route := msgspec.msgpack.decode(packed, type=Route)).copies:
                yield id, route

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
    return work.name or ("D" if work.kind in ("routed", "delete") else "W") + work.id


def _event(row: _Row) -> Event:
    partition, offset, position, packed_barrier, applied, relayed, by_watch, packed = row
    work, barrier = Work.unpack(packed), msgspec.msgpack.decode(packed_barrier)
    given = work.input() if work.name else None
    return Event(partition, offset, position, barrier, applied, relayed, by_watch, work, given)
