"""Form persons from the clusters of names that have changed, and of the few names near them.

Judgements go first, the latest first. Pairs then join from the likeliest down, unless something
forbids it. So the persons follow from what is stored, and not from the order in which it came.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from namedis.clusters.identity import inherit, own_person_id
from namedis.clusters.inputs import AssignPersons, HalfJudgement
from namedis.clusters.state import NameState
from namedis.evidence.facts.constraints import Trait, contradiction
from namedis.names.comparison import BY_INITIAL
from namedis.names.pattern import pattern_of
from namedis.persons import index
from namedis.persons.index import Search, SearchableNames
from namedis.persons.joins import (
    Pairing,
    are_rivals,
    clash,
    name_closeness,
    pairings,
    pairings_within,
    spellings_among,
)
from namedis.persons.portraits import Portrait, portraits

_CACHED_NAMES = 512
_MOST_NAMES_OF_IDENTIFIER = 8
"""An identifier that more names give is a publisher's or a placeholder."""
_AGAINST_THE_METHOD = 2.0
"""The support that it takes to put two clusters that the method kept apart in one person."""


class Ruling(NamedTuple):
    """A judgement across names, with the cluster of each of its halves."""

    first: Portrait
    second: Portrait
    halves: tuple[HalfJudgement, HalfJudgement]


@dataclass(eq=False)
class _Union:
    members: list[Portrait]
    traits: Counter[Trait]
    pages: int
    barred: set[Portrait] = field(default_factory=set)


class Resolver:
    """Reads each name when it is first needed. Make a new one when names have changed."""

    def __init__(self, names: SearchableNames, load: Callable[[str], NameState]) -> None:
        self._index = names
        self._load = load
        self._read: dict[str, tuple[NameState, list[Portrait]]] = {}
        self._pairings: dict[tuple[str, str], list[Pairing]] = {}
        self._settled: set[str] = set()

    def state(self, name: str) -> NameState:
        return self._name(name)[0]

    def portraits(self, name: str) -> list[Portrait]:
        return self._name(name)[1]

    def names_of(self, person: str) -> list[str]:
        """The names that have a cluster of this person."""
        found = self._index.find(index.person_searches(person))
        return sorted(name for name in found if self.state(name).clusters_of(person))

    def pairings(self, name: str) -> list[Pairing]:
        """The pairs, from the doubtful up, of which one cluster is this name's."""
        found = []
        for other in sorted({name, *self._candidates(name)}):
            names = min(name, other), max(name, other)
            if names not in self._pairings:
                first, second = map(self.portraits, names)
                pairs = pairings_within(first) if other == name else pairings(first, second)
                self._pairings[names] = list(pairs)
            found += self._pairings[names]
        return found

    def rulings(self, name: str) -> Iterator[Ruling]:
        """The judgements across names of which this name has a half."""
        for half in self.state(name).ties.halves:
            for other in sorted(self._index.find([Search(index.JUDGED + half.key)]) - {name}):
                for theirs in self.state(other).ties.halves:
                    if (theirs.key, theirs.verdict) == (half.key, half.verdict):
                        ends = self.holder(name, half.document), self.holder(other, theirs.document)
                        yield Ruling(*ends, (half, theirs))

    def holder(self, name: str, id: str) -> Portrait:
        """The cluster that holds a stored document."""
        cluster = self.state(name).cluster_of(id)
        return next(each for each in self.portraits(name) if each.cluster == cluster)

    def settle(self, changed: Iterable[str]) -> Iterator[tuple[str, AssignPersons]]:
        """What to tell each name whose persons change, given the names that have changed."""
        for start in changed:
            if start in self._settled:
                continue
            if len(self._read) > _CACHED_NAMES:
                self._read, self._pairings = {}, {}
            names, pairs, rulings = self._neighbourhood(start)
            self._settled |= names
            if pairs or rulings or any(self.state(name).ties.persons for name in names):
                yield from _assignments(self._groups(sorted(names), pairs, rulings))

    def remaining(self, name: str, cluster: str) -> list[Portrait] | None:
        """The clusters of this one's person, if some that share its id will lose it when settled.

        A removal that follows a correction must not reach whom the correction has set apart.
        """
        person = self.state(name).person_of(cluster)
        holders = {(n, c) for n in self.names_of(person) for c in self.state(n).clusters_of(person)}
        if len(holders) < 2:
            return None
        names, pairs, rulings = self._neighbourhood(name)
        groups = self._groups(sorted(names), pairs, rulings)
        (own,) = (g for g in groups if any((m.name, m.cluster) == (name, cluster) for m in g))
        kept = [each for each in own if (each.name, each.cluster) in holders]
        return kept if len(kept) < len(holders) else None

    def _name(self, name: str) -> tuple[NameState, list[Portrait]]:
        if name not in self._read:
            state = self._load(name)
            self._read[name] = state, portraits(state)
        return self._read[name]

    def _candidates(self, name: str) -> set[str]:
        own = self.portraits(name)
        others = sorted({alias for each in own for alias in each.aliases})
        searches = index.spelling_searches(name, others)
        searches += map(index.name_search, index.czech_forms(name))
        spelt = self._index.find(searches) - {name} if own else set()
        found = {n for one in (name, *others) for n in spellings_among(one, spelt)}
        found |= self._index.find([index.alias_search(name)])
        shared = sorted({value for each in own for value in each.identifiers})
        if shared and self._index.find(list(map(index.identifier_search, shared))) - {name}:
            holders = (self._index.find([index.identifier_search(value)]) for value in shared)
            found.update(*(names for names in holders if len(names) <= _MOST_NAMES_OF_IDENTIFIER))
        return found

    def _neighbourhood(self, start: str) -> tuple[set[str], list[Pairing], list[Ruling]]:
        """The names that likely pairs, judgements and present persons lead to."""
        names, waiting = {start}, [start]
        pairs: dict[int, Pairing] = {}
        rulings: list[Ruling] = []
        persons: set[str] = set()
        while waiting:
            name = waiting.pop()
            likely = [each for each in self.pairings(name) if each.log_odds > 0 and not each.veto]
            pairs.update((id(each), each) for each in likely)
            rulings += (ruled := list(self.rulings(name)))
            ends: list[Pairing | Ruling] = [*likely, *ruled]
            reached = {side.name for each in ends for side in (each.first, each.second)}
            for person in set(self.state(name).ties.persons.values()) - persons:
                persons.add(person)
                reached.update(self._index.find(index.person_searches(person)))
            waiting += sorted(reached - names)
            names |= reached
        return names, list(pairs.values()), rulings

    def _groups(
        self, names: list[str], pairs: list[Pairing], rulings: list[Ruling]
    ) -> list[list[Portrait]]:
        everyone = [each for name in names for each in self.portraits(name)]
        groups = {each: _Union([each], each.traits.copy(), len(each.pages)) for each in everyone}

        def bar(first: Portrait, second: Portrait) -> None:
            groups[first].barred.add(second)
            groups[second].barred.add(first)

        def join(first: Portrait, second: Portrait, pairing: Pairing | None = None) -> None:
            one, other = groups[first], groups[second]
            if one is other or not one.barred.isdisjoint(other.members):
                return
            if pairing is None or _may_join(one, other, pairing):
                one.members += other.members
                one.traits += other.traits
                one.pages += other.pages
                one.barred |= other.barred
                groups.update(dict.fromkeys(other.members, one))

        parted = [
            (self.holder(name, one), self.holder(name, other), other)
            for name in names
            for judgement in self.state(name).judgements.in_force()
            if judgement.verdict == "different"
            for one, other in (judgement.ids, judgement.ids[::-1])
        ]
        for first, second, _ in parted:
            bar(first, second)
        for first, second, (half, _) in sorted(rulings, key=_latest_first):
            (join if half.verdict == "same" else bar)(first, second)
        # Another spelling may have got the same pages, and has not heard of the judgement.
        for (first, second, id), twin in product(parted, everyone):
            if twin.mentions.get(id) == second.mentions[id] != "":
                bar(first, twin)
        for each in sorted(pairs, key=likeliest_first):
            join(each.first, each.second, each)
        return [group.members for group in dict.fromkeys(groups.values())]


