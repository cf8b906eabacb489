"""The sounds that the letters of a name may have, in any script, and the keys that follow.

`data/sounds.txt` lists them for each letter or group of letters. A far key is the start of a word's
consonants, with one key for each way to read them, as in Daitch-Mokotoff Soundex.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from anyascii import anyascii

from namedis.names.romanising import script_of
from namedis.names.spelling import Translation, spelling, unmixed
from namedis.names.words import sections

WITHOUT_VOWELS = ("hebrew", "arabic")
_OWN_LETTERS = ("cyrillic", "greek", "hebrew", "arabic", "hangul", "kana")
"""The scripts that the table lists besides Latin."""
_SOUNDS = "aeioubpfvdtgkhxszšžcčjlrmn-"
_CLASSES = dict(zip(_SOUNDS, "-----PPF-TTKK--SSSSSSSLRMN-", strict=True))
"""What a far key keeps of each sound."""
_PINYIN_X = re.compile("^x(?=[iu])")
_FAR_KEY = 5
_REPEATED = re.compile(r"(.)(?=\1)")
SILENT = 1 << _SOUNDS.index("-")
VOWELS = (1 << 5) - 1
LONGEST_GROUP = 7
_LONGEST_WORD = 40
_MOST_KEYS = 64

_JAMO = str.maketrans(
    {"ᄋ": "", "ᅣ": "ᅵᅡ", "ᅤ": "ᅵᅢ", "ᅧ": "ᅵᅥ", "ᅨ": "ᅵᅦ", "ᅭ": "ᅵᅩ", "ᅲ": "ᅵᅮ", "ᅪ": "ᅮᅡ"}
    | {"ᅫ": "ᅮᅢ", "ᅬ": "ᅩᅦ", "ᅯ": "ᅮᅥ", "ᅰ": "ᅮᅦ", "ᅱ": "ᅮᅵ", "ᅴ": "ᅳᅵ"}
)
_DROPPED_R = re.compile("(?<=[ᅡᅥᅩ])(?![ᅡ-ᅵᄅᆼ])")


class LetterGroup(NamedTuple):
    """Letters that are read together. Its sounds are sets of bits."""

    letters: str
    size: int
    usual: int
    possible: int
    """Includes the usual sounds."""
    firm: bool


@lru_cache(maxsize=2**13)
def far_keys(word: str) -> frozenset[str]:
    """Keys, of which a word shares one with its spellings in any script, and most case forms.

    >>> sorted(far_keys("Biden") & far_keys("Байденом") & far_keys("ביידן"))
    ['PTN']
    """
    return frozenset(map(_far_key, islice(product(*_key_parts(word)), _MOST_KEYS)))


def word_key(word: str) -> str:
    """One key for a word in any script: its consonants as commonly read, with k and s as one.

    >>> word_key("Kuzin"), word_key("Кузиным")
    ('KN', 'KN')
    """
    return coarse("".join(part[0] for part in _key_parts(word)))


def coarse(key: str) -> str:
    return _far_key([key.replace("S", "K").replace("F", "P")])


def same_initial(one: str, other: str) -> bool:
    """Whether two words start with the same letter or, in two scripts, may with the same sound.

    >>> same_initial("k", "Keith"), same_initial("j", "Джон"), same_initial("p", "Семён")
    (True, True, False)
    """
    if script_of(one) == script_of(other):
        return spelling(one)[:1] == spelling(other)[:1]
    first, second = (letter_groups(word)[:1] for word in (one, other))
    pairs = ((a, b) for starting in first for a in starting for rest in second for b in rest)
    return any((a.possible & b.usual | a.usual & b.possible) & ~SILENT for a, b in pairs)


def initial_keys(letter: str) -> set[str]:
    """Keys, of which a letter shares one with the same initial in another script."""
    return {key[:1] for key in far_keys(letter)} | ({"S"} if letter in "дД" else set())


def _far_key(parts: Iterable[str]) -> str:
    # Many case endings have an m, and few have another consonant that keys keep.
    return _REPEATED.sub("", "".join(parts)).rstrip("M")[:_FAR_KEY]


def _key_parts(word: str) -> list[tuple[str, ...]]:
    """For each group of letters that may leave a class in a far key, those classes."""
    expression, classes = _key_table(script_of(word) in _OWN_LETTERS)
    groups = expression.findall(_letters(word[:_LONGEST_WORD]) + "$")
    return [classes[group] for group in groups[: 2 * _FAR_KEY]]


@cache
def _key_table(own_letters: bool) -> tuple[re.Pattern[str], dict[str, tuple[str, ...]]]:
    """The groups that matter to keys, each with its classes, the commonest first."""
    classes: dict[str, tuple[str, ...]] = {}
    for letters in sorted(_table(), key=len):
        sounds = "".join(_table()[letters]).replace("!", "")
        own = [_CLASSES[sound].strip("-") for sound in sounds]
        singly = [classes.get(letter, ("",)) for letter in letters] if letters[1:] else []
        split = [_REPEATED.sub("", "".join(each)) for each in product(*singly)] if singly else []
        usual = bool(_table()[letters][0].strip("!"))
        found = tuple(dict.fromkeys(own + split if usual else split + own))
        if found != tuple(dict.fromkeys(split or [""])):
            classes[letters] = found
    groups = [g for g in classes if (g[0].islower() and g < "\u0250") != own_letters]
    longest_first = sorted(groups, key=len, reverse=True)
    single = "".join(group for group in longest_first if len(group) == 1)
    several = (re.escape(group) for group in longest_first if len(group) > 1)
    return re.compile(f"{'|'.join(several)}|[{single}]"), classes


@lru_cache(maxsize=2**13)
def letter_groups(word: str) -> tuple[tuple[LetterGroup, ...], ...]:
    """For each letter of a word, the groups that start there, longest first."""
    letters = _letters(word[:_LONGEST_WORD]) + "$"
    return tuple(_starting(letters[at : at + LONGEST_GROUP]) for at in range(len(letters) - 1))


@lru_cache(maxsize=2**14)
def _starting(letters: str) -> tuple[LetterGroup, ...]:
    table = _table()
    found = [letters[:size] for size in range(len(letters), 1, -1) if letters[:size] in table]
    found = [each for each in found if f"{each}$" not in found]
    if letters[0] == letters[1] and script_of(letters[0]) not in WITHOUT_VOWELS:
        found += [] if letters[:2] in found else [letters[:2]]
    if f"{letters[0]}$" not in found:
        found.append(letters[0])
    return tuple(map(_group, found))


@cache
def _group(letters: str) -> LetterGroup:
    usual, possible = _table().get(letters) or _table().get(letters[0], ("", ""))
    bits = [sum(1 << _SOUNDS.index(s) for s in set(each) - {"!"}) for each in (usual, possible)]
    return LetterGroup(letters, len(letters.rstrip("$")), bits[0], bits[0] | bits[1], "!" in usual)


def _letters(word: str) -> str:
    """A word in the letters that the table lists."""
    script = script_of(word)
    if script == "hangul":
        return _DROPPED_R.sub("ʳ", unicodedata.normalize("NFD", word).translate(_JAMO))
    if script == "kana":
        return "ʳ".join(_romanised_kana(piece) for piece in word.split("ー"))
    if word.isascii() and word.isalpha():
        return _PINYIN_X.sub("sh", word.lower()).replace("x", "ks")
    return unmixed(word).lower().translate(_LISTED)


def _romanised_kana(kana: str) -> str:
    """A small vowel takes the place of the vowel before it: フィ is "fi", and シャ "sha"."""
    letters = ""
    for character in kana.replace("ッ", "").replace("っ", ""):
        if character in "ァィゥェォャュョゃゅょ" and len(letters) > 1:
            letters = letters[:-1]
        letters += anyascii(character).upper()
    return re.sub("(?<=[HJ])Y|[^A-Z]", "", letters)


def _letter(character: str) -> str:
    """The letters of the table that stand for a small letter. A mark gives none."""
    for form in (character, unicodedata.normalize("NFD", character)[0]):
        if form in _expanded() or form in _table():
            return _expanded().get(form, form)
    if unicodedata.category(character) == "Mn" and character < "\u0900":
        return ""
    return "".join(_expanded().get(c, c) for c in anyascii(character).lower() if c.isalnum())


_LISTED = Translation(_letter)


@cache
def _expanded() -> dict[str, str]:
    return {pair[0]: pair[2:] for pair in sections("sounds")["expanded"].split()}


@cache
def _table() -> dict[str, tuple[str, str]]:
    """For each group of letters, its usual sounds and its other ones."""
    table: dict[str, tuple[str, str]] = {}
    for text in sections("sounds").values():
        for line in text.splitlines():
            groups, colon, sounds = line.partition(":")
            usual, _, possible = sounds.replace(" ", "").partition("|")
            for letters in groups.split() if colon else ():
                old = table.get(letters, ("", ""))
                table[letters] = (old[0] + usual, old[1] + possible)
    return table
