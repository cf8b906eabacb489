"""How input is to be read, and what every format is read into."""

import lzma
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar
from zipfile import BadZipFile

from zstandard import ZstdError

from namedis.errors import Rejected
from namedis.evaluation.corpus import CorpusError
from stream.messages.decoding import Record
from stream.messages.mapping import FieldMapping

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`names` are for documents that carry none."""

    names: tuple[str, ...] = ()
    mapping: FieldMapping | None = None
    encoding: str | None = None
    has_watches: Callable[[], bool] = bool
    """Asked about a message with no name, which is of use only if something will route it."""
    discover: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """One record of a file, not yet checked. `origin` says where: "pages.csv:12"."""

    origin: str
    content: bytes | Record
    """JSON, or the fields that a reader has found."""
    found: bool = False
    """A page from a folder or an archive, which may be about anything."""
    watched: bool = False
    """A watch came earlier in the input, so the record needs no name."""

    @property
    def size(self) -> int:
        """Roughly the bytes held."""
        values = [self.content] if isinstance(self.content, bytes) else self.content.values()
        return sum(len(value) for value in values if isinstance(value, str | bytes))

    def problem(self, error: Exception) -> "Problem":
        """What to report if this entry raised. Any crawl has walls, so those are only counted."""
        if not isinstance(error, Rejected):
            return Problem(self.origin, "internal_error", f"Reading the page failed: {error!r}.")
        if self.found and error.reason == "no_content":
            return Problem.tallied(self.origin, error.reason, "Walls and error pages")
        return Problem.of(self.origin, error)


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be used. A `warning` has cost nothing, and does not fail the run."""

    origin: str
    reason: str
    detail: str
    warning: bool = False
    tally: bool = False
    """It is one of many, and only their number is reported."""

    @classmethod
    def of(cls, origin: str, error: Rejected) -> "Problem":
        hint = " If records have none, give --name or --map name=FIELD."
        return cls(origin, error.reason, error.detail + hint * (error.reason == "missing_name"))

    @classmethod
    def tallied(cls, origin: str, reason: str, things: str) -> "Problem":
        return cls(origin, reason, things, warning=True, tally=True)

    @classmethod
    def in_corpus(cls, path: object, error: CorpusError) -> "Problem":
        return cls(str(path), "unreadable", str(error).removeprefix(f"{path}: "))

    def __str__(self) -> str:
        return f"{self.origin}: {self.detail} [{self.reason}]"


def with_totals(items: Iterable[Item | Problem]) -> Iterator[Item | Problem]:
    """The items, with one warning at the end for each kind of tallied problem."""
    firsts: dict[str, Problem] = {}
    counts: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Problem) and item.tally:
            firsts.setdefault(item.detail, item)
            counts[item.detail] += 1
        else:
            yield item
    for things, first in firsts.items():
        detail = f"{things}: {counts[things]:,}, of which this is the first."
        yield replace(first, detail=detail, tally=False)


class UnreadableFile(Exception):
    """The rest of a file cannot be read. What came before stands."""


_BAD_PACKING = (zlib.error, lzma.LZMAError, ZstdError, BadZipFile)
DAMAGE = (UnreadableFile, OSError, EOFError, UnicodeError, *_BAD_PACKING)
"""What reading a file can raise."""


def cause(error: Exception) -> str:
    """One of `DAMAGE`, for a sentence."""
    if isinstance(error, EOFError):
        return "The packed file is cut short"
    if isinstance(error, _BAD_PACKING):
        return "The packed file is damaged"
    return str(getattr(error, "strerror", None) or error).rstrip(".")
