"""Tell a file's format from its name and its first bytes."""

import re
from pathlib import PurePath

from namedis.pages.decoding import PDF, ZIP, file_format
from stream.messages.mapping import FieldMapping
from stream.readers.compression import SUFFIX
from stream.readers.entries import UnreadableFile
from stream.readers.pages import is_word_file
from stream.readers.tables import document_header

PAGE_FORMATS = ("warc", "wacz", "html", "text", "attachment", "feed")
"""Those whose documents carry no name. The others are "json", "lines" and "table"."""

_SUFFIXES = {
    "json": ".json",
    "lines": ".jsonl .ndjson",
    "table": ".csv .tsv .tab",
    "html": ".html .htm .xhtml .shtml",
    "text": ".txt .text .md",
    "attachment": ".pdf .docx",
    "wacz": ".wacz",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_SPREAD_JSON = re.compile(r"\s*+(\[\s*+[{\]]|\{[ \t]*+[\r\n])")
_JSON_LINE = re.compile(r'\s*+\{|(?s:.*?)[\r\n]\{"')
_HTML = re.compile(r"<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_FEED = re.compile(
    r"\s*(?:<\?[^>]*>\s*|<!-.*?->\s*|<!DOC[^>[]*(?:\[.*?\]\s*)?>\s*)*+<(?:rss|feed|rdf:RDF)\b", re.S
)
_OFFICIAL_LISTS = {
    "OFAC": r"^\W*\d+\W[^\r\n]*\W-0- ?\W|<sdnList\b|<Sanctions\b[^>]*sanctionsList",
    "US": r"\bsource\W+entity.?number\b|\"sources_used\"",
    "UN": r"<CONSOLIDATED_LIST\b",
    "EU": r"\bEntity.?Logical.?Id\b|<export\b[^>]*/fsd/",
    "UK": r"\bName.?6\W+Name.?1\b|<ArrayOfFinancialSanctionsTarget\b|<Designations\b",
}
"""Each spreads a person over rows, files or remarks in its own way, and would be half read."""
_NEWSML = re.compile(r"<(?:NewsML|newsItem|newsMessage|nitf)\b")
_WACZ = re.compile(rb"datapackage\.json|archive/[^\0]{1,200}\.warc|indexes/index\.|pages/pages\.")
_NOT_READ = {
    "an Excel workbook; save the sheet as CSV": rb"PK\x03\x04.*?xl/",
    "a PowerPoint file; save it as PDF": rb"PK\x03\x04.*?ppt/",
    "an OpenDocument file; save it as CSV, PDF or .docx": rb"PK.{28}mimetype.{0,30}oasis",
    "an EPUB book; unpack it": rb"PK.{28}mimetype.{0,30}epub",
    "a zip file or a workbook; unpack it, or save the sheet as CSV": rb"PK\x03\x04",
    "an old or encrypted Office file; save the sheet as CSV, or save as .docx": rb"\xd0\xcf\x11",
    "a tar archive; unpack it": rb".{257}ustar",
    "an ARC file; convert it to WARC": rb"filedesc://",
    "a CDX index; give the WARC files that it lists": rb" ?CDX [A-Za-z] |[\w,]+\)/\S* \d{14} ",
    "an MHTML file; save the page as HTML": rb"From: <Saved by |MIME-Version:.{0,500}multipart/",
    "a Safari web archive; save the page as HTML": rb"bplist00",
    "XML; convert its records to JSON Lines or CSV": rb"(?:\xef\xbb\xbf)?<\?xml(?!.*<html)",
}


def detect_format(
    label: str, start: bytes, text: str, mapping: FieldMapping | None, in_folder: bool
) -> str | None:
    """A file's format, or None if it is not read. `text` is its `start`, decoded."""
    kind = _BY_SUFFIX.get(PurePath(SUFFIX.sub("", label.lower())).suffix)
    if start.startswith(b"WARC/"):
        return "warc"
    if binary := file_format(start):
        if binary == ZIP and (kind == "wacz" or _WACZ.search(start, 0, 4096)):
            return "wacz"
        is_word = binary == ZIP and (kind == "attachment" or is_word_file(start))
        return "attachment" if binary == PDF or is_word else None
    if _FEED.match(text):
        return "feed"
    is_page = kind == "html" or (in_folder and kind == "text") or "<html" in text[:2000].lower()
    if kind != "lines" and not is_page:
        refuse_known_layouts(text)
    if kind in ("json", "html") or (kind == "text" and in_folder):
        return kind
    if kind == "lines":
        return "json" if _SPREAD_JSON.match(text) else kind
    if kind in ("attachment", "wacz") or (in_folder and not kind):
        # A download can be an error page under the name of the file that was asked for.
        return "html" if _is_html(text) and not label.endswith((".js", ".svg")) else None
    return None if not kind and _described(start) else _by_content(kind, text, mapping)


def refuse_known_layouts(text: str) -> None:
    """Raises `UnreadableFile` for a file that only looks readable, with what to give instead."""
    for publisher, layout in _OFFICIAL_LISTS.items():
        if re.search(layout, text[:2000], re.IGNORECASE | re.MULTILINE):
            raise UnreadableFile(
                f"This is the {publisher} sanctions list in its own layout; give OpenSanctions' "
                "edition of it, as entities.ftm.json or targets.simple.csv"
            )
    if text.lstrip().startswith("<") and _NEWSML.search(text, 0, 2000):
        raise UnreadableFile("This is NewsML or NITF; give RSS, Atom, JSON Feed or JSON Lines")


def describe_foreign(start: bytes) -> str:
    """What a file in none of the formats is, and what to do about it."""
    return _described(start) or (
        f"{file_format(start) or 'in no known format'}; give JSON Lines, JSON, CSV or TSV with a "
        "header, RSS, Atom, HTML, text, PDF, Word, WARC, WET or WACZ"
    )


def _described(start: bytes) -> str:
    return next((kind for kind, form in _NOT_READ.items() if re.match(form, start, re.DOTALL)), "")


def _by_content(kind: str | None, text: str, mapping: FieldMapping | None) -> str | None:
    if not text.strip():
        return "lines"
    if kind != "table" and _SPREAD_JSON.match(text):
        return "json"
    if kind != "table" and _JSON_LINE.match(text) and not _is_html(text):
        return "lines"
    header = document_header(text, mapping)
    if kind == "table" or (header and (len(header.columns) > 1 or not kind)):
        return "table"
    return "html" if _is_html(text) else kind


def _is_html(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(_HTML.search(text))
