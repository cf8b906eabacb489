"""Keep text from pages harmless on a terminal, in logs and in a spreadsheet."""

import re

# Control characters, line separators, direction overrides and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def printable(text: str) -> str:
    r"""Spell out what a terminal would act on.

    >>> printable("a\x1b[2J\nb")
    'a\\x1b[2J\\nb'
    """
    return _ACTIVE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula. After an apostrophe it is text."""
    return ("'" if text.lstrip().startswith(_FORMULA_STARTS) else "") + printable(text)


def percent(share: float | None) -> str:
    """Only a judgement makes anything certain, so nothing else is rounded up to it.

    >>> percent(0.999), percent(1.0), percent(None)
    ('99%', '100%', '')
    """
    return "" if share is None else f"{min(share, 0.99) if share < 1 else 1:.0%}"
