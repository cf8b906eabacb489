"""Read names as they were at one moment, without keeping Redis busy for long."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib.resources import files
from operator import itemgetter
from typing import Any

import orjson
from redis import Redis

from namedis.clusters.decisions import Decisions
from namedis.clusters.records import Head, Stored
from namedis.evidence.features import Features
from namedis.names.normal import name_hash
from namedis.topics.model import Topics
from stream.store import encoding
from stream.store.changes import JOURNAL_LENGTH
from stream.store.keys import Keys

_PARTS = (
    *("head", "watches", "refusals", "clusters", "decisions", "judgements", "topics", "models"),
    *("documents", "ids", "touched", "marks", "levels", "ties"),
)
_SCANNED = {"clusters": 4, "decisions": 5, "ids": 10}
"""The parts that grow with a name, each with its place in the script's reply."""
_DOCUMENTS_A_CALL = 1000


@dataclass(frozen=True, slots=True)
class Snapshot:
    """A name at one moment."""

    stored: Stored
    segments: tuple[tuple[int, ...], ...] = ()
    """The members of each sealed part of its language models."""
    ids: dict[int, str] = field(default_factory=dict)
    """Document ids by arrival number, in a light load, where `stored.documents` is empty."""
    applied: int = 0
    """The work offset after the last record that changed the name."""


class Loader:
    """Loads small names in one call, and large ones in pieces."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys
        self._script = client.register_script((files(__package__) / "snapshot.lua").read_text())

    def light(self, name: str) -> Snapshot:
        """All but the features."""
        return self._snapshot(name, "light")

    def small(self, names: Sequence[str], documents: int) -> dict[str, Snapshot]:
        """As many of one partition's names, whole, as stay within so many documents in all."""
        replies = self._call(names, documents, "whole")
        return {name: _unpack(*reply) for name, reply in zip(names, replies, strict=True) if reply}

    def whole(self, name: str) -> Snapshot:
        """A name of any size, even while it is written to.

        Within one life of a name an arrival number never stands for other content. So features
        read later still belong to the snapshot, and only a removal calls for another round.
        """
        held: dict[int, Features] = {}
        life = None
        while True:
            snapshot = self._snapshot(name, "whole")
            stored = snapshot.stored
            if len(stored.documents) == len(stored.clusters):
                return snapshot
            if life != (life := (stored.head.epoch, stored.head.born)):
                held.clear()
            held.update(self.features(name, sorted(stored.clusters.keys() - held.keys())))
            head = self.head(name)
            if (head.epoch, head.born) != life:
                continue
            if held.keys() >= stored.clusters.keys() or head.revision == stored.head.revision:
                # With no removal since, what is missing is damage, which is for `check` to name.
                stored.documents.update((n, held[n]) for n in stored.clusters if n in held)
                return snapshot

    def head(self, name: str) -> Head:
        stored: Any = self._client.hgetall(self._keys.of_name(name, "head"))
        versions = self._keys.beside(name, "versions")
        tombstone: Any = None if stored else self._client.hget(versions, name_hash(name))
        return encoding.unpack_head(stored, tombstone)

    def stamp(self, name: str) -> object:
        """A value that changes with every write to the name."""
        head: Any = self._client.hgetall(self._keys.of_name(name, "head"))
        return head or self._call([name], 0, "light")

    def features(self, name: str, numbers: Sequence[int]) -> Iterator[tuple[int, Features]]:
        """Those of the documents that are there."""
        key = self._keys.of_name(name, "documents")
        for start in range(0, len(numbers), _DOCUMENTS_A_CALL):
            piece = numbers[start : start + _DOCUMENTS_A_CALL]
            found: Any = self._client.hmget(key, list(map(str, piece)))
            for number, packed in zip(piece, found, strict=True):
                if packed is not None:
                    yield number, Features.unpack(packed)

    def _snapshot(self, name: str, depth: str) -> Snapshot:
        while True:
            if reply := self._call([name], _DOCUMENTS_A_CALL, depth)[0] or self._scan(name, depth):
                return _unpack(*reply)

    def _scan(self, name: str, depth: str) -> list[Any] | None:
        """Scan a large name in pieces, and then read at one moment what was touched meanwhile.

        Returns None if too much was, or if the name has been forgotten.
        """
        first: Any = self._client.hgetall(self._keys.of_name(name, "head"))
        scanned = {
            place: dict(
                self._client.hscan_iter(self._keys.of_name(name, part), count=_DOCUMENTS_A_CALL)
            )
            for part, place in _SCANNED.items()
            if part != "ids" or depth == "light"
        }
        since = first.get(b"applied", b"0")
        reply: list[Any] = self._call([name], JOURNAL_LENGTH - 1, depth, since)[0]
        last = dict(_pairs(reply[1])) if reply else {}
        if not last or any(last.get(each) != first.get(each) for each in (b"epoch", b"born")):
            return None
        for place, fields in scanned.items():
            fields.update(_pairs(reply[place]))
            reply[place] = [x for pair in fields.items() if pair[1] is not None for x in pair]
        return reply

    def _call(self, names: Sequence[str], documents: int, depth: str, since: bytes = b"") -> Any:
        versions = self._keys.of_partition(self._keys.partition(names[0]), "versions")
        keys = [versions, *(self._keys.of_name(name, part) for name in names for part in _PARTS)]
        return self._script(keys, [documents, depth, since, *map(name_hash, names)])


def _unpack(
    tombstone: bytes | None,
    head: list[bytes],
    watches: list[bytes],
    refusals: list[bytes],
    *parts: Any,
) -> Snapshot:
    fields = dict(_pairs(head))
    applied = encoding.unpack_applied(fields, tombstone)
    lasting = Stored(
        encoding.unpack_head(fields, tombstone),
        watches={id.decode(): encoding.unpack_watching(v) for id, v in sorted(_pairs(watches))},
        refusals=frozenset(each.decode() for each in refusals),
    )
    if not parts:
        return Snapshot(lasting, applied=applied)
    clusters, decisions, judgements, topics, segments, documents, ids, marks, levels, ties = parts
    cluster_ids = {value: value.decode() for value in set(clusters[1::2])}
    stored = replace(
        lasting,
        documents={n: Features.unpack(value) for n, value in _numbered(documents)},
        clusters={n: cluster_ids[value] for n, value in _numbered(clusters)},
        decisions=Decisions(dict(_numbered(decisions))),
        judgements={
            encoding.unpack_pair(pair): encoding.unpack_judgement(value)
            for pair, value in sorted(_pairs(judgements))
        },
        topics=Topics.unpack(topics) if topics else None,
        marks={id.decode(): encoding.unpack_marks(value) for id, value in _pairs(marks)},
        levels={id.decode(): orjson.loads(value) for id, value in _pairs(levels)},
        ties=encoding.unpack_ties(ties),
    )
    members = tuple(map(encoding.unpack_members, segments))
    return Snapshot(stored, members, {n: value.decode() for n, value in _numbered(ids)}, applied)


def _pairs(flat: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    return zip(flat[::2], flat[1::2], strict=True)


def _numbered(flat: list[bytes]) -> list[tuple[int, bytes]]:
    """In order of arrival, as a name that never left memory has them."""
    return sorted(zip(map(int, flat[::2]), flat[1::2], strict=True), key=itemgetter(0))
