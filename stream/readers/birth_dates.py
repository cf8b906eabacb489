"""Dates of birth as spreadsheets write them. One that has two readings is refused."""

import re
from collections.abc import Iterable

from namedis import fields
from namedis.dates import iso_time

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_TIME = re.compile(r"[ T]+\d{1,2}:\d\d.*")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
_MONTH_NAMED = re.compile(
    r"(?:[a-z]+day, )?(?:(\d\d?)(?:st|nd|rd|th|\.)?[- /])?([a-z]{3})[a-z]*\.?[- /]"
    r"(?:(\d\d?)(?:st|nd|rd|th)?,? )?(\d{4})"
)
_YEAR_AS_NUMBER = re.compile(r"(\d),?(\d{3})(?:[.,]0+)?")


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What a column's dates, such as 25/07/1971, show of their order. None if they do not agree."""
    orders = set()
    for found in filter(None, (_YEAR_LAST.match(date.strip()) for date in dates)):
        first, second = int(found[1]), int(found[3])
        if (first > 12) != (second > 12):
            orders.add(first > 12)
    return orders.pop() if len(orders) == 1 else None


def iso_birth_date(value: object, day_first: bool | None) -> object:
    """The date in ISO 8601 if its form is known, or else the value. Raises `Rejected`.

    >>> [iso_birth_date(date, None) for date in ("25/7/1971", "1.2.1971", "Feb 1, 1971", "1971.0")]
    ['1971-07-25', '1971-02-01', '1971-02-01', '1971']
    """
    text = _TIME.sub("", value.strip()).lower() if isinstance(value, str) else ""
    if found := _YEAR_AS_NUMBER.fullmatch(text):
        return found[1] + found[2]
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = found.groups()
    elif found := _YEAR_LAST.fullmatch(text):
        (day, month), year = _day_and_month(found, day_first), found[4]
    elif (found := _MONTH_NAMED.fullmatch(text)) and found[2] in _MONTHS:
        year, month, day = found[4], str(_MONTHS.index(found[2]) + 1), found[1] or found[3]
    else:
        return value
    date = "-".join(part.zfill(2) for part in (year, month, day) if part)
    return date if iso_time(date) else value


def _day_and_month(found: re.Match[str], day_first: bool | None) -> tuple[str, str]:
    first, separator, second, year = found.groups()
    if (int(first) > 12) != (int(second) > 12):
        day_first = int(first) > 12
    elif day_first is None and (separator == "." or int(first) == int(second)):
        day_first = True
    if day_first is None:
        ways = (f"{year}-{a:0>2}-{b:0>2}" for a, b in ((second, first), (first, second)))
        cause = f"is {found[0]}, whose day and month are unclear; write {' or '.join(ways)}"
        raise fields.invalid("born", cause)
    return (first, second) if day_first else (second, first)
