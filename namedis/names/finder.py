"""Find the name in a page, in the forms that people write it."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.normal import normalise_name
from namedis.names.parts import name_words
from namedis.pages.layout import Layout
from namedis.text.characters import UNSPACED
from namedis.text.tokens import Tokens, tokenise

_AROUND = np.arange(-3, 2)[:, None]
_LATIN_END = "\u024f"


@dataclass(frozen=True, slots=True, eq=False)
class Mentions:
    """Where the name is. Places are those of the surname, counted in words."""

    places: NDArray[np.intp]
    """Every mention: in full, with an initial ("Novak, M."), or by the surname alone."""
    full: NDArray[np.intp]
    """Those with the given name: "Maria Novak", "Maria J. Novak", "Novak, Maria"."""
    own: NDArray[np.bool_]
    """For each word of the page, whether it is a word of the name."""
    middle: str


def find_mentions(layout: Layout, name: str) -> Mentions:
    """Find a name. Its surname after another given name is a relative's, and does not count."""
    tokens, parts = layout.tokens, _parts(name)
    matches = [_matches(tokens, part) for part in parts] or [np.zeros(len(tokens), bool)]
    own = np.logical_or.reduce(matches)
    surnames = matches[-1][: layout.words].nonzero()[0]
    if len(parts) < 2 or not len(surnames):
        return Mentions(surnames, surnames, own, "")
    # A row for each of the three words before a surname, itself, and the word after it.
    around = surnames + _AROUND
    present = (around >= 0) & (around < layout.words)
    around *= present
    given, joined = matches[0][around] & present, layout.joined[around] & present
    capital, single = layout.capital[around], layout.lengths[around] == 1
    between = joined & (capital | single | own[around] | (parts[-1].kinds[1] == UNSPACED))
    with_middle = given[1] & joined[1] & between[2]
    full = given[2] | given[4] | with_middle | given[0] & joined[0] & between[1] & between[2]
    initial = single & (tokens.values[tokens.starts[around]] == parts[0].values[1])
    alone = ~(capital[2] & joined[2]) | own[around[2]] | _is_title(tokens.terms[around[2]])
    found = full | alone | initial[2] | initial[4] | initial[1] & single[2]
    middles = around[2, with_middle & capital[2] & ~given[2]]
    return Mentions(surnames[found], surnames[full], own, _only_initial(tokens, middles))


def _is_title(terms: NDArray[np.uint32]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (terms == _titles()).any(axis=0)
    return found


@cache
def _titles() -> NDArray[np.uint32]:
    return tokenise("mr mrs ms miss dr prof professor sir").terms[:, None]


@lru_cache(maxsize=1024)
def _parts(name: str) -> tuple[Tokens, ...]:
    words = " ".join(name_words(normalise_name(name)))
    for joiner in "-'’·・":
        words = words.replace(joiner, " ")
    return tuple(part for part in map(tokenise, words.split()) if len(part))


def _matches(tokens: Tokens, part: Tokens) -> NDArray[np.bool_]:
    """The words that are one part of the name."""
    word = part.text.strip()
    unspaced = part.kinds[1] == UNSPACED
    if not unspaced and (word[0] <= _LATIN_END or len(word) < 4):
        exact: NDArray[np.bool_] = tokens.terms == part.terms[0]
        return exact
    # Other scripts inflect a name, attach particles to it, or run it into its sentence.
    stem = part.values[1:-2] if unspaced or len(word) < 5 else part.values[1:-3]
    places = np.flatnonzero(tokens.values[: -len(stem)] == stem[0])
    for offset, value in enumerate(stem):
        places = places[tokens.values[places + offset] == value]
    found = np.zeros(len(tokens), bool)
    for offset in range(len(stem) if unspaced else 1):
        found[tokens.starts.searchsorted(places + offset, "right") - 1] = True
    return found


def _only_initial(tokens: Tokens, places: NDArray[np.intp]) -> str:
    initials = {tokens.text[start] for start in tokens.starts[places[:50]].tolist()}
    return normalise_name(initials.pop()) if len(initials) == 1 else ""
