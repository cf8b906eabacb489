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
    owners: NDArray[np.intp]
    """The term of every occurrence, as an index into `terms`."""

    def sum(self, weights: NDArray[np.bool_ | np.floating]) -> NDArray[np.float64]:
        """Each term's total, given a weight for each place in the page."""
        return np.bincount(self.owners, weights[self.places]).astype(np.float64, copy=False)

    def spelt(self, chosen: NDArray[np.intp]) -> dict[int, str]:
        """Some of the terms, each with its spelling."""
        return dict(zip(self.terms[chosen].tolist(), self.spell(chosen), strict=True))

    def spell(self, chosen: NDArray[np.intp]) -> list[str]:
        """Some of the terms, as the page first writes them."""
        text, starts = self.tokens.text, self.tokens.starts[self.firsts[chosen]]
        ends = np.minimum(self.tokens.ends[self.lasts[chosen]], starts + 40)
        words = "\0".join([text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)])
        # NFKC takes the Thai vowel "am" apart, which nobody does in writing.
        words = words.replace("\u0e4d\u0e32", "\u0e33")
        return " ".join(words.split()).split("\0") if words else []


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
    fresh = np.ones(len(terms), bool)
    fresh[1:] = terms[1:] != terms[:-1]
    leaders = order[fresh]
    places, firsts, lasts = firsts[order], firsts[leaders], lasts[leaders]
    owners = fresh.cumsum() - 1
    return Vocabulary(tokens, terms[fresh], firsts == lasts, firsts, lasts, places, owners)


def weightiest(weights: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The indexes of the greatest positive weights, greatest first; of equal ones, the last."""
    # Positive floats order as their bits do. The index in the key settles ties on every machine.
    keys = weights.astype(np.float32).view(np.int32).astype(np.int64) << 24
    keys |= np.arange(len(keys))
    keys.sort()
    best = keys[: -count - 1 : -1]
    return best[best >= 1 << 24] & 0xFFFFFF
