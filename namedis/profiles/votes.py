"""Count what the pages of a cluster say, as pages come and go, and publish what enough say."""

from bisect import bisect_left, insort
from collections.abc import Iterable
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
    Claim,
    unpack_claims,
)
from namedis.dates import differ, years
from namedis.evidence.facts.constraints import SMALL_CLUSTER, majority, with_one_date_each
from namedis.evidence.facts.spellings import initials, value_key
from namedis.places import base_form, find_place

_SHOWN, _CONSIDERED = 5, 10
_LIFE = "life"
"""The years of birth and death that one page gives together."""
_LONE_DEATH = 4
"""A death is not shown beside a birth that this many times more pages give, if none gives both."""
_LEAST_VOTE = 4
"""Weaker claims, such as a job or a person merely near the name, add up but make no fact."""
_STATED_PLACE = 8
_OUTVOTED = 10
"""A value is left out when the leading one has this many times its weight."""
_LARGE, _PAGES_A_VOTE = 20, 100
"""In a cluster of 20 pages a fact needs two of them, and one more for each hundred."""
# Python's own objects, as tracemalloc counts them.
_KIND_BYTES, _VALUE_BYTES, _SPELLING_BYTES, _VOTE_BYTES = 350, 450, 220, 9


@dataclass(frozen=True, slots=True)
class Fact:
    """One value of an attribute, such as an occupation."""

    value: str
    documents: int
    """How many distinct pages say so."""
    source: str
    """The id of one of them."""


@dataclass(slots=True)
class _Spelling:
    weight: int = 0
    ids: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Value:
    weight: int = 0
    spellings: dict[str, _Spelling] = field(default_factory=dict)


Weighed = tuple[Fact, int]
"""A value with the summed weight of its claims."""


