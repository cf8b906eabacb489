"""A saved page, a text file, or a PDF or Word file, as one document."""

import re
from typing import IO

from namedis.pages.decoding import file_format, to_text
from stream.messages.decoding import MAX_MESSAGE_BYTES, Record, too_large
from stream.readers.entries import Entry, Problem

_SAVED_FROM = re.compile(rb"<!--\s*saved from url=\(\d+\)(https?://[!-~]{1,2000}?)\s*-->")


def read_saved_page(
    label: str, stream: IO[bytes], is_html: bool, encoding: str | None
) -> Entry | Problem:
    """The file's path is its id. Its URL is the one that a browser noted when saving it."""
    body = stream.read(MAX_MESSAGE_BYTES + 1)
    if len(body) > MAX_MESSAGE_BYTES:
        return Problem.of(label, too_large())
    saved = _SAVED_FROM.search(body, 0, 4096) if is_html else None
    url = saved[1].decode() if saved else ""
    field = body_field(body, is_html, None)
    if encoding and not file_format(body):
        field = {"html" if is_html else "text": body.decode(encoding, "replace")}
    return Entry(label, {"id": label, "url": url, **field}, True)


def body_field(body: bytes, is_html: bool, charset: str | None) -> Record:
    """A body stays as it was downloaded, unless it is plain text or its charset is known."""
    if file_format(body) or (is_html and not charset):
        return {"html": body}
    return {"html" if is_html else "text": to_text(body, charset)}


def is_word_file(zipped: bytes) -> bool:
    """Whether a ZIP file, or the start of one, has the parts of a `.docx`."""
    return b"word/document" in zipped or b"word/_rels/" in zipped
