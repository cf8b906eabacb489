"""Turn a step's change into Redis commands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import orjson

from namedis.clustering.documents import DocumentSummary
from namedis.clustering.records import Change, Head
from namedis.clustering.state import NameState
from namedis.clustering.updates import ClusterChange, Update
from namedis.features.bags import total
from namedis.features.record import Features
from stream.store import encoding
from stream.store.keys import NAME_PARTS, Keys, name_hash, url_hash
from stream.store.outbox import OutboxMessage
from stream.store.segments import Segments

HISTORY_UPDATES = 50
HISTORY_CLUSTERS = 40

Command = tuple[str, str, Sequence[Any]]
"""A command's name, its key and its other arguments."""

_Field = TypeVar("_Field")
_Value = TypeVar("_Value")


class Summary(NamedTuple):
    """A name's head and size at one moment."""

    head: Head
    documents: int
    clusters: int
    applied: int = 0

    @staticmethod
    def of(state: NameState, applied: int = 0) -> "Summary":
        return Summary(state.head, len(state.documents), len(state.members), applied)


def letters(change: Change) -> list[OutboxMessage]:
    return [
        OutboxMessage("clusters", update.name.encode(), orjson.dumps(update.message()))
        for update in change.updates
    ]


def commands(
    keys: Keys, state: NameState, segments: Segments, change: Change, before: Summary, now: int
) -> Iterator[Command]:
    """What one step writes. The head and the lists of names follow once a batch: `summaries`."""
    name = state.name
    tag = keys.of_partition(keys.partition(name), "")
    if gone := _url_entries(name, change.departed):
        yield "ZREM", f"{tag}urls", gone
    if change.forgotten:
        segments.reset(state)
        yield from (("UNLINK", f"{tag}{part}:{name}", ()) for part in NAME_PARTS)
        yield from (("ZREM", tag + part, [name]) for part in ("names", "largest", "latest", "due"))
        yield "SREM", f"{tag}uncounted", [name]
        yield "SADD", f"{tag}forgotten", [name_hash(name)]
    elif change.head.born:
        if come := _url_entries(name, change.documents):
            yield "ZADD", f"{tag}urls", [value for entry in come for value in (0, entry)]
        yield from _contents(lambda part: f"{tag}{part}:{name}", change, now)
        yield from _models(f"{tag}models:{name}", state, segments, change)
        if not before.head.born:
            yield "ZADD", f"{tag}names", (0, name)
            yield "HDEL", f"{tag}versions", [name_hash(name)]
        if change.topics is not None:
            # A name that is still behind after a refit queues again, at the end.
            yield "ZREM", f"{tag}due", [name]


def summaries(
    keys: Keys, partition: int, names: Mapping[str, Summary], now: int
) -> Iterator[Command]:
    """The heads of the names that a batch changed, and their places in the partition's lists."""
    tag = keys.of_partition(partition, "")
    for name, (head, documents, clusters, applied) in names.items():
        if not head.born:
            tombstone = encoding.pack_tombstone(head, applied)
            yield "HSET", f"{tag}versions", (name_hash(name), tombstone)
            continue
        fields = [value for each in encoding.HEAD_FIELDS for value in (each, getattr(head, each))]
        fields += ("documents", documents, "clusters", clusters, "changed", now, "applied", applied)
        yield "HSET", f"{tag}head:{name}", fields
        yield "ZADD", f"{tag}largest", (documents, name)
        yield "ZADD", f"{tag}latest", (now, name)
        if head.revision > head.fitted_revision:
            yield "ZADD", f"{tag}due", ("NX", now, name)


def _contents(key: Callable[[str], str], change: Change, now: int) -> Iterator[Command]:
    yield from _hash(key("documents"), change.documents, str, Features.pack)
    yield from _hash(key("ids"), change.documents, str, lambda features: features.id)
    yield from _hash(key("clusters"), change.clusters, str, str)
    yield from _hash(key("decisions"), change.decisions, str, bytes)
    yield from _hash(
        key("judgements"), change.judgements, encoding.pack_pair, encoding.pack_judgement
    )
    if change.topics is not None:
        yield "SET", key("topics"), [change.topics.pack()]
    if change.updates:
        entries = [entry for update in change.updates for entry in update.clusters]
        yield from _hash(key("merged"), {e.id: e.into for e in entries if e.into}, str, str)
        yield "LPUSH", key("history"), [_history(update, now) for update in change.updates]
        yield "LTRIM", key("history"), (0, HISTORY_UPDATES - 1)


def _models(key: str, state: NameState, segments: Segments, change: Change) -> Iterator[Command]:
    dissolved, sealed = segments.follow([*change.clusters, *change.documents])
    if dissolved:
        yield "HDEL", key, list(map(encoding.pack_members, dissolved))
    read = state.documents.read(chain.from_iterable(sealed))
    for members in sealed:
        model = total(features.bag for _, features in islice(read, len(members)))
        yield "HSET", key, (encoding.pack_members(members), encoding.pack_bag(model))


def _hash(
    key: str,
    entries: Mapping[_Field, _Value | None],
    field: Callable[[_Field], str | bytes],
    pack: Callable[[_Value], str | bytes],
) -> Iterator[Command]:
    kept: list[str | bytes] = []
    gone = []
    for name, value in entries.items():
        if value is None:
            gone.append(field(name))
        else:
            kept += (field(name), pack(value))
    if gone:
        yield "HDEL", key, gone
    if kept:
        yield "HSET", key, kept


def _url_entries(
    name: str, documents: Mapping[int, Features | DocumentSummary | None]
) -> list[str]:
    return [
        f"{url_hash(features.url)} {number} {name}"
        for number, features in documents.items()
        if features is not None and features.url
    ]


def _history(update: Update, now: int) -> bytes:
    """Counts only: nothing here has to be found again when a document is deleted."""
    clusters = [_counts(entry) for entry in update.clusters[:HISTORY_CLUSTERS]]
    place = {"epoch": update.epoch, "version": update.version, "at": now}
    return orjson.dumps({**place, "cause": update.cause, "clusters": clusters})


def _counts(entry: ClusterChange) -> dict[str, str | int]:
    kin = {word: other for word, other in (("into", entry.into), ("from", entry.source)) if other}
    sizes = {"added": len(entry.added), "removed": len(entry.removed), "size": entry.size}
    return {"id": entry.id, "event": entry.event, **sizes, **kin}
