"""Names filed under pairs of keys, and the look-up of those in scripts without spaces."""

import re
import sys
from collections.abc import Iterator

from namedis.names.pattern import Pattern
from namedis.names.unspaced import LETTERS, SEPARATORS, simplified

_UNSPACED_RUN = re.compile(f"[{LETTERS}](?:[{SEPARATORS}]{{0,2}}[{LETTERS}]){{0,5000}}")
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)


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


class UnspacedNames:
    """Names in scripts without spaces, filed by their first two characters and the rest."""

    def __init__(self) -> None:
        self._index = NameIndex()
        self._lengths: set[int] = set()

    def add(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was new."""
        self._lengths.add(len(pattern.unspaced))
        return self._index.add([(pattern.unspaced[:2], pattern.unspaced[2:])], name)

    def remove(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was there."""
        return self._index.remove([(pattern.unspaced[:2], pattern.unspaced[2:])], name)

    def candidates(self, text: str) -> Iterator[tuple[str, str]]:
        """The names whose characters stand in a run of such a script, each with that run."""
        index, longest = self._index, max(self._lengths, default=0)
        for run in _UNSPACED_RUN.findall(text) if index and not text.isascii() else ():
            bare = simplified(run).translate(_NO_SEPARATORS)
            starts = [
                at for at in range(len(bare)) if bare[at : at + 2] in index or bare[at] in index
            ]
            tails = dict.fromkeys(bare[at : at + longest] for at in starts)
            keys = dict.fromkeys(tail[:length] for tail in tails for length in self._lengths)
            for key in keys:
                yield from ((name, run) for name in index.get(key[:2], {}).get(key[2:], ()))
