"""Find a name in Chinese, Japanese, Korean, Thai and other scripts that leave out spaces."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, islice

from namedis.names.words import listed, sections
from namedis.text import wordlists

HAN = "\u3005\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KATAKANA = "\u30a1-\u30fa\u30fc"
HANGUL = "\uac00-\ud7a3"
_LETTERS = f"{HAN}\u3041-\u3096{KATAKANA}{HANGUL}\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"
SEPARATORS = " \u3000\u00a0\u200b·・•‧=＝-"
"""What may stand between the parts of a name."""

_NAME = re.compile(f"[{_LETTERS}]+")
_IS_HAN, _IS_KATAKANA, _IS_HANGUL = (re.compile(f"[{s}]").match for s in (HAN, KATAKANA, HANGUL))
_RUN = re.compile(f"[{_LETTERS}](?:[{SEPARATORS}]{{0,2}}[{_LETTERS}])*+")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_WORD_BANDS = 580
"""Words of at least this frequency (see `wordlists.bands`) count as known."""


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
                    if not is_part(text, offsets[at], offsets[at + len(key) - 1] + 1, key):
                        keys.add(key)
        return {name for key in keys for name in index[key[:2]][key]}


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
        if not is_part(text, *found.span(), key):
            yield found.span()


def is_part(text: str, start: int, end: int, key: str) -> bool:
    """Whether the name between two offsets is part of a longer name, or of other words."""
    before, after = simplified(text[max(start - 1, 0) : start]), simplified(text[end : end + 2])
    if _IS_KATAKANA(key[-1]):
        return bool(_IS_KATAKANA(after) or (_IS_KATAKANA(key) and _IS_KATAKANA(before)))
    if _IS_HANGUL(key[-1]) and len(key) < 3:
        longer = _IS_HANGUL(after) and after[0] not in _characters("after a Korean name")
        return bool(longer or _IS_HANGUL(before))
    if not _IS_HAN(after) or len(key) > 3 or after in chinese_words():
        return False
    if len(key) == 3:
        return after[0] in _characters("last in Japanese")
    if after[0] in _characters("given") and after[0] not in _characters("grammar"):
        return True
    # Both characters belong to other words, as in 行李明天, "luggage tomorrow".
    return before + key[0] in chinese_words() and key[-1] + after[0] in chinese_words()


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
def chinese_words() -> frozenset[str]:
    """The first two characters of common words."""
    words = chain.from_iterable(islice(wordlists.bands("small", "zh"), _WORD_BANDS))
    return frozenset(word[:2] for word in words if len(word) > 1)
