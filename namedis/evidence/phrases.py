"""Capitalised phrases: the names of people, places and organisations."""

import numpy as np
from numpy.typing import NDArray

from namedis.pages.layout import Layout
from namedis.text.lexicon import STOP

MAX_PEOPLE = 96


def capitalised_pairs(layout: Layout) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places of each two capitalised words in a row, an initial between them skipped."""
    proper = layout.capital & (layout.lengths > 1) & (layout.rarities != STOP)
    firsts = (proper & layout.joined).nonzero()[0]
    seconds = firsts + 1
    seconds += (layout.lengths[seconds] == 1) & layout.capital[seconds] & layout.joined[seconds]
    whole = proper[seconds]
    return firsts[whole], seconds[whole]


def pack_people(layout: Layout, firsts: NDArray[np.intp], seconds: NDArray[np.intp]) -> bytes:
    """The pairs that stand alone, as a person's name does, packed. The rarer ones are kept."""
    chained = seconds[:-1] == firsts[1:]
    alone = np.ones(len(firsts), bool)
    alone[1:] &= ~chained
    alone[:-1] &= ~chained
    terms = layout.tokens.terms
    names = terms[firsts[alone]].astype("<u8") << np.uint64(32) | terms[seconds[alone]]
    if len(names) > MAX_PEOPLE:
        commonest = np.minimum(layout.rarities[firsts[alone]], layout.rarities[seconds[alone]])
        names = names[np.argsort(commonest, kind="stable")[-MAX_PEOPLE:]]
    names.sort()
    distinct = np.ones(len(names), bool)
    distinct[1:] = names[1:] != names[:-1]
    return bytes(names[distinct])
