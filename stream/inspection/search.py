"""Find names by any of their words, in another script or spelling, or from a slip."""

from collections.abc import Iterator
from itertools import chain, islice
from string import ascii_lowercase

from more_itertools import unique_everseen
from rapidfuzz import fuzz

from namedis.names.comparison import closeness
from namedis.persons.index import spelling_searches
from stream.store.directory import Listing
from stream.store.lookup import words_of
from stream.store.reader import Store

# For a misspelling: the alphabetical neighbours on each side of each word, over all partitions.
_NEIGHBOURS = 1_000
_MISSPELT_WORDS = 4
_LEAST_LIKENESS = 75
# A slip further on leaves a word among its alphabetical neighbours.
_EDITED_LETTERS = 8


def search(store: Store, wanted: str, limit: int, offset: int = 0) -> list[Listing]:
    """The name that is this normalised text, then all that have its words, then those like it."""
    exact = [each.name for each in store.directory.listings([wanted])]
    others = chain(_spelt_otherwise(store, wanted), _alike(store, wanted))
    found = unique_everseen(chain(exact, store.terms.having(wanted), others))
    return store.directory.listings(list(islice(found, offset, offset + limit)))


def _spelt_otherwise(store: Store, wanted: str) -> Iterator[str]:
    candidates = store.persons.find(spelling_searches(wanted, ()))
    ranked = sorted((-closeness(wanted, name), name) for name in candidates)
    yield from (name for score, name in ranked if score)


def _alike(store: Store, wanted: str) -> Iterator[str]:
    candidates = {each.name for each in store.directory.listings(sorted(set(_slips(wanted))))}
    for word in words_of(wanted)[:_MISSPELT_WORDS]:
        candidates |= store.terms.near(word, _NEIGHBOURS // store.keys.partitions)
    ranked = sorted((-_likeness(wanted, name), name) for name in candidates)
    yield from (name for score, name in ranked if -score >= _LEAST_LIKENESS)


def _likeness(wanted: str, name: str) -> float:
    if wanted in name:
        return 200
    words = (fuzz.ratio(wanted, word) for word in name.split())
    return max(fuzz.ratio(wanted, name), fuzz.token_sort_ratio(wanted, name), *words)


def _slips(name: str) -> Iterator[str]:
    """Every slip of one letter near the start."""
    for place in range(min(len(name), _EDITED_LETTERS)):
        before, after = name[:place], name[place:]
        yield before + after[1:]
        yield before + after[1:2] + after[0] + after[2:]
        for letter in ascii_lowercase:
            yield before + letter + after
            yield before + letter + after[1:]
