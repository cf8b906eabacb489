"""The invariants of one name."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from more_itertools import chunked

from namedis.evidence.features import Bag, total
from namedis.names.normal import name_hash
from namedis.persons.index import fact_entries, name_entries, tie_entries
from stream.store import encoding
from stream.store.damage import Finding
from stream.store.keys import url_hash
from stream.store.loading import Snapshot
from stream.store.reader import Store

_Breach = tuple[str, str]

_SUMMARY = """#!lua flags=no-writes
local head = redis.call('HMGET', KEYS[1], 'applied', 'documents', 'clusters')
local reply = {head[1], head[2], head[3], redis.call('HLEN', KEYS[2]),
               redis.call('HEXISTS', KEYS[3], ARGV[2])}
for k = 4, #KEYS do reply[k + 2] = redis.call('ZSCORE', KEYS[k], ARGV[1]) end
return reply
"""


class NameCheck:
    """One look at a name. Its features are read a piece at a time, and not kept."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self._name = name
        self._light: Snapshot = store.load_light(name)
        self._stored = self._light.stored
        self._facts: set[bytes] = set()

    def __iter__(self) -> Iterator[Finding]:
        checks = [self._summary, self._head, self._parts, self._judgements, self._documents]
        checks.append(self._persons)
        for check in checks if self._stored.head.born else [self._summary]:
            yield from (Finding(code, self._name, detail) for code, detail in check())

    def _summary(self) -> Iterator[_Breach]:
        keys, name, head = self._store.keys, self._name, self._stored.head
        lists = ("versions", "names", "latest", "largest", "due")
        wanted = [keys.of_name(name, part) for part in ("head", "documents")]
        wanted += [keys.beside(name, part) for part in lists]
        reply: Any = self._store.client.register_script(_SUMMARY)(wanted, [name, name_hash(name)])
        applied, documents, clusters, features, buried, listed, latest, largest, due = reply
        if applied is None and listed is not None:
            yield "index", "It is listed, but has no head."
        if applied is None or int(applied) != self._light.applied or not head.born:
            return
        size, people = len(self._stored.clusters), len(set(self._stored.clusters.values()))
        if (int(documents), int(clusters)) != (size, people):
            yield "counts", f"Its head does not count its {size} documents in {people} clusters."
        if features != size:
            yield "documents", f"It has features of {features} documents, and {size} in clusters."
        if latest is None or largest is None or float(largest) != size:
            yield "index", "Its entry in the list of largest or of latest names is wrong."
        if due is None and head.revision > head.fitted_revision:
            yield "index", "It has changed since its refit, but is not listed as due."
        if buried:
            yield "index", "It is also marked as forgotten."

    def _head(self) -> Iterator[_Breach]:
        head = self._stored.head
        if head.epoch > self._store.deployment.epoch:
            yield "head", f"Its epoch {head.epoch} is above the deployment's."
        if head.arrivals < max(self._stored.clusters, default=0):
            yield "head", "It would give out an arrival number that is in use."
        if head.minted < len(set(self._stored.clusters.values())):
            yield "head", "It would give out a cluster id that has been used."
        if head.fitted_revision > head.revision:
            yield "head", "Its last refit is ahead of its documents."

    def _parts(self) -> Iterator[_Breach]:
        numbers = self._stored.clusters.keys()
        # Reading the decisions shows whether they can be read.
        for part, held in (("ids", self._light.ids), ("decisions", dict(self._stored.decisions))):
            if odd := sorted(numbers ^ held.keys()):
                yield "documents", f"Its clusters and its {part} differ in number {odd[0]}."
        for id, count in Counter(self._light.ids.values()).items():
            if count > 1:
                yield "documents", f"It holds the id {id!r} {count} times."

    def _judgements(self) -> Iterator[_Breach]:
        clusters = {id: self._stored.clusters.get(n) for n, id in self._light.ids.items()}
        for (first, second), judgement in self._stored.judgements.items():
            told = f"{first!r} and {second!r} are judged {judgement.verdict}"
            if not clusters.keys() >= {first, second}:
                yield "judgement", f"{told}, but one of them is not stored."
            elif (clusters[first] == clusters[second]) != (judgement.verdict == "same"):
                yield "judgement", f"{told}, which the clusters go against."

    def _persons(self) -> Iterator[_Breach]:
        name, ties, keys = self._name, self._stored.ties, self._store.keys
        if not ties.persons.keys() <= set(self._stored.clusters.values()):
            yield "person", "It keeps the person of a cluster that has ended."
        if not {half.document for half in ties.halves} <= set(self._light.ids.values()):
            yield "judgement", "A judgement across names is on a document that is not stored."
        wanted = [*name_entries(name), *tie_entries(name, ties), *fact_entries(name, self._facts)]
        index = keys.beside(name, "persons")
        scores: Any = self._store.client.zmscore(index, wanted)
        if None in scores:
            yield "index", "It cannot be found by all of its spellings, identifiers and persons."

    def _documents(self) -> Iterator[_Breach]:
        segments = self._light.segments
        sealed = Counter(number for members in segments for number in members)
        for members in segments:
            clusters = {self._stored.clusters.get(number) for number in members}
            if len(clusters) > 1 or None in clusters or max(map(sealed.__getitem__, members)) > 1:
                yield "language_model", f"The segment {members} is not a part of one cluster."
        for piece in chunked(segments, 60):
            bags: dict[int, Bag] = {}
            yield from self._features([number for members in piece for number in members], bags)
            yield from self._sums(piece, bags)
        for loose in chunked(self._stored.clusters.keys() - sealed.keys(), 1000):
            yield from self._features(loose, {})

    def _features(self, numbers: list[int], bags: dict[int, Bag]) -> Iterator[_Breach]:
        store, entries = self._store, {}
        for number, features in store.loader.features(self._name, numbers):
            bags[number] = features.bag
            self._facts.add(features.packed_facts)
            if features.id != self._light.ids.get(number, features.id):
                yield "documents", f"Number {number} has the features of another id."
            if features.url:
                entries[f"{url_hash(features.url)} {number} {self._name}"] = number
        for number in sorted(set(numbers) - bags.keys()):
            yield "documents", f"Number {number} has no features."
        urls = store.keys.beside(self._name, "urls")
        scores: Any = store.client.zmscore(urls, list(entries)) if entries else []
        for number, score in zip(entries.values(), scores, strict=True):
            if score is None:
                yield "index", f"Number {number} cannot be found by its URL."

    def _sums(self, segments: list[tuple[int, ...]], bags: dict[int, Bag]) -> Iterator[_Breach]:
        key = self._store.keys.of_name(self._name, "models")
        values: Any = self._store.client.hmget(key, list(map(encoding.pack_members, segments)))
        for members, packed in zip(segments, values, strict=True):
            whole = packed is not None and bags.keys() >= set(members)
            if whole and encoding.unpack_bag(packed) != total(bags[n] for n in members):
                yield "language_model", f"The segment {members} is not the sum of its members."
