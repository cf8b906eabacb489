"""Recognise the names of people among a page's capitalised words, with two linear models.

The first judges a word by its letters: is it a given name, a surname, a place or a plain word?
The second adds the word's surroundings, and scores it as a name's first word, a middle one and its
last. A span's score is the sum over its words: the log odds that it is somebody's whole name.
Features are hashed, and all numbers are whole, so every machine gives the same result.
`benchmarks/people/fit.py` fits the weights.
"""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis.names.page_words import PageWords
from namedis.names.words import PARTICLES, TITLES, listed
from namedis.pages.layout import Layout
from namedis.text.tokens import Tokens, tokenise, word_hashes

Places = NDArray[np.intp]

TABLE_SIZE = 2**18
UNIT = 16
"""A weight of one in log odds."""
LONGEST = 6
"""Words of a name. Each part of "Jean-Claude" is one."""

_THRESHOLD = -28
"""Where precision and recall met on topics that were left out of the fit."""
_PIECE = 20_000
"""Words that are scored at a time, which bounds the memory."""
_FIRST_LETTERS, _LAST_LETTERS = np.arange(6)[:, None, None], np.arange(1, 5)[:, None, None]
_NEIGHBOURS = np.array([0, -1, 1])[:, None]
_SIZES = np.arange(LONGEST - 1)[:, None]
_ALIKE = str.maketrans("jywqc", "iivkk")
_HYPHENS = "-‐‑'’`"
_PARTED = re.compile(r"[\s.]").search
_ORGANISATIONS = listed("titles", "organisations")
_PARTICLE, _TITLE, _HYPHEN, _ARTICLE = 1, 2, 4, 8


class _Features:
    """Hashes features, each a combination of some rows of numbers, by one product of matrices."""

    def __init__(self, rows: list[str], features: str) -> None:
        self._factors = np.zeros((len(features.split()), len(rows)))
        for factors, feature in zip(self._factors, features.split(), strict=True):
            for row in feature.split("+"):
                factors[rows.index(row)] = _drawn(f"{feature} {row}")
        self._salts = np.array([[_drawn(feature)] for feature in features.split()])

    def slots(self, *rows: NDArray[Any]) -> Places:
        """Where each feature's weights are. The products are under 2**53, and so exact."""
        sums = (self._factors @ np.concatenate(rows, dtype=float)).astype(np.intp)
        return np.asarray(sums + self._salts & TABLE_SIZE - 1)


def _drawn(text: str) -> int:
    return xxh32_intdigest(text.encode()) % TABLE_SIZE | 1


_LETTERS = "a b c d e f z y x w"
"""A word's first six letters, and its last four."""
_OF_A_WORD = _Features(
    f"{_LETTERS} term".split(),
    "a+b+c a+b+c+d a+b+c+d+e a+b+c+d+e+f z z+y z+y+x z+y+x+w a+b+c+d+e+f+z+y+x+w term",
)
_AROUND = f"{_LETTERS} term capital class rarity gap mark"
"""Each has a row for the word itself, for the word before (<), and for the one after (>)."""
_IN_A_PAGE = _Features(
    [name + side for name in _AROUND.split() for side in ("", "<", ">")]
    + "given surname place follows tied previous next length second seen".split(),  # noqa: SIM905
    """rarity+follows+tied seen+follows+tied given+follows+tied surname+follows+tied place
    length+class+capital+second given+surname+rarity previous+follows+surname next+tied+surname
    rarity<+capital< rarity>+capital> class< term term< term> gap<+mark+capital< gap+mark>+capital>
    a+b+c+d z+y a<+b<+c<+d< z<+y< a>+b>+c>+d> z>+y>""",
)


class Tables(NamedTuple):
    """The weights, with a row for each hashed feature."""

    words: NDArray[np.int16]
    """For a man's given name, a woman's, a surname and a place, each against a plain word."""
    spans: NDArray[np.int16]
    """For a name's first word, a middle one and its last; and a nought, for a quicker fetch."""


