"""A page's words one at a time: what each looks like, and what stands between them."""

import re
from functools import cached_property

import msgspec

from namedis.names.given import is_given_name
from namedis.names.inflection import SCRIPTS, of_languages
from namedis.names.parts import is_initial
from namedis.names.spelling import spelling
from namedis.names.words import CHILD_OF, TITLES
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.text.lexicon import STOP

SURNAME_ALONE, WITH_INITIAL, FULL = range(3)
"""The kinds of mention. An initial before a common surname counts as the surname alone."""
MAX_BEFORE_SURNAME = 7
"""Words from the given name up to the surname."""
MOST_WORDS = 3
"""In a given name or a surname, of middle names, or of initials."""
UNCOMMON = 100
"""The rarity from which a word may well be a name: once in 10,000 words."""
RARE_SURNAME = 130
"""The rarity from which an initial and the surname say who is meant. "J. Smith" does not."""

_RARE = 125
_SHORT = 40
_LINE = 40
"""Characters of the shortest line that is taken to be wrapped."""
_GOES_ON = re.compile(r"(?:[\w'’-]{1,30}\.? ){0,2}?[\w'’-]{1,30}(?:[,.]| [^\W\dA-ZА-Я])")
_POSSESSIVE_ONLY = of_languages(["de"])
_WITHOUT_CASES = ("bg", "mk")
_FIRST_AFTER_LATIN = "\u0370"
_QUOTES_AND_SPACE = "\"'“”„‘’«»()[]* \t\r\n\u00a0\u2009\u202f\u200b"
_HYPHENS = "-‐‑–"

_NOT_HEBREW = re.compile("[^\u05d0-\u05ea'’׳]|(?<![גזצץתדח])['’׳]")

APART, COMMA, SPACE, HYPHEN = range(4)
"""What parts a word from the next. `SPACE` may include the full stop of an abbreviation, or a
nickname's quotes. `HYPHEN` is any single mark with no space, or a hyphen at the end of a line."""


class Mention(msgspec.Struct, frozen=True, gc=False):
    """One mention of a name in a page."""

    kind: int
    first: int
    last: int
    closeness: float = 0.0
    """How closely it spells the name, if it has more than the surname."""
    given: range = range(0)
    """The given name or its initial."""
    middle: tuple[int, ...] = ()
    """The middle names and initials."""
    spelt_out: bool = True
    """If not, each letter of `given` is an initial."""
    inflected: bool = False
    """The given name has a case ending."""


