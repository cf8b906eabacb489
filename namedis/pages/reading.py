"""A document's text, whatever form its body came in."""

from dataclasses import replace

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.pages.attachments import read_attachment
from namedis.pages.binary import file_format, is_attachment, is_noise
from namedis.pages.decoding import to_text, unescape
from namedis.pages.html import read_html
from namedis.pages.notices import without_notices
from namedis.pages.page import BLOCK, Page
from namedis.pages.walls import is_wall, is_wall_title
from namedis.text.surrogates import well_formed

MAX_TITLE = 1_000
MAX_SNIPPET = 5_000


def read_page(document: Document) -> Page:
    """Decode a document's body, and keep what is the page's own.

    A body that is a wall or cannot be read gives way to the crawler's title and snippet. Raises
    `Rejected` if there are none.
    """
    # Search engines hand out titles and snippets with their entities still in them.
    title = unescape(well_formed(document.title[:MAX_TITLE]))
    snippet = unescape(well_formed(document.snippet[:MAX_SNIPPET]))
    page = _read_body(document, title, snippet)
    if page is None:
        title = "" if is_wall_title(title) else title
        snippet = "" if is_wall(snippet, False) else snippet
        if not (title + snippet).strip():
            raise nothing_left("no_content", "a bot check, a login form or an error page")
        return Page(title, snippet, "")
    if page.unreadable and not (title + snippet).strip():
        raise nothing_left("binary_body", page.unreadable)
    own_title = " ".join(page.title[:MAX_TITLE].split())
    return replace(page, title=title or own_title, snippet=snippet)


def _read_body(document: Document, title: str, snippet: str) -> Page | None:
    body = document.html or document.text
    if kind := file_format(body):
        if isinstance(body, bytes) and is_attachment(body):
            return read_attachment(body)
        return Page("", "", "", unreadable=kind)
    if isinstance(body, bytes):
        body = to_text(body, url=well_formed(document.url))
    if is_noise(body):
        return Page("", "", "", unreadable="binary data")
    if document.html:
        return read_html(body, document.url, title)
    text = _paragraphs(well_formed(body))
    headed = is_wall_title(title)
    if is_wall(text or (snippet if headed else ""), headed):
        return None
    content = without_notices(text)
    return None if text and not content else Page("", "", content)


def nothing_left(reason: str, body: str) -> Rejected:
    return Rejected(reason, f"The body is {body}, and there is no title or snippet to use instead.")


def _paragraphs(text: str) -> str:
    """Blank lines part the blocks of plain text. Where there are none, each line is a block."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n").strip()
    return text.replace("\n\n" if "\n\n" in text else "\n", BLOCK)
