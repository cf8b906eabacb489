"""A list of people to watch, as a table or as JSON."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from namedis.clusters.inputs import Watch
from namedis.commands import checked_watch
from namedis.errors import Rejected
from namedis.pages.binary import file_format
from stream.errors import Failure, WrongUsage
from stream.messages.decoding import Record, decode
from stream.readers.birth_dates import day_comes_first, iso_birth_date
from stream.readers.compression import unpacked
from stream.readers.detection import describe_foreign, detect_format
from stream.readers.entries import DAMAGE, Entry, Problem, Unreadable, cause
from stream.readers.json_records import read_json, read_json_lines
from stream.readers.lines import Lines
from stream.readers.tables import find_header, plain_heading, read_table

_COLUMNS = {
    "id": "watch watchid customerid customerno customernumber clientid crmid ref reference",
    "name": "fullname customername clientname",
    "names": "aliases alias aka othernames",
    "first": "firstname givenname forename",
    "middle": "middlename middleinitial",
    "last": "lastname surname familyname",
    "maiden": "maidenname birthname",
    "description": "about",
    "occupation": "profession job jobtitle",
    "employer": "company organisation organization affiliation",
    "place": "city town location",
    "born": "dob dateofbirth birthdate birthday birthyear yearofbirth",
    "identifiers": "identifier",
    "orcid": "orcidid",
    "url": "website",
    "email": "emailaddress",
}
_HEADINGS = {
    heading: column for column, text in _COLUMNS.items() for heading in (column, *text.split())
}
_BETWEEN_VALUES = re.compile(r"[;|\r\n]|^\[[\"']|[\"'], ?[\"']|[\"']\]$|^\[\]$")
"""Also what a script leaves of an array that it writes into a cell."""


def read_watch_list(path: str, encoding: str | None = None) -> Iterator[Watch | Problem]:
    """Each id's watch, after the problems. Raises `Failure` if the file cannot be read."""
    records: list[tuple[str, Record]] = []
    for entry in _entries(path, encoding):
        try:
            if isinstance(entry, Problem):
                yield entry
            else:
                records.append((entry.origin, _fields(entry)))
        except Rejected as error:
            yield Problem(entry.origin, error.reason, error.detail)
    day_first = day_comes_first(str(record.get("born")) for _, record in records)
    watches: dict[str, Watch] = {}
    for origin, record in records:
        try:
            watch = checked_watch(record | {"born": iso_birth_date(record.get("born"), day_first)})
            if (earlier := watches.get(watch.id)) and (merged := _merged(earlier, watch)):
                watch = merged
            elif earlier:
                detail = f"The id {watch.id!r} comes again with other details, which count."
                yield Problem(origin, "invalid_row", detail, warning=True)
            watches[watch.id] = watch
        except Rejected as error:
            yield Problem(origin, error.reason, error.detail)
    yield from watches.values()


def _entries(path: str, encoding: str | None) -> Iterator[Entry | Problem]:
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            start, stream = unpacked(file)
            if file_format(start):
                raise Unreadable(f"This is {describe_foreign(start).partition('; give')[0]}")
            lines = Lines(start, stream, encoding)
            read = {"json": read_json, "lines": read_json_lines}
            kind = detect_format(path, start, lines.head, None, in_folder=False)
            yield from read.get(kind or "", _rows)(path, lines)
    except LookupError:
        raise WrongUsage(f"There is no text encoding called {encoding!r}.") from None
    except DAMAGE as error:
        raise Failure(f"Cannot read the watches in {path}: {cause(error)}.") from None
    yield from lines.warnings(path)


def _rows(path: str, lines: Lines) -> Iterator[Entry | Problem]:
    header = find_header(lines.head, _HEADINGS, alone=set())
    columns = set(header.columns if header else ())
    if not header or "id" not in columns or not columns & {"name", "names", "last"}:
        raise Unreadable("No row names the columns id and name (or first name and last name)")
    if unread := [
        cell
        for cell, column in zip(header.cells, header.columns, strict=True)
        if cell and not column
    ]:
        detail = f"These columns are not read: {', '.join(unread)[:200]}."
        yield Problem(f"{path}:{header.line}", "passed_over", detail, warning=True)
    yield from read_table(path, lines, header)


def _fields(entry: Entry) -> Record:
    """The fields of a `watch` message, from a row or a JSON object with the same headings."""
    given = decode(entry.content) if isinstance(entry.content, bytes) else entry.content
    if str(given.get("op") or "watch").strip().lower() != "watch":
        raise Rejected("unknown_op", "This is not a watch; `namedis produce` sends other messages.")
    known = ((_HEADINGS.get(plain_heading(key)), key) for key in given)
    row = {column: given[key] for column, key in known if column and given[key] not in (None, "")}
    if isinstance(row.get("name"), str):
        row["name"] = " ".join(row["name"].split())  # A line break in it is no separator.
    about = [row[key] for key in ("description", "occupation", "employer", "place") if key in row]
    return {
        "id": row.get("id"),
        "names": [*_values(row, "name", "names"), *_names_from_parts(row)],
        "description": about[0] if len(about) == 1 else ", ".join(map(str, about)),
        "born": row.get("born"),
        "identifiers": _values(row, "identifiers", "orcid", "url", "email"),
    }


def _names_from_parts(row: Record) -> list[str]:
    given = " ".join(str(row[key]) for key in ("first", "middle") if key in row)
    if "last" in row and not given and "name" not in row:
        raise Rejected("missing_name", "The row has a last name, but no first name.")
    return [f"{given} {row[key]}" for key in ("last", "maiden") if given and key in row]


def _values(row: Record, *columns: str) -> list[object]:
    values: list[object] = []
    for value in (row[column] for column in columns if column in row):
        several = _BETWEEN_VALUES.split(value) if isinstance(value, str) else value
        values += [each for each in several if each != ""] if isinstance(several, list) else [value]
    return values


def _merged(earlier: Watch, later: Watch) -> Watch | None:
    """Lists often give a row to each of a person's names. None if the rows disagree."""
    details = [(earlier.description, later.description), (earlier.born, later.born)]
    if any(one and other and one != other for one, other in details):
        return None
    description, born = (one or other for one, other in details)
    names, identifiers = (
        list(dict.fromkeys(values))
        for values in (earlier.names + later.names, earlier.identifiers + later.identifiers)
    )
    fields = {"names": names, "description": description, "born": born, "identifiers": identifiers}
    return checked_watch({"id": later.id, **fields})
