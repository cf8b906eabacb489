"""The places in a page at which a name's surname may stand."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.page_words import PageWords
from namedis.names.spelling import ATTACHED, spelling, without_attached, written_as
from namedis.text.tokens import tokenise

_AFTER_FIRST = {"a": "ae", "o": "e", "u": "e", "d": "j"}
"""Second letters that a spelling leaves out, as the e of "Oezil"."""
_LIGATURES = "ÆŒÞÐ"


def surname_places(words: PageWords, roots: tuple[str, ...]) -> list[int]:
    """The words that start with one of the roots. Arrays pick those with its first two letters."""
    tokens, text, starts, ends = words.layout.tokens, words.text, words.starts, words.ends
    firsts, seconds = _opening_letters(roots)
    places = among(tokens.values.take(tokens.starts[: words.count]), firsts).nonzero()[0]
    if seconds and len(places) > 8:
        places = places[among(tokens.values.take(tokens.starts.take(places) + 1), seconds)]
    if _takes_attached(roots):
        return [place for place in places.tolist() if _has_root(words.spelt(place), roots)]
    return [p for p in places.tolist() if spelling(text[starts[p] : ends[p]]).startswith(roots)]


def among(values: NDArray[np.uint32], few: list[int]) -> NDArray[np.bool_]:
    """`np.isin` for a handful of values, at a fraction of its cost."""
    found: NDArray[np.bool_] = values == few[0]
    for value in few[1:]:
        found |= values == value
    return found


def _takes_attached(roots: tuple[str, ...]) -> bool:
    return "\u05d0" <= roots[0] < "\u0700"


def _has_root(word: str, roots: tuple[str, ...]) -> bool:
    return any(bare.startswith(roots) for bare in (word, *without_attached(word)))


@lru_cache(maxsize=4096)
def _opening_letters(roots: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The `Tokens.values` of the possible first letters, and of the second if they are Latin."""
    firsts = "".join(root[0] for root in roots) + ATTACHED * _takes_attached(roots)
    seconds = ""
    if all(root.isascii() and len(root) > 1 for root in roots):
        for root in roots:
            # Þ is one letter for "th".
            seconds += root[1 : 2 + root.startswith("th")] + _AFTER_FIRST.get(root[0], "")
    return sorted(set().union(*map(letter_values, firsts))), sorted(
        set().union(*map(letter_values, seconds))
    )


@lru_cache(maxsize=1024)
def letter_values(letter: str) -> set[int]:
    """Of a letter and of those spelt as it. Archaic ones are left out, since each costs a pass."""
    usual = [c for c in written_as().get(letter, "") if c in _LIGATURES or "\u0386" <= c < "\u0700"]
    tokens = tokenise(" ".join([letter, *usual]))
    return set(tokens.values[[1, *tokens.starts]].tolist())
