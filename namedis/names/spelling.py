"""One spelling for the ways in which a word of a name is written."""

import re
import unicodedata
from functools import cache, lru_cache

from namedis.text.folding import base_letter

ATTACHED = "وبلفكובלהמשכ"
"""Arabic and Hebrew write these conjunctions and prepositions as part of the next word."""

_INTERCHANGED = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ʼ": "", "ʻ": ""}
_INTERCHANGED |= dict(zip("ёэєіїыйґأإآةىیک", "еееиииигاااهييك", strict=True))
_OPTIONAL = re.compile(
    # The letter comes before its conditions, since a pattern that opens with a set is found sooner.
    r"[eajб-ь](?:(?<=[aou]e)(?=.)|(?<=aa|dj)|(?<=[иь])(?=я)"
    r"|(?<=(?P<twice>[б-джзк-нп-тф]).)(?<=(?P=twice)))"
)
"""The e of "oe", and letters that one transcription into Cyrillic has and another lacks."""
_LONGEST_WORD = 60


@lru_cache(maxsize=2**15)
def spelling(word: str) -> str:
    """A word without its case and accents, and with "oe" and its like as the letter they stand for.

    >>> spelling("Brückwald") == spelling("BRUECKWALD") == "bruckwald"
    True
    """
    lower = word[:_LONGEST_WORD].casefold()
    return _OPTIONAL.sub("", lower if lower.isascii() else "".join(map(letter, lower)))


@lru_cache(maxsize=4096)
def letter(character: str) -> str:
    """What a small letter counts as. A combining accent counts as nothing."""
    if "\u0300" <= character <= "\u036f":
        return ""
    if "GREEK" in unicodedata.name(character, ""):
        return unicodedata.normalize("NFD", character)[0]
    plain = base_letter(character)
    return _INTERCHANGED.get(plain, plain)


@cache
def written_as() -> dict[str, str]:
    """For each plain letter of the alphabets, all the characters whose spelling starts with it."""
    characters: dict[str, str] = {}
    for character in map(
        chr, (*range(0x41, 0x700), *range(0x10A0, 0x1100), *range(0x1E00, 0x2000))
    ):
        if character.isalpha() and (plain := letter(character.casefold()[0])[:1]):
            characters[plain] = characters.get(plain, "") + character
    return characters


def without_attached(word: str) -> list[str]:
    """What an Arabic or Hebrew word may be without the letters attached to it.

    >>> without_attached("ولمحمد")
    ['لمحمد', 'محمد']
    """
    return [word[cut:] for cut in (1, 2) if len(word) > cut + 1 and not word[:cut].strip(ATTACHED)]
