"""One mention of a name in a page. Places are counted in words."""

from enum import IntEnum
from typing import NamedTuple


class Kind(IntEnum):
    """How much of the name a mention has."""

    SURNAME = 0
    INITIAL = 1
    FULL = 2


class Mention(NamedTuple):
    kind: Kind
    first: int
    last: int
    given: range = range(0)
    """The given name or its initial."""
    middle: range = range(0)
    """The middle names and initials."""
    spelt_out: bool = True
    """If not, each letter of `given` is an initial."""


class Surname(NamedTuple):
    """The name's surname at one place."""

    first: int
    last: int
    cases: int
    """As `inflection.agreement` gives them."""
