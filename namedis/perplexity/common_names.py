"""The given names and surnames that are common in some country, from Faker's lists."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

_PROVIDERS = "faker.providers.person"
_SHORTEST_LIST = 10
"""A locale that has no list inherits a placeholder of a name or two."""
_COVERAGE = {"first": 0.7, "last": 0.4}
"""A list of the commonest few hundred names is taken to cover this share of a population."""
_LEAST_COVERAGE = 0.05
"""A list without counts may be a mere sample, so it is trusted for much less."""
_ACCENTS = re.compile("[\u0300-\u036f]")


class Listing(NamedTuple):
    """A name's share of the population, in the country where that is highest."""

    counted: float = 0.0
    """From lists with counts. 0 if it is in none."""
    least: float = 0.0
    """From the others."""


def listing(token: str, position: str) -> Listing | None:
    """What the lists of `first` or `last` names say of a token, or None if none has it.

    >>> listing("smith", "last").counted > listing("novák", "last").counted
    True
    >>> listing("ковалёв", "last").counted, listing("merkel", "last")
    (0.0, None)
    """
    counted, least = _shares(position)
    if (key := _key(token)) in counted or key in least:
        return Listing(counted.get(key, 0.0), least.get(key, 0.0))
    return None


@cache
def _shares(position: str) -> tuple[Mapping[str, float], Mapping[str, float]]:
    counted: dict[str, float] = {}
    least: dict[str, float] = {}
    for label, names in _lists(position):
        # A list for one sex would double its names' shares.
        if isinstance(names, dict) and "male" not in label:
            table, counts, unit = counted, names, _COVERAGE[position] / sum(names.values())
        else:
            table, counts, unit = least, dict.fromkeys(names, 1), _LEAST_COVERAGE / len(names)
        for key, count in zip(map(_key, counts), counts.values(), strict=True):
            table[key] = max(table.get(key, 0.0), count * unit)
    return counted, least


def _lists(position: str) -> Iterator[tuple[str, Collection[str]]]:
    """Every locale's lists, under labels such as `first_names_female` or `last_romanized_names`."""
    wanted = re.compile(rf"(\w+_)?{position}_(romanized_)?names(_\w+)?")
    for locale in iter_modules(import_module(_PROVIDERS).__path__):
        provider = import_module(f"{_PROVIDERS}.{locale.name}").Provider
        for label in filter(wanted.fullmatch, dir(provider)):
            names = getattr(provider, label)
            if isinstance(names, tuple | list | dict) and len(names) >= _SHORTEST_LIST:
                yield label, names


def _key(name: str) -> str:
    """In lower case and without accents, which writers and the lists often leave out."""
    if name.isascii():
        return name.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", name.casefold()))
