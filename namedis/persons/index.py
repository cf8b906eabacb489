"""Find the few names that may be one person's with a given name, at a cost that stays flat.

The index is a sorted set of `TERM:ORDER NAME`. A search reads a fixed number of entries on each
side of a place among a term's entries (the sorted neighbourhood method), however many the term has.
The first character of a term gives its kind, and the rest is a hash or a coarse spelling key.
"""

import re
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from xxhash import xxh3_64_hexdigest

from namedis.claims import EMAIL, IDENTIFIER, NAME, unpack_claims
from namedis.clusters.identity import person_prefix
from namedis.clusters.records import NameChange, PersonTies
from namedis.clusters.state import NameState
from namedis.names.comparison import spelling_key, spelling_keys
from namedis.names.pattern import pattern_of
from namedis.names.romanising import romanised
from namedis.names.sounds import word_key

REACH = 12
"""How many entries are read on each side of a spelling."""
ALL_OF_A_PERSON = 1000
SPELLING, INITIAL, IN_FULL, ALIAS, SHARED, FOUNDER, PERSON, JUDGED = "=^*~!#@?"


class Search(NamedTuple):
    """Up to `reach` entries of a term from `order` on, and as many before it."""

    term: str
    order: str = ""
    reach: int = REACH

    def bounds(self) -> tuple[str, str, str]:
        """Where the term's entries begin, where to look, and where they end."""
        return f"{self.term}:", f"{self.term}:{self.order}", f"{self.term};"


class SearchableNames(Protocol):
    def find(self, searches: Sequence[Search]) -> set[str]:
        """The names of the entries that the searches reach."""


class MemoryIndex:
    """The index of the library. The service has the same entries in Redis."""

    def __init__(self) -> None:
        self._by_term: dict[str, list[str]] = {}
        self._by_name: dict[str, set[str]] = {}

    def put(self, name: str, new: set[str]) -> set[str]:
        """Set all of a name's entries, and return those that it has lost."""
        old = self._by_name.pop(name, set())
        if new:
            self._by_name[name] = new
        for entry in new - old:
            insort(self._by_term.setdefault(entry.partition(":")[0], []), entry)
        for entry in old - new:
            listed = self._by_term[term := entry.partition(":")[0]]
            del listed[bisect_left(listed, entry)]
            if not listed:
                del self._by_term[term]
        return old - new

    def find(self, searches: Sequence[Search]) -> set[str]:
        found: list[str] = []
        for search in searches:
            listed = self._by_term.get(search.term, [])
            place = bisect_left(listed, search.bounds()[1])
            found += listed[max(place - search.reach, 0) : place + search.reach]
        return set(map(name_of, found))


def broken_ties(removed: Iterable[str]) -> set[str]:
    """The terms of the persons and judgements that a name has left. Their other names are due."""
    return {entry.partition(":")[0] for entry in removed if entry[0] in PERSON + JUDGED}


def name_of(entry: str) -> str:
    return entry.partition(" ")[2]


def entries(state: NameState) -> set[str]:
    """All that lists a name. Part of the stored format."""
    if not state.documents:
        return set()
    found = name_entries(state.name) | tie_entries(state.name, state.ties)
    return found.union(*_entries_of_documents(state))


def changed_entries(
    state: NameState, change: NameChange, was_born: bool
) -> tuple[set[str], set[str]]:
    """The entries that a step adds to the index, and those that it removes."""
    name, (old, new) = state.name, change.ties or (PersonTies(), PersonTies())
    added = fact_entries(name, (each.packed_facts for each in change.documents.values() if each))
    removed = fact_entries(name, (each.packed_facts for each in change.departed.values()))
    for held in _entries_of_documents(state) if removed else ():
        if not (removed := removed - held):
            break
    if change.forgotten or not was_born:
        (removed if change.forgotten else added).update(name_entries(name))
    before, after = tie_entries(name, old), tie_entries(name, new)
    return added | after - before, removed | before - after


