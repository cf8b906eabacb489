"""Which of many names a page mentions, at a cost that does not follow their number."""

from collections.abc import Iterable
from itertools import islice

from namedis.names.candidates import SpacedNames
from namedis.names.grammar import mention_at
from namedis.names.index import UnspacedNames
from namedis.names.page_words import PageWords
from namedis.names.pattern import make_pattern, pattern_of
from namedis.names.unspaced import occurrences
from namedis.pages.layout import Layout

_MAX_CHECKS = 15_000
"""Of a name against a place. It bounds the time that a page which is made to be slow can take."""


class Watchlist:
    """Names to look for. An index picks those that a page may mention, and the finder decides.

    >>> watched = Watchlist(["maria novak", "ana ruiz"])
    >>> from namedis.pages.layout import Page, lay_out
    >>> watched.mentioned(lay_out(Page("", "", "Chair: NOVÁK, Maria. Treasurer: Ivo Ruiz.")))
    ['maria novak']
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._spaced, self._unspaced = SpacedNames(), UnspacedNames()
        self._size = 0
        for name in names:
            self.add(name)

    def __len__(self) -> int:
        return self._size

    def add(self, name: str) -> None:
        """Look for a name from now on. Adding it again changes nothing."""
        pattern = make_pattern(name)
        self._size += (self._unspaced if pattern.unspaced else self._spaced).add(name, pattern)

    def remove(self, name: str) -> None:
        """Stop looking for a name, if it was added."""
        pattern = make_pattern(name)
        self._size -= (self._unspaced if pattern.unspaced else self._spaced).remove(name, pattern)

    def mentioned(self, layout: Layout) -> list[str]:
        """The names, as they were added, that the page has with more than the surname."""
        if not self._size:
            return []
        words = PageWords(layout)
        found = set()
        for place, name in islice(self._spaced.candidates(words), _MAX_CHECKS):
            mention = None if name in found else mention_at(words, pattern_of(name), place)
            if mention and mention.kind:
                found.add(name)
        for name, run in islice(self._unspaced.candidates(words.text), _MAX_CHECKS):
            if name not in found and any(occurrences(run, pattern_of(name).unspaced)):
                found.add(name)
        return sorted(found)
