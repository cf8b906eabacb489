"""What is read from a document, whatever form its body came in."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct

BLOCK = "\f"
"""Separates the blocks of a page's body. To an HTML parser it is white space."""


class Hyperlink(NamedTuple):
    """A link that may identify a person."""

    url: str
    rel: str = ""
    text: str = ""


class Page(Struct, frozen=True):
    """Text without markup, and what the page says about itself."""

    title: str
    snippet: str
    body: str
    has_blocks: bool = False
    """The body came from HTML, so its short blocks are likely to be navigation."""
    unreadable: str = ""
    """What the body is, if it could not be read: "a PNG image"."""
    canonical: str = ""
    published: str = ""
    """ISO 8601."""
    persons: tuple[Mapping[str, Any], ...] = ()
    """The schema.org `Person` objects in the page's structured data."""
    links: tuple[Hyperlink, ...] = ()
    """Those with `rel=me`, and the content's links to a mailbox, another site or a profile."""
    cut: bool = False
    """The document goes on past what is read."""
