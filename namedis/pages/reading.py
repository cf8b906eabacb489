"""A document's text, whatever form its body came in."""

from msgspec.structs import replace

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.pages.attachments import read_attachment
from namedis.pages.decoding import file_format, is_attachment, is_noise, to_text, without_markup
from namedis.pages.html import read_html
from namedis.pages.notices import without_notices
from namedis.pages.page import BLOCK, Page
from namedis.pages.walls import is_wall, is_wall_title
from namedis.text.folding import nfkc, well_formed

MAX_TITLE = 1_000
MAX_SNIPPET = 5_000
MAX_CHARACTERS = 2_000_000
"""Of a body's text, in any script. A longer page is read this far, and marked as cut."""
_LONG = 40_000
_WALL = "a bot check, a login form or an error page"


def read_page(document: Document) -> Page:
    """Decode a document's body, and keep what is the page's own.

    A body that is a wall or cannot be read gives way to the crawler's title and snippet. Raises
    `Rejected` if there are none. The words of `facts` are the last block, and count like any other.
    """
    title = without_markup(well_formed(document.title[:MAX_TITLE]))
    snippet = without_markup(well_formed(document.snippet[:MAX_SNIPPET]))
    page = _read_body(document, title, snippet)
    facts = document.worded_facts
    if page is None:
        title = "" if is_wall_title(title) else title
        snippet = "" if is_wall(snippet, False) else snippet
        if not (title + snippet + facts).strip():
            raise _nothing_left("no_content", _WALL)
        return Page(title, snippet, facts, unreadable=_WALL)
    if page.unreadable and not any(map(str.isalnum, title + snippet + facts)):
        raise _nothing_left("binary_body", page.unreadable)
    if (document.html or document.text) and not (page.body or page.unreadable):
        page = replace(page, unreadable="a page with no text")
    if facts:
        page = replace(page, body=f"{page.body}{BLOCK}{facts}".lstrip(BLOCK))
    own_title = " ".join(page.title[:MAX_TITLE].split())
    return replace(_within_limit(page), title=title or own_title, snippet=snippet)


def _within_limit(page: Page) -> Page:
    """The limit holds for the text as it is tokenised: without empty blocks, and in form NFKC."""
    body = page.body
    if len(body) <= _LONG:
        return page
    body = BLOCK.join(filter(None, map(str.strip, body.split(BLOCK))))[: MAX_CHARACTERS + 1]
    cut = page.cut or len(body) > MAX_CHARACTERS
    if len(body) > MAX_CHARACTERS // 18 and not body.isascii():
        body = nfkc(body, MAX_CHARACTERS)
    return replace(page, body=body[:MAX_CHARACTERS], cut=cut or len(body) > MAX_CHARACTERS)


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
    text = _paragraphs(without_markup(well_formed(body)))
    headed = is_wall_title(title)
    if is_wall(text or (snippet if headed else ""), headed):
        return None
    content = without_notices(text)
    return None if text and not content else Page("", "", content)


def _nothing_left(reason: str, body: str) -> Rejected:
    return Rejected(reason, f"The body is {body}, and there is no title or snippet to use instead.")


def _paragraphs(text: str) -> str:
    """Blank lines part the blocks of plain text. Where there are none, each line is a block."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n").strip()
    return text.replace("\n\n" if "\n\n" in text else "\n", BLOCK)