class Votes:
    """Everything is kept in order, so that no answer depends on the order of arrival.

    A page costs only the kinds that it speaks of: what is shown of the others is remembered.
    """

    __slots__ = ("_least", "_pages", "_ranked", "_shown", "_values", "nbytes")

    def __init__(self) -> None:
        self._values: dict[str, dict[str, _Value]] = {}
        self._ranked: dict[str, list[tuple[int, str]]] = {}
        self._shown: dict[str, tuple[Fact, ...]] = {}
        self._pages, self._least, self.nbytes = 0, (1, MIN_WEIGHT), 0

    def add(self, id: str, packed: bytes) -> None:
        """Count a page's `Features.packed_facts`."""
        self._pages += 1
        for key, claim in _keyed(packed):
            self._count(id, key, claim, 1)

    def remove(self, id: str, packed: bytes) -> None:
        """Undo `add`."""
        self._pages -= 1
        for key, claim in _keyed(packed):
            self._count(id, key, claim, -1)

    def facts(self, min_weight: int = MIN_WEIGHT) -> dict[str, tuple[Fact, ...]]:
        """The values that are sure enough to publish, best first, for each kind that has any."""
        least = 1 + (self._pages >= _LARGE) + self._pages // _PAGES_A_VOTE, min_weight
        if least != self._least:
            self._least, self._shown = least, {}
        facts = {}
        for kind in PUBLISHED:
            if self._values.get(kind):
                if kind not in self._shown:
                    self._shown[kind] = self._sure(kind)
                if self._shown[kind]:
                    facts[kind] = self._shown[kind]
        if BORN in facts and DIED in facts and not self._one_life(facts[BORN][0], facts[DIED][0]):
            del facts[DIED]
        return facts

    def _leading(self, kind: str) -> dict[str, Weighed]:
        ranked = self._ranked.get(kind, [])[:_CONSIDERED]
        return {key: _weighed(self._values[kind][key]) for _, key in ranked}

    def _sure(self, kind: str) -> tuple[Fact, ...]:
        best = self._leading(kind)
        values: Iterable[Weighed] = best.values()
        if len(best) > 1 and kind in (AFFILIATION, BORN, DIED):
            values = _with_acronyms(best) if kind == AFFILIATION else _one_date(kind, best)
        pages, weight = self._least
        pages = 1 if kind in (IDENTIFIER, NAME) else pages
        weight = max(weight, -self._ranked[kind][0][0] // _OUTVOTED)
        sure = (fact for fact, total in values if total >= weight and fact.documents >= pages)
        return tuple(sure)[:_SHOWN]

    def _one_life(self, born: Fact, died: Fact) -> bool:
        """A namesake's obituary in the cluster must not bury the person whom most pages give."""
        life = [born.value[:4], died.value[:4]]
        for each in map(str.split, self._leading(_LIFE)):
            if each[0] == life[0] or each[1] == life[1]:
                return each == life
        in_order = years(born.value)[0] <= years(died.value)[1]
        enough = max(born.documents / _LONE_DEATH, 1 + (self._pages > SMALL_CLUSTER))
        return in_order and died.documents >= enough

    def _count(self, id: str, key: str, claim: Claim, sign: int) -> None:
        kind, text, weight = claim
        if kind not in self._values:
            self._values[kind], self._ranked[kind] = {}, []
            self.nbytes += _KIND_BYTES
        values, ranked = self._values[kind], self._ranked[kind]
        if value := values.get(key):
            del ranked[bisect_left(ranked, (-value.weight, key))]
        else:
            value = values[key] = _Value()
            self.nbytes += _VALUE_BYTES
        self._spell(value, id, text, sign * weight)
        if value.weight:
            insort(ranked, (-value.weight, key))
        else:
            del values[key]
            self.nbytes -= _VALUE_BYTES
        self._shown.pop(kind, None)

    def _spell(self, value: _Value, id: str, text: str, weight: int) -> None:
        if not (spelling := value.spellings.get(text)):
            spelling = value.spellings[text] = _Spelling()
            self.nbytes += _SPELLING_BYTES
        value.weight += weight
        spelling.weight += weight
        if weight > 0:
            insort(spelling.ids, id)
            self.nbytes += _VOTE_BYTES
        else:
            del spelling.ids[bisect_left(spelling.ids, id)]
            self.nbytes -= _VOTE_BYTES
        if not spelling.ids:
            del value.spellings[text]
            self.nbytes -= _SPELLING_BYTES


def page_facts(packed: bytes) -> dict[str, tuple[str, ...]]:
    """What a profile would show of one page alone, given its `Features.packed_facts`."""
    votes = Votes()
    votes.add("", packed)
    return {kind: tuple(each.value for each in values) for kind, values in votes.facts().items()}


@lru_cache(maxsize=1024)
def _keyed(packed: bytes) -> list[tuple[str, Claim]]:
    """A page's votes, each under the key that its value's spellings share."""
    votes: dict[tuple[str, str], Claim] = {}
    for claim in with_one_date_each(unpack_claims(packed)):
        kind, value, _ = claim
        if _is_a_vote(claim):
            shown = claim._replace(value=base_form(value)) if kind == PLACE else claim
            votes.setdefault((kind, value_key(kind, value)), shown)
    life = {kind: value[:4] for kind, value in votes if kind in (BORN, DIED)}
    if len(life) == 2:
        both = f"{life[BORN]} {life[DIED]}"
        votes[_LIFE, both] = Claim(_LIFE, both)
    return [(key, claim) for (_, key), claim in votes.items()]


def _is_a_vote(claim: Claim) -> bool:
    kind, value, weight = claim
    if kind == PLACE:
        # Extractor 2 took any capitalised word for a place. Fields and addresses are believed.
        return weight >= _STATED_PLACE or (weight >= MIN_WEIGHT and bool(find_place(value)))
    return kind in PUBLISHED and weight >= _LEAST_VOTE


def _weighed(value: _Value) -> Weighed:
    """The commonest spelling stands for all."""
    spellings = value.spellings
    if len(spellings) == 1:
        ((text, only),) = spellings.items()
        return Fact(text, len(only.ids), only.ids[0]), value.weight
    text = min(spellings, key=lambda text: (-spellings[text].weight, text.isupper(), text))
    documents = sum(len(spelling.ids) for spelling in spellings.values())
    return Fact(text, documents, spellings[text].ids[0]), value.weight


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
