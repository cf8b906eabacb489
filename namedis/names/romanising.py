"""Words of any script in plain Latin letters, without what romanisations differ in.

`romanised` drops little, and serves as the key of tables. A near key drops most vowels' qualities
too, and only proposes that two words of one script are compared.
"""

import re
from bisect import bisect
from functools import cache, lru_cache

from anyascii import anyascii

from namedis.names.spelling import Translation, spelling, unmixed

LATIN = "latin"
_SCRIPTS = {
    "": LATIN,
    "\u0370": "greek",
    "\u0400": "cyrillic",
    "\u0530": "armenian",
    "\u0590": "hebrew",
    "\u0600": "arabic",
    "\u0780": "other",
    "\u1e00": LATIN,
    "\u1f00": "greek",
    "\u2000": "other",
    "\u3005": "han",
    "\u3041": "kana",
    "\u3100": "han",
    "\uac00": "hangul",
    "\ud7a4": "han",
}
"""By their first character."""
_FIRSTS = list(_SCRIPTS)
_UNSOUNDED = re.compile(
    # The letter comes before its conditions, since a pattern that opens with a set is found sooner.
    "[aeiouyjtdkc](?:(?<=[aeou][aeiouyj])[aeiouyj]*|(?<=[yij])(?=[yij]*[aeou])"
    "|(?<=t)(?=[szc])|(?<=d)(?=z)|(?<=k)(?=h)|(?<=c)(?=k))"
)
"""Glides, all but the first of several vowels, and the first letter of such as "ts" and "kh"."""
_SOFT_C = re.compile("c(?=[heiyzs]|$)")
_NEAR_LETTERS = str.maketrans(
    {"h": "", "'": "", "`": "", "x": "ks"} | dict(zip("iyjuwfzcq", "eeeovvskk", strict=True))
)
_CONSONANTS = str.maketrans("g", "k", "aeo")
_ALIKE = ("aeiouyj", "ckqgh", "cstzjd", "fpvw")
_AMBIGUOUS = re.compile("[cghj]|t[sz]|va?$")
_SLAVIC = "(?=.*(?:enko|uk|[oe]va?|[iy]n|sk[aiy]+|[iy]ch)$)"
_RESPELT = [
    (re.compile(one), other)
    for one, other in (
        *(("kh|(?<![cszkptg])h(?=[aeiouy])", "ch"), ("ch", "kh"), ("ch", "k"), ("ts|tz", "c")),
        *(("c(?![hzk])", "ts"), ("d?zh|dj", "j"), ("d?j", "zh"), ("(?<!d)j|dzh", "dj")),
        *(("(?<=[^aeiou])[yij]o(?=.*va?$)", "e"), ("e(?=(?:[^e]*o)?va?$)", "o")),
        *((f"(?<![ckszpt])h{_SLAVIC}", "g"), (f"g{_SLAVIC}", "h")),
    )
]
"""Letters that other romanisations write otherwise."""
_DIGRAPHS = (("kh", "h"), ("ph", "f"), ("x", "ks"), ("ck", "k"), ("'", ""), ("`", ""))
_LETTERS = str.maketrans("yjw", "iiv")
_REPEATED = re.compile(r"([a-z])(?=\1)")


_KEPT = {" ": " ", "\n": "\n", "ъ": "a"}
_LATIN = Translation(lambda each: _KEPT.get(each) or anyascii(each).lower().replace(" ", ""))


@lru_cache(maxsize=2**14)
def script_of(word: str) -> str:
    """The script of a word's last letter, such as "latin" or "cyrillic"."""
    if word.isascii():
        return LATIN
    last = unmixed(word).rstrip("'’ʼ׳")[-1:]
    return _SCRIPTS[_FIRSTS[bisect(_FIRSTS, last) - 1]]


def romanised(text: str) -> str:
    """Text in small Latin letters, without what romanisations most often differ in.

    This is much stricter than the comparison of names, which also knows how letters sound.

    >>> romanised("Дмитрий Кузьмин"), romanised("Dmitriy Kuz'min"), romanised("Szymański")
    ('dmitri kuzmin', 'dmitri kuzmin', 'szimanski')
    """
    text = text.replace("ου", "ou").replace("ού", "ou").translate(_LATIN)
    for digraph, plain in _DIGRAPHS:
        text = text.replace(digraph, plain)
    return _REPEATED.sub("", text.translate(_LETTERS))


@lru_cache(maxsize=2**12)
def near_key(word: str) -> tuple[str, str]:
    """A key that a word shares with most other spellings in its script, and that key's consonants.

    >>> near_key("Sergeyev") == near_key("Siergiejew")
    True
    """
    letters = spelling(word)
    letters = (letters if letters.isascii() else letters.translate(_LATIN)).replace("ph", "f")
    letters = _UNSOUNDED.sub("", letters)
    if "c" in letters:
        letters = _SOFT_C.sub("s", letters)
    key = _REPEATED.sub("", letters.translate(_NEAR_LETTERS))
    return key, key.translate(_CONSONANTS).upper()


@lru_cache(maxsize=2**13)
def near_keys(word: str, romanised: bool = False) -> frozenset[str]:
    """The near keys that a word's other spellings may have. A romanised one's have no vowels."""
    word = word.lower()
    respelt = _RESPELT if word.isascii() and _AMBIGUOUS.search(word) else ()
    spellings = {word, *(letters.sub(other, word) for letters, other in respelt)}
    return frozenset(near_key(each)[romanised] for each in spellings)


@cache
def near_initials(letter: str) -> str:
    """A small Latin letter, and those that other romanisations may start the word with."""
    return letter + "".join(group for group in _ALIKE if letter in group)


def short_initial(word: str, key: str) -> str:
    """A word's Latin initial if its near key has one syllable, since Yang is not Jang; else ""."""
    syllables = key.count("a") + key.count("e") + key.count("o")
    return "" if syllables > 1 else word[:1].translate(_LATIN)[:1]
