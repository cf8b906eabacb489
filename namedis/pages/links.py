"""The links that say which page this is, and those that may identify a person."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
from turbohtml import unescape

from namedis.pages.page import Hyperlink
from namedis.pages.tags import Flags, Places, Tags, attributes, name_hash
from namedis.text.possessive import compile_possessive
from namedis.urls import plain_address

MAX_LINKS = 40
_MAX_EXAMINED = 1_000
_ANCHOR, _LINK = name_hash("a"), name_hash("link")
_RELATION = re.compile(rb"""rel=["']?(?:[\w ]{0,40} )?(?:me|canonical)\b""")
# A mailbox, a home page, or a path as short as a profile's. The colon is what is quick to find.
_PERSONAL = compile_possessive(
    rb""":(?:(?<=mailto:)[^\s"'>\0]{3,200}+|//(?:www\.)?+([\w.-]{4,100}+)"""
    rb"""(?:/[\w@~%-]{1,80}+(?:\.(?!s?html?|php|aspx?)[\w.]{1,60}+)?+){0,2}+/?+"""
    rb"""(?:\?[\w=&;-]{1,80}+)?+)(?=["'\s>])"""
)
_SCHEME = re.compile(rb"""href=["']?(https?|mailto)$""", re.IGNORECASE)


def read_links(tags: Tags, dropped: Flags, url: str) -> tuple[str, tuple[Hyperlink, ...]]:
    """A page's canonical address, and `Page.links`."""
    elements = np.concatenate([tags.opening(name)[:_MAX_EXAMINED] for name in (_LINK, _ANCHOR)])
    written = b"\0".join(tags.sources(elements))
    canonical, links = "", []
    for tag, _ in islice(_matches(_RELATION, written, elements), MAX_LINKS):
        given = attributes(tags.source(tag))
        address, relations = unescape(given.get("href", "")).strip(), given.get("rel", "").split()
        if "canonical" in relations:
            canonical = canonical or address
        elif address and "me" in relations:
            links.append(Hyperlink(address, "me", tags.text_within(tag)))
    host = plain_address(url or canonical)[0].encode(errors="replace")
    for tag, found in _matches(_PERSONAL, written, elements):
        if found[1] == host or dropped[tag] or tags.names[tag] != _ANCHOR:
            continue
        if scheme := _SCHEME.search(written, max(found.start() - 12, 0), found.start()):
            address = unescape((scheme[1] + found[0]).decode(errors="replace"))
            links.append(Hyperlink(address, "", tags.text_within(tag)))
            if len(links) >= MAX_LINKS:
                break
    return canonical, tuple(links)


def _matches(
    pattern: re.Pattern[bytes], written: bytes, elements: Places
) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Each match in the start tags of the elements, joined by zero bytes, with its tag."""
    number = place = 0
    for found in islice(pattern.finditer(written), _MAX_EXAMINED):
        number += written.count(0, place, place := found.start())
        yield int(elements[number]), found
