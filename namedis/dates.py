"""Dates as people and programs write them, turned into ISO 8601 as far as they are known.

A *date* here is a year, a month or a day: "1971", "1971-02" or "1971-02-01". A *span* is two
dates with a slash between them, "1968/1972", and means some day from the first to the last.

Where day and month could be either way round, nothing is guessed: `possible_dates` gives both
readings, `iso_date` the year alone, and `iso_time` nothing.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from numbers import Integral

LONGEST_LIFE = 115
_CIRCA = 3
"""The years on either side that "circa" allows."""
_RELIABLE_RECORDS = 1900
_MAX_TEXT = 400

_MONTH_NAMES = """
    january januar jänner enero janvier gennaio januari janeiro ianuarie ocak stycznia styczeń
    ledna januára januarja января январь січня януари,
    february februar febrero février febbraio februari fevereiro februarie şubat lutego luty
    února februára februarja февраля февраль лютого февруари,
    march märz marzo mars maart março martie mart marca marzec března марта март березня,
    april abril avril aprile aprilie nisan kwietnia kwiecień dubna apríla aprila апреля апрель
    квітня април,
    may mai mayo maggio mei maio mayıs maja maj května mája мая май травня,
    june juni junio juin giugno junho iunie haziran czerwca czerwiec června júna junija июня июнь
    червня юни,
    july juli julio juillet luglio julho iulie temmuz lipca lipiec července júla julija июля июль
    липня юли,
    august agosto août augustus augusti ağustos sierpnia sierpień srpna augusta avgusta августа
    август серпня,
    september septiembre septembre settembre setembro septembrie eylül września wrzesień září
    septembra сентября сентябрь вересня септември,
    october oktober octubre octobre ottobre outubro octombrie ekim października październik října
    októbra oktobra октября октябрь жовтня октомври,
    november noviembre novembre novembro noiembrie kasım listopada listopad listopadu novembra
    ноября ноябрь листопада ноември,
    december dezember diciembre décembre dicembre dezembro decembrie aralık grudnia grudzień
    prosince decembra декабря декабрь грудня декември"""
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES.split(","), start=1)
    for name in names.split()
}
"""The number of each month's name, in lower case, in the form that it has in a date."""
_SHORT_MONTHS = {
    name[:length]: number
    for length in (3, 4)
    for name, number in MONTHS.items()
    if len({other for full, other in MONTHS.items() if full.startswith(name[:length])}) == 1
}

_PARTS = re.compile(r"[0-9]+|[^\W\d_]+")
_FILLER = re.compile(
    r"st|nd|rd|th|er|the|of|on|in|de|del|r|roku|г|года|р|року|[年月日년월일]|dd|mm|xx"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_TIME = re.compile(r"(?i)(?:,? at |[ ,]+|T)\d\d?:\d\d(?::[\d.]+)? ?(?:[ap]m)? ?[a-z]{0,4}[-+\d:]*")
_YEAR_AS_NUMBER = re.compile(r"(\d),?(\d{3})(?:[.,]0+)?")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d{4}")
_YEAR_OR_MONTH = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2]))?")
_EXTENDED = re.compile(r"\d{4}-\d\d-\d\d(T[\d:.,+Z-]{2,30})?")
_RFC_822 = re.compile(r"(?i)(?:[a-z]{3}, *)?\d\d? [a-z]{3} \d{2,4} \d\d:\d\d(?::\d\d)? [-+\w]+")
_ALTERNATIVES = re.compile(r"[;|\n]|\bor\b|(?<=\d{4}),|(?<=\d{4}-\d\d-\d\d),")
_ABOUT = re.compile(r"(?:circa|ca?|approx(?:imately)?|about|around)\b[.:]? ?(.+)|~ ?(.+)|(.+)\?")
_UNTIL = re.compile(r"[-/–—]|\.\.| to | and ")


def iso_date(text: str) -> str:
    """The date among a few words, or its year alone if day and month are unclear, or "".

    >>> iso_date("3rd May 1931"), iso_date("05/23/1980"), iso_date("05/06/1980"), iso_date("n/a")
    ('1931-05-03', '1980-05-23', '1980', '')
    """
    readings = _readings(text[:60], None)
    return readings[0][: 4 if readings[1:] else None] if readings else ""


