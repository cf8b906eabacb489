"""An alert says that one document may be about one watched person."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal, TypeAlias, get_args

import msgspec

from namedis.watches.explanation import Evidence

Status: TypeAlias = Literal["open", "confirmed", "dismissed"]
Event: TypeAlias = Literal["raised", "changed", "withdrawn"]

STATUSES: tuple[Status, ...] = get_args(Status)
MATCH = 0.5
"""From this confidence an alert is a match."""
_IDENTITY = ("watch", "document", "epoch", "version", "event")
_WHERE_KNOWN = ("url", "title", "published", "meta", "copy_of", "by", "note", "decided")


@dataclass(frozen=True, slots=True)
class Alert:
    """One message of the `alerts` topic. A withdrawn alert has only the first five fields."""

    watch: str
    document: str
    epoch: int
    version: int
    """Counted for each watch."""
    event: Event
    confidence: float = 0.0
    """The probability that this document is about that person."""
    name: str = ""
    cluster: str = ""
    url: str = ""
    title: str = ""
    published: str = ""
    meta: dict[str, Any] = field(default_factory=dict, hash=False)
    copy_of: str = ""
    mention: str = ""
    """The name as the document writes it."""
    passage: str = ""
    """The sentences that say what the document tells of the person."""
    agreeing: tuple[Evidence, ...] = ()
    conflicting: tuple[Evidence, ...] = ()
    raised: str = ""
    decision: Status = "open"
    by: str = ""
    note: str = ""
    decided: str = ""

    @property
    def is_match(self) -> bool:
        return self.confidence >= MATCH

    def message(self) -> dict[str, Any]:
        """The wire form, for `orjson.dumps`."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        if self.event == "withdrawn":
            return {key: fields[key] for key in _IDENTITY}
        return {key: value for key, value in fields.items() if value or key not in _WHERE_KNOWN}


class Sighting(msgspec.Struct, frozen=True, array_like=True):
    """What one of a watch's names knows of a document. The order of the fields is stored."""

    name: str
    document: str
    confidence: float = 0.0
    cluster: str = ""
    """Empty while a rebuilt inbox waits to hear from the name."""
    url: str = ""
    title: str = ""
    published: str = ""
    meta: str = ""
    copy_of: str = ""
    mention: str = ""
    passage: str = ""
    agreeing: tuple[Evidence, ...] = ()
    conflicting: tuple[Evidence, ...] = ()
    dormant: bool = False
    """The watch no longer has this name."""


def grade(confidence: float, least: float = 0.1, match: float = MATCH) -> int:
    """0 for no alert, 1 for a possible match, 2 for a match, and 3 for a judged one."""
    return (confidence >= least) + (confidence >= match) + (confidence >= 1)


def timestamp(milliseconds: int) -> str:
    """A time in ISO 8601.

    >>> timestamp(1_790_000_000_250)
    '2026-09-21T14:13:20.250Z'
    """
    moment = datetime.fromtimestamp(milliseconds / 1000, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
