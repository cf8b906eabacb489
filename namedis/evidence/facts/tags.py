"""Turn a run of a page's tokens into a string with one character, a tag, for each word's class.

Patterns are then regular expressions over tags, which are short and the same in every language.
A word here is what a reader would call one: the tokens of "co-founder", "Ph.D." or "23.04.1966"
are put together again, and each mark between two tokens is a word of its own.
"""

import re
from functools import cache, lru_cache

from namedis.evidence.facts.lexicon import lexicon
from namedis.names.words import GENERATIONS, HONORIFICS, SUFFIXES
from namedis.pages.page import BLOCK
from namedis.text.tokens import Tokens, tokenise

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
_NUMBER_IN_PARTS = re.compile(rf"(?:{_NUMERIC}|{_AGE}|\d{{4}}年)(?!\d)").match
_OTHER_CLASSES = (
    *("name", "word", "acronym", "initial", "oblique", "unspaced", "abstract", "nationality"),
    *("honorific", "suffix", "owner"),
)
_UNSPACED_RUN = re.compile("[\u3040-\u30ff\u3400-\u9fff]+").match
_INSIDE_A_WORD = frozenset("-'’&.@+")
_MARKS = re.compile(rf"{BLOCK}\s*|-+|\S").findall
_PLAIN_GAPS = {
    gap: _MARKS(gap) for gap in ("", " ", ", ", BLOCK, ": ", " (", ") ", " - ", "; ", " & ", "/")
}
"""The commonest of the gaps between two tokens that are the same whatever stands round them."""
_SHORT_LINE, _SHORT_TITLE, _REMEMBERED = 48, 4, 40_000


class Tagger(dict[str, str]):
    """Maps a word of one language to its tag, and remembers the latest.

    Words of other languages count too, since pages mix them. Only on a page that is known to be
    English are foreign jobs left out: too many of them are English words or names.
    """

    def __init__(self, language: str) -> None:
        self.language, self.tags = language, class_tags()
        self._all, self._own = lexicon(), lexicon().words_of(language)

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
        tokens = tokenise(text)
        return self.words(tokens, 0, len(tokens), 0, len(tokens.text))

    def words(
        self, tokens: Tokens, first: int, stop: int, start: int, end: int, lines: bool = False
    ) -> list[str]:
        """The words of tokens `first` to `stop`, with the marks from offset `start` to `end`.

        If `lines`, the text is plain, and a line that was not wrapped for its length is a block.
        """
        text, reached, words = tokens.text, start, list[str]()
        for left, right in zip(tokens.starts.data[first:stop], tokens.ends.data[first:stop]):  # noqa: B905
            gap, word = text[reached:left], text[left:right]
            if gap == " " and "A" <= word < "\u3040":
                words.append(word)
                reached = right
                continue
            if left < reached:
                if right <= reached:
                    continue
                left, word = reached, text[reached:right]
            elif gap in _PLAIN_GAPS:
                words += _PLAIN_GAPS[gap]
            elif self._bridge(words, text, reached, gap, word, lines):
                reached = right
                continue
            if word >= "\u3040" and (run := _UNSPACED_RUN(text, left, end)):
                words += _unspaced_word().findall(run[0])
                reached = run.end()
            elif word < ":" and (number := _NUMBER_IN_PARTS(text, left)):
                words.append(number[0])
                reached = number.end()
            else:
                words.append(word)
                reached = right
        if reached < end:
            self._bridge(words, text, reached, text[reached:end], "", lines)
        return words

    def _bridge(
        self, words: list[str], text: str, offset: int, gap: str, word: str, lines: bool
    ) -> bool:
        """Add the marks between two tokens to `words`. True if the next token went in with them."""
        last = words[-1] if words and words[-1][0].isalpha() else ""
        if word and gap in _INSIDE_A_WORD:
            if last and gap in "'’" and last.lower() + gap in self._all.classes:
                words[-1] += gap
                return False
            if gap == "-" and self._all.classes.get(last.lower()) == "adverb" and len(last) < 4:
                return False  # "ex-minister"
            if last or (word == "s" and gap in "'’"):
                words[-1 if last else len(words) :] = [last + gap + word]
                return True
        if last and gap[0] == "." and self._is_abbreviation(last):
            words[-1], gap = f"{last}.", gap[1:]
        if "\n" in gap and (not lines or _ends_a_line(text, offset, word)):
            gap = gap.replace("\n", BLOCK)
        words += _marks(gap)
        return False

    def _is_abbreviation(self, word: str) -> bool:
        lower = word.lower()
        if len(word) == 1 or word[-2] == "." or lower in GENERATIONS:
            return True
        title = len(word) <= _SHORT_TITLE and lower in HONORIFICS and word != lower
        return title or f"{lower}." in self._all.classes or f"{lower}." in self._own.classes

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
        if listed := self._listed(word, lower):
            return listed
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
        if lower.endswith(("'s", "’s")):
            return "relative" if self._all.classes.get(lower[:-2]) == "relative" else "owner"
        return "unspaced" if is_unspaced(word) else "word"

    def _listed(self, word: str, lower: str) -> str:
        for words in (self._own, self._all):
            if listed := words.classes.get(lower):
                if self.language == "en" and words is self._all and lower in words.jobs:
                    return ""
                return "word" if lower in words.particles and word != lower else listed
        return ""


@cache
def tagger(language: str = "") -> Tagger:
    """The tagger for a language, or for text whose language is not known."""
    return Tagger(language)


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
    if len(words) == 1:
        return words[0]
    text = ("" if is_unspaced(words[0]) else " ").join(words)
    return text.replace(" ,", ",").replace("' ", "'").replace("’ ", "’")


@lru_cache(maxsize=1024)
def _short_marks(gap: str) -> list[str]:
    return [mark[:1] if mark[0] == BLOCK else mark for mark in _MARKS(gap)]


def _marks(gap: str) -> list[str]:
    return _short_marks(gap if len(gap) < 40 else gap[:20] + gap[-20:])


def _ends_a_line(text: str, offset: int, following: str) -> bool:
    line = text[max(offset - _SHORT_LINE - 1, 0) : offset]
    begun = offset <= _SHORT_LINE or "\n" in line or BLOCK in line
    return begun and not following[:1].islower()


@cache
def _unspaced_word() -> re.Pattern[str]:
    """Chinese and Japanese tokens are pairs of characters, so such text is cut at listed words."""
    listed = "|".join(sorted(filter(is_unspaced, lexicon().classes), key=len, reverse=True))
    return re.compile(f"{listed}|(?:(?!{listed}).)+")
