"""Turn a stretch of text into a string with one character, a tag, for each word's class.

Patterns are then regular expressions over tags, which are short and the same in every language.
A word here is what a reader would call one, such as "co-founder", "Ph.D." or "23.04.1966", and
each mark is a word of its own.
"""

import re
from collections.abc import Iterable
from functools import cache

from namedis.evidence.facts.lexicon import lexicon
from namedis.names.words import GENERATIONS, HONORIFICS, SUFFIXES
from namedis.pages.page import BLOCK
from namedis.text.characters import classify
from namedis.text.possessive import compile_possessive

_NUMERIC = (
    r"(?P<orcid>(?:\d{4}-){3}\d{3}[\dX])|(?P<numeric_date>\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?)"
)
_AGE = (
    r"(?P<age>\d\d?-?(?:year-old|jährige[nr]?|jarige|enne|årige?a?|åringen|let[nýáéo]\w*|ročn\w+"
    r"|godišnj\w+|летн\w+|річн\w+|годиш\w+|χρον\w+))"
)
_SHAPES = re.compile(
    rf"{_NUMERIC}|{_AGE}|(?P<year>(?:1\d|20)\d\d年?)|(?P<day>\d\d?(?:st|nd|rd|th|er)?)"
    r"|(?P<number>\d.*)|(?P<stop>[.!?;。；])|(?P<comma>[,、，،])|(?P<colon>:)|(?P<dash>[-‐‑–—―~]+)"
    rf"|(?P<open>[(\[（])|(?P<close>[)\]）])|(?P<break>{BLOCK})|(?P<possessive>['’]s)|(?P<mark>\W)"
)
_OTHER_CLASSES = (
    *("name", "word", "acronym", "initial", "oblique", "unspaced", "abstract", "nationality"),
    *("honorific", "suffix", "owner", "based"),
)
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
_LETTER = r"[^\0-/:-@[-`{-¿×÷،؟।\u2000-\u2bff\u3000-\u9fff\ue000-\uf8ff\uff00-\U0001ffff]"
"""A letter, a digit or an accent of a script that is written with spaces."""
_EX = "ex|экс|екс"
_SHORT_LINE, _SHORT_TITLE, _REMEMBERED = 48, 4, 40_000


class Tagger(dict[str, str]):
    """Maps a word of one language, if that is known, to its tag, and remembers the latest.

    Words of other languages count too, since pages mix them. Only on a page that is known to be
    English are foreign jobs left out: too many of them are English words or names.
    """

    def __init__(self, language: str = "") -> None:
        self.language, self.tags = language, class_tags()
        self._all, self._own = lexicon(), lexicon().words_of(language)
        self.declined = "obliques" in lexicon().source(language)
        self._split = _word_pattern({**self._all.classes, **self._own.classes}).findall

    def tag(self, words: list[str]) -> str:
        return "".join(map(self.__getitem__, words))

    def job_word(self, word: str) -> str:
        """A word of a job's title, in lower case and without inflection. "CEO" stays as it is."""
        if word.isupper() and len(word) < 4:
            return word
        job = self._own.jobs.get(lower := word.lower()) or self._all.jobs.get(lower)
        return job.word if job else lower

    def split(self, text: str) -> list[str]:
        """The words of a text that is no part of a page, such as a description."""
        return self.words(text := classify(text)[0], 0, len(text))

    def words(self, text: str, start: int, end: int, lines: bool = False) -> list[str]:
        """The words of a span of a page's text.

        If `lines`, the text is plain, and a line that was not wrapped for its length is a block.
        """
        part = text[start:end]
        if lines and "\n" in part:
            part = re.sub(r"\n\s*", lambda gap: _line_end(text, start, gap), part)
        if not part.isascii() and re.search(_UNSPACED, part):
            part = _unspaced_word().sub(r" \g<0> ", part)
        words: list[str] = self._split(part.replace("\n", BLOCK))
        return words

    def __missing__(self, word: str) -> str:
        if len(self) > _REMEMBERED:
            self.clear()
        name = self._class_of(word)
        # "Four-time" and "Oscar-winning" are no proper names.
        adjective = name == "word" and "-" in word and word.rpartition("-")[2].islower()
        tag = self.tags[name][word[0].isupper() and not adjective]
        if len(word) < 40:
            self[word] = tag
        return tag

    def _class_of(self, word: str) -> str:
        lower = word.lower()
        known = lower in _listed_words() or lower in self._own.classes
        plain = word.isalpha() and not word.isupper() and not known
        if plain and word < "\u3040" and not lower.endswith(self._all.telling_endings):
            return "word"
        if word.isupper() and len(word) == 2 and word[1] == ".":
            return "initial"
        for words in (self._own, self._all):
            foreign_job = self.language == "en" and words is self._all and lower in words.jobs
            if (listed := words.classes.get(lower)) and not foreign_job:
                return words.capitalised.get(lower, listed) if word != lower else listed
        if not word.isalpha() and (shape := _SHAPES.fullmatch(word)):
            return shape.lastgroup or ""
        letters = lower.replace(".", "")
        if letters in SUFFIXES and (
            letters in GENERATIONS or word[1:] != lower[1:] or letters == "esq"
        ):
            return "suffix"
        if word != lower and letters in HONORIFICS:
            return "honorific"
        if word != lower and lower in self._all.nationalities:
            return "nationality"
        if lower not in self._all.jobs and self._all.job(lower):
            return "job"
        if word.isupper() and len(word) < 7 and "-" not in word:
            return "acronym" if len(word) > 1 else "initial"
        if len(word) > 6 and lower.endswith(self._all.abstract_endings):
            return "abstract" if word[0].isupper() else "word"
        if lower.endswith("-based"):
            return "based"
        if lower.endswith(("'s", "’s")):
            return "relative" if self._all.classes.get(lower[:-2]) == "relative" else "owner"
        return "unspaced" if is_unspaced(word) else "word"


