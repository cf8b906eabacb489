"""Weigh whether two clusters are one person.

As in Fellegi and Sunter's model, the log odds start from the names (how rare, how closely spelt)
and each kind of evidence adds to them. Popescu's point holds here too: a rare name needs little.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from operator import mul
from statistics import mode

from namedis.clusters.explain import Join
from namedis.evidence.facts.constraints import contradiction
from namedis.names.comparison import closeness, compatible
from namedis.names.forms import conflict, form_of
from namedis.names.pattern import pattern_of
from namedis.names.romanising import near_key, near_keys
from namedis.perplexity.coldstart import bearers
from namedis.persons.index import czech_forms
from namedis.persons.portraits import Portrait, Vector

DOUBTFUL = math.log(0.1 / 0.9)
"""Pairs with lower log odds are not worth a reviewer's time."""
PROOF = 6.9
"""The log odds of 0.999, for a shared identifier or mention. Only a judgement gives 1."""

_NO_EVIDENCE = -2.8
_BY_COSINE = (6.0, 5.2, 9.0)
"""For the root of each cosine of `Portrait.vectors`. Fitted by benchmarks/accuracy/persons.py."""
_RAREST_NAME, _BY_BEARERS, _BY_SPELLING, _BY_SHARE = 4.0, 0.6, 8.0, 0.7
"""The log odds of a name that nobody else bears, and what lowers them. Set by hand."""
_ALIAS_CLOSENESS = 0.9
_SHOWN = 4

Cosines = tuple[float, float, float]
_Candidate = tuple[Portrait, Portrait, Cosines]


@dataclass(frozen=True)
class Pairing:
    """Two clusters side by side."""

    first: Portrait
    second: Portrait
    cosines: Cosines
    closeness: float
    """Of the two names, or of one and another name that the other's pages give the person."""

    @cached_property
    def proof(self) -> str:
        """What shows the two to be one person whatever their names, or ""."""
        first, second = self.first, self.second
        for value in sorted(first.identifiers.keys() & second.identifiers.keys()):
            # One page may give an identifier to each of two people whom it names.
            if self.closeness or first.identifiers[value] != second.identifiers[value]:
                return f"Both have {value if ':' in value or '/' in value else 'one identifier'}."
        for one, other in ((first, second), (second, first)):
            for alias, ids in sorted(one.aliases.items()):
                if not ids.isdisjoint(other.mentions) and compatible(alias, other.name):
                    return f"A page of both gives {alias} as the person's other name."
        for id in sorted(first.mentions.keys() & second.mentions.keys()):
            if first.mentions[id] == second.mentions[id] != "" and self.closeness:
                return f"Both names stand for {first.mentions[id]} in one page."
        return ""

    @cached_property
    def veto(self) -> str:
        """The fact that forbids the join, or ""."""
        first, second = self.first, self.second
        found = contradiction(first.traits, len(first.pages), second.traits, len(second.pages))
        return found or ("" if self.proof else clash(first, second))

    @property
    def support(self) -> float:
        """The log of how much likelier the evidence is for one person than for two."""
        if self.proof:
            return PROOF
        return _NO_EVIDENCE + sum(map(mul, _BY_COSINE, map(math.sqrt, self.cosines)))

    @cached_property
    def log_odds(self) -> float:
        """Leaving the veto aside."""
        if self.proof:
            return PROOF
        if not self.closeness:
            return -PROOF
        first, second = self.first, self.second
        odds = prior(first.name, second.name, self.closeness) + self.support
        odds += _BY_SHARE * math.log(first.share * second.share)
        # Under one name the method has already found too little, so rarity must not decide.
        return min(odds, self.support if first.name == second.name else odds, PROOF - 1)

    def explained(self, joined: bool) -> Join:
        first, second = self.first, self.second
        confidence = 1 / (1 + math.exp(PROOF if self.veto else -max(self.log_odds, -PROOF)))
        return Join(
            (first.name, second.name),
            (first.cluster, second.cluster),
            (first.pages[0].id, second.pages[0].id),
            joined,
            round(confidence, 3),
            tuple(filter(None, self._sentences())),
        )

    def _sentences(self) -> Iterator[str]:
        first, second = self.first, self.second
        yield self.veto and f"They cannot be one person: {self.veto}."
        yield self.proof
        if self.closeness:
            count = max(bearers(first.name), bearers(second.name))
            rarity = "rare" if count < 3 else f"borne by about {float(f'{count:.1g}'):,.0f} people"
            yield f"The names agree to {self.closeness:.0%}, and are {rarity}."
        elif not self.proof:
            yield "The names are not spellings of one name."
        openings = ("Both are named with", "Both speak of", "Both use the words")
        for opening, own, theirs in zip(openings, first.vectors, second.vectors, strict=True):
            shared = [key for key in own.keys() & theirs.keys() if first.agrees(second, key)]
            shared.sort(key=lambda key: (-own[key] * theirs[key], str(key)))
            words = list(dict.fromkeys(filter(None, map(self._written, shared[: 2 * _SHOWN]))))
            yield f"{opening} {', '.join(words[:_SHOWN])}." if words else ""

    def _written(self, key: Hashable) -> str:
        if isinstance(key, int):
            spelt = (page.spell([key]).get(key) for page in self.first.pages[:_SHOWN])
            return next(filter(None, spelt), "")
        return self.first.written[key]