class Runs(NamedTuple):
    """The capitalised words and particles that stand beside another, and so may be in a name."""

    places: Places
    tied: NDArray[np.bool_]
    """The word and the next may be parts of one name."""
    seen: NDArray[np.uint16]
    """1 if the page also has the word in lower case, plus 256 if capitalised outside any run."""
    capital: NDArray[np.bool_]
    """For every word of the page, whether it has a capital that may show a name."""

    def nearest(self, mentions: Places, count: int) -> "Runs":
        """The runs that hold the `count` words nearest to a mention, or else the first ones."""
        distances = self.places
        if len(mentions):
            at = (mentions[1:] + mentions[:-1]).searchsorted(2 * self.places)
            distances = np.abs(self.places - mentions.take(at))
        numbers = (~self.tied).cumsum() + self.tied
        wanted = np.zeros(len(numbers) + 1, bool)
        wanted[numbers.take(distances.argsort(kind="stable")[:count])] = True
        return self.part(wanted.take(numbers).nonzero()[0][: 4 * count])

    def part(self, kept: Places) -> "Runs":
        tied = self.tied.take(kept)
        tied[-1] = False
        return Runs(self.places.take(kept), tied, self.seen.take(kept), self.capital)


def find_runs(layout: Layout) -> Runs:
    """Between two words of a run stands a space, an initial's stop, a hyphen or an apostrophe."""
    tokens, count = layout.tokens, layout.words
    classes, capital = _classes(tokens.terms), layout.capital
    if layout.language == "de":
        # Every noun has a capital, and so does the job in "die Geologin Ilka Vorneth".
        capital = capital.copy()
        capital[1:-2] &= (classes[:-3] < _ARTICLE) | ~(capital[2:-1] & capital[3:])
    fit = capital[:count] | (classes[:count] & _PARTICLE).view(bool)
    pairs = (fit[:-1] & fit[1:]).nonzero()[0]
    hyphens = _classes(tokens.values.take(tokens.ends.take(pairs))) == _HYPHEN
    hyphens &= tokens.starts[1:].take(pairs) - tokens.ends.take(pairs) == 1
    pairs = pairs[layout.joined.take(pairs) | hyphens]
    # 0 is for a word in lower case, 1 for a capitalised one alone, 2 for a run's last word.
    roles = capital[:count].astype(np.uint8)
    roles[1:][pairs] = 2
    roles[pairs] = 3
    places = (roles > 1).nonzero()[0]
    bits = min(count.bit_length() + 4, 22)
    keys, seen = tokens.terms[:count] >> np.uint32(32 - bits), np.zeros(4 << bits, np.uint8)
    seen[4 * keys + roles] = 1
    seen_as = seen.view("<u2").take(2 * keys.take(places))
    return Runs(places, roles.take(places) == 3, seen_as, capital)


def recognise(layout: Layout, runs: Runs, tables: Tables | None = None) -> list[tuple[int, int]]:
    """The first word of each name, and the word after its last, in the page's order."""
    tables, order = tables or shipped_tables(), np.arange(len(runs.places))
    if len(order) > 2 * _PIECE:
        # A long page is halved at the end of a run, if any ends near by.
        middle = len(order) // 2
        halves = np.split(order, [middle + 1 + runs.tied[middle:][:_PIECE].argmin()])
        return [span for half in halves for span in recognise(layout, runs.part(half), tables)]
    if not len(order):
        return []
    rows = tables.spans.take(span_slots(layout, runs, tables), axis=0)
    opening, middle, closing, _ = rows.sum(axis=0, dtype=np.int16).T
    # No span can pay for passing the end of a run.
    before = np.where(runs.tied, middle, np.intp(-(2**20))).cumsum()
    endings = before + closing.take(order + 1, mode="clip")
    scores = endings.take(order + _SIZES, mode="clip") + (opening - before)
    sizes, firsts = ((scores > _THRESHOLD) & runs.tied).nonzero()
    likely = np.array([-scores[sizes, firsts], runs.places[firsts], sizes]).T.tolist()
    words, spans, taken = PageWords(layout), [], set[int]()
    for _, first, size in sorted(likely):
        span = range(first, first + size + 2)
        if taken.isdisjoint(span) and may_be_a_name(words, first, span[-1]):
            taken.update(span)
            spans.append((first, span.stop))
    return sorted(spans)


def may_be_a_name(words: PageWords, first: int, last: int) -> bool:
    """Of words in one run. "Novak M. J." may, but not "Maria Novak I" or "Verna Rovers"."""
    written, surname = words.text[words.starts[first] : words.ends[last]], words.written(last)
    if not (written[0].isupper() and surname[0].isupper() and _PARTED(written)):
        return False
    if len(surname) > 1:
        return surname.lower() not in _ORGANISATIONS
    return last - first < 3 and len(words.written(first)) > 1 == len(words.written(first + 1))


