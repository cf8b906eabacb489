"""Find a page's original, and the pages that share its identifiers, in a name of any size."""

from collections.abc import Iterable, Iterator

from namedis.methods.linked.traits import ClusterTraits, Traits
from namedis.pages.copies import is_copy, lookup_keys

_LATEST = 20
"""So many documents are read under one key, which a directory's template may give to thousands."""
_BYTES_PER_KEY, _BYTES_PER_PAGE = 170, 300


class Lookup:
    """The traits of a name's documents, by number, and under their keys."""

    def __init__(self) -> None:
        self.traits: dict[int, Traits] = {}
        self.originals: dict[int, int] = {}
        """For each copy, the document that it repeats. That one is no copy."""
        self._copies: dict[int, set[int]] = {}
        self._holders: dict[int, list[int]] = {}

    def original_of(self, page: Traits) -> int | None:
        """The held document that a page repeats."""
        repeated = (
            self.originals.get(number, number)
            for number in self._under(lookup_keys(page.fingerprint))
            if is_copy(page.fingerprint, (held := self.traits[number]).fingerprint)
            and not ClusterTraits(page).veto(ClusterTraits(held))
        )
        return min(repeated, default=None)

    def sharing_identifier(self, page: Traits) -> list[int]:
        """The latest held documents that give one of a page's personal identifiers."""
        return sorted(self._under(page.identifiers), reverse=True)

    def add(self, number: int, page: Traits, original: int | None) -> None:
        self.traits[number] = page
        for key in _keys(page):
            self._holders.setdefault(key, []).append(number)
        if original is not None:
            self.originals[number] = original
            self._copies.setdefault(original, set()).add(number)

    def heir(self, number: int) -> int | None:
        """The copy that becomes the original if this document is removed."""
        return min(self._copies.get(number, ()), default=None)

    def remove(self, number: int) -> None:
        for key in _keys(self.traits.pop(number)):
            self._holders[key].remove(number)
            if not self._holders[key]:
                del self._holders[key]
        if (original := self.originals.pop(number, None)) is not None:
            self._copies[original].remove(number)
        elif copies := self._copies.pop(number, None):
            copies.remove(heir := min(copies))
            del self.originals[heir]
            self._copies[heir] = copies
            self.originals.update(dict.fromkeys(copies, heir))

    @property
    def nbytes(self) -> int:
        return _BYTES_PER_KEY * len(self._holders) + _BYTES_PER_PAGE * len(self.traits)

    def _under(self, keys: Iterable[int]) -> set[int]:
        return {number for key in keys for number in self._holders.get(key, ())[-_LATEST:]}


def _keys(page: Traits) -> Iterator[int]:
    yield from lookup_keys(page.fingerprint)
    yield from page.identifiers
