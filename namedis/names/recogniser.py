"""Recognise the names of people among a page's capitalised words, with two linear models.

The first judges a word by its letters: is it a given name, a surname, a place or a plain word?
The second adds the word's surroundings, and scores it as a name's first word, a middle one and its
last. A span's score is the sum over its words: the log odds that it is somebody's whole name.
Features are hashed, and the weights are integers, so every machine gives the same result.
`benchmarks/people/fit.py` fits them.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from namedis.names.words import PARTICLES, TITLES
from namedis.pages.layout import Layout
from namedis.text.characters import UPPER
from namedis.text.tokens import Tokens, tokenise, word_hashes

Places = NDArray[np.intp]
Hashes = NDArray[np.uint32]

WORD_BITS, SPAN_BITS = 18, 18
"""The size of each model's table of weights."""
UNIT = 16
"""A weight of one in log odds."""
LONGEST = 6
"""Words of a name. Each part of "Jean-Claude" is one."""

_THRESHOLD = -28
"""Where precision and recall met on topics that were left out of the fit."""
_PIECE = 20_000
"""Words that are scored at a time, which bounds the memory."""
_SALTS = (np.arange(1, 65, dtype=np.uint32) * np.uint32(0x85EBCA6B))[:, None]
_MIXER = np.uint32(0x9E3779B1)
_FIRST_LETTERS, _LAST_LETTERS = np.arange(6)[:, None], np.arange(1, 5)[:, None]
_LETTER_SHIFTS = np.arange(0, 30, 5, dtype=np.uint32)[:, None]
_NEIGHBOURS = np.array([0, -1, 1, -2, 2])[:, None]
_SIZES = np.arange(1, LONGEST)[:, None]
_ALIKE = str.maketrans("jywqc", "iivkk")
_PARTICLE, _TITLE, _JOINER = 1, 2, 4


class Weights(NamedTuple):
    """A row for each hashed feature."""

    words: NDArray[np.int16]
    """For a man's given name, a woman's, a surname and a place, each against a plain word."""
    spans: NDArray[np.int16]
    """For a name's first word, a middle one and its last; and a nought, for a quicker fetch."""


class Runs(NamedTuple):
    """The capitalised words and particles that stand beside another, and so may be in a name."""

    places: Places
    tied: NDArray[np.bool_]
    """The word and the next may be parts of one name."""
    alone: Places
    """The page's capitalised words that are in no run."""

    def nearest(self, mentions: Places, count: int) -> "Runs":
        """The runs that hold the `count` words nearest to a mention, or else the first ones."""
        marks = np.concatenate(
            [mentions[:1], mentions, mentions[-1:]] if len(mentions) else [[0, 0]]
        )
        at = mentions.searchsorted(self.places)
        distances = np.minimum(np.abs(self.places - marks[at]), np.abs(marks[at + 1] - self.places))
        numbers = (~self.tied).cumsum() + self.tied
        wanted = np.zeros(numbers[-1] + 1, bool)
        wanted[numbers[distances.argsort(kind="stable")[:count]]] = True
        kept = wanted[numbers].nonzero()[0][: 4 * count]
        tied = self.tied[kept]
        tied[-1] = False
        return Runs(self.places[kept], tied, self.alone)


def recognise(layout: Layout, runs: Runs, weights: Weights | None = None) -> list[tuple[int, int]]:
    """The first word of each name, and the word after its last, in the page's order."""
    spans, start = [], 0
    while start < len(runs.places):
        # A long page is taken in pieces that end with a run, if any ends near by.
        end = min(start + _PIECE, len(runs.places))
        end += int(runs.tied[end - 1 : end + _PIECE].argmin())
        tied = np.append(runs.tied[start : end - 1], False)
        piece = Runs(runs.places[start:end], tied, runs.alone)
        spans += _recognised(layout, piece, weights or shipped_weights())
        start = end
    return spans


def _recognised(layout: Layout, runs: Runs, weights: Weights) -> list[tuple[int, int]]:
    opening, middle, closing, _ = _summed(weights.spans, span_features(layout, runs, weights)).T
    firsts, lasts = candidates(layout, runs)
    before = middle.cumsum()
    scores = opening[firsts] + before[lasts - 1] - before[firsts] + closing[lasts]
    likely = (scores > _THRESHOLD).nonzero()[0]
    likely = likely[np.argsort(-scores[likely], kind="stable")]
    spans, taken = [], set[int]()
    for first, last in zip(*runs.places[[firsts[likely], lasts[likely]],].tolist(), strict=True):
        if taken.isdisjoint(words := range(first, last + 1)):
            taken.update(words)
            spans.append((first, last + 1))
    return sorted(spans)


