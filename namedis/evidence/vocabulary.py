"""A page's distinct terms, sorted once so that every view is a sum over the same arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.text.tokens import Tokens, pair_terms

Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The places of the first and the second words of phrases."""


@dataclass(frozen=True, slots=True, eq=False)
class Vocabulary:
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
    bounds: NDArray[np.intp]
    """Where each term's occurrences start in `places`, and where the last one's end."""

    def count(self, *marks: NDArray[np.bool_]) -> NDArray[np.uint16]:
        """For each of four ways to mark the page's words, how often each term is marked."""
        # Four counts to a 64-bit number, so that one gather and one sum serve them all.
        table = np.empty((len(marks[0]), 4), np.uint16)
        for column, marked in enumerate(marks):
            table[:, column] = marked
        sums = np.add.reduceat(table.view(np.uint64).ravel().take(self.places), self.bounds[:-1])
        return sums.view(np.uint16).reshape(-1, 4).T

    def any(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each term occurs at some marked word of the page."""
        found: NDArray[np.bool_] = np.logical_or.reduceat(
            marked.take(self.places), self.bounds[:-1]
        )
        return found

    def spell(self, chosen: NDArray[np.intp]) -> tuple[list[int], list[str]]:
        """Some of the terms, and each as the page first writes it."""
        text, starts = self.tokens.text, self.tokens.starts[self.firsts[chosen]]
        ends = np.minimum(self.tokens.ends[self.lasts[chosen]], starts + 40)
        words = "\0".join([text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)])
        # NFKC takes the Thai vowel "am" apart, which nobody does in writing.
        words = " ".join(words.replace("\u0e4d\u0e32", "\u0e33").split())
        return self.terms[chosen].tolist(), words.split("\0") if words else []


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
    order = keys & 0xFFFFFF
    terms = terms[order]
    fresh = np.ones(len(terms) + 1, bool)
    np.not_equal(terms[1:], terms[:-1], out=fresh[1:-1])
    bounds = fresh.nonzero()[0]
    leaders = order[bounds[:-1]]
    places, firsts, lasts = firsts[order], firsts[leaders], lasts[leaders]
    return Vocabulary(tokens, terms[bounds[:-1]], firsts == lasts, firsts, lasts, places, bounds)


def weightiest(weights: NDArray[np.floating | np.integer], count: int) -> NDArray[np.intp]:
    """The indexes of the greatest positive weights, greatest first; of equal ones, the last."""
    # Positive floats order as their bits do. The index in the key settles ties on every machine.
    keys = weights.astype(np.float32).view(np.int32).astype(np.int64) << 24
    keys |= np.arange(len(keys))
    keys.sort()
    best = keys[: -count - 1 : -1]
    return best[best >= 1 << 24] & 0xFFFFFF
