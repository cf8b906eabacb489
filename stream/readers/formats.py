"""Tell a file's format from its name and its first bytes, and read it."""

import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from namedis.pages.binary import file_format
from stream.errors import WrongUsage
from stream.readers.compression import unpacked
from stream.readers.entries import DAMAGE, Entry, Problem, Unreadable, cause
from stream.readers.json_records import read_json, read_json_lines
from stream.readers.lines import Lines
from stream.readers.options import ReadOptions
from stream.readers.pages import read_page
from stream.readers.tables import find_header, read_table
from stream.readers.warc import read_warc

_SUFFIXES = {
    "json": ".json",
    "lines": ".jsonl .ndjson",
    "table": ".csv .tsv .tab",
    "html": ".html .htm .xhtml .shtml",
    "text": ".txt .text .md",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SPREAD_JSON = re.compile(r"\s*+(\[\s*+[{\]]|\{[ \t]*+[\r\n])")
_JSON_LINE = re.compile(r'\s*+\{|(?s:.*?)[\r\n]\{"')
_HTML = re.compile(r"<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)


class Foreign(Unreadable):
    """The file is in none of the formats."""


class Nameless(WrongUsage):
    """The file holds pages, and no name was given to look for."""


def read_file(
    label: str, source: IO[bytes], options: ReadOptions, in_folder: bool = False
) -> Iterator[Entry | Problem]:
    """Read what can be read. Only in a folder is `Foreign` raised, for the caller to pass over."""
    lines = None
    try:
        head, stream = unpacked(source)
        lines = Lines(head, stream, options.encoding)
        kind = "warc" if head.startswith(b"WARC/") else _kind(label, lines.head, options, in_folder)
        if not kind:
            raise _foreign(head)
        if kind in ("warc", "html", "text") and not options.names:
            raise Nameless(f"{label}: Pages carry no name to look for; give --name or --names.")
        yield from _read(kind, label, stream, lines, options)
    except DAMAGE as error:
        if in_folder and isinstance(error, Foreign):
            raise
        origin = f"{label}, after line {lines.number}" if lines and lines.number else label
        yield Problem(origin, "unreadable", f"{cause(error)}.")
    if lines and lines.guessed:
        detail = "This line is not UTF-8, and was read as Windows-1252. If wrong, give --encoding."
        yield Problem(f"{label}:{lines.guessed}", "encoding", detail, warning=True)


def _read(
    kind: str, label: str, stream: IO[bytes], lines: Lines, options: ReadOptions
) -> Iterator[Entry | Problem]:
    match kind:
        case "warc":
            return read_warc(label, lines.head, stream)
        case "json":
            return read_json(label, lines)
        case "lines":
            return read_json_lines(label, lines)
        case "table":
            return read_table(label, lines, find_header(lines.head, options.mapping))
    return iter([read_page(label, stream, kind == "html", options.encoding)])


def _kind(label: str, head: str, options: ReadOptions, in_folder: bool) -> str | None:
    kind = _BY_SUFFIX.get(PurePath(label.lower().removesuffix(".gz")).suffix)
    if kind in ("json", "html") or (kind == "text" and in_folder):
        return kind
    if kind == "lines":
        return "json" if _SPREAD_JSON.match(head) else kind
    if in_folder and not kind:
        return "html" if _is_html(head) and not label.endswith((".js", ".svg")) else None
    if file_format(head):
        return None
    if not head.strip():
        return "lines"
    if kind != "table" and _SPREAD_JSON.match(head):
        return "json"
    if kind != "table" and _JSON_LINE.match(head) and not _is_html(head):
        return "lines"
    header = find_header(head, options.mapping)
    if kind == "table" or (header and (len(header.columns) > 1 or not kind)):
        return "table"
    return "html" if _is_html(head) else kind


def _is_html(head: str) -> bool:
    return head.lstrip().startswith("<") and bool(_HTML.search(head))


def _foreign(head: bytes) -> Foreign:
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return Foreign("This is a workbook or a zip file; save the sheet as CSV, or unpack it")
    return Foreign(
        f"This is {file_format(head) or 'in no known format'}; "
        "give JSON Lines, JSON, CSV or TSV with a header, HTML, text, WARC or WET"
    )