@lru_cache(maxsize=1024)
def prior(first: str, second: str, close: float) -> float:
    """The log odds that two clusters of these names are one person, before any evidence."""
    count = max(bearers(first), bearers(second))
    return _RAREST_NAME - _BY_BEARERS * math.log1p(count) - _BY_SPELLING * (1 - close)


def clash(first: Portrait, second: Portrait) -> str:
    """What the two add to a name that cannot both be one person's, or ""."""
    forms = [(form_of(each.name), each.form) for each in (first, second)]
    # Given names are left out: `closeness` has weighed them, and knows other scripts.
    parts = [[";;".join(form.split(";")[::2]) for form in own] for own in forms]
    return next(filter(None, (conflict(a, b) for a in parts[0] for b in parts[1])), "")


def pair(first: Portrait, second: Portrait) -> Pairing:
    """Any two clusters."""
    found = _cosines([first], [second]).get((0, 0), [0, 0, 0])
    return Pairing(first, second, (found[0], found[1], found[2]), _closeness(first, second))


def pairings(firsts: Sequence[Portrait], seconds: Sequence[Portrait]) -> Iterator[Pairing]:
    """The clusters of two names that may be one person."""
    return _worth_a_look(_candidates(firsts, seconds))


def pairings_within(portraits: Sequence[Portrait]) -> Iterator[Pairing]:
    """Those of one name. Between pages of one language, the method's word stands."""
    # Two clusters that both have the usual language are rivals, and most pairs are such.
    usual = mode([language for each in portraits for language in sorted(each.languages)] or [""])
    foreign = [each for each in portraits if usual not in each.languages]
    return _worth_a_look(
        (one, other, cosines) if one.order < other.order else (other, one, cosines)
        for one, other, cosines in (_candidates(portraits, foreign) if foreign else ())
        if (usual in one.languages or one.order < other.order) and not are_rivals(one, other)
    )


def _candidates(firsts: Sequence[Portrait], seconds: Sequence[Portrait]) -> Iterator[_Candidate]:
    """The pairs that share something, or are both large. The others cost little."""
    cosines = _cosines(firsts, seconds)
    large = [[n for n, each in enumerate(side) if each.share >= 0.1] for side in (firsts, seconds)]
    proven = _products([_tokens(each) for each in firsts], [_tokens(each) for each in seconds])
    for i, j in {*cosines, *proven, *product(*large)}:
        people, named, words = cosines.get((i, j), (0, 0, 0))
        yield firsts[i], seconds[j], (people, named, words)


