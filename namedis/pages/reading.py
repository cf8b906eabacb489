"""A document's text, whatever form its body came in."""

import html

from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from namedis.documents import Document
from namedis.pages.binary import file_format, is_noise
from namedis.pages.markup import html_text
from namedis.pages.page import BLOCK, Page

MAX_TITLE = 1_000
MAX_SNIPPET = 5_000


def read_page(document: Document) -> Page:
    """Decode a document's body and strip its markup."""
    # Search engines hand out titles and snippets with their entities still in them.
    title = html.unescape(document.title[:MAX_TITLE])
    snippet = html.unescape(document.snippet[:MAX_SNIPPET])
    body = document.html or document.text
    if kind := file_format(body):
        return Page(title, snippet, "", unreadable=kind)
    if isinstance(body, bytes):
        body = bytes_to_str(body, detect_encoding(body, from_html_meta=True) or "utf-8")
    if is_noise(body):
        return Page(title, snippet, "", unreadable="binary data")
    if document.html:
        own_title, body = html_text(body)
        title = title or own_title
    else:
        body = _paragraphs(body)
    return Page(title, snippet, body, bool(document.html))


def _paragraphs(text: str) -> str:
    """Blank lines part the blocks of plain text. Where there are none, each line is a block."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").strip()
    return text.replace("\n\n" if "\n\n" in text else "\n", BLOCK)