def judge_words(tokens: Tokens, places: Places) -> NDArray[np.float64]:
    """For each word, the log odds of the four kinds in `Weights.words`."""
    return _summed(shipped_weights().words, word_features(tokens, places)) / UNIT


def find_runs(layout: Layout) -> Runs:
    """Between two words of a run stands a space, an initial's stop, a hyphen or an apostrophe."""
    tokens, count = layout.tokens, layout.words
    fit = layout.capital[:count] | (_classes(tokens.terms[:count]) & _PARTICLE).view(bool)
    pairs = (fit[:-1] & fit[1:]).nonzero()[0]
    ends = tokens.ends.take(pairs)
    hyphens = (_classes(tokens.values.take(ends)) == _JOINER) & (
        tokens.starts[pairs + 1] == ends + 1
    )
    pairs = pairs[layout.joined.take(pairs) | hyphens]
    marks = np.zeros(count + 1, np.uint8)
    marks[pairs + 1] = 1
    marks[pairs] = 2
    places = marks.nonzero()[0]
    return Runs(
        places, marks.take(places) == 2, (layout.capital[:count] > marks[:count]).nonzero()[0]
    )


def candidates(layout: Layout, runs: Runs) -> tuple[Places, Places]:
    """The first and last words of every span that could be a name, as indexes into the runs."""
    places, tokens = runs.places, layout.tokens
    numbers = (~runs.tied).cumsum() + runs.tied
    sizes, firsts = (
        numbers.take(np.arange(len(places)) + _SIZES, mode="clip") == numbers
    ).nonzero()
    lasts = firsts + sizes + 1
    inside = lasts < len(places)
    firsts, lasts = firsts[inside], lasts[inside]
    capital = layout.capital.take(places)
    spaced = _classes(tokens.values.take(tokens.ends.take(places))) != _JOINER
    spaces = spaced.cumsum() - spaced
    spelt = layout.lengths.take(places) > 1
    whole = capital[firsts] & capital[lasts] & (spaces[lasts] > spaces[firsts])
    # "Novak M. J." is a name, but "Maria Novak I" and "M. J." are not.
    whole &= spelt[lasts] | (spelt[firsts] & ~spelt[firsts + 1] & (lasts - firsts < 3))
    return firsts[whole], lasts[whole]


def word_features(tokens: Tokens, places: Places) -> Hashes:
    """A row for the word itself, then its first 3 to 6 letters, and then its last 1 to 4.

    Letters count by their sound in Latin, so what is learnt in one alphabet serves the others.
    """
    offsets = np.maximum(tokens.ends.take(places) - _LAST_LETTERS, tokens.starts.take(places) - 1)
    heads, tails = _heads(tokens, places), _packed_letters(tokens, offsets)
    whole = heads[5:] * _MIXER + tails[3:]
    return np.concatenate([tokens.terms.take(places)[None], heads[2:], tails, whole])


def span_features(layout: Layout, runs: Runs, weights: Weights) -> Hashes:
    """A row for each feature, and a column for each word of the runs."""
    tokens, (places, tied, _), count = layout.tokens, runs, len(runs.places)
    # The rows are for the word itself, the one before, the one after, and the two beyond those.
    around = np.minimum(np.maximum(places + _NEIGHBOURS, 0), len(tokens) - 1)
    starts, ends = tokens.starts.take(around[:3]), tokens.ends.take(around[:3])
    terms, capitals = tokens.terms.take(around), layout.capital.take(around[:3])
    letters = word_features(tokens, around[:3].ravel()).reshape(-1, 3, count)
    rows = weights.words.take(slots(letters[:, 0], len(weights.words)), axis=0)
    # A case ending changes how a word ends, so its start is also judged alone.
    judged = np.hstack([rows.sum(axis=0), 2 * rows[1:5].sum(axis=0)]).T // (2 * UNIT)
    judged = np.minimum(np.maximum(judged, -4), 3) + 5
    given, given_start = np.maximum(judged[::4], judged[1::4])
    (surname, surname_start), (place, place_start) = judged[2::4], judged[3::4]
    gaps = tokens.values.take(ends[1::-1]) * _MIXER
    gaps += tokens.values.take(starts[::2] - 1) + capitals[1:]
    # The last word of a run is never tied, so nothing is carried round or from run to run.
    order = np.arange(count)
    follows = tied[order - 1]
    previous, following = given[order - 1] * follows, surname[order + 1 - count] * tied
    classes, rarities = _classes(terms[:3]), layout.rarities.take(around[:3]) // 10
    shape = np.minimum(ends[0] - starts[0], 5) * 16 + classes[0] * 4
    shape += 2 * capitals[0] + (tokens.kinds.take(starts[0] + 1) == UPPER)
    own = [rarities[0], given, surname, given_start, surname_start, _seen_elsewhere(layout, runs)]
    parts = [
        np.array(own) * 4 + (2 * follows + tied),
        [shape, place, place_start, given * 16 + surname],
        [np.maximum(given, surname) * 32 + rarities[0]],
        np.array([previous, previous, following, following]) * 16 + [surname, given] * 2,
        rarities[1:] * 2 + capitals[1:],
        classes[1:],
        terms,
        gaps,
        letters[[2, 6, 7], 0],
        letters[[2, 6], 1:].reshape(-1, count),
    ]
    return np.concatenate(parts, dtype=np.uint32, casting="unsafe")