tagger = cache(Tagger)


@cache
def _listed_words() -> frozenset[str]:
    return frozenset({*lexicon().classes, *lexicon().nationalities, *SUFFIXES, *HONORIFICS})


@cache
def class_tags() -> dict[str, str]:
    """Each class's two tags: for a word in lower case, and for one with a capital."""
    names = sorted({*_SHAPES.groupindex, *_OTHER_CLASSES, *lexicon().classes.values()})
    return {name: chr(128 + 2 * n) + chr(129 + 2 * n) for n, name in enumerate(names)}


def is_unspaced(text: str) -> bool:
    """Whether a text starts with a Chinese or Japanese character."""
    return "\u3040" <= text < "\ua000"


def joined(words: list[str]) -> str:
    """Undo `Tagger.words`."""
    text = ("" if is_unspaced(words[0]) else " ").join(words)
    return text.replace(" ,", ",").replace("' ", "'").replace("’ ", "’")


def _word_pattern(classes: dict[str, str]) -> re.Pattern[str]:
    """Finds words and marks. An abbreviation keeps its stop, and "l'" and "ex-" stand alone."""

    def any_of(words: Iterable[str]) -> str:
        return "|".join(map(re.escape, words))

    short = any_of([*GENERATIONS, *(word[:-1] for word in classes if word.endswith("."))])
    titles = any_of(word for word in HONORIFICS if len(word) <= _SHORT_TITLE)
    elided = any_of(word for word in classes if word.endswith(("'", "’")))
    numbers = re.sub(r"\?P<\w+>", "?:", f"{_NUMERIC}|{_AGE}")
    return compile_possessive(
        rf"""({_LETTER}++(?![-'’&.@+/年])
        | (?=\d) (?: (?:{numbers}|\d{{4}}年)(?!\d) | {_LETTER}+ )
        | (?=\w++\.(?!{_LETTER})) (?: \w | (?i:{short}) | (?![a-z])(?i:{titles}) ) \.
        | (?=\w++['’]\w) (?i:{elided}) | (?i:{_EX})(?=-\w) | ['’]s\b
        | {_LETTER}++ (?:[-'’&.@+]{_LETTER}++)*+ (?:(?<=\.\w)\.)?
        | {_UNSPACED}+ | -+ | \f | \S ) (?: (?<=\f)\s+ | (?<=[xXсС])- )? [ ]*+""",
        re.VERBOSE,
    )


def _line_end(text: str, start: int, gap: re.Match[str]) -> str:
    """A block's end after a short line, unless the next line goes on in lower case."""
    offset = start + gap.start()
    line = text[max(offset - _SHORT_LINE - 1, 0) : offset]
    begun = offset <= _SHORT_LINE or "\n" in line or BLOCK in line
    return BLOCK if begun and not text[start + gap.end()].islower() else " "


@cache
def _unspaced_word() -> re.Pattern[str]:
    """Chinese and Japanese have no spaces, so they are cut at listed words outside dates."""
    listed = "|".join(sorted(filter(is_unspaced, lexicon().classes), key=len, reverse=True))
    return re.compile(rf"(?!(?<=\d)[年月日])(?:{listed})")
