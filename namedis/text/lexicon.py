"""How common words are in general, from `wordfreq`, in a table indexed by their hashes."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby, islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from namedis.text import wordlists
from namedis.text.tokens import tokenise

STOP = 1
"""The rarity of an English stop word."""
FURNITURE = 70
"""The rarity of a word such as "login" or "March", which says nothing of a person."""
UNLISTED = 160
"""The rarity of a word that is in no list. Rarity is -25 log10 of a word's frequency."""

_SLOT_BITS = 22
_ENGLISH_BANDS = 600
_OTHER_BANDS = 450
"""Of other languages only common words are read, which is enough to keep them from linking."""


def rarity(terms: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """How rare each term is in the language where it is commonest."""
    # Where the checks differ, the high byte is not zero.
    entries = _table().take(terms >> 32 - _SLOT_BITS) ^ _checks(terms)
    rarities: NDArray[np.uint8] = np.minimum(entries, UNLISTED).astype(np.uint8)
    return rarities


def _checks(terms: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Eight more bits of a hash, which tell a word from the others in its slot."""
    return terms << np.uint32(6) & np.uint32(0xFF00)


@cache
def _table() -> NDArray[np.uint16]:
    table = np.full(1 << _SLOT_BITS, UNLISTED, np.uint16)
    # The commonest words are written last, and so win their slots.
    for rarity, bands in groupby(sorted(_bands(), reverse=True), itemgetter(0)):
        terms = tokenise(" ".join(words for _, words in bands)).terms
        table[terms >> (32 - _SLOT_BITS)] = _checks(terms) | rarity
    return table


def _bands() -> Iterator[tuple[int, str]]:
    for rarity, file in ((STOP, "stop_words.txt"), (FURNITURE, "web_words.txt")):
        yield rarity, files(__package__).joinpath(file).read_text(encoding="ascii")
    for language in wordlists.languages("small"):
        count = _ENGLISH_BANDS if language == "en" else _OTHER_BANDS
        for centibels, words in enumerate(islice(wordlists.bands("small", language), count)):
            if words:
                yield centibels // 4, " ".join(filter(str.isalpha, words))
