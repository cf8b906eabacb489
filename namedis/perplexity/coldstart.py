"""What lists of names and word frequencies say about a token, before any page has been seen."""

import unicodedata
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.perplexity.common_names import listing
from namedis.text import wordlists

# The commonest English first and last names are each about a hundred times as frequent among
# names as among words.
_NAMES_PER_WORD = 100
_COMMONEST = 0.01
"""No token counts as commoner than those names, though "will" and "young" are, as words."""
_UNCOMMON = 2e-5
"""The most for a token that no country lists as common. If it is frequent in text, that is fame."""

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
# Half the frequency at which wordfreq's large and small lists end.
_UNLISTED = {"large": 5e-9, "small": 5e-7}


def script(token: str) -> str:
    """The script of a token's first letter.

    >>> script("novak"), script("новак"), script("王")
    ('LATIN', 'CYRILLIC', 'CJK')
    """
    letter = next(filter(str.isalpha, token), "a")
    return unicodedata.name(letter, "UNKNOWN").partition(" ")[0]


@lru_cache(maxsize=2**14)
def name_share(token: str, position: str) -> float | None:
    """The share of names that have this token `first` or `last`, or None as for `word_share`."""
    if "-" in token:
        parts = (name_share(part, position) for part in token.split("-") if part)
        return min(filter(None, parts), default=None)
    if (in_text := word_share(token)) is None:
        return None
    if found := listing(token, position):
        return min(found.counted or max(in_text, found.least), _COMMONEST)
    # In many languages a father's given name serves as the last name.
    either = listing(token, "first") or listing(token, "last")
    return min(in_text, _COMMONEST if either else _UNCOMMON)


def word_share(token: str) -> float | None:
    """The share of names that a token's frequency in text suggests, or None if it has no list.

    Chinese, Japanese and Korean have none: their names are made of everyday characters, whose
    frequency says nothing about the name's.
    """
    language = _LANGUAGES.get(script(token))
    if language is None:
        return None
    # A large list takes long to read, so only English gets one.
    size = "large" if language == "en" else "small"
    return _NAMES_PER_WORD * _frequency(token, language, size)


def _frequency(word: str, language: str, size: str) -> float:
    hashes, centibels = _listed(language, size)
    wanted = np.uint64(_hash(word))
    place = min(int(hashes.searchsorted(wanted)), len(hashes) - 1)
    return 10 ** (-int(centibels[place]) / 100) if hashes[place] == wanted else _UNLISTED[size]


@cache
def _listed(language: str, size: str) -> tuple[NDArray[np.uint64], NDArray[np.uint16]]:
    """Sorted hashes and their bands, which take a twentieth of a dictionary's memory."""
    bands = [np.fromiter(map(_hash, words), np.uint64) for words in wordlists.bands(size, language)]
    hashes = np.concatenate(bands)
    centibels = np.arange(len(bands), dtype=np.uint16).repeat(list(map(len, bands)))
    order = hashes.argsort()
    return hashes[order], centibels[order]


def _hash(word: str) -> int:
    return xxh3_64_intdigest(word.encode(errors="surrogatepass"))
