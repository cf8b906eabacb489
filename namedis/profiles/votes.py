"""Count what the pages of a cluster say, as pages come and go."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from namedis.claims import (
    AFFILIATION,
    ASSOCIATE,
    BORN,
    DIED,
    EMAIL,
    MIN_WEIGHT,
    OTHERS,
    PLACE,
    PUBLISHED,
    Claim,
    unpack_claims,
)
from namedis.dates import differ
from namedis.evidence.facts.constraints import majority, with_one_date_each
from namedis.evidence.facts.spellings import initials, value_key
from namedis.places import base_form

_SHOWN, _CONSIDERED = 5, 10
_LIFE = "life"
"""The years of birth and death that one page gives together."""
_LONE_DEATH = 4
_FIRST_MAILBOXES = "1980"
_OUTVOTED = 10
"""A value is left out when the leading one has this many times its weight."""
# Python's own objects, as tracemalloc counts them.
_KIND_BYTES, _VALUE_BYTES, _SPELLING_BYTES, _VOTE_BYTES = 350, 450, 220, 9


class Voted(NamedTuple):
    """A value, how many pages give it, and the id of one of them."""

    value: str
    documents: int
    source: str
    weight: int


@dataclass(slots=True)
class _Spelling:
    weight: int = 0
    ids: list[str] = field(default_factory=list)


@dataclass(slots=True)
class _Value:
    weight: int = 0
    spellings: dict[str, _Spelling] = field(default_factory=dict)


class Votes:
    """Everything is kept in order, so that no answer depends on the order of arrival."""

    __slots__ = ("_leading", "_ranked", "_values", "nbytes")

    def __init__(self) -> None:
        self._values: dict[str, dict[str, _Value]] = {}
        self._ranked: dict[str, list[tuple[int, str]]] = {}
        self._leading: dict[str, tuple[Voted, ...]] = {}
        self.nbytes = 0

    def add(self, id: str, packed: bytes) -> None:
        """Count a page's `Features.packed_facts`."""
        for key, claim in _keyed(packed):
            self._count(id, key, claim, 1)

    def remove(self, id: str, packed: bytes) -> None:
        """Undo `add`."""
        for key, claim in _keyed(packed):
            self._count(id, key, claim, -1)

    def has(self, kind: str, key: str) -> bool:
        """Whether any page gives the value with this `value_key`."""
        return key in self._values.get(kind, ())

    def keys(self, kind: str) -> Iterable[str]:
        """The `value_key` of every value of a kind."""
        return self._values.get(kind, ())

    def leading(self, kind: str) -> tuple[Voted, ...]:
        """The values with most weight, best first, however little that is."""
        if not self._values.get(kind):
            return ()
        if kind not in self._leading:
            values = self._values[kind]
            best = {key: _voted(values[key]) for _, key in self._ranked[kind][:_CONSIDERED]}
            join = _JOINED.get(kind)
            self._leading[kind] = join(best) if join else tuple(best.values())
        return self._leading[kind]

    def facts(self, min_weight: int = MIN_WEIGHT) -> dict[str, tuple[Voted, ...]]:
        """The values that are sure enough to publish, for each kind that has any."""
        kinds = (kind for kind in PUBLISHED if kind in self._values)
        shown = ((kind, _sure(self.leading(kind), min_weight)) for kind in kinds)
        facts = {kind: values for kind, values in shown if values}
        if BORN in facts and DIED in facts:
            if not self._one_life(facts[BORN][0], facts[DIED][0]):
                del facts[DIED]
            elif self._is_stray(facts[BORN][0], facts[DIED][0]):
                del facts[BORN], facts[DIED]
        return facts

    def _is_stray(self, born: Voted, died: Voted) -> bool:
        """Whether one page gives a life that ended before e-mail, and another gives a mailbox."""
        lone = born.documents == died.documents == 1 and died.value < _FIRST_MAILBOXES
        return lone and any(mailbox.source != died.source for mailbox in self.leading(EMAIL))

    def _one_life(self, born: Voted, died: Voted) -> bool:
        """A namesake's obituary in the cluster must not bury the person whom most pages give."""
        lives = [voted.value.split() for voted in self.leading(_LIFE)]
        life = [born.value[:4], died.value[:4]]
        if related := [each for each in lives if each[0] == life[0] or each[1] == life[1]]:
            return related[0] == life
        return born.value < died.value and died.documents * _LONE_DEATH >= born.documents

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
        self._leading.pop(kind, None)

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
    # The people whom a text names are many, and would treble a cluster's memory.
    claims = [
        claim._replace(value=base_form(claim.value)) if claim.kind == PLACE else claim
        for claim in with_one_date_each(unpack_claims(packed))
        if claim.kind != OTHERS
        and (claim.kind not in (ASSOCIATE, PLACE) or claim.weight >= MIN_WEIGHT)
    ]
    years = {kind: value[:4] for kind, value, _ in claims if kind in (BORN, DIED)}
    if len(years) == 2:
        claims.append(Claim(_LIFE, f"{years[BORN]} {years[DIED]}"))
    return [(value_key(claim.kind, claim.value), claim) for claim in claims]


def _voted(value: _Value) -> Voted:
    """The commonest spelling stands for all."""
    spellings = value.spellings
    text = min(spellings, key=lambda text: (-spellings[text].weight, text.isupper(), text))
    documents = sum(len(spelling.ids) for spelling in spellings.values())
    return Voted(text, documents, spellings[text].ids[0], value.weight)


def _one_date(best: dict[str, Voted]) -> tuple[Voted, ...]:
    """A person has one birth and one death. Without a majority of the pages, any may be wrong."""
    date, pages = majority(BORN, {each.value: each.documents for each in best.values()})
    weight = sum(each.weight for each in best.values() if date and not differ(each.value, date))
    return (Voted(date, pages, best[date].source, weight),) if date else ()


def _with_acronyms(best: dict[str, Voted]) -> tuple[Voted, ...]:
    """Count an acronym with the institution that it stands for. No page claims both."""
    for key in list(best) if len(best) > 1 else ():
        if key in best and (short := best.pop(initials(best[key].value), None)):
            value, documents, source, weight = best[key]
            best[key] = Voted(value, documents + short.documents, source, weight + short.weight)
    return tuple(sorted(best.values(), key=lambda voted: -voted.weight))


_JOINED = {AFFILIATION: _with_acronyms, BORN: _one_date, DIED: _one_date}


def _sure(values: tuple[Voted, ...], min_weight: int) -> tuple[Voted, ...]:
    if not values:
        return ()
    lead = values[0].weight
    least = max(min_weight, lead / _OUTVOTED)
    return tuple(voted for voted in values[:_SHOWN] if voted.weight >= least)
