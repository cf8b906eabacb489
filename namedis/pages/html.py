"""From HTML to a `Page`."""

import re
from urllib.parse import urljoin

import numpy as np

from namedis.pages.furniture import find_furniture, find_headlines
from namedis.pages.links import read_links
from namedis.pages.markup import Pieces, cut_pieces, join_pieces
from namedis.pages.notices import has_notice, without_notices
from namedis.pages.page import BLOCK, Page
from namedis.pages.phrases import has_proper_name
from namedis.pages.structured import Metadata, read_metadata
from namedis.pages.tags import Flags, Tags, find_tags, name_hash
from namedis.pages.walls import LONGEST_HEADED_WALL, LONGEST_WALL, is_wall, is_wall_title

_PASSWORD = re.compile(rb"""type=["']?password""")
_FRAMESET = name_hash("frameset")
_LOGIN_BYTES = 300
"""A page with a password field and less text is a login form."""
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
    # What a frameset says to old browsers sounds like a wall, but its title is the page's own.
    framed = len(tags.opening(_FRAMESET)) > 0
    walled = not framed and _is_wall(tags, pieces, dropped, metadata.title or title)
    if walled and not metadata.article:
        return None
    visible = "" if walled else join_pieces(pieces, dropped)
    body = _with_data(without_notices(visible), metadata)
    if not (body or framed) and has_notice(join_pieces(pieces, np.zeros_like(dropped))):
        return None
    canonical, links = read_links(tags, dropped, url)
    return Page(
        metadata.title,
        "",
        body,
        has_blocks=True,
        canonical=_absolute(canonical or metadata.url, url),
        published=metadata.published,
        persons=metadata.persons,
        links=links,
        cut=tags.cut,
    )


def _with_data(body: str, metadata: Metadata) -> str:
    """The visible text, and then what the structured data adds to it."""
    blocks = [body] if body else []
    for text in (*metadata.texts, *_paragraphs(metadata.article)):
        text = " ".join(text.split())
        if not any(_is_shown(text, shown) for shown in (metadata.title, *blocks[:10])):
            blocks.append(text)
    return BLOCK.join(blocks)


def _is_shown(passage: str, text: str) -> bool:
    """Both ends are looked for, since a paywall shows the start. A summary may end in dots."""
    return passage[:_COMPARED] in text and passage.rstrip(".… ")[-_COMPARED:] in text


def _paragraphs(article: str) -> list[str]:
    if "<" in article:
        pieces = cut_pieces(find_tags(article.encode(errors="replace")))
        article = join_pieces(pieces, np.zeros_like(pieces.in_links))
    return article.splitlines()[:200]


def _is_wall(tags: Tags, pieces: Pieces, dropped: Flags, title: str) -> bool:
    """Links are left out of the judgement: an error page has its site's menus and teasers."""
    links = dropped | pieces.in_links
    size = pieces.sizes[~links].sum()
    if size > LONGEST_HEADED_WALL:
        return False
    headlines = find_headlines(tags)
    headline = map(tags.text_within, headlines[~dropped[headlines]][:1].tolist())
    headed = any(map(is_wall_title, [title, *headline]))
    if not headed and pieces.sizes[~dropped].sum() <= _LOGIN_BYTES:
        headed = bool(_PASSWORD.search(tags.html)) and not has_proper_name(
            join_pieces(pieces, dropped)
        )
    return (headed or size <= LONGEST_WALL) and is_wall(join_pieces(pieces, links), headed)


def _absolute(link: str, base: str) -> str:
    try:
        return urljoin(base, link)[:2048] if link and "://" not in link else link[:2048]
    except ValueError:
        return ""
