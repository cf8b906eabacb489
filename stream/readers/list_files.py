"""The files in which people keep a list of people, each read into rows of the same columns."""

import io
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from namedis.errors import Rejected
from namedis.fields import is_absent
from namedis.pages.decoding import file_format
from stream.errors import Failure
from stream.messages.decoding import Record, decode
from stream.messages.mapping import FieldMapping, find
from stream.readers.compression import unpacked
from stream.readers.detection import describe_foreign, detect_format, refuse_known_layouts
from stream.readers.entries import DAMAGE, Entry, Problem, UnreadableFile, cause
from stream.readers.headings import COLUMNS, column_of, plain_heading, precedence
from stream.readers.json_records import read_json, read_json_lines
from stream.readers.lines import Lines
from stream.readers.tables import find_header, read_table
from stream.readers.workbooks import is_workbook, read_sheets

MAP_TARGETS = (*COLUMNS, "identifiers", *(f"facts.{column}" for column in COLUMNS))
"""What `--map` can fill from a list's own columns."""

_VCARD = re.compile(r"\s*BEGIN:VCARD", re.IGNORECASE)
_BETWEEN_VALUES = re.compile(r"[;|\r\n]| ::: |^\[[\"']|[\"'], ?[\"']|[\"']\]$|^\[\]$")
"""Also what a script leaves of an array that it writes into a cell."""
_LISTS = ("name", "names", "identifier")
_FTM_PROPERTIES = {
    "name": "name",
    "names": "alias previousName",
    "born": "birthDate",
    "died": "deathDate",
    "occupation": "position profession",
    "place": "birthPlace",
    "country": "nationality citizenship country",
    "identifier": "wikidataId email website",
}
"""Of FollowTheMoney's `Person`. A `weakAlias` is too vague to look for."""


@dataclass(frozen=True, slots=True)
class Row:
    """One record of a list: the values under each of `COLUMNS` that it fills."""

    origin: str
    columns: dict[str, list[Any]]


class _NoHeader(UnreadableFile):
    pass


def read_rows(
    path: str, encoding: str | None, mapping: FieldMapping | None
) -> Iterator[Row | Problem]:
    """Raises `Failure` if the file cannot be read."""
    paths = [(column_of(target), path) for target, path in mapping.paths] if mapping else []
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            start, stream = unpacked(file)
            if is_workbook(start):
                yield from _workbook(path, stream, paths)
            elif file_format(start):
                raise UnreadableFile(f"This is {describe_foreign(start).partition('; give')[0]}")
            else:
                yield from _text(path, start, Lines(start, stream, encoding), paths)
    except DAMAGE as error:
        raise Failure(f"Cannot read the watches in {path}: {cause(error)}.") from None


def _workbook(
    path: str, stream: IO[bytes], paths: list[tuple[str, str]]
) -> Iterator[Row | Problem]:
    for title, content in read_sheets(stream):
        label, (start, sheet) = f"{path}, {title}", unpacked(io.BytesIO(content))
        refuse_known_layouts((lines := Lines(start, sheet, "utf-8")).head)
        try:
            yield from _table(label, lines, paths)
        except _NoHeader as error:
            yield Problem(label, "passed_over", f"{error}.", warning=True)


def _text(
    path: str, start: bytes, lines: Lines, paths: list[tuple[str, str]]
) -> Iterator[Row | Problem]:
    kind = detect_format(path, start, lines.head, None, in_folder=False)
    if _VCARD.match(lines.head):
        yield from _cards(path, lines)
    elif kind in ("json", "lines"):
        entries = (read_json if kind == "json" else read_json_lines)(path, lines)
        yield from (_row(entry, paths) for entry in entries)
    else:
        yield from _table(path, lines, paths)
    yield from lines.warnings(path)


def _table(label: str, lines: Lines, paths: list[tuple[str, str]]) -> Iterator[Row | Problem]:
    mapped = {plain_heading(path): column for column, path in paths}

    def column(heading: str) -> str:
        return mapped.get(plain_heading(heading)) or column_of(heading)

    header = find_header(lines.head, column, alone={"name", "names"})
    if not header or not {"name", "names", "last"} & set(header.columns):
        raise _NoHeader(
            "No row names a column of names (or of first and last names); "
            "add a header, or name yours with --map name=COLUMN"
        )
    if missing := mapped.keys() - set(map(plain_heading, header.cells)):
        raise UnreadableFile(f"--map names {min(missing)!r}, which is not in the header")
    if unread := [cell for cell in header.cells if cell and not column(cell)]:
        detail = f"These columns are not read, unless --map names them: {', '.join(unread)[:200]}."
        yield Problem(f"{label}:{header.line}", "passed_over", detail, warning=True)
    # Several headings may name one column, so each cell is kept under its own heading.
    own = tuple(cell if column(cell) else "" for cell in header.cells)
    paths = [(mapped[plain_heading(cell)], cell) for cell in own if plain_heading(cell) in mapped]
    yield from (
        _row(each, paths) for each in read_table(label, lines, replace(header, columns=own))
    )


