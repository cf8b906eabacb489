"""How closely two words spell one name, in any scripts, and the keys that such words share.

`data/sounds.txt` lists the sounds that each letter or group of letters may have. Closeness is an
edit distance over those groups, in which two that can sound alike cost little. A near key is a
spelling without what romanisations differ in. A far key is the start of a word's consonants, with
one key for each way to read them, as in Daitch-Mokotoff Soundex.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from anyascii import anyascii

from namedis.names.spelling import spelling, unmixed
from namedis.names.words import sections

LATIN = "latin"
_LEAST_CLOSENESS = 0.7
"""Under it, two words are different names."""

_SCRIPTS = (
    ("\u0370", LATIN),
    ("\u0400", "greek"),
    ("\u0530", "cyrillic"),
    ("\u0590", "armenian"),
    ("\u0600", "hebrew"),
    ("\u0780", "arabic"),
    ("\u1e00", "other"),
    ("\u1f00", LATIN),
    ("\u2000", "greek"),
    ("\u3005", "other"),
    ("\u3041", "han"),
    ("\u3100", "kana"),
    ("\uac00", "han"),
    ("\ud7a4", "hangul"),
    ("\U0010ffff", "han"),
)
_WITHOUT_VOWELS = ("hebrew", "arabic")
_OWN_LETTERS = ("cyrillic", "greek", "hebrew", "arabic", "hangul", "kana")
"""The scripts that the table lists besides Latin."""
_SYLLABIC = ("hangul", "kana", "han")
_SOUNDS = "aeioubpfvdtgkhxszšžcčjlrmn-"
_CLASSES = dict(zip(_SOUNDS, "-----PPF-TTKK--SSSSSSSLRMN-", strict=True))
"""What a far key keeps of each sound."""
_FAR_KEY = 5
_REPEATED = re.compile(r"(?<=(.))\1+")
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
        *(("(?<=[^aeiou])[yij]o(?=va?$)", "e"), ("e(?=va?$)", "o")),
        *((f"(?<![ckszpt])h{_SLAVIC}", "g"), (f"g{_SLAVIC}", "h")),
    )
]
"""Letters that other romanisations write otherwise."""
_SILENT = 1 << _SOUNDS.index("-")
_VOWELS = (1 << 5) - 1
_LONGEST_GROUP = 7
_LONGEST_WORD = 40
_MOST_KEYS = 64
_NEVER = 99.0

_JAMO = str.maketrans(
    {"ᄋ": "", "ᅣ": "ᅵᅡ", "ᅤ": "ᅵᅢ", "ᅧ": "ᅵᅥ", "ᅨ": "ᅵᅦ", "ᅭ": "ᅵᅩ", "ᅲ": "ᅵᅮ", "ᅪ": "ᅮᅡ"}
    | {"ᅫ": "ᅮᅢ", "ᅬ": "ᅩᅦ", "ᅯ": "ᅮᅥ", "ᅰ": "ᅮᅦ", "ᅱ": "ᅮᅵ", "ᅴ": "ᅳᅵ"}
)
_DROPPED_R = re.compile("(?<=[ᅡᅥᅩ])(?![ᅡ-ᅵᄅᆼ])")


class _Costs(NamedTuple):
    """What each edit costs, in letters."""

    usual: float
    """Two spellings that usually have one sound."""
    possible: float
    vowel: float
    """A vowel for another, or for none."""
    consonant: float
    unwritten_vowel: float
    """A vowel that only the other word has, if this word's script leaves vowels out."""


# Within a script, Miller is not Muller. Between scripts, names are written by ear.
_SAME_SCRIPT = _Costs(0.2, 1.5, 2.6, _NEVER, 2.2)
_ROMANISED = _Costs(0.1, 0.55, 1.6, _NEVER, 1.6)
_OTHER_SCRIPT = _Costs(0.05, 0.3, 0.8, 1.9, 0.1)


class _Group(NamedTuple):
    """Letters that are read together. Its sounds are sets of bits."""

    letters: str
    size: int
    usual: int
    possible: int
    """Includes the usual sounds."""
    firm: bool


