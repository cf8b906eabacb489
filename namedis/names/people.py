"""Find the people whom a page names in two words or more, with no list to go by."""

from typing import NamedTuple

from namedis.pages.layout import Layout
from namedis.text.lexicon import STOP


class NamedPerson(NamedTuple):
    """Somebody whom a page names. Places are counted in words."""

    name: str
    """In its base form, without a title."""
    mention: str
    """The name as the page first writes it in full."""
    spans: tuple[tuple[int, int], ...]
    """The first word of each mention in full, and the word after its last."""
    places: tuple[int, ...]
    """The surname of every mention, in full or alone."""


def find_people(layout: Layout) -> tuple[NamedPerson, ...]:
    """Everybody, in the order of their first mention: two capitalised words that stand alone."""
    tokens = layout.tokens
    proper = (layout.capital & (layout.lengths > 1) & (layout.rarities != STOP))[: layout.words]
    firsts = (proper[:-1] & proper[1:] & layout.joined[: len(proper[1:])]).nonzero()[0].tolist()
    paired, found = set(firsts), dict[str, list[int]]()
    for first in firsts:
        if paired.isdisjoint((first - 1, first + 1)):
            written = tokens.text[tokens.starts[first] : tokens.ends[first + 1]]
            found.setdefault(" ".join(written.split()), []).append(first)
    return tuple(
        NamedPerson(name, name, tuple((at, at + 2) for at in run), tuple(at + 1 for at in run))
        for name, run in found.items()
    )
