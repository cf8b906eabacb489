"""Fold the ways in which a name's letters are written.

`folded` drops only what never tells two names apart, and is the base of the stored form. `spelling`
also drops what seldom does, and serves to compare words of one script.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from namedis.text.folding import base_letter, nfkc, well_formed

_ATTACHED = frozenset([*"وبلفكובלמשכ", "وب", "ول", "ול", "וב", "ומ", "וש", "של", "כש"])
"""Arabic and Hebrew write these conjunctions and prepositions as part of the next word."""

QUOTES = "\"'“”„‟‚«»‹›「」『』"
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys("`‘’‛ʼʻʽʹʾʿ′ꞌ׳", "'")
    | dict.fromkeys("‐‒–—―−⁃־֊", "-")
    | {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d"}
)
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u180b-\u180d\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
"""Characters that show nothing, besides Unicode's control and format characters."""
_LONE_ACUTE = re.compile(f"(?:^| |(?<=[,{QUOTES}]))\u0301+")
"""What NFKC makes of an acute accent that was typed for an apostrophe."""
_CYRILLIC_TWINS, _LATIN_TWINS = "аеорсухіјѕкмтвнАЕОРСУХІЈЅКМТВН", "aeopcyxijskmtbhAEOPCYXIJSKMTBH"
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS + "οΟΑΒΕΗΙΚΜΝΡΤΧΥΖ", _LATIN_TWINS + "oOABEHIKMNPTXYZ")
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS + "ëï", _CYRILLIC_TWINS + "ёї")
_HAS_LATIN = re.compile("[A-Za-zëï]").search
_MIXED_WORD = re.compile(r"\b(?=\w*?[A-Za-zëï])(?=\w*?[Α-ω\u0400-\u04ff])\w+")
_INTERCHANGED = {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ə": "a", "ʼ": "", "ʻ": ""}
_INTERCHANGED |= dict(zip("ёэєіїыйґأإآةىیک", "еееиииигاااهييك", strict=True))
_OPTIONAL = re.compile(
    # The letter comes before its conditions, since a pattern that opens with a set is found sooner.
    r"[eajб-ь](?:(?<=[aou]e)(?=.)|(?<=aa|dj)|(?<=[иь])(?=я)"
    r"|(?<=(?P<twice>[б-джзк-нп-тф]).)(?<=(?P=twice)))"
)
"""The e of "oe", and letters that one transcription into Cyrillic has and another lacks."""
LONGEST_WORD = 60


class Translation(dict[int, str]):
    """A table for `str.translate` that fills as characters are met."""

    def __init__(self, translate: Callable[[str], str]) -> None:
        self._translate = translate

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, self._translate(chr(code)))


def folded(name: str) -> str:
    """Lower case, with plain Latin letters, one kind of apostrophe and hyphen, and nothing unseen.

    >>> folded("Æbelø O’Dwenny"), folded("Йордан")
    ("aebelo o'dwenny", 'йордан')
    """
    if name.isascii() and name.isprintable():
        return name.lower().replace("`", "'")
    visible = "".join(
        character
        for character in _BLANK.sub("", well_formed(name))
        if character.isspace() or unicodedata.category(character) not in ("Cc", "Cf")
    )
    kept = []
    latin = False
    for character in unicodedata.normalize("NFKD", unmixed(nfkc(visible)).casefold()):
        if not unicodedata.combining(character):
            latin = unicodedata.name(character, "").startswith("LATIN")
        elif latin:
            continue
        kept.append(base_letter(character))
    composed = unicodedata.normalize("NFC", "".join(kept)).translate(_PLAIN_MARKS)
    return unmixed(_LONE_ACUTE.sub("'", composed))


def unmixed(text: str) -> str:
    """Text in which no word has look-alike letters from another alphabet.

    >>> unmixed("K\u043erovaev").isascii(), unmixed("Серг\u0069й") == "Серг\u0456й"
    (True, True)
    """
    return (
        text if text.isascii() or not _HAS_LATIN(text) else _MIXED_WORD.sub(_in_one_alphabet, text)
    )


def _in_one_alphabet(found: re.Match[str]) -> str:
    word = found[0]
    latin, cyrillic = word.translate(_TO_LATIN), word.translate(_TO_CYRILLIC)
    ways = [latin] if max(latin) < "\u0370" else []
    ways += [cyrillic] if min(cyrillic) >= "\u0400" else []
    return min(ways, key=lambda way: sum(map(str.__ne__, way, word)), default=word)


@lru_cache(maxsize=2**15)
def spelling(word: str) -> str:
    """A word without its case and accents, and with "oe" and its like as the letter they stand for.

    >>> spelling("Brückwald") == spelling("BRUECKWALD") == "bruckwald"
    True
    """
    lower = unmixed(word[:LONGEST_WORD]).casefold()
    return _OPTIONAL.sub("", lower if lower.isascii() else lower.translate(_SPELT))


def _letter(character: str) -> str:
    """What a small letter counts as. A combining accent counts as nothing."""
    if "\u0300" <= character <= "\u036f":
        return ""
    if "GREEK" in unicodedata.name(character, ""):
        return unicodedata.normalize("NFD", character)[0]
    plain = base_letter(character)
    return _INTERCHANGED.get(plain, plain)


_SPELT = Translation(_letter)


def without_attached(word: str) -> list[str]:
    """What an Arabic or Hebrew word may be without the letters or the article attached to it.

    >>> without_attached("ولمحمد")
    ['لمحمد', 'محمد']
    """
    forms = [word[cut:] for cut in (1, 2) if len(word) > cut + 1 and word[:cut] in _ATTACHED]
    return forms + [form[2:] for form in (word, *forms) if form[:2] == "ال" and len(form) > 4]
