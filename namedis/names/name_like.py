"""Pick out, with array operations, the words of a page that may be part of a person's name."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.names.page_words import UNCOMMON
from namedis.names.spelt_out import MAX_BEFORE_SURNAME
from namedis.pages.layout import Layout
from namedis.text.characters import UNSPACED, code_points
from namedis.text.lexicon import STOP

_FIRST_WITHOUT_CAPITALS = 0x0590
_JOINS, _ENDS_A_NAME = (np.isin(np.arange(256), list(marks)) for marks in (b"-'._+", b",;:|\f"))
_FEW_CAPITALS = 0.02
_MAX_PARTICLES = 2


class NameLike(NamedTuple):
    """Such words, in order."""

    places: NDArray[np.intp]
    first: NDArray[np.intp]
    """If this word is a surname, the index of the first that could be in one name with it."""
    end: NDArray[np.intp]
    """The index after the last such word."""


def name_like(layout: Layout) -> NameLike:
    """Capitalised words, those of scripts without capitals, and uncommon pairs in lower case."""
    tokens, count = layout.tokens, layout.words
    codes = code_points(tokens.text)
    starts = tokens.starts[:count]
    chosen = layout.capital[:count] | (codes.take(starts) >= _FIRST_WITHOUT_CAPITALS)
    chosen[1:] |= chosen[:-1] & _JOINS.take(codes.take(starts[1:] - 1), mode="clip")
    chosen |= np.count_nonzero(chosen) < _FEW_CAPITALS * count
    pairs = _uncommon_pairs(layout)
    chosen[1:] |= pairs
    chosen[:-1] |= pairs
    places = (chosen & (tokens.kinds.take(starts) != UNSPACED)).nonzero()[0]
    order = np.arange(len(places))
    steps = places[1:] - places[:-1]
    # Between two of the words may stand particles, but no comma and no stop word.
    opens = np.ones(len(places), bool)
    opens[1:] = _ENDS_A_NAME.take(codes.take(tokens.ends.take(places[:-1])), mode="clip")
    opens[1:] |= (steps > 1) & (layout.rarities.take(places[1:] - 1) == STOP)
    opens[1:] |= steps > 1 + _MAX_PARTICLES
    first = np.maximum(np.maximum.accumulate(order * opens), order - MAX_BEFORE_SURNAME)
    # The neighbours always count: "Novak, Maria", or a table's cells.
    first[1:] = np.minimum(first[1:], order[1:] - (steps == 1))
    return NameLike(places, first, places.searchsorted(places + 2, "right"))


def _uncommon_pairs(layout: Layout) -> NDArray[np.bool_]:
    """For each word but the last, whether it and the next, in lower case, may be a name."""
    rarities = layout.rarities[: layout.words]
    rare, fairly_rare = rarities >= UNCOMMON, rarities >= UNCOMMON - 15
    pairs = (rare[:-1] & fairly_rare[1:]) | (fairly_rare[:-1] & rare[1:])
    found: NDArray[np.bool_] = pairs & ~layout.capital[1 : layout.words]
    return found
