"""CSV and TSV as spreadsheets save them."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass

from namedis.errors import Rejected
from namedis.fields import NO_VALUE
from stream.messages.decoding import MAX_MESSAGE_BYTES, too_large
from stream.messages.fields import DOCUMENT_FIELDS, FACT_FIELDS, FIELDS
from stream.messages.mapping import NEWS_PLEASE, FieldMapping, add_fact
from stream.readers.entries import Entry, Problem, UnreadableFile
from stream.readers.headings import plain_heading
from stream.readers.lines import Lines

MAX_TITLE_ROWS = 100
SEPARATORS = "\t,;|"
_BODIES = {"title", "snippet", "html", "html_base64", "text"}
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d")
_WHOLE = re.compile(r"(\d+)[.,]00?")
_LINE_END = re.compile("\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Header:
    """The row that names the columns. A column that is not read has an empty name."""

    line: int
    separator: str
    columns: tuple[str, ...]
    cells: tuple[str, ...]


def document_header(head: str, mapping: FieldMapping | None) -> Header | None:
    """The header of a table of documents, in which a lone column of text is enough."""
    paths = [path for _, path in mapping.paths] if mapping else []
    columns = (*FIELDS, *FACT_FIELDS, "person", *(path for _, path in NEWS_PLEASE.paths), *paths)
    known = {plain_heading(column): column for column in columns}
    return find_header(head, lambda cell: known.get(plain_heading(cell), ""), {*_BODIES, *paths})


def find_header(head: str, column_of: Callable[[str], str], alone: Set[str]) -> Header | None:
    """The first row that names two columns; failing that, one of those that suffice `alone`."""
    candidates = []
    for number, line in enumerate(_LINE_END.split(head)[: MAX_TITLE_ROWS + 1], 1):
        for separator in SEPARATORS:
            cells = tuple(map(str.strip, next(_reader([line], separator, strict=False), [])))
            columns = tuple(map(column_of, cells))
            found = set(filter(None, columns))
            if len(found) > 1:
                return Header(number, separator, columns, cells)
            if found & alone:
                candidates.append(Header(number, separator, columns, cells))
    return max(candidates, key=lambda header: len(header.columns), default=None)


def read_table(label: str, lines: Lines, header: Header | None) -> Iterator[Entry | Problem]:
    """A record for each row below the header."""
    if header is None:
        raise UnreadableFile(
            f"No row names the columns ({', '.join(DOCUMENT_FIELDS)}); "
            "add a header, or name yours with --map name=COLUMN,text=COLUMN"
        )
    for column in filter(None, header.columns):
        if header.columns.count(column) > 1:
            raise UnreadableFile(
                f"The header on line {header.line} has two columns called {column}"
            )
    # A column that is not read keeps its heading, so that the user can be told of it.
    keys = [column or cell for column, cell in zip(header.columns, header.cells, strict=True)]
    for number, row in _Rows(label, lines, header):
        if isinstance(row, Problem):
            yield row
            continue
        cells, width = tuple(map(str.strip, row)), len(header.columns)
        if any(cells[width:]):
            detail = f"The row has {len(cells)} cells and the header {width}; is a quote missing?"
            yield Problem(f"{label}:{number}", "invalid_row", detail)
        elif any(cells) and cells != header.cells:
            yield _entry(f"{label}:{number}", zip(keys, cells, strict=False))


def spreadsheet_id(cell: str) -> str:
    """A whole number that a spreadsheet wrote with decimals is the number. Raises `Rejected`.

    >>> spreadsheet_id("1017.0"), spreadsheet_id("007"), spreadsheet_id("1.000")
    ('1017', '007', '1.000')
    """
    if _ROUNDED.fullmatch(cell):
        detail = f"A spreadsheet has rounded the id to {cell}; format the column as text."
        raise Rejected("invalid_row", detail)
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell


def _entry(origin: str, cells: Iterable[tuple[str, str]]) -> Entry | Problem:
    # Taken as ids, "NA" or a rounded number would make many documents one.
    record = {column: cell for column, cell in cells if column and cell not in NO_VALUE}
    try:
        if "id" in record:
            record["id"] = spreadsheet_id(record["id"])
    except Rejected as error:
        return Problem.of(origin, error)
    for field in FACT_FIELDS:
        add_fact(record, field, record.get(field))
    return Entry(origin, record)


def _reader(lines: Iterable[str], separator: str, strict: bool = True) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_MESSAGE_BYTES))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


class _TooLarge(Exception):
    pass


class _Rows:
    """Rows by their first line. A stray quote costs its own row: what it swallowed is read again.

    No line is read again twice, or a file of stray quotes would take quadratic time.
    """

    def __init__(self, label: str, lines: Lines, header: Header) -> None:
        self._label, self._header = label, header
        self._lines = ((number, line) for number, line in lines if number > header.line)
        self._again: deque[tuple[int, str | None]] = deque()
        self._repeated = self._size = 0
        self._row: list[tuple[int, str | None]] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | Problem]]:
        while True:
            try:
                for cells in _reader(self._feed(), self._header.separator):
                    yield self._row[0][0], cells
                    self._row, self._size = [], 0
                return
            except (csv.Error, _TooLarge) as error:
                yield self._row[0][0], self._recover(isinstance(error, _TooLarge))

    def _feed(self) -> Iterator[str]:
        while numbered := self._again.popleft() if self._again else next(self._lines, None):
            self._row.append(numbered)
            self._size += len(numbered[1] or "")
            if numbered[1] is None or self._size > MAX_MESSAGE_BYTES:
                raise _TooLarge
            yield numbered[1]

    def _recover(self, overlong: bool) -> list[str] | Problem:
        (number, line), *rest = self._row
        self._row, self._size = [], 0
        origin = f"{self._label}:{number}"
        lost = [later for later, _ in rest if later <= self._repeated]
        self._again.extend(rest[len(lost) :])
        self._repeated = max(self._repeated, rest[-1][0] if rest else 0)
        also = f" It takes the lines up to {lost[-1]} with it." if lost else ""
        if overlong:
            cause = " A quote may be left open." if rest else ""
            return Problem(origin, "too_large", too_large().detail + cause + also)
        # Scripts write TSV with no quoting at all, and a title may begin with a quote.
        cells = (line or "").split("\t")
        if self._header.separator == "\t" and len(cells) == len(self._header.columns) and not lost:
            return cells
        return Problem(origin, "invalid_row", f"A quote in this row is not closed properly.{also}")
