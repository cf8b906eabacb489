"""A page as a crawler found it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from namedis.errors import Rejected

MAX_ID_BYTES = 2048


@dataclass(frozen=True, slots=True)
class Document:
    """One page found for a name.

    `id` is its identity within the name, and defaults to `url`. `html` may be the bytes as
    downloaded, in any encoding; `text` is a body without markup.
    """

    name: str
    _: KW_ONLY
    id: str = ""
    url: str = ""
    rank: int | None = None
    title: str = ""
    snippet: str = ""
    html: str | bytes = ""
    text: str = ""
    published: str = ""
    meta: Mapping[str, Any] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        field = "id" if self.id else "url"
        object.__setattr__(self, "id", self.id or self.url)
        if not self.id:
            raise Rejected("missing_id", "The document has neither an id nor a url.")
        if len(self.id.encode(errors="replace")) > MAX_ID_BYTES:
            raise Rejected(
                "id_too_long", f"The {field} identifies the document and is over 2,048 bytes."
            )