def _latest_first(ruling: Ruling) -> tuple[int, str]:
    return -ruling.halves[0].at, ruling.halves[0].key


def likeliest_first(each: Pairing) -> tuple[float, float, tuple[str, str], tuple[str, str]]:
    return -each.log_odds, -each.support, each.first.order, each.second.order


def _may_join(one: _Union, other: _Union, pairing: Pairing) -> bool:
    if contradiction(one.traits, one.pages, other.traits, other.pages):
        return False
    if pairing.proof:
        return True
    pairs = list(product(one.members, other.members))
    if pairing.support < _AGAINST_THE_METHOD and any(are_rivals(*each) for each in pairs):
        return False
    # An initial may stand for John or for James, but it does not make one person of the two.
    if pairing.closeness <= BY_INITIAL:
        in_full = [{m.name for m in g.members if not _has_initial(m.name)} for g in (one, other)]
        if all(in_full) and not any(name_closeness(*names) for names in product(*in_full)):
            return False
    return not any(clash(*each) for each in pairs)


def _has_initial(name: str) -> bool:
    return any(reading.initial_only for reading in pattern_of(name).readings[:1])


def _assignments(groups: list[list[Portrait]]) -> Iterator[tuple[str, AssignPersons]]:
    """An id stays with the cluster that founded it, or else with most of its documents."""
    overlaps: Counter[tuple[str, int]] = Counter()
    founders: dict[str, int] = {}
    for number, members in enumerate(groups):
        for each in members:
            founders[own := own_person_id(each.name, each.cluster)] = number
            overlaps[each.person or own, number] += len(each.pages)
    heirs = inherit(overlaps, founders)
    changes: dict[str, dict[str, str]] = {}
    for number, members in enumerate(groups):
        largest = min(members, key=lambda each: (-len(each.pages), each.order))
        own = own_person_id(largest.name, largest.cluster)
        person = heirs.get(number, own)
        for each in members:
            if each.person != (wanted := "" if person == own and len(members) == 1 else person):
                changes.setdefault(each.name, {})[each.cluster] = wanted
    return ((name, AssignPersons(persons)) for name, persons in sorted(changes.items()))
