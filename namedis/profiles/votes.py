"""Count what the pages of a cluster say, as pages come and go, and publish what enough say."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field, replace
from functools import lru_cache

from namedis.claims import (
    AFFILIATION,
    BORN,
    DIED,
    IDENTIFIER,
    MIN_WEIGHT,
    NAME,
    PLACE,
    PUBLISHED,
    unpack_claims,
)
from namedis.dates import differ, years
from namedis.evidence.facts.constraints import SMALL_CLUSTER, majority, with_one_date_each
from namedis.evidence.facts.spellings import initials, value_key
from namedis.places import base_form, find_place

_SHOWN, _CONSIDERED, _TRIED = 5, 10, 20
_LONE_DEATH = 4
"""If no page gives both, a death needs as many pages as the birth, or this many."""
_LEAST_VOTE = 4
"""Weaker claims, such as a job or a person merely near the name, add up but make no fact."""
_STATED_PLACE = 8
_OUTVOTED = 10
"""A value is left out when the leading one has this many times its weight."""
_LARGE, _PAGES_A_VOTE = 20, 100
"""In a cluster of 20 pages a fact needs two of them, and one more for each hundred."""
# Python's own objects, as tracemalloc counts them.
_KIND_BYTES, _VALUE_BYTES, _VOTE_BYTES = 350, 650, 9


@dataclass(frozen=True, slots=True)
class Fact:
    """One value of an attribute, such as an occupation."""

    value: str
    documents: int
    """How many distinct pages say so."""
    source: str
    """The id of one of them."""


@dataclass(slots=True)
class _Value:
    weight: int = 0
    spellings: dict[str, list[str]] = field(default_factory=dict)
    """The ids of the pages that spell the value in each way, in order."""


Weighed = tuple[Fact, int]
"""A value with the summed weight of its claims."""


class Votes:
    """Everything is kept in order, so that no answer depends on the order of arrival.

    A page costs only the kinds that it speaks of: what is shown of the others is remembered.
    """

    def __init__(self) -> None:
        self._values: dict[str, dict[str, _Value]] = {}
        self._ranked: dict[str, list[tuple[int, str]]] = {}
        self._shown: dict[str, tuple[Fact, ...]] = {}
        self.pages, self._votes, self._least = 0, 0, (1, MIN_WEIGHT)

    @property
    def nbytes(self) -> int:
        values = sum(_KIND_BYTES + _VALUE_BYTES * len(each) for each in self._values.values())
        return values + _VOTE_BYTES * self._votes

    def add(self, id: str, packed: bytes, sign: int = 1) -> None:
        """Count a page's `Features.packed_facts`, or take them back if `sign` is -1."""
        self.pages += sign
        for (kind, key), (text, weight) in _keyed(packed).items():
            values, ranked = self._values.setdefault(kind, {}), self._ranked.setdefault(kind, [])
            if value := values.pop(key, None):
                del ranked[bisect_left(ranked, (-value.weight, key))]
            value = value or _Value()
            ids = value.spellings.pop(text, [])
            at = bisect_left(ids, id)
            ids[at : at + (sign < 0)] = [id] * sign
            value.weight += sign * weight
            if ids:
                value.spellings[text] = ids
            if value.weight:
                values[key] = value
                insort(ranked, (-value.weight, key))
            self._votes += sign
            self._shown.pop(kind, None)

    def facts(self, min_weight: int = MIN_WEIGHT) -> dict[str, tuple[Fact, ...]]:
        """The values that are sure enough to publish, best first, for each kind that has any."""
        least = 1 + (self.pages >= _LARGE) + self.pages // _PAGES_A_VOTE, min_weight
        if least != self._least:
            self._least, self._shown = least, {}
        for kind in self._values.keys() - self._shown.keys():
            self._shown[kind] = self._sure(kind) if self._values[kind] else ()
        facts = {kind: self._shown[kind] for kind in PUBLISHED if self._shown.get(kind)}
        if DIED in facts and not self._is_buried(facts[DIED][0], *facts.get(BORN, ())):
            del facts[DIED]
        return facts

    def together(self, first: tuple[str, str], second: tuple[str, str]) -> bool:
        """Whether one page gives both kinds and values. Only the second's first pages are tried."""
        ones, others = (
            self._values[kind].get(value_key(kind, text), _Value())
            for kind, text in (first, second)
        )
        tried = [id for ids in others.spellings.values() for id in ids[:_TRIED]]
        lists = ones.spellings.values()
        return any(ids[bisect_left(ids, id) % len(ids)] == id for ids in lists for id in tried)

    def _sure(self, kind: str) -> tuple[Fact, ...]:
        ranked = self._ranked[kind][:_CONSIDERED]
        best = {key: _weighed(self._values[kind][key]) for _, key in ranked}
        values = list(best.values())
        if len(best) > 1 and kind in (AFFILIATION, BORN, DIED):
            values = _with_acronyms(best) if kind == AFFILIATION else _one_date(kind, best)
        pages, weight = self._least
        pages = 1 if kind in (IDENTIFIER, NAME) else pages
        weight = max(weight, -ranked[0][0] // _OUTVOTED)
        sure = (fact for fact, total in values if total >= weight and fact.documents >= pages)
        return tuple(sure)[:_SHOWN]

    def _is_buried(self, died: Fact, born: Fact | None = None) -> bool:
        """A namesake's obituary in the cluster must not bury the person whom most pages give."""
        enough = 1 + (self.pages > SMALL_CLUSTER)
        if born is None:
            return died.documents >= enough
        births = [date for _, date in self._ranked[BORN][:_CONSIDERED]]
        if given := [date for date in births if self.together((BORN, date), (DIED, died.value))]:
            return not differ(given[0], born.value)
        in_order = years(born.value)[0] <= years(died.value)[1]
        return in_order and died.documents >= max(min(born.documents, _LONE_DEATH), enough)


def page_facts(packed: bytes) -> dict[str, tuple[str, ...]]:
    """What a profile would show of one page alone, given its `Features.packed_facts`."""
    votes = Votes()
    votes.add("", packed)
    return {kind: tuple(each.value for each in values) for kind, values in votes.facts().items()}


@lru_cache(maxsize=1024)
def _keyed(packed: bytes) -> dict[tuple[str, str], tuple[str, int]]:
    """A page's values and weights, under the kind and the key that a value's spellings share."""
    votes: dict[tuple[str, str], tuple[str, int]] = {}
    for kind, value, weight in with_one_date_each(unpack_claims(packed)):
        if kind == PLACE:
            # Extractor 2 took any capitalised word for a place. Fields and addresses are believed.
            if weight >= _STATED_PLACE or (weight >= MIN_WEIGHT and find_place(value)):
                votes.setdefault((kind, value_key(kind, value)), (base_form(value), weight))
        elif weight >= _LEAST_VOTE and kind in PUBLISHED:
            votes.setdefault((kind, value_key(kind, value)), (value, weight))
    return votes


def _weighed(value: _Value) -> Weighed:
    """The commonest spelling stands for all."""
    spellings = value.spellings
    text = min(spellings, key=lambda text: (-len(spellings[text]), text.isupper(), text))
    return Fact(text, sum(map(len, spellings.values())), spellings[text][0]), value.weight


def _one_date(kind: str, best: dict[str, Weighed]) -> list[Weighed]:
    """A person has one birth and one death. Without a majority of the pages, any may be wrong."""
    date, pages = majority(kind, {key: fact.documents for key, (fact, _) in best.items()})
    if not date:
        return []
    weight = sum(weight for key, (_, weight) in best.items() if not differ(key, date))
    return [(replace(best[date][0], documents=pages), weight)]


def _with_acronyms(best: dict[str, Weighed]) -> list[Weighed]:
    """Count an acronym with the institution that it stands for. No page claims both."""
    for key in list(best):
        if key in best and (short := best.pop(initials(best[key][0].value), None)):
            fact, weight = best[key]
            pages = fact.documents + short[0].documents
            best[key] = replace(fact, documents=pages), weight + short[1]
    return sorted(best.values(), key=lambda each: -each[1])