@lru_cache(maxsize=2**14)
def script_of(word: str) -> str:
    """The script of a word's last letter, such as "latin" or "cyrillic"."""
    if word.isascii():
        return LATIN
    last = unmixed(word).rstrip("'’ʼ׳")[-1:]
    return next(script for end, script in _SCRIPTS if last <= end)


@lru_cache(maxsize=2**12)
def word_closeness(one: str, other: str, romanised: bool = False) -> float:
    """From 1 for one spelling down to 0.7, or 0 for different names.

    `romanised` says that the name comes from a script without vowels, so that its vowels vary.

    >>> word_closeness("sergey", "Sergei") > word_closeness("nigel", "Найджел") > 0.8
    True
    >>> word_closeness("maria", "Mario"), word_closeness("hamid", "Hamed", romanised=True) > 0.8
    (0.0, True)
    """
    if spelling(one) == spelling(other):
        return 1.0
    scripts = script_of(one), script_of(other)
    if scripts[0] != scripts[1] and "han" not in scripts:
        costs = _OTHER_SCRIPT
    elif scripts[0] in ("han", "hangul") and scripts[1] != LATIN:
        return 0.0
    else:
        costs = _ROMANISED if romanised else _SAME_SCRIPT
    if costs is _OTHER_SCRIPT:
        proposed = share_consonants(one, other) and not far_keys(one).isdisjoint(far_keys(other))
    else:
        proposed = near_key(other)[romanised] in near_keys(one, romanised)
    if not proposed:
        return 0.0
    first, second = _groups(one), _groups(other)
    size = max(min(len(first), len(second)), 3)
    if costs is _SAME_SCRIPT and _initial(one) != _initial(other) and _is_one_syllable(one):
        return 0.0
    by_letters = {*scripts}.isdisjoint(_WITHOUT_VOWELS + _SYLLABIC)
    if by_letters and not _last_kinds(first) & _last_kinds(second):
        return 0.0
    skipped = (scripts[1] in _WITHOUT_VOWELS, scripts[0] in _WITHOUT_VOWELS)
    cost = _distance(first, second, costs, skipped, size * (1 - _LEAST_CLOSENESS))
    closeness = min(1 - cost / size, 0.99)
    return round(closeness, 2) if closeness >= _LEAST_CLOSENESS else 0.0


@lru_cache(maxsize=2**12)
def near_key(word: str) -> tuple[str, str]:
    """A key that a word shares with most other spellings in its script, and that key's consonants.

    >>> near_key("Sergeyev") == near_key("Siergiejew")
    True
    """
    letters = spelling(word)
    letters = (letters if letters.isascii() else anyascii(letters).lower()).replace("ph", "f")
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


@lru_cache(maxsize=2**14)
def far_keys(word: str) -> frozenset[str]:
    """Keys, of which a word shares one with its spellings in any script, and most case forms.

    >>> sorted(far_keys("Biden") & far_keys("Байденом") & far_keys("ביידן"))
    ['PTN']
    """
    return frozenset(map(_far_key, islice(product(*_key_parts(word)), _MOST_KEYS)))


@lru_cache(maxsize=2**13)
def key_openings(word: str, far: bool) -> str:
    """The first letters of the near or far keys of a word in any case, or "" if any may be.

    They follow from the word's start, which many words share, so they cost far less than the keys.

    >>> key_openings("Байденом", far=True)
    'P'
    """
    keys_of, word = far_keys if far else near_key, unmixed(word)
    # Arabic and Hebrew attach other words in front. A letter's sound may depend on the next two.
    for size in range(1, len(word) - 2) if word < "\u0590" else ():
        if "" not in keys_of(word[:size]):
            letters = {key[:1] for key in keys_of(word[: size + 2])}
            return "" if "" in letters else "".join(sorted(letters))
    return ""


def word_key(word: str) -> str:
    """One key for a word in any script: its consonants as commonly read, with k and s as one.

    >>> word_key("Kuzin"), word_key("Кузиным")
    ('KN', 'KN')
    """
    return _far_key([part[0].replace("S", "K").replace("F", "P") for part in _key_parts(word)])


