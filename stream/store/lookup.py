"""Find names by any of their words.

Each partition has a sorted set of `TERM NAME` for the names that have documents (`terms`), and one
for the names that are watched (`watched_terms`). A term holds no space, so byte order lists the
names of one term together, and ahead of the terms that only begin with it.
"""

import heapq
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any, Literal

from more_itertools import unique_everseen
from redis import Redis

from stream.servers.redis import ask_each
from stream.store.keys import Keys

Index = Literal["terms", "watched_terms"]

_WORD = re.compile(r"[^\s,.;:'\"“”„«»()\[\]/・·-]+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3]{2,12}")
_PAGE = 200


def words_of(name: str) -> list[str]:
    """The words of a normalised name. Where a script has no spaces, one may start anywhere.

    >>> words_of("ann o'dell-roe"), words_of("王小明")
    (['ann', 'o', 'dell', 'roe'], ['王小明', '小明', '明'])
    """
    words = _WORD.findall(name)
    ends = (word[n:] for word in words if _UNSPACED.fullmatch(word) for n in range(1, len(word)))
    return list(dict.fromkeys(chain(words, ends)))


def term_entries(name: str) -> list[str]:
    """What lists a name in an index. Part of the stored format."""
    return [f"{term} {name}" for term in words_of(name) or ["."]]


class TermIndex:
    """Reads one index. Its cost follows the length of the answer, not the number of names."""

    def __init__(self, client: Redis, keys: Keys, index: Index) -> None:
        self._client = client
        self._keys = keys.of_all(index)

    def having(self, text: str) -> Iterator[str]:
        """The names in which each word of a normalised text begins a word, whole words first."""
        wanted = _WORD.findall(text)
        if not wanted:
            return
        rarest = min(wanted, key=self._count) if len(wanted) > 1 else wanted[0]
        for name in self.beginning(rarest):
            own = words_of(name)
            if all(any(word.startswith(each) for word in own) for each in wanted):
                yield name

    def under(self, term: str) -> Iterator[str]:
        """The names that are listed under exactly this term, in byte order."""
        return self.beginning(f"{term} ")

    def beginning(self, start: str) -> Iterator[str]:
        """The names that have a term with this beginning, each once."""
        low, high = _span(start)
        firsts = ask_each(self._client, self._keys, "zrangebylex", low, high, 0, _PAGE)
        parts = (self._rest(key, page, high) for key, page in zip(self._keys, firsts, strict=True))
        return unique_everseen(entry.decode().partition(" ")[2] for entry in heapq.merge(*parts))

    def near(self, term: str, limit: int) -> set[str]:
        """The names of up to `limit` entries on each side of a term, from each partition."""
        after = ask_each(self._client, self._keys, "zrangebylex", f"[{term}", "+", 0, limit)
        before = ask_each(self._client, self._keys, "zrevrangebylex", f"({term}", "-", 0, limit)
        return {entry.decode().partition(" ")[2] for page in before + after for entry in page}

    def _rest(self, key: str, page: Any, high: bytes) -> Iterator[bytes]:
        yield from page
        while len(page) == _PAGE:
            page = self._client.zrangebylex(key, b"(" + page[-1], high, 0, _PAGE)
            yield from page

    def _count(self, start: str) -> int:
        return sum(ask_each(self._client, self._keys, "zlexcount", *_span(start)))


def _span(start: str) -> tuple[bytes, bytes]:
    """No byte of UTF-8 is 0xff, so it ends the range of all that begins with a text."""
    return b"[" + start.encode(), b"(" + start.encode() + b"\xff"
