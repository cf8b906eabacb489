"""The types of flags: numbers, and ages such as 90s, 30m, 2h, 7d, 4w or 1y."""

import argparse
import re

_UNITS = {"y": 365 * 86400, "w": 7 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}


def age_seconds(text: str) -> int:
    if found := re.fullmatch(r"([1-9]\d{0,8}) ?([smhdwy])", text.strip()):
        return int(found[1]) * _UNITS[found[2]]
    raise argparse.ArgumentTypeError(f"{text!r} is not an age such as 90s, 30m, 2h, 7d or 1y")


def age_text(seconds: int) -> str:
    """
    >>> age_text(age_seconds("48h"))
    '2d'
    """
    return next(f"{seconds // _UNITS[u]}{u}" for u in "dhms" if seconds % _UNITS[u] == 0)


def positive(text: str) -> int:
    """The type of a flag that takes a whole number above zero."""
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def whole_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number under a billion")
    return int(text)
