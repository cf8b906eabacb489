"""The links that say which page this is, and those that may identify a person."""

import re

from namedis.pages.decoding import unescape
from namedis.pages.page import Hyperlink
from namedis.pages.tags import Flags, Tags, attributes, name_hash

MAX_LINKS = 40
_MAX_EXAMINED = 2_000
_ANCHOR, _LINK = name_hash("a"), name_hash("link")
_RELATION = re.compile(rb"""rel=["']?(?:[\w ]{0,40} )?(?:me|canonical)\b""")
_ABSOLUTE = re.compile(
    rb"""<a\s[^>]*?href=["']?((?:mailto:|tel:|https?://(?:www\.)?([^/\s"'>]++))[^\s"'>]{0,500})""",
    re.IGNORECASE,
)
_HOST = re.compile(r"//(?:www\.)?([^/?#]+)")


def declared_links(tags: Tags) -> tuple[str, list[Hyperlink]]:
    """A page's canonical address, and its links with `rel=me` wherever they stand."""
    found = zip(range(MAX_LINKS), _RELATION.finditer(tags.html), strict=False)
    places = tags.starts.searchsorted([match.start() for _, match in found], "right") - 1
    canonical, links = "", []
    for tag, source in zip(places.tolist(), tags.sources(places), strict=True):
        given = attributes(source) if tags.names[tag] in (_ANCHOR, _LINK) else {}
        url, relations = unescape(given.get("href", "")).strip(), given.get("rel", "").split()
        if "canonical" in relations:
            canonical = canonical or url
        elif url and "me" in relations:
            links.append(Hyperlink(url, "me", tags.text_within(tag)))
    return canonical, links


def outward_links(tags: Tags, dropped: Flags, url: str) -> list[Hyperlink]:
    """The first links of a page's content that lead to another site, a mailbox or a telephone."""
    anchors = tags.opening(_ANCHOR)
    anchors = anchors[~dropped[anchors]][:_MAX_EXAMINED]
    site = host[1].encode(errors="replace") if (host := _HOST.search(url)) else b""
    links = []
    for tag, source in zip(anchors.tolist(), tags.sources(anchors), strict=True):
        if (found := _ABSOLUTE.match(source)) and found[2] != site:
            address = found[1].decode(errors="replace").replace("&amp;", "&")
            links.append(Hyperlink(address, "", tags.text_within(tag)))
            if len(links) == MAX_LINKS:
                break
    return links
