"""Names filed under pairs of keys, and the look-up of those in scripts without spaces."""

import re
import sys
from collections.abc import Iterator

from namedis.names.unspaced import LETTERS, SEPARATORS, simplified

_UNSPACED_RUN = re.compile(f"[{LETTERS}](?:[{SEPARATORS}]{{0,2}}[{LETTERS}]){{0,5000}}")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_LONGEST_UNSPACED = 40


class NameIndex(dict[str, dict[str, tuple[str, ...]]]):
    """Names under pairs of keys, such as the roots of the surname and of the given name."""

    def add(self, keys: list[tuple[str, str]], name: str) -> bool:
        """Whether the name was new."""
        if not keys or self._has(keys[0], name):
            return False
        for outer, inner in keys:
            names = self.setdefault(outer, {})
            names[sys.intern(inner)] = (*names.get(inner, ()), name)
        return True

    def remove(self, keys: list[tuple[str, str]], name: str) -> bool:
        """Whether the name was there."""
        if not keys or not self._has(keys[0], name):
            return False
        for outer, inner in keys:
            names = self[outer]
            if others := tuple(other for other in names.pop(inner) if other != name):
                names[inner] = others
            elif not names:
                del self[outer]
        return True

    def _has(self, key: tuple[str, str], name: str) -> bool:
        return name in self.get(key[0], {}).get(key[1], ())


def unspaced_keys(name: str) -> list[tuple[str, str]]:
    """The first two characters, and the rest."""
    return [(name[:2], name[2:])]


def unspaced_candidates(index: NameIndex, text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """The names whose characters stand in a run of the text, with that run's start and end."""
    for found in _UNSPACED_RUN.finditer(text) if index and not text.isascii() else ():
        run = simplified(found[0]).translate(_NO_SEPARATORS)
        names: dict[str, None] = {}
        for size in (1, 2):
            for offset in [at for at in range(len(run)) if run[at : at + size] in index]:
                by_rest, end = index[run[offset : offset + size]], offset + size
                for stop in range(end, min(end + _LONGEST_UNSPACED, len(run)) + 1):
                    names.update(dict.fromkeys(by_rest.get(run[end:stop], ())))
        yield from ((name, found.span()) for name in names)
