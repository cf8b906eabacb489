"""Lists of person names, each perhaps with its true number of bearers."""

import csv
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from namedis.errors import Rejected
from namedis.names.normal import checked_name
from namedis.pages.decoding import file_format
from stream.errors import Failure
from stream.readers.compression import unpacked
from stream.readers.entries import DAMAGE, Problem, UnreadableFile, cause
from stream.readers.headings import plain_heading
from stream.readers.lines import Lines
from stream.readers.tables import SEPARATORS, find_header

_COLUMNS = {
    "name": "name fullname",
    "first": "first firstname givenname forename",
    "last": "last lastname familyname surname",
    "people": "people bearers",
}
_BY_HEADING = {heading: column for column, text in _COLUMNS.items() for heading in text.split()}
_MAX_LINE = 10_000
_ENDS_IN_NUMBER = re.compile(rf"(.*?)[{SEPARATORS} ]\"?(-?\d[\d.,]{{0,20}})\"?")
_WHOLE = re.compile(r"(\d{1,12}|\d{1,3}(?:,\d{3}){1,3})(?:\.0+)?")


class Listed(NamedTuple):
    origin: str
    name: str
    people: int | None


def read_name_list(path: str, encoding: str | None = None) -> Iterator[Listed | Problem]:
    """One name a line, or a table with `name` or `first` and `last`, and perhaps `people`."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            head, stream = unpacked(file)
            lines = Lines(head, stream, encoding)
            if file_format(head) or "\0" in lines.head:
                raise UnreadableFile("It is not text; save it as CSV, plain or gzipped")
            yield from _rows(path, lines)
    except DAMAGE as error:
        raise Failure(f"Cannot read the names in {path}: {cause(error)}.") from None
    yield from lines.warnings(path, "save it as UTF-8")


def _rows(path: str, lines: Lines) -> Iterator[Listed | Problem]:
    start, separator, columns, header = 0, "", tuple[str, ...](), ""
    found = find_header(lines.head, lambda cell: _BY_HEADING.get(plain_heading(cell), ""), {"name"})
    if found and ("name" in found.columns or {"first", "last"} <= set(found.columns)):
        start, separator, columns = found.line, found.separator, found.columns
    for number, line in lines:
        origin = f"{path}:{number}"
        if number <= start:
            header = (line or "").strip()
        elif line is None or len(line) > _MAX_LINE:
            yield Problem(origin, "too_large", f"The line is over {_MAX_LINE:,} characters.")
        elif line.strip(SEPARATORS + ' "\r\n') and line.strip() != header:
            try:
                name, people = _cells(line, separator, columns) if columns[1:] else _bare(line)
                yield Listed(origin, checked_name(name), _people(people))
            except Rejected as error:
                yield Problem.of(origin, error)


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def _cells(line: str, separator: str, columns: tuple[str, ...]) -> tuple[str, str]:
    cells = _split(line, separator)
    if any(cells[len(columns) :]):
        detail = (
            f"The row has {len(cells)} cells and the header {len(columns)}; is a quote missing?"
        )
        raise Rejected("invalid_row", detail)
    row = dict(zip(columns, cells, strict=False))
    name = row.get("name") or f"{row.get('first', '')} {row.get('last', '')}"
    return name, row.get("people", "")


def _bare(line: str) -> tuple[str, str]:
    line = line.strip(SEPARATORS + " \r\n")
    found = _ENDS_IN_NUMBER.fullmatch(line)
    name, people = found.groups() if found else (line, "")
    return re.sub("[;|]", " ", name.strip(SEPARATORS + " ")), people


def _people(text: str) -> int | None:
    if not (text := text.strip()):
        return None
    found = _WHOLE.fullmatch(text)
    if not found or not (people := int(found[1].replace(",", ""))):
        raise Rejected("bad_field", f"people must be a whole number above 0, not {text[:20]!r}.")
    return people
