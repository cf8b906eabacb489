"""The watches' inboxes, and the indexes by which they are listed.

An inbox lies in the partition of its watch's id. Each alert in force has one index entry,
`STATE RAISED ["WATCH","DOCUMENT"]`, in its partition's `alerts` and again in its watch's
`inbox_index`. Both are in byte order, so any state and span of time is one range to list or count.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, product
from typing import Any, Literal, NamedTuple

import msgspec
import orjson
from more_itertools import chunked
from redis import Redis

from namedis.clusters.inputs import Decide
from namedis.inbox import Lead, Tally
from namedis.names.normal import name_hash
from namedis.watches.alerts import MATCH, STATUSES, Alert, timestamp
from stream.servers.redis import ask
from stream.store.changes import Command
from stream.store.keys import Keys

BANDS = ("match", "possible")
STATES: list[tuple[str, str]] = list(product(STATUSES, BANDS))
"""A decision and a band, the most urgent first. An entry begins with its state's place here."""
RULED_OUT = ("ruled_out", "")
OWN = ""
"""In `Tally.heard`, the watch's own partition: the sender of decisions and of changes to it."""
MAX_COPIES = 200
"""A row lists no more copies than this."""

_PAGE = 500
_WHOLE = """#!lua flags=no-writes
return {redis.call('HGET', KEYS[1], ARGV[1]), redis.call('HGETALL', KEYS[2]),
        redis.call('ZRANGE', KEYS[3], 0, -1), redis.call('ZSCORE', KEYS[4], ARGV[2])}
"""
_LEAD = msgspec.msgpack.Decoder(Lead)


@dataclass(frozen=True, slots=True)
class AlertQuery:
    """Which alerts to list. `since` and `until` bound when they were raised, in milliseconds."""

    watch: str = ""
    decisions: Sequence[str] = STATUSES
    bands: Sequence[str] = BANDS
    since: int = 0
    until: int = 0
    order: Literal["urgent", "raised", "published"] = "urgent"
    """Newest first: within each state, by `raised`, or for one watch by the document's date."""
    grouped: bool = True
    """List a copy under its original, where the query finds both in the same state."""

    @property
    def states(self) -> list[int]:
        return [n for n, (d, b) in enumerate(STATES) if d in self.decisions and b in self.bands]

    def finds(self, lead: Lead | None) -> bool:
        if lead is None or not lead.in_force or _state(lead) not in self.states:
            return False
        return self.since <= lead.raised and not 0 < self.until <= lead.raised


@dataclass(frozen=True, slots=True)
class AlertRow:
    alert: Alert
    copies: tuple[Alert, ...]
    history: tuple[Decide, ...]


@dataclass(frozen=True, slots=True)
class AlertPage:
    rows: list[AlertRow]
    next: str
    """Where the next page begins, or empty after the last."""


class WholeInbox(NamedTuple):
    """One watch's inbox at one moment."""

    tally: Tally
    leads: dict[str, Lead]
    entries: set[bytes]
    is_listed_open: bool


class _Range(NamedTuple):
    key: str
    low: bytes
    high: bytes
    """Neither bound is an entry of the range."""


class _Listed(NamedTuple):
    entry: bytes
    watch: str
    document: str
    lead: Lead


