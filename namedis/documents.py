"""A page as a crawler found it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from namedis import fields
from namedis.claims import AFFILIATION, ASSOCIATE, OCCUPATION, PLACE, TOPIC, Claim, read_facts
from namedis.dates import iso_time
from namedis.errors import Rejected


@dataclass(frozen=True, slots=True)
class Document:
    """One page found for a name or, with an empty name, for the people whom it mentions.

    `id` is its identity within the name, and defaults to `url`. `html` may be the bytes as
    downloaded, in any encoding, or those of a PDF or Word file; `text` is a body without markup.
    Values are taken as in a message:

    >>> document = Document("Maria Novak", id=7, rank="3", published="last week")
    >>> document.id, document.rank, document.unusable
    ('7', 3, ('published',))
    """

    name: str = ""
    _: KW_ONLY
    id: str = ""
    url: str = ""
    rank: int | None = None
    title: str = ""
    snippet: str = ""
    html: str | bytes = ""
    text: str = ""
    published: str = ""
    """A date or time in ISO 8601."""
    meta: Mapping[str, Any] | None = field(default=None, hash=False)
    """A JSON object of the sender's own. It is no evidence."""
    facts: Mapping[str, Any] | None = field(default=None, hash=False)
    """What is known of the bearer of `name`, such as {"associate": ["Pavo Drenk"]}."""
    names: Sequence[str] | None = None
    """With no `name`: the people in the page, as the sender's own recogniser has found them."""
    claims: tuple[Claim, ...] = field(default=(), init=False, repr=False, compare=False)
    """The `facts`, as they were read."""
    unusable: tuple[str, ...] = field(default=(), init=False, repr=False, compare=False)
    """Which of `published`, `meta` and the `facts` were given, but had to be left out."""

    def __post_init__(self) -> None:
        url = fields.text("url", self.url)
        published = "" if fields.is_absent(self.published) else iso_time(self.published)
        meta = {} if fields.is_absent(self.meta) else fields.small_object(self.meta)
        facts = read_facts(self.facts)
        left_out = [("published", published), ("meta", meta)]
        values = {
            "id": fields.identifier("id", self.id) or _as_id(url),
            "url": url,
            # A program may rank by any integer; a message only by a position.
            "rank": self.rank if isinstance(self.rank, int) else fields.rank(self.rank),
            "title": fields.joined("title", self.title),
            "snippet": fields.joined("snippet", self.snippet),
            "html": _body("html", self.html),
            "text": _body("text", self.text),
            "published": published or "",
            "meta": meta or None,
            "facts": facts.usable or None,
            "names": None if (self.name or "").strip() else _names(self.names),
            "claims": facts.claims,
            "unusable": (*(name for name, value in left_out if value is None), *facts.unusable),
        }
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @property
    def worded_facts(self) -> str:
        """The facts that are words, as a line of text. If none are, the name stands in for them."""
        if not (self.facts and self.name):
            return ""
        kinds = (OCCUPATION, AFFILIATION, PLACE, TOPIC, ASSOCIATE)
        return "; ".join(each for kind in kinds for each in self.facts.get(kind, ())) or self.name


def _as_id(url: str) -> str:
    if not url:
        raise Rejected("missing_id", "The document has neither an id nor a url.")
    if len(url.encode(errors="replace")) > fields.MAX_ID_BYTES:
        raise Rejected("id_too_long", "The url identifies the document and is over 2,048 bytes.")
    return url


def _names(value: object) -> tuple[str, ...] | None:
    """One text stands for a list of itself, and a table's cell parts several by `;` or `|`."""
    if isinstance(value, list | tuple):
        texts = [fields.text("names", each) for each in value]
    elif fields.is_absent(value):
        return None
    else:
        texts = re.split("[;|]", fields.text("names", value))
    return tuple(dict.fromkeys(filter(None, map(str.strip, texts))))


def _body(name: str, value: object) -> str | bytes:
    return value if isinstance(value, bytes) else fields.joined(name, value)
