"""Web archives: WARC with pages as they were served, and WET with their text."""

import re
from collections.abc import Iterator
from typing import IO

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from namedis.pages.decoding import PDF, ZIP, file_format
from stream.messages.decoding import MAX_MESSAGE_BYTES, too_large
from stream.readers.entries import Entry, Problem
from stream.readers.http_bodies import decoded_body
from stream.readers.pages import body_field, is_word_file

_PAGES = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
# Browsertrix keeps a page's text again under urn:text, and wget its log under metadata.
_ARCHIVERS_OWN = re.compile(r"urn:|metadata:|dns:|screenshot:|thumbnail:", re.IGNORECASE)
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_READ = {"", "text/plain", "text/html", "application/xhtml+xml", "application/pdf", _WORD}
_DOWNLOAD = re.compile(r".*(?:octet-stream|download|x-pdf|msword)")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,12})/(\d{1,12})")


def read_warc(label: str, head: str, stream: IO[bytes]) -> Iterator[Entry | Problem]:
    """Each page, PDF and Word file that was fetched whole. Its URL is its id."""
    if not re.match(r"WARC/[\d.]+\r\n", head):
        detail = "Its lines do not end in CRLF. If it was saved as text, records are lost."
        yield Problem(label, "invalid_record", detail)
    records = ArchiveIterator(stream, parse_http=False, quirks_mode=True, stream_detect=False)
    for number, record in enumerate(records, 1):
        origin = f"{label}, record {number}"
        # WARC 1.0's grammar put the URI in angle brackets, and wget follows it.
        url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
        if record.record_type == WarcRecordType.revisit:
            yield Problem.tallied(origin, "passed_over", "Revisit records, which hold no page")
        elif record.record_type in _PAGES and not _ARCHIVERS_OWN.match(url):
            try:
                yield from _page(origin, url, record)
            except (OSError, ValueError) as error:
                yield Problem(origin, "invalid_record", f"The record cannot be decoded: {error}.")


def _page(origin: str, url: str, record: WarcRecord) -> Iterator[Entry | Problem]:
    block = record.reader.read(MAX_MESSAGE_BYTES)
    if len(block) < min(record.content_length, MAX_MESSAGE_BYTES):
        yield Problem(origin, "invalid_record", "The file ends in the middle of this record.")
        return
    overlong, headers = len(block) < record.content_length, record.headers
    record.set_bytes_content(block)
    if record.is_http:
        record.parse_http(auto_decode="none", quirks_mode=True)
        headers = record.http_headers
        if not 200 <= (headers.status_code or 0) < 300:
            return
    media, charset = _content_type(headers.get("Content-Type") or "")
    if media not in _READ and not (_DOWNLOAD.match(media) and not overlong):
        return
    if headers.status_code == 206 and not _is_whole(headers.get("Content-Range") or ""):
        yield Problem.tallied(origin, "passed_over", "Responses with only part of a page (206)")
        return
    codings = (headers.get(f"{kind}-Encoding") or "" for kind in ("Transfer", "Content"))
    body = b"" if overlong else decoded_body(record.reader.read(), *codings)
    kind = file_format(body)
    if media not in _READ and kind != PDF and not (kind == ZIP and is_word_file(body)):
        return
    if overlong or len(body) > MAX_MESSAGE_BYTES:
        yield Problem.of(origin, too_large())
    elif body and (media or not kind or kind == PDF):
        charset = "utf-8" if record.record_type == WarcRecordType.conversion else charset
        yield Entry(origin, {"url": url, **body_field(body, media != "text/plain", charset)}, True)


def _content_type(header: str) -> tuple[str, str | None]:
    """The media type and the charset."""
    charset = re.search(r"""charset\s*=\s*["']?([\w-]+)""", header, re.IGNORECASE)
    return header.partition(";")[0].strip().lower(), charset[1] if charset else None


def _is_whole(content_range: str) -> bool:
    found = _WHOLE_RANGE.match(content_range)
    return bool(found and int(found[1]) + 1 == int(found[2]))
