"""The tables of names and words: Faker's lists for each country, and `wordfreq`'s frequencies.

Some twenty of Faker's lists have counts from censuses and registers. Both packages are pinned,
since they decide results.
"""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

import numpy as np
from babel.core import get_global
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.names.romanising import romanised
from namedis.text import wordlists

# The commonest English first and last names are each about a hundred times as frequent among
# names as among words.
_NAMES_PER_WORD = 100

_PROVIDERS = "faker.providers.person"
_SHORTEST_LIST = 10
"""A locale that has no list inherits a placeholder of a name or two."""
COVERAGE = {"first": 0.7, "last": 0.4}
"""A list of the commonest few hundred names is taken to cover this share of a population."""
_LEAST_COVERAGE = 0.05
"""A list without counts may be a mere sample, so it is trusted for much less."""

# wordfreq's largest language in each script, by the first word of a letter's Unicode name.
_LANGUAGES = {
    "LATIN": "en",
    "CYRILLIC": "ru",
    "GREEK": "el",
    "ARABIC": "ar",
    "HEBREW": "he",
    "DEVANAGARI": "hi",
    "BENGALI": "bn",
    "TAMIL": "ta",
}
_WORDFREQ_CODES = {"hr": "sh", "sr": "sh", "bs": "sh", "no": "nb", "be": "ru", "kk": "ru"}
# Half the frequency at which wordfreq's large and small lists end.
_UNLISTED = {"large": 5e-9, "small": 5e-7}
UNSEEN_IN_ENGLISH = _NAMES_PER_WORD * _UNLISTED["large"]


class _Lists(NamedTuple):
    """Each listed name's share of a population, in the locale where that is highest."""

    counted: dict[str, float]
    least: dict[str, float]
    """From the lists without counts."""


def script(token: str) -> str:
    """The script of a token's first letter.

    >>> script("novak"), script("новак"), script("王")
    ('LATIN', 'CYRILLIC', 'CJK')
    """
    letter = next(filter(str.isalpha, token), "a")
    return unicodedata.name(letter, "UNKNOWN").partition(" ")[0]


def word_share(token: str, language: str = "") -> float | None:
    """The share of names that a token's frequency in text suggests, or None if it has no list.

    The text is in this language, or else in the largest of the token's script. Chinese, Japanese
    and Korean have none: their names are made of everyday characters, whose frequency says
    nothing about the name's.
    """
    if not (language := language or _LANGUAGES.get(script(token), "")):
        return None
    # A large list takes long to read, so only English gets one.
    size = "large" if language == "en" else "small"
    hashes, centibels = _frequencies(language, size)
    wanted = np.uint64(_hash(token if language == "en" and token.isascii() else romanised(token)))
    place = min(int(hashes.searchsorted(wanted)), len(hashes) - 1)
    found = 10 ** (-int(centibels[place]) / 100) if hashes[place] == wanted else _UNLISTED[size]
    return _NAMES_PER_WORD * found


@cache
def main_language(country: str) -> str:
    """The country's main language, if its words can be found under their romanised spellings."""
    likely = get_global("likely_subtags").get(f"und_{country}", "en_Latn") if country else "_"
    language, written, *_ = likely.split("_")
    language = _WORDFREQ_CODES.get(language, language)
    readable = written in ("Latn", "Cyrl", "Grek") and language in wordlists.languages("small")
    return language if readable else ""


@cache
def _locales() -> list[str]:
    return [each.name for each in iter_modules(import_module(_PROVIDERS).__path__)]


@cache
def listing_countries() -> list[str]:
    return sorted({locale[-2:] for locale in _locales() if "_" in locale})


@cache
def listed_names(position: str, country: str) -> _Lists:
    """The lists of a country, or if it has none those of its language. With no country, all."""
    locales = [each for each in _locales() if not country or each.endswith(f"_{country}")]
    if not locales and (language := main_language(country)):
        locales = [each for each in _locales() if each.startswith(language)]
    found = _Lists({}, {})
    for label, names in _listed(position, locales):
        # A list for one sex would double its names' shares.
        if isinstance(names, dict) and "male" not in label:
            table, counts, unit = found.counted, names, COVERAGE[position] / sum(names.values())
        else:
            table, counts, unit = found.least, dict.fromkeys(names, 1), _LEAST_COVERAGE / len(names)
        keys = romanised("\n".join(counts)).split("\n")
        for key, count in zip(keys, counts.values(), strict=True):
            table[key] = max(table.get(key, 0.0), count * unit)
    return found


def _listed(position: str, locales: Sequence[str]) -> Iterator[tuple[str, Collection[str]]]:
    """Lists under labels such as `first_names_female` or `last_romanized_names`."""
    wanted = re.compile(rf"(\w+_)?{position}_(romanized_)?names(_\w+)?")
    for locale in locales:
        provider = import_module(f"{_PROVIDERS}.{locale}").Provider
        for label in filter(wanted.fullmatch, dir(provider)):
            names = getattr(provider, label)
            if isinstance(names, tuple | list | dict) and len(names) >= _SHORTEST_LIST:
                yield label, names


@cache
def _frequencies(language: str, size: str) -> tuple[NDArray[np.uint64], NDArray[np.uint16]]:
    """Sorted hashes and their bands, which take a twentieth of a dictionary's memory."""
    bands = []
    for words in wordlists.bands(size, language):
        keys = words if language == "en" else romanised(" ".join(words)).split()
        bands.append(np.fromiter(map(_hash, keys), np.uint64))
    hashes = np.concatenate(bands)
    centibels = np.arange(len(bands), dtype=np.uint16).repeat(list(map(len, bands)))
    # Of words that are romanised alike, the commonest comes first.
    order = hashes.argsort(kind="stable")
    return hashes[order], centibels[order]


def _hash(word: str) -> int:
    return xxh3_64_intdigest(word.encode(errors="surrogatepass"))
