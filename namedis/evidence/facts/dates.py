"""Dates as people write them, in ISO 8601 as far as they are known."""

import re
from datetime import date

from namedis.evidence.facts.lexicon import lexicon

LONGEST_LIFE = 115
_RELIABLE_RECORDS = 1900
_PARTS = re.compile(r"\d+|[^\W\d_]+")
_ISO = re.compile(r"\s*(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:T|\s*$)")


def iso_date(text: str) -> str:
    """The date, or its year alone if day and month could be either way round, or "".

    >>> iso_date("3rd May 1931"), iso_date("05/23/1980"), iso_date("05/06/1980"), iso_date("n/a")
    ('1931-05-03', '1980-05-23', '1980', '')
    """
    iso = _ISO.match(text)
    parts = [part for part in iso.groups() if part] if iso else _PARTS.findall(text[:60].lower())
    years = [part for part in parts if len(part) == 4 and part.isdecimal()]
    if len(years) != 1:
        return ""
    months = [lexicon().months[part] for part in parts if part in lexicon().months]
    numbers = [int(part) for part in parts if len(part) < 3 and part.isdecimal()]
    if not months and parts[0] != years[0]:
        ambiguous = len(set(numbers)) > 1 and max(numbers) <= 12
        numbers = [] if ambiguous else sorted(numbers)
    return _formatted(int(years[0]), [*months[:1], *numbers][:2])


def agree(first: str, second: str) -> bool:
    """Whether two ISO dates can be the same day."""
    return first.startswith(second) or second.startswith(first)


def differ(first: str, second: str) -> bool:
    """Whether two ISO dates are further apart than sources for one event commonly are.

    Sources slip in one part of a full date, and old records are often a year out.

    >>> differ("1950", "1990-01-01"), differ("1931-05-03", "1931-05-04"), differ("1496", "1497")
    (True, False, False)
    """
    years = abs(int(first[:4]) - int(second[:4]))
    parts = list(zip(first.split("-"), second.split("-"), strict=False))
    unequal = sum(one != other for one, other in parts)
    if years == 1 and unequal == 1:
        return len(parts) < 3 and int(max(first, second)[:4]) > _RELIABLE_RECORDS
    return years > 0 or unequal > 1


def _formatted(year: int, month_and_day: list[int]) -> str:
    if not 1000 <= year < 2100:
        return ""
    month, day = [*month_and_day, 1, 1][:2]
    try:
        return date(year, month, day).isoformat()[: 4 + 3 * len(month_and_day)]
    except ValueError:
        return str(year)
