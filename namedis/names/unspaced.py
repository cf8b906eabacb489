"""Find a name in Chinese, Japanese, Korean, Thai and other scripts that leave out spaces."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from anyascii import anyascii

from namedis.names.coincidence import LEAST_RARITY, rarity_of
from namedis.names.words import eastern_surnames, listed, sections
from namedis.text import wordlists

_HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KATAKANA = "\u30a1-\u30fa\u30fc"
_HANGUL = "\uac00-\ud7a3"
LETTERS = f"{_HAN}\u3041-\u3096{_KATAKANA}{_HANGUL}\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
"""The scripts' characters, for use inside a regular expression's brackets."""
SEPARATORS = " \u3000\u00a0\u200b·・•‧=＝-"
"""What may stand between the parts of a name."""

_NAME = re.compile(f"[{LETTERS}]+")
_IS_HAN, _IS_KATAKANA, _IS_HANGUL = (re.compile(f"[{s}]").match for s in (_HAN, _KATAKANA, _HANGUL))
_RUN = re.compile(f"[{LETTERS}](?:[{SEPARATORS}]{{0,2}}[{LETTERS}])*+")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_KOREAN_WORDS = re.compile(f"[{_HANGUL}]+(?:(?:[ ·-]| [A-Z]\\. )[{_HANGUL}]+)*")
_KATAKANA_WORDS = re.compile(f"[{_KATAKANA}]+(?:[・·=＝ ](?:[A-Z][.・])?[{_KATAKANA}]+)*")
_CHINESE_RUN = re.compile(f"[{_HAN}]{{2,}}")
_SYLLABIC_WORD = re.compile(f"[{_HANGUL}{_KATAKANA}]+")
_LONGEST_WORD = 12
_MOST_MIDDLE_NAMES = 2
_UNCOMMON = 125
_WORD_BANDS = 580
"""Words of at least this frequency (see `wordlists.bands`) count as known."""


class WordPair(NamedTuple):
    """Two words in a syllabic script that may be a given name and a surname."""

    given: str
    """Empty if the name has one word. Chinese characters are given in pinyin."""
    surname: str
    start: int
    end: int
    middle: tuple[str, ...] = ()
    unspaced: bool = False
    """The two are written as one word, as Chinese and Korean names are."""


class UnspacedNames:
    """Names in scripts without spaces, filed by their first two characters and the rest."""

    def __init__(self) -> None:
        self._names: dict[str, dict[str, set[str]]] = {}
        self._lengths: set[int] = set()

    def add(self, name: str, key: str) -> None:
        if key:
            self._lengths.add(len(key))
            self._names.setdefault(key[:2], {}).setdefault(key, set()).add(name)

    def remove(self, name: str, key: str) -> None:
        if key:
            self._names[key[:2]][key].remove(name)

    def mentioned(self, text: str) -> set[str]:
        """The names whose characters stand in the text."""
        index, keys = self._names, set[str]()
        for run in _RUN.finditer(text) if index and not text.isascii() else ():
            offsets = [at for at in range(*run.span()) if text[at] not in SEPARATORS]
            bare = simplified(run[0]).translate(_NO_SEPARATORS)
            for at in range(len(bare)):
                listed = index.get(bare[at : at + 2], {}) or index.get(bare[at], {})
                starting = {bare[at : at + size] for size in self._lengths} if listed else set()
                for key in (listed.keys() & starting) - keys:
                    if not _is_part(text, offsets[at], offsets[at + len(key) - 1] + 1, key):
                        keys.add(key)
        return {name for key in keys for name in index[key[:2]][key]}


def word_pairs(text: str) -> Iterator[WordPair]:
    """Whatever in Hangul, katakana or Chinese characters may be a name that is read aloud."""
    for expression, particles in ((_KOREAN_WORDS, _particles()), (_KATAKANA_WORDS, ())):
        for phrase in expression.finditer(text):
            words = list(_SYLLABIC_WORD.finditer(text, *phrase.span()))
            for at, word in enumerate(words):
                before = words[max(at - 1 - _MOST_MIDDLE_NAMES, 0) : at]
                for bare in (
                    word[0].removesuffix(each)
                    for each in ("", *particles)
                    if word[0].endswith(each)
                ):
                    if 0 < len(bare) <= _LONGEST_WORD:
                        yield from _ending_in(bare, word.start(), before)
    for run in _CHINESE_RUN.finditer(text):
        yield from _chinese_names(text, run.start(), simplified(run[0]))


def _ending_in(word: str, start: int, before: list[re.Match[str]]) -> Iterator[WordPair]:
    end, uncommon = start + len(word), rarity_of(word) >= _UNCOMMON
    if len(word) > 2 and uncommon:
        yield WordPair("", word, start, end)
    # Korean and Chinese names have no space. A Chinese syllable may take two in Hangul.
    for cut in (1, 2) if _IS_HANGUL(word) and uncommon else ():
        if 0 < len(word) - cut <= 3:
            yield WordPair(word[cut:], word[:cut], start, end, unspaced=True)
    for at, other in enumerate(before):
        middle = tuple(each[0] for each in before[at + 1 :])
        if len(other[0]) <= _LONGEST_WORD and rarity_of(other[0]) + rarity_of(word) >= LEAST_RARITY:
            yield WordPair(other[0], word, other.start(), end, middle)
            if not middle:
                yield WordPair(word, other[0], other.start(), end)


def _chinese_names(text: str, offset: int, run: str) -> Iterator[WordPair]:
    surnames = eastern_surnames()
    for at in range(len(run) - 1):
        surname = run[at : at + 2] if run[at : at + 2] in surnames else run[at]
        for size in (1, 2) if surname in surnames else ():
            name = run[at : at + len(surname) + size]
            start, end = offset + at, offset + at + len(name)
            is_word = size == 1 and (
                name in _chinese_words() or run[max(at - 1, 0) : at + 1] in _chinese_words()
            )
            if (
                len(name) == len(surname) + size
                and not is_word
                and not _is_part(text, start, end, name)
            ):
                yield WordPair(
                    anyascii(name[len(surname) :]).capitalize(), surname, start, end, unspaced=True
                )


def unspaced_key(name: str) -> str:
    """The name without separators and in simplified characters, or "" if it is in another script.

    >>> unspaced_key("張 偉"), unspaced_key("zhang wei")
    ('张伟', '')
    """
    if name.isascii():
        return ""
    bare = "".join(character for character in name if character not in SEPARATORS + "'")
    return simplified(bare) if _NAME.fullmatch(bare) else ""


def simplified(text: str) -> str:
    """Text with one form of each Chinese character. Its length stays the same."""
    return text.translate(_simple_forms())


def occurrences(text: str, key: str) -> Iterator[tuple[int, int]]:
    """The start and end of each place where the name stands, and is not part of a longer one."""
    for found in _expression(key).finditer(text):
        if not _is_part(text, *found.span(), key):
            yield found.span()


def _is_part(text: str, start: int, end: int, key: str) -> bool:
    """Whether the name between two offsets is part of a longer name, or of other words."""
    before, after = simplified(text[max(start - 1, 0) : start]), simplified(text[end : end + 2])
    if _IS_KATAKANA(key[-1]):
        return bool(_IS_KATAKANA(after) or (_IS_KATAKANA(key) and _IS_KATAKANA(before)))
    if _IS_HANGUL(key[-1]) and len(key) < 3:
        longer = _IS_HANGUL(after) and after[0] not in _characters("after a Korean name")
        return bool(longer or _IS_HANGUL(before))
    if not _IS_HAN(after) or len(key) > 3 or after in _chinese_words():
        return False
    if len(key) == 3:
        return after[0] in _characters("last in Japanese")
    if after[0] in _characters("given") and after[0] not in _characters("grammar"):
        return True
    # Both characters belong to other words, as in 行李明天, "luggage tomorrow".
    return before + key[0] in _chinese_words() and key[-1] + after[0] in _chinese_words()


def _particles() -> list[str]:
    return sorted(listed("characters", "Korean particles"))


def _characters(heading: str) -> str:
    return sections("characters")[heading]


@lru_cache(maxsize=1024)
def _expression(key: str) -> re.Pattern[str]:
    forms = (f"[{character}{_other_forms().get(character, '')}]" for character in key)
    return re.compile(f"[{SEPARATORS}]{{0,2}}".join(forms))


@cache
def _simple_forms() -> dict[int, str]:
    variants = {
        ord(other): simple for other, simple in map(tuple, listed("characters", "variants"))
    }
    forms = wordlists.simplified() | variants
    return {code: simple.translate(forms) for code, simple in forms.items()}


@cache
def _other_forms() -> dict[str, str]:
    forms: dict[str, str] = {}
    for code, simple in _simple_forms().items():
        forms[simple] = forms.get(simple, "") + chr(code)
    return forms


@cache
def _chinese_words() -> frozenset[str]:
    """The first two characters of common words."""
    words = chain.from_iterable(islice(wordlists.bands("small", "zh"), _WORD_BANDS))
    return frozenset(word[:2] for word in words if len(word) > 1)
