"""Columns and JSON for standard output, in which text from pages stays text."""

import re
from collections.abc import Iterator, Sequence

import orjson
from rich.cells import cell_len

from stream.terminal import printable

_NUMBER = re.compile(r"[\d,.]*")
# JSON allows these unescaped, but a terminal acts on them.
_ACTIVE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def json_line(value: object) -> str:
    """One line of JSON that is harmless on a terminal."""
    text = orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS).decode()
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Aligned lines, numbers to the right. Nothing is wrapped or cut, so ids can be copied."""
    table = [[printable(cell) for cell in row] for row in (header, *rows)]
    layout = [
        (max(map(cell_len, column)), all(map(_NUMBER.fullmatch, column[1:])))
        for column in zip(*table, strict=True)
    ]
    for row in table:
        cells = []
        for cell, (width, numeric) in zip(row, layout, strict=True):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if numeric else cell + gap)
        yield "  ".join(cells).rstrip()


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun in the right form."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
