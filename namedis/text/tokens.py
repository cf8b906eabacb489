"""Split text into hashed words, with no Python step per word.

A word is a run of letters and digits. Scripts written without spaces give overlapping pairs of
characters. A word's hash is a polynomial in its characters, so one running sum serves them all.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from more_itertools import sliced
from msgspec import Struct
from numpy.typing import NDArray

from namedis.text.characters import BREAK, DIGIT, UNSPACED, classify

_BASE = 0x9E3779B1
_PAIR = np.uint32(0x85EBCA6B)


class Tokens(Struct, frozen=True, eq=False):
    """The words of a text, in order."""

    text: str
    codes: NDArray[np.intp]
    """The code point of each character."""
    kinds: NDArray[np.uint8]
    """The kind of each character."""
    values: NDArray[np.uint32]
    """The value of each character, the same for its other case and its accented forms."""
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    terms: NDArray[np.uint32]

    def __len__(self) -> int:
        return len(self.terms)


def tokenise(text: str) -> Tokens:
    """Find and hash the words of a text.

    >>> tokens = tokenise("Novák's 冰川学")
    >>> [tokens.text[start:end] for start, end in zip(tokens.starts, tokens.ends)]
    ['Novák', 's', '冰川', '川学']
    """
    text, codes, kinds, values = classify(f" {text}  ")
    spaced = kinds >= DIGIT
    edges = (spaced[1:] != spaced[:-1]).nonzero()[0] + 1
    starts, ends = edges[::2], edges[1::2]
    if not text.isascii() and UNSPACED in kinds.tobytes():
        starts, ends = _with_pairs(starts, ends, kinds == UNSPACED)
    # The text keeps its "ß" for profiles to show, and the terms are those of "ss".
    doubled = _double_s(text)
    terms = span_hashes(values, starts, ends) if doubled == text else tokenise(doubled).terms
    return Tokens(text, codes, kinds, values, starts, ends, terms)


def span_hashes(
    values: NDArray[np.uint32], starts: NDArray[np.intp], ends: NDArray[np.intp]
) -> NDArray[np.uint32]:
    """The terms of any spans of a text, from its characters' values. None may start at 0."""
    powers, inverses = _powers(max(len(values).bit_length(), 16))
    sums: NDArray[np.uint32] = (values * powers[: len(values)]).cumsum(dtype=np.uint32)
    return (sums[ends - 1] - sums[starts - 1]) * inverses[starts]


def word_hashes(words: Sequence[str]) -> NDArray[np.uint32]:
    """One term for each entry of a word list, which is taken whole whatever it holds.

    >>> word_hashes(["Novák", "冰川"]).tolist() == tokenise("novak 冰川").terms.tolist()
    True
    """
    hashes = [np.empty(0, np.uint32)]
    # In batches, so that the arrays of a long list stay in the processor's cache.
    for batch in sliced(words, 2048):
        _, _, kinds, values = classify(_double_s("\f".join(["", *batch, ""])))
        breaks = (kinds == BREAK).nonzero()[0]
        hashes.append(span_hashes(values, breaks[:-1] + 1, breaks[1:]))
    return np.concatenate(hashes)


@lru_cache(maxsize=4096)
def word_terms(word: str) -> tuple[int, ...]:
    """The terms of a word, which has several if it has a hyphen or no spaces."""
    return (*tokenise(word).terms.tolist(),)


def term_hash(word: str) -> int:
    """The number that stands for a word in bags. Of several words, it is that of the first.

    >>> term_hash("Novák") == term_hash("novak")
    True
    """
    return next(iter(word_terms(word)), 0)


def pair_terms(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """The terms of two-word phrases."""
    return (first ^ first >> np.uint32(15)) * _PAIR + second


def _double_s(text: str) -> str:
    return text.replace("ß", "ss").replace("ẞ", "SS")


def _with_pairs(
    starts: NDArray[np.intp], ends: NDArray[np.intp], unspaced: NDArray[np.bool_]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    places = np.flatnonzero(unspaced)
    places = places[unspaced[places + 1] | ~unspaced[places - 1]]
    starts = np.concatenate([starts, places])
    ends = np.concatenate([ends, places + 1 + unspaced[places + 1]])
    order = np.argsort(starts, kind="stable")
    return starts[order], ends[order]


@lru_cache(maxsize=2)
def _powers(bits: int) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    powers, inverses = (
        np.cumprod(np.full(1 << bits, base, np.uint32), dtype=np.uint32)
        for base in (_BASE, pow(_BASE, -1, 1 << 32))
    )
    return powers, inverses
