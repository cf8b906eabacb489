"""The sheets of an Excel or OpenDocument workbook, each as the CSV that it would be saved as."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import IO

from stream.readers.entries import UnreadableFile

MAX_UNPACKED_BYTES = 512 << 20
MAX_CELLS = 20_000_000
"""The library holds a sheet as a full rectangle, so one far-off cell would take all memory."""

_START = re.compile(rb"PK\x03\x04.*?xl/|PK.{28}mimetype.{0,60}spreadsheet|\xd0\xcf\x11\xe0", re.S)
_COLUMN, _ROW = re.compile(rb""" r=["']([A-Z]+)"""), re.compile(rb""" r=["'][A-Z]*(\d{1,9})""")


def is_workbook(start: bytes) -> bool:
    return bool(_START.match(start))


def read_sheets(stream: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """The title and the CSV of each visible sheet that holds anything. Raises `UnreadableFile`."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = io.BytesIO(stream.read(MAX_UNPACKED_BYTES))
    if zipfile.is_zipfile(content):
        _check_size(zipfile.ZipFile(content))
    content.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(content)
        for sheet in workbook.sheets_metadata:
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                rows = cells.to_python(skip_empty_area=False)
                csv.writer(text := io.StringIO()).writerows(map(_shown, row) for row in rows)
                if rows:
                    yield sheet.name, text.getvalue().encode()
    except CalamineError:
        raise UnreadableFile(
            "It is damaged, encrypted or no workbook; save the sheet as CSV"
        ) from None


def _check_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise UnreadableFile("The workbook unpacks to over 512 MiB; save the sheet as CSV")
    for member in archive.namelist():
        if member.endswith("workbook.bin"):
            raise UnreadableFile("This is a binary workbook; save it as .xlsx or CSV")
        if member.startswith("xl/worksheets/"):
            sheet = archive.read(member)
            last = max({cell[1].rjust(3) for cell in _COLUMN.finditer(sheet)}, default=b"A").strip()
            width = sum((letter - 64) * 26**at for at, letter in enumerate(last[::-1][:4]))
            if width * max((int(cell[1]) for cell in _ROW.finditer(sheet)), default=0) > MAX_CELLS:
                raise UnreadableFile(f"A sheet spans over {MAX_CELLS:,} cells; save it as CSV")


def _shown(value: object) -> str:
    """A number past Excel's fifteen digits is shown as rounded, so that no id is made of it."""
    if isinstance(value, float):
        return f"{value:.15G}"
    return value.isoformat() if isinstance(value, date) else str(value)
