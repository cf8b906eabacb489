"""Bodies and files that are not text, told by their first bytes."""

import re

PDF, ZIP = "a PDF file", "a ZIP or Office file"

_SIGNATURES = {
    PDF: r"(?:\xef\xbb\xbf)?\s{0,8}%PDF-\d",
    ZIP: r"PK\x03\x04",
    "an old or encrypted Office file": r"\xd0\xcf\x11\xe0",
    "a PostScript file": r"%!PS",
    "an RTF file": r"\{\\rtf\d",
    "a PNG image": r".?PNG\r?\n",
    "a JPEG image": r"\xff\xd8\xff|.{0,6}(?:JFIF|Exif)\x00",
    "a GIF image": r"GIF8[79]a",
    "a TIFF image": r"II\*\x00|MM\x00\*",
    "a WebP image": r"RIFF.{0,4}WEBP",
    "a sound or video file": r"ID3[\x02-\x04]|OggS\x00|\x00\x00..ftyp|\x1aE\xdf\xa3",
    "a gzip file": r"\x1f.\x08",
    "a zstd file": r"\x28\xb5\x2f\xfd",
    "an xz file": r"\xfd7zXZ",
    "an LZ4 file": r"\x04\x22\x4d\x18",
    "a 7-Zip archive": r"7z\xbc\xaf",
    "a RAR archive": r"Rar!\x1a",
    "a Parquet file": r"PAR1[\x00-\x1f]",
    "an Arrow file": r"ARROW1\x00",
    "an Avro file": r"Obj\x01",
    "an SQLite database": r"SQLite format 3\x00",
}
_SIGNATURE = re.compile("|".join(f"({start})" for start in _SIGNATURES.values()), re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x10-\x1a\x1c-\x1f]")
_SAMPLE = 512


def file_format(body: str | bytes) -> str:
    """The binary format of a body, which a crawler may have decoded as if it were text, or "".

    >>> file_format(b"%PDF-1.7 ...")
    'a PDF file'
    """
    found = _SIGNATURE.match(body[:32].decode("latin-1") if isinstance(body, bytes) else body)
    return list(_SIGNATURES)[found.lastindex - 1] if found and found.lastindex else ""


def is_attachment(body: str | bytes) -> bool:
    """Whether a body may be a PDF or Word file. Reading one takes up to two seconds."""
    return isinstance(body, bytes) and file_format(body) in (PDF, ZIP)


def is_noise(text: str) -> bool:
    """Whether decoded text has the control characters of an unknown binary format."""
    sample = text[:_SAMPLE]
    # Random bytes are 9% control characters. A stray one or two do not spoil a page.
    return len(_CONTROL.findall(sample)) > 2 + len(sample) // 25