def iso_time(value: object) -> str | None:
    """A year, month, date or time in ISO 8601's extended form, or None if it is not clearly one.

    >>> [iso_time(value) for value in (1971, "2024-03-09T08:00Z", "2026/11/05", "9 March")]
    ['1971', '2024-03-09T08:00Z', '2026-11-05', None]
    >>> iso_time("Thu, 05 Nov 2026 08:30:00 GMT"), iso_time("05/11/2026")
    ('2026-11-05T08:30:00+00:00', None)
    """
    written = _as_text(value)
    if _YEAR_OR_MONTH.fullmatch(written):
        return written
    with suppress(ValueError):
        moment = datetime.fromisoformat(written)
        if _EXTENDED.fullmatch(written):
            return written
        return moment.isoformat() if ":" in written or "T" in written else moment.date().isoformat()
    if _RFC_822.fullmatch(written):
        with suppress(ValueError, OverflowError):
            return parsedate_to_datetime(written).isoformat()
    readings = _whole_readings(written, None)
    return readings[0] if len(readings) == 1 else None


def possible_dates(value: object, day_first: bool | None = None) -> tuple[str, ...]:
    """The dates and spans that a birth or a death may be, or none if any part is unreadable.

    `day_first` is what `day_comes_first` found for the value's column.

    >>> possible_dates("1.2.1971"), possible_dates("1971 or 1973"), possible_dates("circa 1963")
    (('1971-02-01',), ('1971', '1973'), ('1960/1966',))
    >>> possible_dates("between 1968 and 1972"), possible_dates("05/06/1980")
    (('1968/1972',), ('1980-06-05', '1980-05-06'))
    """
    pieces = filter(None, map(str.strip, _ALTERNATIVES.split(_as_text(value).lower())))
    found = [_date_or_span(piece, day_first) for piece in pieces]
    return tuple(dict.fromkeys(each for piece in found for each in piece)) if all(found) else ()


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What a column's dates, such as 25/07/1971, show of their order. None if they do not agree."""
    orders = set()
    for written in dates:
        for first, _, second in _YEAR_LAST.findall(written[:_MAX_TEXT]):
            if (int(first) > 12) != (int(second) > 12):
                orders.add(int(first) > 12)
    return orders.pop() if len(orders) == 1 else None


def birth_at_age(age: int, when: str) -> str:
    """The span of birth of someone who has an age at a date or time, or "" if that is not set.

    >>> birth_at_age(24, "2019-03-05"), birth_at_age(24, "0001-01-01")
    ('1994/1995', '')
    """
    year = int(when[:4]) - age
    return f"{year - 1}/{year}" if year > 1000 else ""


def covering(values: Iterable[str]) -> str:
    """The shortest date or span that holds all of several.

    >>> covering(["1973", "1971-02-01"]), covering(["1971"])
    ('1971-02-01/1973', '1971')
    """
    starts, ends = zip(*map(_ends, values), strict=True)
    start, end = min(starts), max(ends, key=lambda date: f"{date}~")
    return start if start == end else f"{start}/{end}"


def is_span(value: str) -> bool:
    return "/" in value


def years(value: str) -> tuple[int, int]:
    """The first and the last year of a date or a span."""
    return int(value[:4]), int(value.rpartition("/")[2][:4])


def agree(first: str, second: str) -> bool:
    """Whether two dates or spans have a day in common.

    >>> agree("1971", "1971-02-01"), agree("1968/1972", "1972-05"), agree("1971-02", "1971-03")
    (True, True, False)
    """
    # A tilde sorts after every month and day, so it stands for the end of a year or a month.
    (start, end), (other_start, other_end) = _ends(first), _ends(second)
    return start <= f"{other_end}~" and other_start <= f"{end}~"


