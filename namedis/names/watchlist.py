"""Which of many names a page mentions, at a cost that does not follow their number."""

from collections.abc import Iterable

from namedis.names.finder import find_mentions, is_named_at
from namedis.names.index import NameIndex
from namedis.names.keyed_page import keyed_page
from namedis.names.pattern import make_pattern
from namedis.names.unspaced import UnspacedNames
from namedis.pages.layout import Layout


class Watchlist:
    """Names to look for. An index picks those that a page may mention, and the grammar decides.

    >>> from namedis.pages.layout import Page, lay_out
    >>> watched = Watchlist(["maria novak", "ana ruiz", "nigel hart"])
    >>> watched.mentioned(lay_out(Page("", "", "NOVÁK, Maria. Ivo Ruiz. С Найджелом Хартом.")))
    ['maria novak', 'nigel hart']
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: set[str] = set()
        self._by_sound, self._unspaced = NameIndex(), UnspacedNames()
        for name in names:
            self.add(name)

    def __len__(self) -> int:
        return len(self._names)

    def add(self, name: str) -> None:
        """Look for a name from now on. Adding it again changes nothing."""
        if name not in self._names:
            self._names.add(name)
            pattern = make_pattern(name)
            self._by_sound.add(name, pattern)
            self._unspaced.add(name, pattern.unspaced)

    def remove(self, name: str) -> None:
        """Stop looking for a name, if it was added."""
        if name in self._names:
            self._names.remove(name)
            self._by_sound.remove(name)
            self._unspaced.remove(name, make_pattern(name).unspaced)

    def mentioned(self, layout: Layout) -> list[str]:
        """The names, as they were added, that the page has with more than the surname."""
        if not self._names:
            return []
        page = keyed_page(layout)
        found = dict.fromkeys(self._unspaced.mentioned(page.words.text), True)
        checked = set()
        for name, spot in self._by_sound.candidates(page):
            if name not in found and (context := (name, page.context(spot))) not in checked:
                checked.add(context)
                if (named := is_named_at(page, name, spot)) is not False:
                    found[name] = named or find_mentions(layout, name).named
        return sorted(name for name, named in found.items() if named)
