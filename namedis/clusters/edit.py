"""One step in the making: changes to a name, with a journal of what to store and publish."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from namedis.clusters.caches import LiveName
from namedis.clusters.identity import cluster_id, inherit, succession
from namedis.clusters.inputs import Judgement
from namedis.clusters.records import Mark, NameChange, Pair, PersonTies, Watching
from namedis.evidence.features import Features

_Value = TypeVar("_Value")


class Edit:
    """Changes a state, and notes each change in `change`."""

    def __init__(self, live: LiveName) -> None:
        self.live, self.state = live, live.state
        self.change = NameChange(live.state.head)
        self.origins: dict[str, str | None] = {}
        """For each document to speak of in the update, its cluster before the step."""
        self.readvised: set[int] = set()
        """Documents whose `also` advice has changed, or whether they count as copies."""
        self.former_watches: dict[str, Watching | None] = {}
        """Each watch that has changed, as it was before the step."""

    def admit(self, features: Features) -> int:
        """Give a document its arrival number."""
        head = self.state.head
        number = head.arrivals + 1
        born = head.born or (head.epoch << 40) + head.version + 1
        self.state.head = head.replace(born=born, arrivals=number, revision=head.revision + 1)
        self.state.documents.add(number, features)
        self.change.documents[number] = features
        return number

    def dismiss(self, number: int) -> None:
        """Remove a document. Its judgements are the caller's to keep or drop."""
        self.move(number, None)
        self.change.departed[number] = self.live.release(number)
        self.change.documents[number] = self.change.decisions[number] = None
        head = self.state.head
        self.state.head = head.replace(revision=head.revision + 1, topics_size=0)

    def decide(self, number: int, packed: bytes) -> None:
        """Record why a document is where it is."""
        old = self.state.decisions.packed.get(number)
        if old == packed:
            return
        advice = self._advice(number) if old else None
        self.live.decide(number, packed)
        self.change.decisions[number] = packed
        if old and advice != self._advice(number):
            self.readvised.add(number)
            self.mention(number)

    def judge(self, pair: Pair, judgement: Judgement | None) -> None:
        """Set or withdraw a judgement."""
        self.state.judgements.put(pair, judgement)
        self.change.judgements[pair] = judgement

    def watch(self, id: str, watching: Watching | None) -> None:
        """Set or remove a watch."""
        watches = self.state.watches
        if watches.get(id) != watching:
            self.former_watches.setdefault(id, watches.pop(id, None))
            watches.update({id: watching} if watching else {})
            self.change.watches[id] = watching
            self.state.judgements.watches_changed()
            self.live.screening.rewatched(id)

    def mark(self, id: str, marks: dict[str, Mark]) -> None:
        """Note what each watch has been told of a document."""
        _put(self.state.marks, self.change.marks, id, marks)

    def level(self, cluster: str, levels: dict[str, float]) -> None:
        """Note a cluster's confidence for each watch, now that its members are screened."""
        _put(self.state.levels, self.change.levels, cluster, levels)

    def tie(self, ties: PersonTies) -> None:
        """Set what ties the name's clusters to other names."""
        if ties != self.state.ties:
            old = self.change.ties[0] if self.change.ties else self.state.ties
            self.state.ties = ties
            self.change.ties = old, ties

    def assign_persons(self, persons: Mapping[str, str]) -> None:
        """Set the person ids of some clusters, and drop those of clusters that have ended."""
        state = self.state
        known = {c: state.person_of(c) for c in persons if c in state.members}
        merged = {**state.ties.persons, **persons}
        kept = {c: person for c, person in merged.items() if person and c in state.members}
        self.tie(PersonTies(kept, state.ties.halves))
        for cluster, person in known.items():
            if state.person_of(cluster) != person:
                self.mention(min(state.members[cluster]))

    def refuse(self, hashes: Iterable[str], refused: bool) -> None:
        """Begin or end refusals."""
        refusals = self.state.refusals
        for each in hashes:
            if (each in refusals) != refused:
                refusals ^= {each}
                self.change.refusals[each] = refused

    def move(self, number: int, cluster: str | None) -> None:
        """Put a document in a cluster, or in none."""
        if self.state.clusters.get(number) != cluster:
            self.mention(number)
            self.live.move(number, cluster)
            self.change.clusters[number] = cluster

    def mention(self, number: int) -> None:
        """Have the update speak of a document's cluster. Call it before the document moves."""
        self.origins.setdefault(self.state.ids[number], self.state.clusters.get(number))

    def mint(self) -> str:
        """A cluster id that has never been used."""
        head = self.state.head = self.state.head.replace(minted=self.state.head.minted + 1)
        return cluster_id(self.state.name, head.born, head.minted)

    def merge(self, clusters: Iterable[str]) -> str:
        """Join clusters under the id of the largest."""
        members = self.state.members
        heir, *others = sorted(clusters, key=lambda cluster: (-len(members[cluster]), cluster))
        for cluster in others:
            self.live.profiles.ending(cluster)
            self._move_all(sorted(members[cluster]), heir)
        return heir

    def arrange(self, groups: Mapping[int, int], anchors: Mapping[str, int] | None = None) -> None:
        """Make a cluster of each group, given the group of every member of some clusters."""
        heirs, moving = succession(self.state.clusters, groups, anchors or {})
        for cluster in {self.state.clusters[number] for number in moving} - {*heirs.values()}:
            self.live.profiles.ending(cluster)
        for number in moving:
            if groups[number] not in heirs:
                heirs[groups[number]] = self.mint()
            self.move(number, heirs[groups[number]])

    def settle(self) -> None:
        """After several moves, hand the ids out again by overlap with how the step began."""
        members = self.state.members
        moves = Counter((old, self.state.cluster_of(id)) for id, old in self.origins.items())
        stayed = {c: len(members[c]) for move in moves for c in move if c and c in members}
        overlaps: Counter[tuple[str, str]] = Counter()
        for (old, new), count in moves.items():
            if new:
                stayed[new] -= count
            if new and old:
                overlaps[old, new] += count
        overlaps += Counter({(cluster, cluster): count for cluster, count in stayed.items()})
        heirs = inherit(overlaps)
        published = {old for old, _ in (*moves, *overlaps)}
        renamed = [
            (sorted(members[cluster]), heirs.get(cluster) or self.mint())
            for cluster in sorted(stayed)
            if heirs.get(cluster, None if cluster in published else cluster) != cluster
        ]
        for group, cluster in renamed:
            self._move_all(group, cluster)

    def _advice(self, number: int) -> tuple[set[int], bool]:
        return self.state.decisions.advice(number), self.state.decisions.is_copy(number)

    def _move_all(self, numbers: Iterable[int], cluster: str) -> None:
        for number in numbers:
            self.move(number, cluster)


def _put(held: dict[str, _Value], journal: dict[str, _Value | None], key: str, new: _Value) -> None:
    """An empty value removes the entry."""
    if held.get(key) != (new or None):
        journal[key] = new or None
        if new:
            held[key] = new
        else:
            del held[key]