def _worth_a_look(candidates: Iterable[_Candidate]) -> Iterator[Pairing]:
    weighed = (Pairing(a, b, cosines, _closeness(a, b)) for a, b, cosines in candidates)
    return (each for each in weighed if each.log_odds >= DOUBTFUL)


def are_rivals(first: Portrait, second: Portrait) -> bool:
    """Whether the method could compare these two, and kept them apart."""
    languages = first.languages, second.languages
    comparable = not languages[0].isdisjoint(languages[1]) or "" in languages[0] | languages[1]
    return first.name == second.name and comparable


def name_closeness(one: str, other: str) -> float:
    """As `closeness`, for two stored names, of which one may be the Czech form of the other."""
    is_czech = one in czech_forms(other) and other in czech_forms(one)
    return max(closeness(one, other), _ALIAS_CLOSENESS * is_czech)


def spellings_among(name: str, others: Iterable[str]) -> Iterator[str]:
    """The names that have some `name_closeness` to this one.

    Most others lack one of its words' first consonants, which is far quicker to see.

    >>> list(spellings_among("robert sallow", ["bob sallow", "robert zeller", "r. sallow"]))
    ['bob sallow', 'r. sallow']
    """
    readings = [
        (_openings(way.words[-1] for way in each.surnames), _openings(each.givens))
        for each in pattern_of(name).readings
    ]
    for other in others:
        words = other.replace(".", " ").split()
        if name.isascii() and other.isascii() and min(map(len, words), default=0) > 1:
            holds = "".join(near_key(word)[1] for word in words).__contains__
            if not any(all(any(map(holds, part)) for part in each) for each in readings):
                continue
        if name_closeness(name, other):
            yield other


def _openings(words: Iterable[str]) -> set[str]:
    """The first consonants of each word, in any spelling and case. An initial asks for none."""
    keys = (key if len(word) > 1 else "" for word in words for key in near_keys(word, True))
    return {key.rstrip("MV")[:3] for key in keys} or {""}


def _closeness(first: Portrait, second: Portrait) -> float:
    others = [(alias, b.name) for a, b in ((first, second), (second, first)) for alias in a.aliases]
    by_alias = max((closeness(*names) for names in others), default=0.0)
    return max(name_closeness(first.name, second.name), _ALIAS_CLOSENESS * by_alias)


def _tokens(portrait: Portrait) -> dict[Hashable, float]:
    return dict.fromkeys([*portrait.identifiers, *portrait.mentions], 1.0)


def _cosines(
    firsts: Sequence[Portrait], seconds: Sequence[Portrait]
) -> dict[tuple[int, int], list[float]]:
    found: dict[tuple[int, int], list[float]] = defaultdict(lambda: [0.0] * len(_BY_COSINE))

    def agree(i: int, j: int, key: Hashable) -> bool:
        return firsts[i].agrees(seconds[j], key)

    for kind in range(len(_BY_COSINE)):
        own, theirs = ([each.vectors[kind] for each in side] for side in (firsts, seconds))
        for places, cosine in _products(own, theirs, agree).items():
            found[places][kind] = round(cosine, 6)
    return found


def _products(
    firsts: Sequence[Vector],
    seconds: Sequence[Vector],
    counts: Callable[[int, int, Hashable], bool] = lambda *_: True,
) -> dict[tuple[int, int], float]:
    """The dot products that are not 0, through an inverted index, over the keys that count."""
    postings: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
    for j, vector in enumerate(seconds):
        for key, weight in vector.items():
            postings[key].append((j, weight))
    products: dict[tuple[int, int], float] = defaultdict(float)
    for i, vector in enumerate(firsts):
        for key, weight in vector.items():
            for j, other in postings.get(key, ()):
                if counts(i, j, key):
                    products[i, j] += weight * other
    return products