def judge_words(tokens: Tokens, places: Places) -> NDArray[np.float64]:
    """For each word, the log odds of the four kinds in `Tables.words`."""
    rows = shipped_tables().words.take(word_slots(tokens, places), axis=0)
    return np.asarray(rows.sum(axis=0) / UNIT)


def word_slots(tokens: Tokens, places: Places) -> Places:
    """A row for each feature of the first model, and a column for each word."""
    letters = _letters(tokens, tokens.starts.take(places)[None], tokens.ends.take(places)[None])
    return _OF_A_WORD.slots(letters, tokens.terms.take(places)[None])


def span_slots(layout: Layout, runs: Runs, tables: Tables) -> Places:
    """A row for each feature of the second model, and a column for each word of the runs."""
    tokens, count, tied = layout.tokens, len(runs.places), runs.tied
    near = runs.places + _NEIGHBOURS
    terms, starts, ends, capitals, rarities = (
        each.take(near, mode="clip")
        for each in (tokens.terms, tokens.starts, tokens.ends, runs.capital, layout.rarities)
    )
    letters = _letters(tokens, starts, ends)
    rows = tables.words.take(_OF_A_WORD.slots(letters[::3], terms[:1]), axis=0)
    judged = np.minimum(np.maximum(rows.sum(axis=0, dtype=np.int16).T // (2 * UNIT), -4), 3)
    own = np.zeros((10, count), np.intp)
    own[0], own[1:3] = np.maximum(judged[0], judged[1]), judged[2:]
    own[3, 1:], own[4] = tied[:-1], tied
    own[5, 1:], own[6, :-1] = own[0, :-1], own[1, 1:]
    own[5:7] *= own[3:5]
    own[7], own[8] = np.minimum(ends[0] - starts[0], 5), tokens.kinds[1:].take(starts[0])
    own[9] = runs.seen
    marks = tokens.values.take(ends), tokens.values.take(starts - 1)
    return _IN_A_PAGE.slots(letters, terms, capitals, _classes(terms), rarities // 10, *marks, own)


def _letters(tokens: Tokens, starts: Places, ends: Places) -> NDArray[np.uint8]:
    """The `_LETTERS` by their sound in Latin, so that what one alphabet teaches serves others."""
    heads = np.minimum(starts + _FIRST_LETTERS, ends)
    offsets = np.concatenate([heads, np.maximum(ends - _LAST_LETTERS, starts - 1)])
    letters = _alphabet().take(tokens.codes.take(offsets), mode="clip")
    return letters.reshape(10 * len(starts), -1)


def _classes(hashes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    return _class_table().take(hashes >> np.uint32(14))


@cache
def _class_table() -> NDArray[np.uint8]:
    """By the high bits of a word's term, or of a character's value."""
    table = np.zeros(1 << 18, np.uint8)
    table[word_hashes(sorted(TITLES)) >> 14] = _TITLE
    table[word_hashes(sorted(PARTICLES - {"i", "e", "y"})) >> 14] = _PARTICLE
    table[word_hashes(sorted(listed("titles", "German articles"))) >> 14] |= _ARTICLE
    table[tokenise(_HYPHENS).values[1:-2] >> 14] = _HYPHEN
    return table


@cache
def _alphabet() -> NDArray[np.uint8]:
    """For each character of the alphabets, 1 to 26 by its first letter in Latin; else 0."""
    latin = (anyascii(chr(code))[:1].lower().translate(_ALIKE) for code in range(0x2001))
    return np.array([ord(one) - 96 if one.isalpha() else 0 for one in latin], np.uint8)


@cache
def shipped_tables() -> Tables:
    with files(__package__).joinpath("data/recogniser.npz").open("rb") as stream:
        stored = np.load(stream)
        return Tables(*(widened(stored[name]) for name in Tables._fields))


def widened(stored: NDArray[np.int8]) -> NDArray[np.int16]:
    """A table as `Tables` holds it, from the bytes that are stored."""
    return np.pad(stored.astype(np.int16), ((0, 0), (0, 4 - stored.shape[1])))
