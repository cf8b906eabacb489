"""From HTML to a `Page`."""

import re
from urllib.parse import urljoin

import numpy as np

from namedis.pages.furniture import find_furniture, find_headlines
from namedis.pages.links import read_links
from namedis.pages.markup import cut_pieces, join_pieces
from namedis.pages.microdata import microdata_persons
from namedis.pages.notices import has_notice, without_notices
from namedis.pages.page import BLOCK, Page
from namedis.pages.structured import Metadata, read_metadata
from namedis.pages.tags import Flags, Tags, find_tags
from namedis.pages.walls import LONGEST_WALL, is_wall

_PASSWORD = re.compile(rb"""type=["']?password""")
_COMPARED = 40
"""Characters at the start of a passage that are looked for in the visible text."""


def read_html(html: str, url: str = "", title: str = "") -> Page | None:
    """A page's content without its site's furniture, or None for a wall or an error page.

    `title` is the crawler's, and is used if the page has none.

    >>> read_html("<nav>Home</nav><p><b>M</b>aria Novak<script>x</script>").body
    'Maria Novak'
    """
    tags = find_tags(html.encode(errors="replace"))
    pieces, metadata = cut_pieces(tags), read_metadata(tags)
    dropped = find_furniture(tags, pieces)
    visible = join_pieces(pieces, dropped)
    if _is_wall(tags, dropped, visible, metadata.title or title):
        if not metadata.article:
            return None
        visible = ""
    body = _with_data(without_notices(visible), metadata)
    if not body and has_notice(join_pieces(pieces, np.zeros_like(dropped))):
        return None
    canonical, links = read_links(tags, dropped, url)
    return Page(
        metadata.title,
        "",
        body,
        has_blocks=True,
        canonical=_absolute(canonical or metadata.url, url),
        published=metadata.published,
        language=metadata.language,
        persons=metadata.persons + microdata_persons(tags),
        links=links,
    )


def _with_data(body: str, metadata: Metadata) -> str:
    """The visible text, and then what the structured data adds to it."""
    blocks = [body] if body else []
    for text in (*metadata.texts, *_paragraphs(metadata.article)):
        text = " ".join(text.split())
        start = text[:_COMPARED]
        if start not in metadata.title and not any(start in block for block in blocks[:10]):
            blocks.append(text)
    return BLOCK.join(blocks)


def _paragraphs(article: str) -> list[str]:
    if "<" in article:
        pieces = cut_pieces(find_tags(article.encode(errors="replace")))
        article = join_pieces(pieces, np.zeros_like(pieces.in_links))
    return article.splitlines()[:200]


def _is_wall(tags: Tags, dropped: Flags, visible: str, title: str) -> bool:
    if len(visible) > LONGEST_WALL:
        return False
    headlines = find_headlines(tags)
    headline = map(tags.text_within, headlines[~dropped[headlines]][:1].tolist())
    return is_wall(visible, title, *headline, has_login=bool(_PASSWORD.search(tags.html)))


def _absolute(link: str, base: str) -> str:
    try:
        return urljoin(base, link)[:2048] if link and "://" not in link else link[:2048]
    except ValueError:
        return ""
