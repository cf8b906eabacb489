"""From HTML to a `Page`."""

from urllib.parse import urljoin

import numpy as np

from namedis.pages.furniture import find_furniture
from namedis.pages.links import declared_links, outward_links
from namedis.pages.markup import LINK_RUN, cut_pieces, join_pieces
from namedis.pages.microdata import microdata_persons
from namedis.pages.notices import is_notice, without_notices
from namedis.pages.page import BLOCK, Page
from namedis.pages.phrases import plain
from namedis.pages.structured import Metadata, read_metadata
from namedis.pages.tags import find_tags
from namedis.pages.walls import is_wall

_COMPARED = 40
"""Characters at each end of a passage that are looked for in the visible text."""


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
    if is_wall(metadata.title or title, visible):
        if not metadata.article:
            return None
        visible = ""
    body = _with_data(without_notices(visible), metadata, metadata.title)
    if not body and _has_notice(join_pieces(pieces, np.zeros_like(dropped))):
        return None
    canonical, own_links = declared_links(tags)
    return Page(
        metadata.title,
        "",
        body,
        has_blocks=True,
        canonical=_absolute(canonical or metadata.url, url),
        published=metadata.published,
        language=metadata.language,
        persons=metadata.persons + microdata_persons(tags),
        links=(*own_links, *outward_links(tags, dropped, url or canonical)),
    )


def _with_data(body: str, metadata: Metadata, title: str) -> str:
    """The visible text, and then what the structured data adds to it."""
    blocks = [body] if body else []
    for text in (*metadata.texts, *_paragraphs(metadata.article)):
        text = " ".join(text.split())
        start = text[:_COMPARED]
        if start not in title and not any(start in block for block in blocks[:10]):
            blocks.append(text)
    return BLOCK.join(blocks)


def _paragraphs(article: str) -> list[str]:
    if "<" in article:
        pieces = cut_pieces(find_tags(article.encode(errors="replace")))
        article = join_pieces(pieces, np.zeros_like(pieces.in_links))
    return article.splitlines()[:200]


def _has_notice(text: str) -> bool:
    return any(map(is_notice, plain(text).replace(LINK_RUN, BLOCK).split(BLOCK)[:200]))


def _absolute(link: str, base: str) -> str:
    try:
        return urljoin(base, link)[:2048] if link and "://" not in link else link[:2048]
    except ValueError:
        return ""
