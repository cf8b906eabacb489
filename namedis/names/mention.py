"""One mention of a name in a page. Places are counted in words."""

import msgspec

SURNAME_ALONE, WITH_INITIAL, FULL = range(3)
"""The kinds of mention. An initial before a common surname counts as the surname alone."""


class Mention(msgspec.Struct, frozen=True, gc=False):
    kind: int
    first: int
    last: int
    given: range = range(0)
    """The given name or its initial."""
    middle: range = range(0)
    """The middle names and initials."""
    spelt_out: bool = True
    """If not, each letter of `given` is an initial."""


class Surname(msgspec.Struct, frozen=True, gc=False):
    """The name's surname at one place."""

    first: int
    last: int
    cases: int
    """As `inflection.agreement` gives them."""
