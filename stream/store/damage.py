"""Tell a damaged value from a server that is away, and from a write that was under way."""

import struct
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec
import zstandard
from redis.exceptions import ResponseError

DAMAGE = (
    LookupError,
    TypeError,
    ValueError,
    struct.error,
    zlib.error,
    msgspec.DecodeError,
    zstandard.ZstdError,
    ResponseError,
)


@dataclass(frozen=True, slots=True)
class Finding:
    """A broken invariant."""

    invariant: str
    """A stable code, listed in the manual."""
    subject: str
    """A name, a partition, a topic or a key."""
    detail: str


def confirmed(subject: str, look: Callable[[], Iterable[Finding]]) -> list[Finding]:
    """What three looks in a row all find.

    A look makes several reads, and a worker may write between two of them. But what it then gets
    wrong is about one document or one state of a name, which the next look no longer has.
    """
    found = _attempt(subject, look)
    for _ in range(2):
        again = set(_attempt(subject, look) if found else ())
        found = [finding for finding in found if finding in again]
    return found


def _attempt(subject: str, look: Callable[[], Iterable[Finding]]) -> list[Finding]:
    found: list[Finding] = []
    try:
        found.extend(look())
    except DAMAGE as error:
        if isinstance(error, ResponseError) and "WRONGTYPE" not in str(error):
            raise
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        found.append(Finding("unreadable", subject, f"A value cannot be read ({cause})."))
    return found