def near_initials(letter: str) -> str:
    """A small Latin letter, and those that other romanisations may start the word with."""
    return letter + "".join(group for group in _ALIKE if letter in group)


def share_consonants(one: str, other: str) -> bool:
    """Whether each word may have every consonant that the other must have. It is a quick test."""
    (needs, has), (others_needs, others_has) = _consonants(one), _consonants(other)
    return all(map(others_has.__and__, needs)) and all(map(has.__and__, others_needs))


def same_initial(one: str, other: str) -> bool:
    """Whether two words start with the same letter or, in two scripts, may with the same sound.

    >>> same_initial("k", "Keith"), same_initial("j", "Джон"), same_initial("p", "Семён")
    (True, True, False)
    """
    if script_of(one) == script_of(other):
        return spelling(one)[:1] == spelling(other)[:1]
    first, second = (_groups(word)[:1] for word in (one, other))
    pairs = ((a, b) for starting in first for a in starting for rest in second for b in rest)
    return any((a.possible & b.usual | a.usual & b.possible) & ~_SILENT for a, b in pairs)


def initial_keys(letter: str) -> set[str]:
    """Keys, of which a letter shares one with the same initial in another script."""
    return {key[:1] for key in far_keys(letter)} | ({"S"} if letter in "дД" else set())


def _is_one_syllable(word: str) -> bool:
    """In so short a word another initial makes another name: Yang is not Jang."""
    return sum(map(near_key(word)[0].count, "aeo")) < 2


def _initial(word: str) -> str:
    return anyascii(word[:1]).lower()[:1]


def _last_kinds(groups: tuple[tuple[_Group, ...], ...]) -> set[bool]:
    """Whether a word ends in a vowel, in each way to read it. Ivanov is not Ivanovoy."""
    kinds, ends = set(), {len(groups)}
    for start in range(len(groups) - 1, max(len(groups) - _LONGEST_GROUP, 0) - 1, -1):
        for group in groups[start]:
            if start + group.size in ends:
                kinds |= {True} if group.possible & _VOWELS else set()
                kinds |= {False} if group.possible & ~(_VOWELS | _SILENT) else set()
                ends |= {start} if group.possible & _SILENT else set()
    return kinds


@lru_cache(maxsize=2**14)
def _consonants(word: str) -> tuple[tuple[int, ...], int]:
    """The possible sounds of each letter that must be a consonant, and of all letters together."""
    groups = _groups(word)
    sounds, has = [0] * len(groups), 0
    for start, starting in enumerate(groups):
        for group in starting:
            has |= group.possible
            for place in range(start, start + group.size):
                sounds[place] |= group.possible
    return tuple({each for each in sounds if each and not each & (_VOWELS | _SILENT)}), has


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


def _distance(
    first: tuple[tuple[_Group, ...], ...],
    second: tuple[tuple[_Group, ...], ...],
    costs: _Costs,
    skipped: tuple[bool, bool],
    most: float,
) -> float:
    """The cheapest edits between two words. Ways that cost more than `most` are not followed."""
    rows: list[dict[int, float]] = [{0: 0.0}, *({} for _ in first)]
    for start, row in enumerate(rows):
        ones = first[start] if start < len(first) else ()
        for place in range(min(row, default=len(second) + 1), len(second) + 1):
            if (cost := row.get(place)) is None:
                continue
            others = second[place] if place < len(second) else ()
            for down, right, edit in _edits(ones, others, costs, skipped):
                if (total := cost + edit) < rows[start + down].get(place + right, most + 1e-9):
                    rows[start + down][place + right] = total
    return rows[-1].get(len(second), most + 1)


@lru_cache(maxsize=2**13)
def _edits(
    ones: tuple[_Group, ...], others: tuple[_Group, ...], costs: _Costs, skipped: tuple[bool, bool]
) -> list[tuple[int, int, float]]:
    """Each step from a pair of places: the letters that it takes of either word, and its cost."""
    return [
        *((one.size, 0, _left_out(one, costs, skipped[0])) for one in ones),
        *((0, other.size, _left_out(other, costs, skipped[1])) for other in others),
        *((a.size, b.size, _exchanged(a, b, costs)) for a in ones for b in others),
    ]


