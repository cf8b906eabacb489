"""Bodies that are not text, told by their first bytes."""

import re

_SIGNATURES = {
    "a PDF file": r"\s{0,8}%PDF-\d",
    "a PostScript file": r"%!PS",
    "an RTF file": r"\{\\rtf\d",
    "a PNG image": r".?PNG\r?\n",
    "a JPEG image": r"\xff\xd8\xff|.{0,6}(?:JFIF|Exif)\x00",
    "a GIF image": r"GIF8[79]a",
    "a TIFF image": r"II\*\x00|MM\x00\*",
    "a WebP image": r"RIFF.{0,4}WEBP",
    "a ZIP or Office file": r"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a gzip file": r"\x1f.\x08",
}
_PATTERNS = {kind: re.compile(start, re.DOTALL) for kind, start in _SIGNATURES.items()}
_CONTROL = re.compile(r"[\x00-\x08\x10-\x1a\x1c-\x1f]")
_SAMPLE = 512


def file_format(body: str | bytes) -> str:
    """The binary format of a body, which a crawler may have decoded as if it were text, or "".

    >>> file_format(b"%PDF-1.7 ...")
    'a PDF file'
    """
    start = body[:32].decode("latin-1") if isinstance(body, bytes) else body[:32]
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(start)), "")


def is_noise(text: str) -> bool:
    """Whether decoded text has the control characters of an unknown binary format."""
    sample = text[:_SAMPLE]
    # Random bytes are 9% control characters. A stray one or two do not spoil a page.
    return len(_CONTROL.findall(sample)) > 2 + len(sample) // 25
