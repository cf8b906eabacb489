"""Which of many names a page mentions, at a cost that does not follow their number."""

from collections.abc import Iterable
from itertools import islice

from namedis.names.candidates import spaced_candidates, spaced_keys
from namedis.names.grammar import mention_at
from namedis.names.index import NameIndex, unspaced_candidates, unspaced_keys
from namedis.names.page_words import PageWords
from namedis.names.pattern import make_pattern, pattern_of
from namedis.names.unspaced import occurrences
from namedis.pages.layout import lay_out
from namedis.pages.page import Page

MAX_SEARCHED = 2_000_000
"""Characters of a page's body."""
_MAX_CHECKS = 30_000
"""Of a name against a place. It bounds the time that a page which is made to be slow can take."""


class Watchlist:
    """Names to look for. An index picks those that a page may mention, and the finder decides.

    >>> watched = Watchlist(["maria novak", "ana ruiz"])
    >>> watched.mentioned(Page("", "", "Chair: NOVÁK, Maria. Treasurer: Ivo Ruiz."))
    ['maria novak']
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._spaced, self._unspaced = NameIndex(), NameIndex()
        self._size = 0
        for name in names:
            self.add(name)

    def __len__(self) -> int:
        return self._size

    def add(self, name: str) -> None:
        """Look for a name from now on. Adding it again changes nothing."""
        index, keys = self._filed(name)
        self._size += index.add(keys, name)

    def remove(self, name: str) -> None:
        """Stop looking for a name, if it was added."""
        index, keys = self._filed(name)
        self._size -= index.remove(keys, name)

    def mentioned(self, page: Page) -> list[str]:
        """The names, as they were added, that the page has in full or with an initial."""
        if not self._size:
            return []
        words = PageWords(
            lay_out(Page(page.title, page.snippet, page.body[:MAX_SEARCHED]), ("", ""))
        )
        found = set()
        for place, name in islice(spaced_candidates(self._spaced, words), _MAX_CHECKS):
            if name not in found:
                mention = mention_at(words, pattern_of(name), place)
                if mention and mention.kind:
                    found.add(name)
        for name, around in islice(unspaced_candidates(self._unspaced, words.text), _MAX_CHECKS):
            if name not in found and any(
                occurrences(words.text, pattern_of(name).unspaced, around)
            ):
                found.add(name)
        return sorted(found)

    def _filed(self, name: str) -> tuple[NameIndex, list[tuple[str, str]]]:
        pattern = make_pattern(name)
        if pattern.unspaced:
            return self._unspaced, unspaced_keys(pattern.unspaced)
        return self._spaced, spaced_keys(pattern)