def name_entries(name: str) -> set[str]:
    """What lists a name for as long as it has documents."""
    searches = [*_spellings(name), *_by_initial(name, True), name_search(name)]
    return {f"{each.bounds()[1]} {name}" for each in searches}


def fact_entries(name: str, facts: Iterable[bytes]) -> set[str]:
    """What lists a name while some document gives an identifier, or another name of the person."""
    searches: list[Search] = []
    for packed in filter(None, facts):
        searches += map(identifier_search, identifiers(packed))
        searches += map(alias_search, aliases(name, packed))
    return {f"{each.bounds()[1]} {name}" for each in searches}


def tie_entries(name: str, ties: PersonTies) -> set[str]:
    terms = [PERSON + id for id in ties.persons.values()] + [JUDGED + h.key for h in ties.halves]
    return {f"{term}: {name}" for term in terms}


def spelling_searches(name: str, others: Iterable[str]) -> list[Search]:
    """For the names that are spelt like this one, or like one of the person's `others`."""
    spellings = (search for each in (name, *others) for search in _spellings(each))
    return [*spellings, *_by_initial(name, False)]


def czech_forms(name: str) -> list[str]:
    """The name with or without the -ová that Czech and Slovak add to a foreign woman's surname.

    Only the same given name in full tells her from her husband.

    >>> czech_forms("ilka vorneth"), czech_forms("ilka vornethova"), czech_forms("i. vorneth")
    (['ilka vornethova'], ['ilka vorneth', 'ilka vornetha'], [])
    """
    if not re.fullmatch(r"[a-z]{2}.* .*[a-z]", name):
        return []
    stem = name.removesuffix("ova")
    return [f"{name.removesuffix('a')}ova"] if stem == name else [stem, f"{stem}a"]


def name_search(name: str) -> Search:
    """For this very name."""
    return Search(FOUNDER + person_prefix(name))


def alias_search(name: str) -> Search:
    """For the names whose pages give this one as the person's other name."""
    return Search(ALIAS + spelling_key(name), _letters(name))


def identifier_search(identifier: str) -> Search:
    return Search(SHARED + xxh3_64_hexdigest(identifier.encode(errors="replace")))


def person_searches(person: str) -> list[Search]:
    """For every name that has a cluster of this person."""
    founder = FOUNDER + person[: len(person_prefix(""))]
    return [Search(PERSON + person, reach=ALL_OF_A_PERSON), Search(founder)]


def identifiers(packed: bytes) -> list[str]:
    return [value for kind, value, _ in unpack_claims(packed) if kind in (IDENTIFIER, EMAIL)]


def aliases(name: str, packed: bytes) -> list[str]:
    """The names that a page gives the person, other than forms of the name itself."""
    written = (value for kind, value, _ in unpack_claims(packed) if kind == NAME)
    return [value for value in written if _is_alias(name, value)]


@lru_cache(maxsize=2**14)
def sound_key(name: str) -> str:
    """A finer key than `spelling_key`: all the consonants of the first and the last word."""
    words = name.split() or [""]
    return ".".join(sorted({word_key(words[0]), word_key(words[-1])}))


@lru_cache(maxsize=4096)
def _is_alias(name: str, written: str) -> bool:
    return spelling_key(written) not in spelling_keys(name)


def _entries_of_documents(state: NameState) -> Iterator[set[str]]:
    summaries = state.documents.summaries(state.ids).values()
    return (fact_entries(state.name, [each.packed_facts]) for each in summaries)


def _spellings(name: str) -> list[Search]:
    order = f"{sound_key(name)},{_letters(name)[:4]}"
    return [Search(SPELLING + key, order) for key in sorted(spelling_keys(name))]


def _by_initial(name: str, own: bool) -> list[Search]:
    """Where a name is listed by its initial and surname, or else where its counterparts are."""
    return [
        Search(
            f"{INITIAL if reading.initial_only == own else IN_FULL}{initial}.{word_key(surname)}",
            _letters(surname),
        )
        for reading in pattern_of(name).readings[:1]
        if (initial := _letters(reading.joined_given)[:1])
        for surname in reading.surnames[0].words[-1:]
    ]


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, romanised(text)))[:12]