def differ(first: str, second: str) -> bool:
    """Whether two dates or spans are further apart than sources for one event commonly are.

    Sources slip in one part of a full date, and old records and ages are often a year out.

    >>> differ("1950", "1990-01-01"), differ("1931-05-03", "1931-05-04"), differ("1496", "1497")
    (True, False, False)
    >>> differ("1994/1995", "1996"), differ("1994/1995", "1997")
    (False, True)
    """
    (start, end), (other_start, other_end) = years(first), years(second)
    gap = max(start - other_end, other_start - end)
    if is_span(first) or is_span(second):
        return gap > 1
    parts = list(zip(first.split("-"), second.split("-"), strict=False))
    unequal = sum(one != other for one, other in parts)
    if gap == 1 and unequal == 1:
        return len(parts) < 3 and max(end, other_end) > _RELIABLE_RECORDS
    return gap > 0 or unequal > 1


def _ends(value: str) -> tuple[str, str]:
    start, _, end = value.partition("/")
    return start, end or start


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip() if isinstance(value, str | Integral | date) else ""
    return text if len(text) <= _MAX_TEXT else ""


def _date_or_span(text: str, day_first: bool | None) -> list[str]:
    about = _ABOUT.fullmatch(text)
    text = about[about.lastindex or 1] if about else text
    found = _whole_readings(text, day_first) or list(_spans(text, day_first))[:1]
    if about and found:
        first, last = years(found[0])
        return [f"{first - _CIRCA}/{last + _CIRCA}"]
    return found


def _spans(text: str, day_first: bool | None) -> Iterator[str]:
    text = text.removeprefix("between ").removeprefix("from ")
    for cut in _UNTIL.finditer(text):
        starts = _whole_readings(text[: cut.start()].strip(), day_first)
        ends = _whole_readings(text[cut.end() :].strip(), day_first)
        if starts and ends and min(starts) <= max(ends):
            yield min(starts) if starts == ends else f"{min(starts)}/{max(ends)}"


def _whole_readings(text: str, day_first: bool | None) -> list[str]:
    """The readings of a text that holds a date that exists, perhaps its time, and nothing else."""
    if plain := _YEAR_AS_NUMBER.fullmatch(text):
        text = plain[1] + plain[2]
    parts = _parts(text)
    if not all(part.isdecimal() or _month(part) or _FILLER.fullmatch(part) for part in parts):
        return []
    if any(len(part) == 4 for part in list(filter(str.isdecimal, parts))[1:-1]):
        return []
    # Lists write an unknown day or month as 00.
    known = sum(bool(int(part) if part.isdecimal() else _month(part)) for part in parts)
    return [each for each in _readings(text, day_first) if each.count("-") + 1 == known]


def _parts(text: str) -> list[str]:
    return _PARTS.findall(_COMPACT.sub(r"\1-\2-\3", _TIME.sub("", text)).lower())


def _month(word: str) -> int:
    return MONTHS.get(word) or _SHORT_MONTHS.get(word, 0)


def _readings(text: str, day_first: bool | None) -> list[str]:
    parts = _parts(text)
    digits = [part for part in parts if part.isdecimal()]
    found = [int(part) for part in digits if len(part) == 4]
    if len(found) != 1 or not 1000 <= found[0] < 2100:
        return []
    year, numbers = found[0], [int(part) for part in digits if len(part) < 3 and int(part)][:2]
    if months := list(filter(None, map(_month, parts))):
        return [_formatted(year, [months[-1], *numbers[:1]])]
    if len(digits[0]) == 4 or len(numbers) < 2:
        return [_formatted(year, numbers)]
    if max(numbers) > 12:
        return [_formatted(year, sorted(numbers))]
    if day_first is None and (written := _YEAR_LAST.search(text)) and written[2] == ".":
        day_first = True
    orders = (True, False) if day_first is None else (day_first,)
    return list(dict.fromkeys(_formatted(year, numbers[:: -1 if each else 1]) for each in orders))


def _formatted(year: int, month_and_day: list[int]) -> str:
    month, day = [*month_and_day, 1, 1][:2]
    try:
        return date(year, month, day).isoformat()[: 4 + 3 * len(month_and_day)]
    except ValueError:
        return str(year)