class PageWords:
    """Quick access to single words of a layout, by their place."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.count, self.text = layout, layout.words, layout.tokens.text
        # Indexing a memoryview is several times quicker than indexing an array.
        self.starts, self.ends = layout.tokens.starts.data, layout.tokens.ends.data
        self.rarities = layout.rarities.data
        self._inflections = of_languages(layout.languages) if layout.languages else 0
        self.is_short = self.count < _SHORT
        """The page has too few words to tell its language for sure."""
        self.cases = SCRIPTS | self._inflections
        """The cases that names may take in the page's languages."""
        self.is_caseless = not self.is_short and layout.language in _WITHOUT_CASES
        """The page is in a language that writes Cyrillic, and yet gives names no endings."""

    @cached_property
    def is_lower_case(self) -> bool:
        return self.text.islower()

    def written(self, place: int) -> str:
        return self.text[self.starts[place] : self.ends[place]]

    def spelt(self, place: int) -> str:
        return spelling(self.text[self.starts[place] : self.ends[place]])

    def run_together(self, first: int, stop: int) -> str:
        """Several words as one. In Hebrew an apostrophe is part of the letter before it."""
        word = (
            self.written(first)
            if stop == first + 1
            else "".join(map(self.written, range(first, stop)))
        )
        if "\u05d0" <= word < "\u0600":
            return _NOT_HEBREW.sub("", self.text[self.starts[first] : self.ends[stop - 1] + 1])
        return word

    def between(self, place: int) -> str:
        """The characters after the word at this place, up to the next word."""
        return self.text[self.ends[place] : self.starts[place + 1]]

    def gap(self, place: int) -> int:
        """What follows the word at this place. It is `APART` at both ends of the page."""
        if not 0 <= place < self.count - 1:
            return APART
        between = self.text[self.ends[place] : self.starts[place + 1]]
        if between == " ":
            return SPACE
        if between[:1] in _HYPHENS and between[1:].strip(" \r") in ("", "\n", BLOCK):
            return HYPHEN
        if BLOCK in between:
            return APART
        if len(between) == 1 and between in "'’‘`׳_.+\u200b":
            return HYPHEN
        if between == "/":
            return HYPHEN if self.is_child_of(place) else APART
        marks = between.strip(_QUOTES_AND_SPACE + "׳")
        if marks.startswith(".") and self._is_abbreviation(place):
            marks = marks[1:].lstrip(_QUOTES_AND_SPACE + "-")
        return SPACE if not marks else COMMA if marks in ",،" else APART

    def joined(self, place: int) -> bool:
        """Whether the word at this place and the next could be parts of one name."""
        return self.gap(place) >= SPACE

    def dotted(self, place: int) -> bool:
        return self.text[self.ends[place]] == "."

    def has_case(self, place: int) -> bool:
        """Whether the word's script has capitals."""
        letter = self.text[self.starts[place]]
        return letter.isascii() or letter.lower() != letter.upper()

    def is_child_of(self, place: int) -> bool:
        """Whether the word is a letter of "s/o" or its like."""
        start = self.starts[place]
        around = (self.text[start : start + 3], self.text[max(start - 2, 0) : start + 1])
        return self.ends[place] == start + 1 and not CHILD_OF.isdisjoint(map(str.lower, around))

    def is_proper(self, place: int) -> bool:
        """Whether the word is capitalised, and is not an English stop word such as "The"."""
        return self.rarities[place] != STOP and self.text[self.starts[place]].isupper()

    def is_initial(self, place: int) -> bool:
        """Whether the word is a single capital, other than an "A" or "I" with no full stop."""
        word = self.written(place)
        is_word = word in "AI" or not word.isupper()
        return is_initial(word) and not word.islower() and (self.dotted(place) or not is_word)

    def is_given(self, place: int, rarity: int = _RARE) -> bool:
        """Whether the word is an initial, a known given name or a rare word, unlike "Contact"."""
        word = self.spelt(place)
        if self.written(place).islower() or word in TITLES:
            return False
        return is_given_name(word) or self.rarities[place] >= rarity or self.is_initial(place)

    def follows_a_name(self, place: int) -> bool:
        """Whether the word before is capitalised and no title, as a relative's given name is."""
        before = place - 1
        named = self.joined(before) and (self.is_proper(before) or self.is_initial(before))
        return named and self.spelt(before) not in TITLES

    def in_cells(self, first: int, second: int, last: int) -> bool:
        """Whether the words before `second`, and those from it on, each fill a block."""
        blocks = self.layout.blocks.data
        opens = first == 0 or blocks[first - 1] != blocks[first]
        closes = last + 1 >= self.count or blocks[last] != blocks[last + 1]
        whole = blocks[first] == blocks[second - 1] != blocks[second] == blocks[last]
        return opens and closes and whole

    def is_wrapped(self, place: int) -> bool:
        """Whether the word ends a long line of text whose sentence goes on in the next block."""
        if (
            self.between(place).strip(" \r") != BLOCK
            or self.layout.blocks[place] <= self.layout.snippet
        ):
            return False
        line = self.text[max(self.ends[place] - _LINE, 0) : self.ends[place]]
        return BLOCK not in line and bool(_GOES_ON.match(self.text, self.starts[place + 1]))

    def inflects(self, word: str) -> bool:
        """Whether a name that the page writes so may have a case ending."""
        return word >= _FIRST_AFTER_LATIN or bool(self._inflections & ~_POSSESSIVE_ONLY)

    def _is_abbreviation(self, place: int) -> bool:
        word = self.spelt(place)
        return len(word) == 1 or word in TITLES or word in ("st", "jr", "sr", "дж", "mohd", "md")
