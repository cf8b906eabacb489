"""Turn a step's change into Redis commands."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import msgspec
import orjson

from namedis.clusters.documents import DocumentSummary
from namedis.clusters.records import Head, NameChange
from namedis.clusters.state import NameState
from namedis.evidence.features import Features, total
from namedis.names.normal import name_hash
from namedis.persons.index import broken_ties, changed_entries
from namedis.routing import is_looked_for
from stream.store import encoding, history
from stream.store.keys import NAME_PARTS, Keys, url_hash
from stream.store.lookup import term_entries
from stream.store.outbox import OutboxMessage
from stream.store.persons import tie_mark
from stream.store.segments import Segments

JOURNALLED_NAME = 500
"""A name with more documents keeps a list of those that were last touched."""
JOURNAL_LENGTH = 4000
_NAME_LISTS = ("names", "largest", "latest", "judged", "due", "unsettled")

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


def messages(change: NameChange) -> list[OutboxMessage]:
    return [
        OutboxMessage("clusters", update.name.encode(), orjson.dumps(update.message()))
        for update in change.updates
    ]


def gains(change: NameChange, before: Summary, after: Summary) -> Counter[str]:
    """What a step adds to the partition's counters."""
    counts = Counter(f"extractor:{each.extractor}" for each in change.documents.values() if each)
    counts.subtract(f"extractor:{each.extractor}" for each in change.departed.values())
    counts["documents"] = after.documents - before.documents
    counts["clusters"] = after.clusters - before.clusters
    return counts


def commands(
    keys: Keys,
    state: NameState,
    segments: Segments,
    change: NameChange,
    before: Summary,
    now: int,
    applied: int = 0,
) -> Iterator[Command]:
    """What one step writes. The head and the lists of names follow once a batch: `summaries`."""
    name = state.name
    listed, own = partial(keys.of_partition, keys.partition(name)), partial(keys.of_name, name)
    yield from _document_entries(listed, name, change)
    yield from _watches_and_refusals(listed, own, state, change, applied)
    if change.forgotten or change.head.born:
        yield from _person_entries(listed, state, change, before, applied)
    if change.forgotten:
        segments.reset(state)
        yield from (("UNLINK", own(part), ()) for part in NAME_PARTS)
        yield from (("ZREM", listed(part), [name]) for part in _NAME_LISTS)
        yield "ZREM", listed("terms"), term_entries(name)
        yield "SREM", listed("uncounted"), [name]
        yield "SADD", listed("forgotten"), [name_hash(name)]
    elif change.head.born:
        yield from _contents(own, change, now)
        yield from _models(own("models"), state, segments, change)
        if max(before.documents, len(state.documents)) > JOURNALLED_NAME:
            yield from _touched(own("touched"), change, applied)
        if not before.head.born:
            yield "ZADD", listed("names"), (0, name)
            yield "ZADD", listed("terms"), _scored(0, term_entries(name))
            yield "HDEL", listed("versions"), [name_hash(name)]
        if _judges(change):
            yield "ZADD", listed("judged"), (now, name)
        if _last_refit(change.head) != _last_refit(before.head):
            # A name that is still behind after a refit queues again, at the end.
            yield "ZREM", listed("due"), [name]


def _last_refit(head: Head) -> tuple[int, int]:
    return head.fitted_revision, head.fitted_model


def _judges(change: NameChange) -> bool:
    """Whether a step leaves a judgement of any kind that may be new."""
    on_watches = any(each and each.judgements for each in change.watches.values())
    across = change.ties and set(change.ties[1].halves) - set(change.ties[0].halves)
    return bool(any(change.judgements.values()) or on_watches or across)


def summaries(
    keys: Keys, partition: int, names: Mapping[str, Summary], now: int
) -> Iterator[Command]:
    """The heads of the names that a batch changed, and their places in the partition's lists."""
    listed = partial(keys.of_partition, partition)
    for name, (head, documents, clusters, applied) in names.items():
        if not head.born:
            if head.version:
                tombstone = encoding.pack_tombstone(head, applied)
                yield "HSET", listed("versions"), (name_hash(name), tombstone)
            continue
        fields = [value for each in encoding.HEAD_FIELDS for value in (each, getattr(head, each))]
        fields += ("documents", documents, "clusters", clusters, "changed", now, "applied", applied)
        yield "HSET", keys.of_name(name, "head"), fields
        yield "ZADD", listed("largest"), (documents, name)
        yield "ZADD", listed("latest"), (now, name)
        yield "ZADD", listed("unsettled"), (applied, name)
        if head.revision > head.fitted_revision:
            yield "ZADD", listed("due"), ("NX", now, name)


