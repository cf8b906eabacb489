"""Sum a cluster up in what it can share with a cluster of another name, in any language."""

import heapq
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from more_itertools import map_reduce

from namedis.claims import AFFILIATION, ASSOCIATE, OCCUPATION, PLACE, TOPIC, unpack_claims
from namedis.clusters.state import NameState
from namedis.evidence.facts.constraints import Trait, claims
from namedis.evidence.facts.spellings import value_key
from namedis.evidence.features import Features
from namedis.names.romanising import near_key, romanised
from namedis.names.sounds import word_key
from namedis.persons.index import aliases, identifiers, sound_key
from namedis.text.tokens import term_hash

Vector = dict[Hashable, float]
"""Of unit length."""

_SAMPLE, _TERMS = 60, 100
_SHORTEST_KEY = 3
_ALIKE = 0.7
_word_key = lru_cache(maxsize=2**14)(word_key)
_PAGES_FOR_A_FORM = 20
"""What fewer than one in so many pages add to a name is a misreading, or a relative's."""


class Portrait:
    """One cluster. Each part is worked out when it is first needed, as most never are."""

    def __init__(self, state: NameState, cluster: str, pages: list[Features]) -> None:
        self.state, self.name, self.cluster = state, state.name, cluster
        self.pages = sorted(pages, key=lambda page: (term_hash(page.id), page.id))
        """In an order that does not depend on their arrival."""
        self.person = state.ties.persons.get(cluster, "")
        self.languages = frozenset(page.language for page in pages)
        self.share = 1.0
        """Of the name's documents in these languages."""
        self.written: dict[Hashable, str] = {}
        """The words behind the keys of the vectors."""

    @property
    def order(self) -> tuple[str, str]:
        return self.name, self.pages[0].id

    @cached_property
    def mentions(self) -> dict[str, str]:
        """How each document writes the name."""
        return {page.id: page.mention for page in self.pages}

    @cached_property
    def identifiers(self) -> dict[str, set[str]]:
        """The documents that give each identifier."""
        return _by_value((value, p.id) for p in self.pages for value in identifiers(p.packed_facts))

    @cached_property
    def aliases(self) -> dict[str, set[str]]:
        """The documents that give each other name of the person."""
        return _by_value((a, p.id) for p in self.pages for a in aliases(self.name, p.packed_facts))

    @cached_property
    def traits(self) -> Counter[Trait]:
        return Counter(trait for page in self.pages for trait in claims(page.packed_facts))

    @cached_property
    def form(self) -> str:
        """The middle initials and suffix that most pages add to the name."""
        forms = Counter(page.form for page in self.pages if page.form)
        form = min(forms, key=lambda form: (-forms[form], form), default="")
        return form if forms[form] * _PAGES_FOR_A_FORM >= len(self.pages) else ""

    @cached_property
    def vectors(self) -> tuple[Vector, Vector, Vector]:
        """The people named with this one; facts and proper names by their sound; and words."""
        people, named, words = Counter[Hashable](), Counter[Hashable](), Counter[Hashable]()
        for page in self.pages[:_SAMPLE]:
            found = unpack_claims(page.packed_facts)
            others = [claim.value for claim in found if claim.kind == ASSOCIATE]
            self._count(people, ((sound_key(other), other) for other in others))
            self._count(named, _proper_names(page, [self.name, page.mention, *others]))
            cues = page.cues
            words.update(dict(zip(cues["term"].tolist(), cues["weight"].tolist(), strict=True)))
        return _unit(people), _unit(named), _unit(words)

    def agrees(self, other: "Portrait", key: Hashable) -> bool:
        """Whether a key of both stands for one thing. A word's is also that of many others."""
        is_word = isinstance(key, str) and key.isalpha()
        return not is_word or _are_alike(*sorted((self.written[key], other.written[key])))

    def _count(self, counts: Counter[Hashable], found: Iterable[tuple[str, str]]) -> None:
        for key, written in dict(found).items():
            counts[key] += 1
            self.written.setdefault(key, written)


def portraits(state: NameState) -> list[Portrait]:
    """A name's clusters."""
    pages = map_reduce(
        state.documents.read(sorted(state.clusters)), lambda n: state.clusters[n[0]], lambda n: n[1]
    )
    found = sorted((Portrait(state, *each) for each in pages.items()), key=lambda each: each.order)
    languages = Counter(page.language for each in found for page in each.pages)
    for each in found:
        each.share = len(each.pages) / sum(languages[language] for language in each.languages)
    return found


def _by_value(pairs: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    return dict(map_reduce(pairs, lambda pair: pair[0], lambda pair: pair[1], set))


def _proper_names(page: Features, people: list[str]) -> Iterator[tuple[str, str]]:
    taken = {_word_key(word) for person in people for word in person.split()}
    phrases = list(page.phrases)
    for kind, value, _ in unpack_claims(page.packed_facts):
        if kind in (OCCUPATION, AFFILIATION, PLACE, TOPIC):
            yield f"{kind} {value_key(kind, value)}", value
            phrases.append(value)
    for word in (*" ".join(phrases).split(), *page.packed_keywords.split()):
        if len(key := _word_key(word)) >= _SHORTEST_KEY and key not in taken:
            yield key, word


@lru_cache(maxsize=2**15)
def _are_alike(one: str, other: str) -> bool:
    """Whether two words may be one, in another case or language.

    >>> _are_alike("Triglav", "Триглава"), _are_alike("scherzo", "source")
    (True, False)
    """
    first, second = (near_key(romanised(word).lower())[0] for word in (one, other))
    return first == second or SequenceMatcher(None, first, second).ratio() >= _ALIKE


def _unit(counts: Mapping[Hashable, int]) -> Vector:
    kept = heapq.nlargest(_TERMS, counts, key=lambda key: (counts[key], key))
    length = math.sqrt(sum(counts[key] ** 2 for key in kept))
    return {key: counts[key] / length for key in kept if counts[key]}
