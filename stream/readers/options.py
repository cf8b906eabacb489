"""How input is to be read."""

from collections.abc import Callable
from dataclasses import dataclass

from stream.messages.mapping import FieldMapping


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """`names` are for documents that carry none."""

    names: tuple[str, ...] = ()
    mapping: FieldMapping | None = None
    encoding: str | None = None
    has_watches: Callable[[], bool] = bool
    """Asked about a message with no name, which is of use only if something will route it."""
    discover: bool = False
