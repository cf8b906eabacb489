"""Recognise the names of people among a page's capitalised words, with two linear models.

The first judges a word by its letters: is it a given name, a surname, a place or a plain word?
The second adds the word's surroundings, and scores it as a name's first word, a middle one and its
last. A span's score is the sum over its words: the log odds that it is somebody's whole name.
Features are hashed, and all numbers are whole, so every machine gives the same result.
`benchmarks/people/fit.py` fits the weights.
"""

from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis.names.words import PARTICLES, TITLES, listed
from namedis.pages.layout import Layout
from namedis.text.tokens import Tokens, span_hashes, tokenise, word_hashes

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
_NEIGHBOURS = np.array([0, -1, 1, -2, 2])[:, None]
_SIZES = np.arange(LONGEST - 1)[:, None]
_ALIKE = str.maketrans("jywqc", "iivkk")
_HYPHENS = "-‐‑'’`"
_PARTICLE, _TITLE, _HYPHEN, _ARTICLE = 1, 2, 4, 8


class _Features:
    """Hashes features, each a combination of some rows of numbers, by one product of matrices."""

    def __init__(self, rows: list[str], features: str) -> None:
        def draw(text: str) -> int:
            return xxh32_intdigest(text.encode()) % TABLE_SIZE | 1

        each = features.split()
        self._factors = np.array(
            [[draw(f"{one} {row}") * (row in one.split("+")) for row in rows] for one in each], float
        )
        self._salts = np.array([[draw(one)] for one in each])

    def slots(self, *rows: NDArray[Any]) -> Places:
        """Where each feature's weights are. The products are under 2**53, and so exact."""
        sums = (self._factors @ np.concatenate(rows, dtype=float)).astype(np.intp)
        return sums + self._salts & TABLE_SIZE - 1


def _rows(names: str, places: int) -> list[str]:
    """The names for a word itself, and then for the words before and after it."""
    return [name + at for name in names.split() for at in ("", "<", ">", "<<", ">>")[:places]]


