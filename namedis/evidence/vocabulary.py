"""A page's distinct terms, sorted once so that every view is a sum over the same arrays."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.text.tokens import Tokens, pair_terms

Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The places of the first and the second words of phrases."""

MAX_COUNT = 255
"""A term's further occurrences are left out."""


class Vocabulary(Struct, frozen=True, eq=False):
    """Words and two-word phrases, in rising order of their hashes."""

    tokens: Tokens
    terms: NDArray[np.uint32]
    single: NDArray[np.bool_]
    """The term is a word, not a phrase."""
    firsts: NDArray[np.intp]
    """The place of the term's first word, where it first occurs."""
    lasts: NDArray[np.intp]
    """The place of its last word there."""
    places: NDArray[np.intp]
    """The place of every occurrence, grouped by term."""
    openings: NDArray[np.intp]
    """Where each term's occurrences start in `places`."""

    def count(self, marks: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """How often each term has each of eight marks, given a row of them for each word."""
        # Eight counts to a 64-bit number, so that one gather and one sum serve them all.
        sums = np.add.reduceat(marks.view(np.uint64).take(self.places), self.openings)
        return sums.view(np.uint8).reshape(-1, 8).T

    def spell(self, chosen: NDArray[np.intp]) -> list[tuple[int, str]]:
        """Some of the terms, each with its text as the page first writes it."""
        text, starts = self.tokens.text, self.tokens.starts[self.firsts[chosen]]
        ends = np.minimum(self.tokens.ends[self.lasts[chosen]], starts + 40)
        spans = zip(self.terms[chosen].tolist(), starts.tolist(), ends.tolist(), strict=True)
        # NFKC takes the Thai vowel "am" apart, which nobody does in writing.
        return [
            (term, " ".join(text[start:end].replace("\u0e4d\u0e32", "\u0e33").split()))
            for term, start, end in spans
        ]


class Occurrences(NamedTuple):
    """Terms with the places of their first and last words, which are the same for a single word."""

    terms: NDArray[np.uint32]
    firsts: NDArray[np.intp]
    lasts: NDArray[np.intp]


def words_at(terms: NDArray[np.uint32], places: NDArray[np.intp]) -> Occurrences:
    return Occurrences(terms[places], places, places)


def phrases_at(terms: NDArray[np.uint32], pairs: Pairs) -> Occurrences:
    return Occurrences(pair_terms(terms[pairs[0]], terms[pairs[1]]), *pairs)


def collect(tokens: Tokens, *parts: Occurrences) -> Vocabulary:
    """Group the occurrences in a page by term."""
    terms, firsts, lasts = map(np.concatenate, zip(*parts, strict=True))
    # Sorting each term with its position is several times quicker than an argsort.
    keys = terms.astype(np.int64) << 24 | np.arange(len(terms))
    keys.sort()
    terms, order = keys >> 24, keys & 0xFFFFFF
    if len(excess := (terms[MAX_COUNT:] == terms[:-MAX_COUNT]).nonzero()[0]):
        terms, order = np.delete([terms, order], excess + MAX_COUNT, axis=1)
    fresh = np.empty(len(terms), bool)
    fresh[:1], fresh[1:] = True, terms[1:] != terms[:-1]
    openings = fresh.nonzero()[0]
    terms, places, lasts = terms[openings].astype(np.uint32), firsts[order], lasts[order[openings]]
    firsts = places[openings]
    return Vocabulary(tokens, terms, firsts == lasts, firsts, lasts, places, openings)


def weightiest(weights: NDArray[np.floating | np.integer], count: int) -> NDArray[np.intp]:
    """The indexes of the greatest positive weights, greatest first; of equal ones, the last."""
    # Positive floats order as their bits do. The index in the key settles ties on every machine.
    keys = weights.astype(np.float32).view(np.int32).astype(np.int64) << 24
    keys |= np.arange(len(keys))
    keys.sort()
    best = keys[: -count - 1 : -1]
    return best[best >= 1 << 24] & 0xFFFFFF
