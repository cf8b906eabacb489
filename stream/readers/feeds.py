"""News feeds: RSS, Atom and JSON Feed. Each item is a document with no name."""

import io
import time
from collections.abc import Iterator
from typing import IO, Any

from namedis.errors import Rejected
from stream.messages.decoding import Record, decode
from stream.readers.entries import Entry, Problem, UnreadableFile

MAX_FEED_BYTES = 64 << 20


def read_feed(label: str, stream: IO[bytes]) -> Iterator[Entry | Problem]:
    """RSS of any version, or Atom."""
    import feedparser

    content = stream.read(MAX_FEED_BYTES + 1)
    if len(content) > MAX_FEED_BYTES:
        raise UnreadableFile("The feed is over 64 MiB; split it")
    if b"<!ENTITY" in content.replace(b"\0", b""):
        raise UnreadableFile("The feed declares entities, which can unfold without limit")
    # Given text or bytes, the library would take a URL or a path in them as a place to read from.
    feed = feedparser.parse(io.BytesIO(content), sanitize_html=False, resolve_relative_uris=False)
    for number, item in enumerate(feed.entries, 1):
        yield Entry(f"{label}, item {number}", _item(item), found=True)
    if (
        not content.replace(b"\0", b"")
        .rstrip()
        .endswith((b"rss>", b"feed>", b"RDF>", b"-->", b"/>"))
    ):
        raise UnreadableFile("The feed is cut short")


def _item(item: Any) -> Record:
    parts = [*item.get("content", ()), *filter(None, [item.get("summary_detail")])]
    body = max(parts, key=lambda part: len(part.value), default=None)
    link, guid = item.get("link", ""), item.get("id", "")
    dated = "published" if "published" in item else "updated"
    moment = item[f"{dated}_parsed"] if dated in item else None
    return {
        # A bare number is unique only within its own feed.
        "id": guid if ":" in guid else link or guid,
        "url": link,
        "title": item.get("title"),
        "html" if body and "html" in body.type else "text": body and body.value,
        "published": moment and time.strftime("%Y-%m-%dT%H:%M:%SZ", moment),
    }


def with_feed_items(entries: Iterator[Entry | Problem]) -> Iterator[Entry | Problem]:
    """The records of a JSON file, in which a JSON Feed stands for its items."""
    for entry in entries:
        if not isinstance(entry, Entry) or (items := _json_feed_items(entry.content)) is None:
            yield entry
            continue
        for number, item in enumerate(items, 1):
            yield Entry(f"{entry.origin}, item {number}", _json_item(item), found=True)


def _json_feed_items(content: bytes | Record) -> list[Any] | None:
    if not isinstance(content, bytes) or b"jsonfeed.org" not in content:
        return None
    try:
        feed = {key.lower(): value for key, value in decode(content).items()}
    except Rejected:
        return None
    is_feed = "jsonfeed.org" in str(feed.get("version")) and isinstance(feed.get("items"), list)
    return feed["items"] if is_feed else None


def _json_item(given: object) -> Record:
    item = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    id, url = item.get("id"), item.get("url") or item.get("external_url")
    return {
        "id": id if ":" in str(id) else url or id,
        "url": url,
        "title": item.get("title"),
        "snippet": item.get("summary"),
        "html": item.get("content_html"),
        "text": item.get("content_text"),
        "published": item.get("date_published") or item.get("date_modified"),
    }
