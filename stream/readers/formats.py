"""Read one file, in whichever format it is."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO

from stream.errors import WrongUsage
from stream.readers.compression import BYTES_PER_BYTE, FREE_BYTES, unpacked
from stream.readers.detection import PAGE_FORMATS, describe_foreign, detect_format
from stream.readers.entries import DAMAGE, Entry, Problem, ReadOptions, UnreadableFile, cause
from stream.readers.feeds import read_feed, with_feed_items
from stream.readers.json_records import read_json, read_json_lines
from stream.readers.lines import Lines
from stream.readers.pages import read_saved_page
from stream.readers.tables import document_header, read_table
from stream.readers.unused import with_unused_fields
from stream.readers.warc import read_warc

_WACZ_MEMBER = re.compile(r"archive/.*\.warc(?:\.gz|\.zst)?|.*\.wacz")


class Foreign(UnreadableFile):
    """The file is in none of the formats."""


class NoNames(WrongUsage):
    """The file holds pages, and no name was given to look for."""


def read_file(
    label: str, source: IO[bytes], options: ReadOptions, in_folder: bool = False
) -> Iterator[Entry | Problem]:
    """Read what can be read. Only in a folder is `Foreign` raised, for the caller to pass over."""
    lines = None
    try:
        start, stream = unpacked(source)
        lines = Lines(start, stream, options.encoding)
        kind = detect_format(label, start, lines.head, options.mapping, in_folder)
        if not kind:
            raise Foreign(f"This is {describe_foreign(start)}")
        if kind in PAGE_FORMATS and not (options.names or options.has_watches()):
            raise NoNames(f"{label}: Pages carry no name to look for; give --name or --names.")
        yield from _read(kind, label, source if kind == "wacz" else stream, lines, options)
    except DAMAGE as error:
        if in_folder and isinstance(error, Foreign):
            raise
        origin = f"{label}, after line {lines.number}" if lines and lines.number else label
        yield Problem(origin, "unreadable", f"{cause(error)}.")
    if lines:
        yield from lines.warnings(label)


def _read(
    kind: str, label: str, stream: IO[bytes], lines: Lines, options: ReadOptions
) -> Iterator[Entry | Problem]:
    match kind:
        case "warc":
            return read_warc(label, lines.head, stream)
        case "wacz":
            return _read_wacz(label, stream)
        case "feed":
            return read_feed(label, stream)
        case "json" | "lines":
            records = (read_json if kind == "json" else read_json_lines)(label, lines)
            return with_unused_fields(label, with_feed_items(records), options.mapping)
        case "table":
            rows = read_table(label, lines, document_header(lines.head, options.mapping))
            return with_unused_fields(label, rows, options.mapping)
    encoding = options.encoding if lines.encoding.startswith("utf-8") else lines.encoding
    return iter([read_saved_page(label, stream, kind != "text", encoding)])


def _read_wacz(label: str, source: IO[bytes]) -> Iterator[Entry | Problem]:
    """The WARC files in a WACZ, which is a zip file."""
    if not source.seekable():
        raise UnreadableFile("A WACZ file cannot be read from a pipe; give its path")
    with zipfile.ZipFile(source) as archive:
        members = [one for one in archive.infolist() if _WACZ_MEMBER.fullmatch(one.filename)]
        packed, size = source.seek(0, 2), sum(member.file_size for member in members)
        if not members or size > max(FREE_BYTES, BYTES_PER_BYTE * packed):
            raise UnreadableFile("It unpacks like a bomb" if members else "It holds no WARC file")
        for member in members:
            origin = f"{label}, {member.filename}"
            try:
                with archive.open(member) as file:
                    start, stream = unpacked(file)
                    if not start.startswith(b"WARC/"):
                        raise UnreadableFile("This is not a WARC file; unpack the archive")
                    yield from read_warc(origin, start[:20].decode("latin-1"), stream)
            except (*DAMAGE, RuntimeError) as error:  # The last is for an encrypted member.
                yield Problem(origin, "unreadable", f"{cause(error)}.")