def slots(features: Hashes, size: int) -> Places:
    """Where each feature's weights are in a table whose size is a power of two."""
    mixed = (features + _SALTS[: len(features)]) * _MIXER
    mixed ^= mixed >> np.uint32(15)
    return (mixed * _MIXER >> np.uint32(33 - size.bit_length())).astype(np.intp)


def _heads(tokens: Tokens, places: Places) -> Hashes:
    """A row for each word's first letter, one for its first two, and so on to six."""
    offsets = np.minimum(tokens.starts.take(places) + _FIRST_LETTERS, tokens.ends.take(places))
    return _packed_letters(tokens, offsets)


def _packed_letters(tokens: Tokens, offsets: Places) -> Hashes:
    letters = _letters().take(tokens.codes.take(offsets), mode="clip")
    return (letters << _LETTER_SHIFTS[: len(offsets)]).cumsum(axis=0, dtype=np.uint32)


def _summed(table: NDArray[np.int16], features: Hashes) -> NDArray[np.int16]:
    rows = table.take(slots(features, len(table)), axis=0)
    sums: NDArray[np.int16] = rows.sum(axis=0, dtype=np.int16)
    return sums


def _seen_elsewhere(layout: Layout, runs: Runs) -> NDArray[np.uint8]:
    """1 for a word that the page also has in lower case, plus 2 if capitalised outside any run.

    In a language that may inflect them, capitalised words are compared by their first letters.
    """
    tokens, capital, places = layout.tokens, layout.capital[: layout.words], runs.places
    compared = np.concatenate([places, runs.alone])
    bits = min(layout.words.bit_length() + 5, 22)
    keys = tokens.terms[: layout.words] >> np.uint32(32 - bits)
    seen = np.zeros(1 << bits, np.uint8)
    seen[keys[~capital]] = 1
    in_lower_case, keys = seen.take(keys.take(places)), keys.take(compared)
    if layout.languages:
        keys = _heads(tokens, compared)[3] * _MIXER >> np.uint32(32 - bits)
    seen[keys[len(places) :]] = 2
    return in_lower_case | seen.take(keys[: len(places)]) & np.uint8(2)


def _classes(hashes: Hashes) -> NDArray[np.uint8]:
    return _class_table().take(hashes >> np.uint32(12))


@cache
def _class_table() -> NDArray[np.uint8]:
    """By the high bits of a word's term, or of a character's value."""
    table = np.zeros(1 << 20, np.uint8)
    table[word_hashes(sorted(TITLES)) >> 12] = _TITLE
    table[word_hashes(sorted(PARTICLES - {"i", "e", "y"})) >> 12] = _PARTICLE
    table[tokenise("-‐‑'’`").values[1:-2] >> 12] = _JOINER
    return table


@cache
def _letters() -> Hashes:
    """For each character of the alphabets, 1 to 26 by its first letter in Latin; else 0."""
    latin = (anyascii(chr(code))[:1].lower().translate(_ALIKE) for code in range(0x2001))
    return np.array([ord(one) - 96 if one.isalpha() else 0 for one in latin], np.uint32)


@cache
def shipped_weights() -> Weights:
    with files(__package__).joinpath("data/recogniser.npz").open("rb") as stream:
        stored = np.load(stream)
        return Weights(*(widened(stored[name]) for name in Weights._fields))


def widened(stored: NDArray[np.int8]) -> NDArray[np.int16]:
    """A table as `Weights` holds it, from the bytes that are stored."""
    return np.pad(stored.astype(np.int16), ((0, 0), (0, 4 - stored.shape[1])))