class Alerts:
    """Reads inboxes. Listing takes time in proportion to the page, whatever the number stored."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys
        self._whole = client.register_script(_WHOLE)

    def page(self, query: AlertQuery, after: str = "", limit: int = 50) -> AlertPage:
        found = list(islice(self._found(query, after.encode(), limit + 1), limit + 1))
        rows = self._rows(found[:limit], query if query.grouped else None)
        return AlertPage(rows, found[limit - 1].entry.decode() if len(found) > limit else "")

    def every(self, query: AlertQuery) -> Iterator[Alert]:
        """All that the query finds, copies included."""
        found = self._found(replace(query, grouped=False), b"", _PAGE)
        return (each.lead.alert(each.watch, each.document) for each in found)

    def row(self, watch: str, document: str) -> AlertRow | None:
        (lead,) = self.leads([(watch, document)])
        if not (lead and lead.in_force):
            return None
        return self._rows([_Listed(b"", watch, document, lead)], AlertQuery())[0]

    def counts(self, query: AlertQuery) -> Counter[tuple[str, str]]:
        """The alerts that the query finds, copies included, by decision and band."""
        ranges = [(STATES[n], each) for n in query.states for each in self._ranges(query, n)]
        counts = Counter(dict.fromkeys(STATES, 0))
        for (state, _), count in zip(ranges, self._count(r for _, r in ranges), strict=True):
            counts[state] += count
        return counts

    def totals(self) -> dict[str, int]:
        """All alerts in force by decision, and the `open_matches` among them."""
        counts = self.counts(AlertQuery())
        by_decision = {each: sum(counts[each, band] for band in BANDS) for each, _ in STATES}
        return {"open_matches": counts["open", "match"], **by_decision}

    def counts_of(self, watches: Sequence[str]) -> list[dict[tuple[str, str], int]]:
        """For each watch, its alerts by decision and band, and its documents `RULED_OUT`."""
        starts = [*(b"%d " % n for n in range(len(STATES))), b"x "]
        ranges = (_under(self._index(id), start) for id in watches for start in starts)
        pieces = chunked(self._count(ranges), len(starts))
        return [dict(zip([*STATES, RULED_OUT], counts, strict=True)) for counts in pieces]

    def open_watches(self, after: str, limit: int) -> list[str]:
        """The next ids, in byte order, of watches with an alert that awaits a decision."""
        span = (f"({after}", "+", "BYLEX", "LIMIT", 0, limit)
        pages = self._ask(("ZRANGE", key, *span) for key in self._keys.of_all("open_watches"))
        return [id.decode() for id in sorted(chain.from_iterable(pages))[:limit]]

    def open_watch_count(self) -> int:
        return sum(self._ask(("ZCARD", key) for key in self._keys.of_all("open_watches")))

    def leads(self, wanted: Iterable[tuple[str, str]]) -> list[Lead | None]:
        """For each watch and document, what the inbox holds."""
        found = self._ask(("HGET", self._keys.of_watch(w, "inbox"), id) for w, id in wanted)
        return [_LEAD.decode(each) if each else None for each in found]

    def tallies(self, watches: Iterable[str]) -> list[Tally]:
        asked = (("HGET", _listed(self._keys, id, "tallies"), name_hash(id)) for id in watches)
        return list(map(_unpack_tally, self._ask(asked)))

    def copies(self, watch: str, original: str) -> list[str]:
        (entries,) = self._ask([_listing(self._copies_range(watch, original), -1)])
        return [identity_of(each)[1] for each in entries]

    def whole(self, watch: str) -> WholeInbox:
        keys = self._keys
        own = [keys.of_watch(watch, "inbox"), self._index(watch)]
        wanted = [_listed(keys, watch, "tallies"), *own, _listed(keys, watch, "open_watches")]
        reply: Any = self._whole(wanted, [name_hash(watch), watch])
        tally, flat, entries, listed = reply
        leads = {id.decode(): _LEAD.decode(packed) for id, packed in chunked(flat, 2)}
        return WholeInbox(_unpack_tally(tally), leads, set(entries), listed is not None)

    def _found(self, query: AlertQuery, after: bytes, size: int) -> Iterator[_Listed]:
        for entries in chunked(self._entries(query, after, size), size):
            ids = list(map(identity_of, entries))
            found = [
                _Listed(entry, *id, lead)
                for entry, id, lead in zip(entries, ids, self.leads(ids), strict=True)
                if lead and query.finds(lead)
            ]
            copies = [each for each in found if query.grouped and each.lead.copy_of]
            originals = self.leads((each.watch, each.lead.copy_of) for each in copies)
            pairs = zip(copies, originals, strict=True)
            hidden = {each.entry for each, original in pairs if _heads(original, each.lead, query)}
            yield from (each for each in found if each.entry not in hidden)

    def _entries(self, query: AlertQuery, after: bytes, size: int) -> Iterator[bytes]:
        """In the query's order, from the entry that follows `after`."""
        if query.order == "published":
            yield from self._merged([_under(self._index(query.watch), b"p ")], after, size)
        elif query.order == "raised":
            ranges = [each for state in query.states for each in self._ranges(query, state)]
            yield from self._merged(ranges, after, size)
        else:
            for state in (n for n in query.states if b"%d" % n >= after[:1]):
                resumed = after if after.startswith(b"%d" % state) else b""
                yield from self._merged(self._ranges(query, state), resumed, size)

    def _merged(self, ranges: Sequence[_Range], after: bytes, size: int) -> Iterator[bytes]:
        if after:
            ranges = [r._replace(high=min(r.high, r.low[:1] + after[1:])) for r in ranges]
        firsts = self._ask(_listing(each, size) for each in ranges)
        runs = (self._run(*each, size) for each in zip(ranges, firsts, strict=True))
        return heapq.merge(*runs, key=lambda entry: entry[1:], reverse=True)

    def _run(self, span: _Range, entries: list[bytes], size: int) -> Iterator[bytes]:
        yield from entries
        while len(entries) == size:
            size = _PAGE
            (entries,) = self._ask([_listing(span._replace(high=entries[-1]), size)])
            yield from entries

    def _rows(self, found: Sequence[_Listed], query: AlertQuery | None) -> list[AlertRow]:
        ranges = [self._copies_range(each.watch, each.document) for each in found if query]
        listed = self._ask(_listing(each, MAX_COPIES) for each in ranges)
        ids = [identity_of(entry) for entries in listed for entry in entries]
        copies: dict[tuple[str, str], list[tuple[str, Lead]]] = {}
        for (watch, id), lead in zip(ids, self.leads(ids), strict=True):
            if lead and query and query.finds(lead):
                copies.setdefault((watch, lead.copy_of), []).append((id, lead))
        rows = []
        for _, watch, document, lead in found:
            own = copies.get((watch, document), ())
            alike = (copy.alert(watch, id) for id, copy in own if _state(copy) == _state(lead))
            rows.append(AlertRow(lead.alert(watch, document), tuple(alike), lead.history))
        return rows

    def _ranges(self, query: AlertQuery, state: int) -> list[_Range]:
        keys = [self._index(query.watch)] if query.watch else self._keys.of_all("alerts")
        low = b"%d %015d" % (state, max(query.since, 0))
        high = b"%d %015d" % (state, query.until) if query.until else b"%d!" % state
        return [_Range(key, low, high) for key in keys]

    def _copies_range(self, watch: str, original: str) -> _Range:
        return _under(self._index(watch), _copy_start(original))

    def _index(self, watch: str) -> str:
        return self._keys.of_watch(watch, "inbox_index")

    def _count(self, ranges: Iterable[_Range]) -> list[int]:
        return self._ask(("ZLEXCOUNT", key, b"(" + low, b"(" + high) for key, low, high in ranges)

    def _ask(self, commands: Iterable[tuple[Any, ...]]) -> list[Any]:
        return ask(self._client, commands)


