"""Capitalised phrases: the names of people, places and organisations."""

import numpy as np
from numpy.typing import NDArray

from namedis.pages.layout import Layout
from namedis.text.lexicon import STOP


def capitalised_pairs(layout: Layout) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places of each two capitalised words in a row, an initial between them skipped."""
    proper = layout.capital & (layout.lengths > 1) & (layout.rarities != STOP)
    firsts = (proper & layout.joined).nonzero()[0]
    seconds = firsts + 1
    seconds += (layout.lengths[seconds] == 1) & layout.capital[seconds] & layout.joined[seconds]
    whole = proper[seconds]
    return firsts[whole], seconds[whole]
