"""What a body's bytes are, the text that they hold, and the characters behind its markup."""

import re
from html.entities import html5

from turbohtml import unescape
from w3lib.encoding import html_body_declared_encoding, html_encoding, html_to_unicode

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
_FAR_ASCII = re.compile(rb"(?<=[\0-\x7f]{8})[\0-\x7f]+(?=[\0-\x7f]{8})")
_REFERENCE = re.compile(r"&(?:amp;)?(#\d{1,7};|#[xX][\da-fA-F]{1,6};|[a-zA-Z]\w{1,31};)")
_INLINE, _BLOCKS = (
    "a|b|em|font|i|mark|small|span|strong|sub|sup|u",
    "blockquote|div|h[1-6]|li|[ou]l|p",
)
_SURE_TAG = re.compile(rf"<(?:/(?:{_INLINE}|{_BLOCKS})|br ?/?|p)>", re.IGNORECASE)
_TAG = re.compile(
    rf"</?(?:(?P<inline>{_INLINE})|(?P<block>{_BLOCKS})|br|img)(?:\s[^<>]{{0,500}})?/?>",
    re.IGNORECASE,
)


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


def to_text(raw: bytes, charset: str | None = None, url: str | None = None) -> str:
    """Decode as a browser does: by byte-order mark, `charset`, the page's declaration, or a guess.

    >>> to_text("Šárka".encode("cp1250"), "windows-1250")
    'Šárka'
    """
    if not (charset or raw.isascii() or html_body_declared_encoding(raw)):
        # The guess is slow, and learns only from the bytes beyond ASCII and their neighbours.
        charset = html_encoding(None, _FAR_ASCII.sub(b" ", raw), url=url)
    return html_to_unicode(charset and f"charset={charset}", raw, url=url)[1]


def without_markup(text: str) -> str:
    """Plain text without the references and simple tags that feeds and search engines leave in it.

    >>> without_markup("<b>Nov&aacute;k</b> of AT&T, O&amp;#8217;Neil <novak@a.test> ?a&copy=1")
    'Novák of AT&T, O’Neil <novak@a.test> ?a&copy=1'
    """
    if "&" in text:
        text = _REFERENCE.sub(_character, text)
    if "<" in text and _SURE_TAG.search(text):
        text = _TAG.sub(lambda tag: "" if tag["inline"] else "\n\n" if tag["block"] else "\n", text)
    return text


def _character(reference: re.Match[str]) -> str:
    name = reference[1]
    return unescape(f"&{name}") if name[0] == "#" else html5.get(name, reference[0])