def lead_commands(
    keys: Keys, watch: str, document: str, old: Lead | None, new: Lead | None
) -> Iterator[Command]:
    """Replace what an inbox holds of a document, with its index entries."""
    inbox = keys.of_watch(watch, "inbox")
    if new:
        yield "HSET", inbox, (document, msgspec.msgpack.encode(new))
    else:
        yield "HDEL", inbox, [document]
    before, after = (index_entries(watch, document, each) for each in (old, new))
    for key in (keys.of_watch(watch, "inbox_index"), _listed(keys, watch, "alerts")):
        if gone := sorted(before - after):
            yield "ZREM", key, gone
        if come := sorted(after - before):
            yield "ZADD", key, [value for entry in come for value in (0, entry)]
        before, after = (set(filter(is_listed_for_all, each)) for each in (before, after))


def tally_commands(keys: Keys, watch: str, tally: Tally) -> Iterator[Command]:
    yield "HSET", _listed(keys, watch, "tallies"), (name_hash(watch), msgspec.json.encode(tally))
    if tally.open:
        yield "ZADD", _listed(keys, watch, "open_watches"), (0, watch)
    else:
        yield "ZREM", _listed(keys, watch, "open_watches"), [watch]


def index_entries(watch: str, document: str, lead: Lead | None) -> set[bytes]:
    """Those of a watch's own index: by state, by date (p), as a copy (c), and ruled out (x)."""
    identity = orjson.dumps([watch, document])
    if lead is None or not lead.in_force:
        return {b"x - " + identity} if lead and lead.verdict == "different" else set()
    date = lead.sightings[0].published or timestamp(lead.raised)
    starts = [b"%d %015d " % (_state(lead), lead.raised), b"p %b " % date.encode()]
    if lead.copy_of:
        starts.append(_copy_start(lead.copy_of))
    return {start + identity for start in starts}


def is_listed_for_all(entry: bytes) -> bool:
    """Whether an entry of a watch's index is in its partition's too."""
    return entry[:1].isdigit()


def is_open(lead: Lead | None) -> bool:
    return bool(lead and lead.in_force and lead.decision == "open")


def identity_of(entry: bytes) -> tuple[str, str]:
    """The watch and the document of an index entry."""
    watch, document = orjson.loads(entry[entry.index(b"[") :])
    return watch, document


def _state(lead: Lead) -> int:
    return 2 * STATUSES.index(lead.decision) + (lead.sightings[0].confidence < MATCH)


def _heads(original: Lead | None, copy: Lead, query: AlertQuery) -> bool:
    """Whether a copy is listed in the row of its original."""
    if original is None or original.copy_of or not query.finds(original):
        return False
    return _state(original) == _state(copy)


def _copy_start(original: str) -> bytes:
    return b"c %b " % name_hash(original)[:16].encode()


def _under(key: str, start: bytes) -> _Range:
    return _Range(key, start, start[:-1] + b"!")


def _listing(span: _Range, count: int) -> tuple[Any, ...]:
    return "ZREVRANGEBYLEX", span.key, b"(" + span.high, b"(" + span.low, "LIMIT", 0, count


def _listed(keys: Keys, watch: str, part: str) -> str:
    return keys.beside(watch, part)


def _unpack_tally(packed: bytes | None) -> Tally:
    return msgspec.json.decode(packed, type=Tally) if packed else Tally()