def _left_out(group: _Group, costs: _Costs, other_skips_vowels: bool) -> float:
    if group.usual & _SILENT:
        return costs.usual * (group.letters != "ʳ")
    is_vowel = (group.usual or group.possible) & _VOWELS
    if is_vowel and other_skips_vowels and not group.letters.endswith("$"):
        return costs.unwritten_vowel
    if group.possible & _SILENT:
        return costs.possible
    if group.firm:
        return _NEVER
    return costs.vowel if is_vowel and group.size == 1 else costs.consonant * group.size


def _exchanged(one: _Group, other: _Group, costs: _Costs) -> float:
    if one.letters.rstrip("$") == other.letters.rstrip("$"):
        return 0.0
    if one.usual & other.usual & ~_SILENT:
        return costs.usual
    if one.firm and other.firm:
        return _NEVER
    if (one.possible & other.usual | one.usual & other.possible) & ~_SILENT:
        return costs.possible
    if one.possible & other.possible & ~_SILENT:
        return (costs.possible + costs.vowel) / 2
    vowels = one.usual & _VOWELS and other.usual & _VOWELS and not (one.firm or other.firm)
    return costs.vowel if vowels else costs.consonant


@lru_cache(maxsize=2**13)
def _groups(word: str) -> tuple[tuple[_Group, ...], ...]:
    """For each letter of a word, the groups that start there, longest first."""
    letters = _letters(word[:_LONGEST_WORD]) + "$"
    return tuple(_starting(letters[at : at + _LONGEST_GROUP]) for at in range(len(letters) - 1))


@lru_cache(maxsize=2**14)
def _starting(letters: str) -> tuple[_Group, ...]:
    table = _table()
    found = [letters[:size] for size in range(len(letters), 1, -1) if letters[:size] in table]
    found = [each for each in found if f"{each}$" not in found]
    if letters[0] == letters[1] and script_of(letters[0]) not in _WITHOUT_VOWELS:
        found += [] if letters[:2] in found else [letters[:2]]
    if f"{letters[0]}$" not in found:
        found.append(letters[0])
    return tuple(map(_group, found))


@cache
def _group(letters: str) -> _Group:
    usual, possible = _table().get(letters) or _table().get(letters[0], ("", ""))
    bits = [sum(1 << _SOUNDS.index(s) for s in set(each) - {"!"}) for each in (usual, possible)]
    return _Group(letters, len(letters.rstrip("$")), bits[0], bits[0] | bits[1], "!" in usual)


def _letters(word: str) -> str:
    """A word in the letters that the table lists."""
    script = script_of(word)
    if script == "hangul":
        return _DROPPED_R.sub("ʳ", unicodedata.normalize("NFD", word).translate(_JAMO))
    if script == "kana":
        return "ʳ".join(_romanised_kana(piece) for piece in word.split("ー"))
    if word.isascii() and word.isalpha():
        return word.lower().replace("x", "ks")
    return "".join(map(_letter, unmixed(word).lower()))


def _romanised_kana(kana: str) -> str:
    """A small vowel takes the place of the vowel before it: フィ is "fi", and シャ "sha"."""
    letters = ""
    for character in kana.replace("ッ", "").replace("っ", ""):
        if character in "ァィゥェォャュョゃゅょ" and len(letters) > 1:
            letters = letters[:-1]
        letters += anyascii(character).upper()
    return re.sub("(?<=[HJ])Y|[^A-Z]", "", letters)


@cache
def _letter(character: str) -> str:
    """The letters of the table that stand for a small letter. A mark gives none."""
    for form in (character, unicodedata.normalize("NFD", character)[0]):
        if form in _expanded() or form in _table():
            return _expanded().get(form, form)
    if unicodedata.category(character) == "Mn" and character < "\u0900":
        return ""
    return "".join(_expanded().get(c, c) for c in anyascii(character).lower() if c.isalnum())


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