_LETTERS = "a b c d e f z y x w"
"""A word's first six letters, and its last four."""
_OF_A_WORD = _Features(
    _rows(f"{_LETTERS} term", 1),
    "a+b+c a+b+c+d a+b+c+d+e a+b+c+d+e+f z z+y z+y+x z+y+x+w a+b+c+d+e+f+z+y+x+w term",
)
_WHOLE_AND_START = np.array([[1] * 10, [2] * 4 + [0] * 6]) / (2 * UNIT)
"""A case ending changes how a word ends, so its start is also judged alone."""
_IN_A_PAGE = _Features(
    _rows("term", 5)
    + _rows(f"{_LETTERS} capital class rarity gap mark", 3)
    + _rows("man woman surname place man' woman' surname' place' given given'", 1)
    + _rows("follows tied previous next length second seen", 1),
    """rarity+follows+tied seen+follows+tied given+follows+tied surname+follows+tied
    given'+follows+tied surname'+follows+tied length+class+capital+second place place'
    given+surname given+surname+rarity previous+surname previous+given next+surname next+given
    rarity<+capital< rarity>+capital> class< class> term term< term> term<< term>>
    gap<+mark+capital< gap+mark>+capital> a+b+c+d z+y z+y+x a<+b<+c<+d< z<+y< a>+b>+c>+d> z>+y>""",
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
    seen: NDArray[np.uint8]
    """1 if the page also has the word in lower case, plus 2 if capitalised outside any run."""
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
    seen = _seen(tokens.terms[:count], roles, places)
    if layout.languages:
        # A name may have a case ending, so the words that stand alone count by their start.
        ends = np.minimum(tokens.ends, tokens.starts + 4)
        starts = span_hashes(tokens.values, tokens.starts, ends)
        seen[:, 1] = _seen(starts[:count], roles, places)[:, 1]
    return Runs(places, roles.take(places) == 3, seen[:, 0] + 2 * seen[:, 1], capital)


def recognise(layout: Layout, runs: Runs, tables: Tables | None = None) -> list[tuple[int, int]]:
    """The first word of each name, and the word after its last, in the page's order."""
    tables = tables or shipped_tables()
    if len(runs.places) > 2 * _PIECE:
        # A long page is halved at the end of a run, if any ends near by.
        order = np.arange(len(runs.places))
        middle = len(order) // 2
        halves = np.split(order, [middle + 1 + runs.tied[middle:][:_PIECE].argmin()])
        return [span for half in halves for span in recognise(layout, runs.part(half), tables)]
    if not len(runs.places):
        return []
    rows = tables.spans.take(span_slots(layout, runs, tables), axis=0)
    opening, middle, closing, _ = rows.sum(axis=0, dtype=np.int16).T
    # No span can pay for passing the end of a run.
    before = np.where(runs.tied, middle, np.intp(-(2**20))).cumsum()
    endings = np.append(before[:-1] + closing[1:], before[-1])
    scores = endings.take(np.arange(len(before)) + _SIZES, mode="clip") + (opening - before)
    sizes, firsts = ((scores > _THRESHOLD) & runs.tied).nonzero()
    likely = zip((-scores[sizes, firsts]).tolist(), runs.places[firsts].tolist(), sizes.tolist())  # noqa: B905
    spans, taken = [], set[int]()
    for _, first, size in sorted(likely):
        words = range(first, first + size + 2)
        if taken.isdisjoint(words) and may_be_a_name(layout, first, words[-1]):
            taken.update(words)
            spans.append((first, words.stop))
    return sorted(spans)


def may_be_a_name(layout: Layout, first: int, last: int) -> bool:
    """Of words in one run. "Novak M. J." may, but not "Maria Novak I" or "Verna Rovers"."""
    text, starts, ends = layout.tokens.text, layout.tokens.starts.data, layout.tokens.ends.data
    written, surname = text[starts[first] : ends[last]], text[starts[last] : ends[last]]
    if not (written[0].isupper() and surname[0].isupper()):
        return False
    if " " not in written and all(text[ends[at]] in _HYPHENS for at in range(first, last)):
        return False
    if len(surname) > 1:
        return surname.lower() not in listed("titles", "organisations")
    return last - first < 3 and layout.lengths[first] > 1 == layout.lengths[first + 1]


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
    around = runs.places + _NEIGHBOURS
    terms, near = tokens.terms.take(around, mode="clip"), around[:3]
    starts, ends = tokens.starts.take(near, mode="clip"), tokens.ends.take(near, mode="clip")
    letters = _letters(tokens, starts, ends)
    rows = tables.words.take(_OF_A_WORD.slots(letters[::3], terms[:1]), axis=0)
    judged = np.floor(_WHOLE_AND_START @ rows.reshape(len(rows), -1))
    judged = np.minimum(np.maximum(judged, -4), 3).reshape(2, count, 4).transpose(0, 2, 1) + 5
    own = np.zeros((9, count))
    own[:2] = np.maximum(judged[:, 0], judged[:, 1])
    own[2, 1:], own[3] = tied[:-1], tied
    own[4, 1:], own[5, :-1] = own[0, :-1], judged[0, 2, 1:]
    own[4:6] *= own[2:4]
    own[6], own[7] = np.minimum(ends[0] - starts[0], 5), tokens.kinds[1:].take(starts[0])
    own[8] = runs.seen
    return _IN_A_PAGE.slots(
        terms,
        letters,
        runs.capital.take(near, mode="clip"),
        _classes(terms[:3]),
        layout.rarities.take(near, mode="clip") // 10,
        tokens.values.take(ends),
        tokens.values.take(starts - 1),
        *judged,
        own,
    )


def _letters(tokens: Tokens, starts: Places, ends: Places) -> NDArray[np.uint8]:
    """The `_LETTERS` by their sound in Latin, so that what one alphabet teaches serves others."""
    heads = np.minimum(starts + _FIRST_LETTERS, ends)
    offsets = np.concatenate([heads, np.maximum(ends - _LAST_LETTERS, starts - 1)])
    letters = _alphabet().take(tokens.codes.take(offsets), mode="clip")
    return letters.reshape(10 * len(starts), -1)


def _seen(hashes: NDArray[np.uint32], roles: NDArray[np.uint8], places: Places) -> NDArray[np.uint8]:
    """For the word at each place and each role, whether the page has that word in that role."""
    bits = min(len(hashes).bit_length() + 4, 22)
    keys, seen = hashes >> np.uint32(32 - bits), np.zeros((1 << bits, 4), np.uint8)
    seen[keys, roles] = 1
    return seen.take(keys.take(places), axis=0)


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