def _contents(key: Callable[[str], str], change: NameChange, now: int) -> Iterator[Command]:
    yield from _hash(key("documents"), change.documents, str, Features.pack)
    yield from _hash(key("ids"), change.documents, str, lambda features: features.id)
    yield from _hash(key("clusters"), change.clusters, str, str)
    yield from _hash(key("decisions"), change.decisions, str, bytes)
    yield from _hash(
        key("judgements"), change.judgements, encoding.pack_pair, encoding.pack_judgement
    )
    yield from _hash(key("marks"), change.marks, str, msgspec.json.encode)
    yield from _hash(key("levels"), change.levels, str, msgspec.json.encode)
    if change.topics is not None:
        yield "SET", key("topics"), [change.topics.pack()]
    if change.ties and (ties := change.ties[1]):
        yield "SET", key("ties"), [msgspec.json.encode(ties)]
    elif change.ties:
        yield "UNLINK", key("ties"), ()
    if change.updates:
        entries = [entry for update in change.updates for entry in update.clusters]
        yield from _hash(key("merged"), {e.id: e.into for e in entries if e.into}, str, str)
        new = history.gained(change.clusters)
        yield from _hash(key("origins"), history.origins(change.updates, now, new), str, bytes)
        latest = [
            history.pack_entry(u, u.clusters[: history.CLUSTERS], now, new) for u in change.updates
        ]
        yield "LPUSH", key("history"), latest
        yield "LTRIM", key("history"), (0, history.UPDATES - 1)


def _models(
    key: str, state: NameState, segments: Segments, change: NameChange
) -> Iterator[Command]:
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


def _document_entries(
    listed: Callable[[str], str], name: str, change: NameChange
) -> Iterator[Command]:
    """Keep the partition's indexes of documents. The caller adds to `sent`: it knows the time."""
    gone, come = change.departed, {n: each for n, each in change.documents.items() if each}
    if gone:
        yield "ZREM", listed("sent"), [f"{number} {name}" for number in gone]
    if urls := url_entries(name, gone):
        yield "ZREM", listed("urls"), urls
    if urls := url_entries(name, come):
        yield "ZADD", listed("urls"), _scored(0, urls)


def _person_entries(
    listed: Callable[[str], str],
    state: NameState,
    change: NameChange,
    before: Summary,
    applied: int,
) -> Iterator[Command]:
    added, removed = changed_entries(state, change, bool(before.head.born))
    if removed:
        yield "ZREM", listed("persons"), sorted(removed)
    if added:
        yield "ZADD", listed("persons"), _scored(0, sorted(added))
    if broken := broken_ties(removed):
        yield "ZADD", listed("unsettled"), _scored(applied, map(tie_mark, sorted(broken)))


def url_entries(name: str, documents: Mapping[int, Features | DocumentSummary]) -> list[str]:
    return [f"{url_hash(each.url)} {n} {name}" for n, each in documents.items() if each.url]


def _watches_and_refusals(
    listed: Callable[[str], str],
    own: Callable[[str], str],
    state: NameState,
    change: NameChange,
    applied: int,
) -> Iterator[Command]:
    yield from _hash(own("watches"), change.watches, str, msgspec.json.encode)
    if change.watches and state.watches:
        yield "ZADD", listed("watched"), (applied if is_looked_for(state) else -1, state.name)
        yield "ZADD", listed("watched_terms"), _scored(0, term_entries(state.name))
    elif change.watches:
        yield "ZREM", listed("watched"), [state.name]
        yield "ZREM", listed("watched_terms"), term_entries(state.name)
    for command, wanted in (("SADD", True), ("SREM", False)):
        if hashes := [each for each, refused in change.refusals.items() if refused == wanted]:
            yield command, own("refusals"), hashes


def _touched(key: str, change: NameChange, applied: int) -> Iterator[Command]:
    """Tell those who read a large name in pieces which documents to read again."""
    if numbers := {*change.documents, *change.clusters, *change.decisions}:
        yield "ZADD", key, _scored(applied, islice(numbers, JOURNAL_LENGTH))
        yield "ZREMRANGEBYRANK", key, (0, -JOURNAL_LENGTH - 1)


def _scored(score: int, members: Iterable[str | int]) -> list[str | int]:
    return [value for member in members for value in (score, member)]
