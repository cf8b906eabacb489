"""Turn text into a string with one character, a tag, for the class of each word.

Patterns are then regular expressions over tags, which are short and the same in every language.
"""

import re
from functools import cache
from itertools import groupby

from namedis.evidence.facts.lexicon import Lexicon, lexicon
from namedis.pages.page import BLOCK
from namedis.text.possessive import compile_possessive

_SHAPES = re.compile(
    r"(?P<orcid>(?:\d{4}-){3}\d{3}[\dX])|(?P<numeric_date>\d+\D\d+\D\d+日?)"
    r"|(?P<year>(?:1\d|20)\d\d年?)|(?P<day>\d\d?(?:st|nd|rd|th|er)?)|(?P<number>\d.*)"
    r"|(?P<stop>[.!?;。；])|(?P<comma>[,、，])|(?P<colon>:)|(?P<dash>[-‐‑–—―~]+)"
    rf"|(?P<open>[(\[])|(?P<close>[)\]])|(?P<break>{BLOCK}\s*)|(?P<mark>\W)"
)
_OTHER_CLASSES = (
    "name",
    "word",
    "acronym",
    "initial",
    "job",
    "homonym",
    "plural",
    "unspaced",
    "abstract",
)
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_REMEMBERED = 20_000


class Tagger(dict[str, str]):
    """Maps a word to its tag, and remembers the latest. A class has two tags, one for each case."""

    def __init__(self, words: Lexicon) -> None:
        self._words = words
        names = sorted({*_SHAPES.groupindex, *_OTHER_CLASSES, *words.classes.values()})
        self.tags = {name: chr(128 + 2 * n) + chr(129 + 2 * n) for n, name in enumerate(names)}
        self.split = _word_pattern(words).findall

    def tag(self, words: list[str]) -> str:
        return "".join(map(self.__getitem__, words))

    def __missing__(self, word: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        tag = self.tags[self._class_of(word)][word[0].isupper()]
        if len(word) < 40:
            self[word] = tag
        return tag

    def _class_of(self, word: str) -> str:
        lower = word.lower()
        if word.isupper() and len(word) == 2 and word[1] == ".":
            return "initial"
        if listed := self._words.classes.get(lower):
            return "word" if lower in self._words.particles and word != lower else listed
        if not word.isalpha() and (shape := _SHAPES.fullmatch(word)):
            return shape.lastgroup or ""
        if self._words.job(lower):
            return "job"
        if word.isupper() and len(word) < 7 and "-" not in word:
            return "acronym" if len(word) > 1 else "initial"
        if len(word) > 6 and lower.endswith(self._words.abstract_endings):
            return "abstract" if word[0].isupper() else "word"
        if lower.endswith(("'s", "’s")) and self._words.classes.get(lower[:-2]) == "relative":
            return "relative"
        return "unspaced" if is_unspaced(word) else "word"


def is_unspaced(text: str) -> bool:
    """Whether a text starts with a Chinese or Japanese character."""
    return "\u3040" <= text < "\ua000"


def joined(words: list[str]) -> str:
    """Undo `Tagger.split`."""
    if len(words) == 1:
        return words[0]
    text = ("" if is_unspaced(words[0]) else " ").join(words)
    return text.replace(" ,", ",").replace("' ", "'").replace("’ ", "’")


@cache
def tagger() -> Tagger:
    return Tagger(lexicon())


def _word_pattern(words: Lexicon) -> re.Pattern[str]:
    """A full stop stays on an initial or an abbreviation. Unspaced text is cut at listed words."""
    short = sorted((word for word in words.classes if word.endswith(".")), key=len)
    behind = (rf"(?<=\b(?:{'|'.join(map(re.escape, same))}))" for _, same in groupby(short, len))
    stop = rf"(?:\.(?i:(?<=\b\w\.)|{'|'.join(behind)}))?"
    unspaced = sorted(filter(is_unspaced, words.classes), key=len, reverse=True)
    elided = "|".join(word for word in words.classes if word.endswith(("'", "’")))
    listed = "|".join(unspaced) or "(?!)"
    letter = rf"[^\W{_UNSPACED}]"
    # The first alternative is a short cut for most words.
    return compile_possessive(
        rf" ?+([A-Za-z]++(?=[ ,{BLOCK}])|,|{BLOCK}\s*+|(?=[a-z]{{1,4}}['’])(?:{elided})"
        rf"|[^\W\d{_UNSPACED}]{letter}*+(?:[-'’&.@+]{letter}++)*+{stop}"
        r"|(?=\d)(?:(?:\d{4}-){3}\d{3}[\dX]|\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}(?!\d)日?"
        rf"|\d{letter}*+年?)|(?=[{_UNSPACED}])(?:{listed}|(?:(?!{listed})[{_UNSPACED}])+)"
        r"|-+|\S)"
    )
