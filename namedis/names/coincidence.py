"""Whether two words that sound like a name are more likely ordinary words.

Capitals show where a name is. In Arabic, Hebrew, Korean or kana nothing does, and any pair of words
may come close to some foreign name. The rarer the two words are, the less likely that is chance.
"""

from functools import cache, lru_cache

from namedis.names.given import is_given_name
from namedis.names.romanising import script_of
from namedis.names.spelling import spelling
from namedis.text import wordlists
from namedis.text.lexicon import FURNITURE, UNLISTED

LEAST_RARITY = 195
"""The sum of two words' rarities under which they are never taken for a name in another script."""

_LANGUAGES = {"hebrew": ("he",), "arabic": ("ar", "fa"), "hangul": ("ko",), "kana": ("ja",)}
_GIVEN_NAME = 135
"""What a known given name counts as, however common it is."""
_ONE_WORD = 0.95
"""The closeness from which a listed word may be a name of one word."""
_ONE_FORM = str.maketrans("أإآةىیک", "اااهييك")
_RARITY, _FOR_EACH_LETTER, _LETTERS, _FOR_CLOSENESS, _FOR_KNOWN = 215, 8, 9, 400.0, 20
"""Fitted on the name pairs, against words drawn at random by their frequency."""


def is_coincidence(given: str, surname: str, closeness: float, known: bool = False) -> bool:
    """Short words and loose spellings must be rarer.

    `known` says that the name's given name is a common one, which explains a word's frequency.
    """
    if script_of(surname) not in _LANGUAGES or closeness == 1:
        return False
    if not given:
        return closeness < _ONE_WORD and rarity_of(surname) < UNLISTED
    letters = len(given + surname) * (3 if script_of(surname) in ("hangul", "kana") else 1)
    needed: float = _RARITY + _FOR_EACH_LETTER * max(_LETTERS - letters, 0) - _FOR_KNOWN * known
    needed += _FOR_CLOSENESS * max(0.93 - closeness, 0)
    return rarity_of(given) + rarity_of(surname) < max(needed, LEAST_RARITY)


@lru_cache(maxsize=2**14)
def rarity_of(word: str) -> int:
    """As in `text.lexicon`, but from longer lists. It is `UNLISTED` in a script with capitals."""
    if script_of(word) not in _LANGUAGES:
        return UNLISTED
    plain = spelling(word)
    rarity = _vocabulary(script_of(word)).get(plain, UNLISTED)
    return max(rarity, _GIVEN_NAME) if is_given_name(plain) and rarity > FURNITURE else rarity


@cache
def _vocabulary(script: str) -> dict[str, int]:
    rarities: dict[str, int] = {}
    for language in _LANGUAGES[script]:
        for centibels, words in enumerate(wordlists.bands("small", language)):
            for word in words:
                if not word.isascii() and (script != "kana" or "\u30a0" < word < "\u3100"):
                    plain = word.translate(_ONE_FORM) if script == "arabic" else word
                    rarities[plain] = min(centibels // 4, rarities.get(plain, UNLISTED))
    return rarities