def _row(entry: Entry | Problem, paths: list[tuple[str, str]]) -> Row | Problem:
    if isinstance(entry, Problem):
        return entry
    try:
        record = decode(entry.content) if isinstance(entry.content, bytes) else entry.content
    except Rejected as error:
        return Problem(entry.origin, error.reason, error.detail)
    if str(record.get("op") or "watch").strip().lower() != "watch":
        detail = "This is not a watch; `namedis produce` sends other messages."
        return Problem(entry.origin, "unknown_op", detail)
    if "schema" in record and isinstance(record.get("properties"), dict):
        return Row(entry.origin, _entity(record))
    if isinstance(facts := record.get("facts"), dict):
        record = record | {f"facts.{kind}": value for kind, value in facts.items()}
    if "schema" in record:
        # OpenSanctions' `identifiers` are passport and tax numbers, which no article gives.
        record = {key: value for key, value in record.items() if key != "identifiers"}
    taken = {path for _, path in paths}
    given = [(column, find(record, path, every=True)) for column, path in paths]
    given += [(column_of(k), record[k]) for k in sorted(record, key=precedence) if k not in taken]
    columns: defaultdict[str, list[Any]] = defaultdict(list)
    for column, value in given:
        if column and (values := _values(column, value)):
            columns[column] += values
    return Row(entry.origin, dict(columns))


def _values(column: str, value: object) -> list[Any]:
    if isinstance(value, str) and column in _LISTS:
        # A line break within a name is no separator.
        value = _BETWEEN_VALUES.split(" ".join(value.split()) if column == "name" else value)
    return [each for each in (value if isinstance(value, list) else [value]) if not is_absent(each)]


def _entity(entity: Record) -> dict[str, list[Any]]:
    columns = {"id": [entity.get("id")], "schema": [entity["schema"]]}
    for column, keys in _FTM_PROPERTIES.items():
        listed = (_values(column, entity["properties"].get(key)) for key in keys.split())
        columns[column] = [value for values in listed for value in values]
    columns["name"][:0] = _values("name", entity.get("caption"))
    return {column: values for column, values in columns.items() if values}


def _cards(path: str, lines: Lines) -> Iterator[Row | Problem]:
    """Each card is parsed alone, so that a bad one costs no other."""
    first, card = 1, list[str]()
    for number, line in lines:
        if _VCARD.match(line or "") and card:
            yield _card(f"{path}:{first}", card)
            first, card = number, []
        if line and line.strip():
            card.append(line.rstrip("\r\n"))
    yield _card(f"{path}:{first}", card)


def _card(origin: str, lines: list[str]) -> Row | Problem:
    from vobject import base

    try:
        card = base.readOne("\n".join(lines), allowQP=True).contents
    except (base.VObjectError, ValueError, LookupError, AttributeError, StopIteration):
        return Problem(origin, "invalid_row", "This is not a whole vCard.")

    def values(*keys: str) -> list[Any]:
        return [line.value for key in keys for line in card.get(key, ())]

    def parts(key: str, part: str) -> list[str]:
        found = (getattr(value, part, "") for value in values(key))
        return [" ".join(each) if isinstance(each, list) else each for each in found]

    columns = {
        "id": values("uid"),
        "kind": values("kind", "x-abshowas"),
        # The formatted name may hold a title or a nickname, so the parts come first.
        "name": [] if any(parts("n", "given")) and any(parts("n", "family")) else values("fn"),
        "first": parts("n", "given"),
        "middle": parts("n", "additional"),
        "last": parts("n", "family"),
        "maiden": values("x-maidenname"),
        "suffix": parts("n", "suffix"),
        "occupation": values("title", "role"),
        "affiliation": [units[0] for units in values("org") if units],
        "place": parts("adr", "city"),
        "country": parts("adr", "country"),
        # An address book writes an unknown year as two hyphens, or as 1604.
        "born": [day for day in values("bday") if not day.startswith(("--", "1604"))],
        "identifier": values("email", "url"),
    }
    kept = {key: [text for each in v if (text := each.strip())] for key, v in columns.items()}
    return Row(origin, {key: values for key, values in kept.items() if values})
