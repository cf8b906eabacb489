"""What a page says about itself in `<meta>`, `<link>` and JSON-LD."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from namedis.dates import iso_time
from namedis.pages.decoding import unescape
from namedis.pages.tags import Tags, attributes, name_hash
from namedis.text.surrogates import well_formed

MAX_JSON_BYTES = 500_000
MAX_OBJECTS = 2_000
MAX_PERSONS = 50
_MAX_META = 300

Node = Mapping[str, Any]

_META, _SCRIPT, _TITLE = map(name_hash, ("meta", "script", "title"))
_TITLES = ("og:title", "twitter:title", "citation_title")
_DESCRIPTIONS = ("og:description", "description", "twitter:description", "citation_abstract")
_DATES = (
    "article:published_time",
    "datepublished",
    "citation_publication_date",
    "citation_date",
    "dc.date.issued",
    "dcterms.issued",
    "dc.date",
    "pubdate",
    "date",
)
_WANTED_META = re.compile(rb"title|description|abstract|date|published|issued|og:url")
_JSON_LD = re.compile(
    rb"<script[^>]{0,300}ld\+json[^>]{0,300}>(?:[^{\[]|\[CDATA\[){0,200}", re.IGNORECASE
)
_DATE = re.compile(r"([12]\d{3})[-/]?(\d\d)[-/]?(\d\d)(?!\d)")
_ABOUT_THE_SITE = {"WebSite", "Organization", "NewsMediaOrganization", "ImageObject", "ListItem"}
_PERSON_FIELDS = ("jobTitle", "hasOccupation", "worksFor", "affiliation", "alumniOf", "description")


@dataclass(frozen=True, slots=True)
class Metadata:
    """`texts` are passages that may or may not also be visible."""

    title: str
    texts: tuple[str, ...]
    article: str
    """The whole article, if the page gives it as data."""
    url: str
    published: str
    persons: tuple[Node, ...]


def read_metadata(tags: Tags) -> Metadata:
    """Read what there is. Damaged data is passed over."""
    meta, nodes = _meta(tags), list(_json_ld(tags))
    persons = [node for node in nodes if "Person" in _types(node)][:MAX_PERSONS]
    works = [node for node in nodes if not _types(node) & {"Person", *_ABOUT_THE_SITE}]
    headline = _first(works, "headline")
    description = _chosen(meta, _DESCRIPTIONS) or _first(works, "description")
    dates = (_first(works, "datePublished"), *(meta.get(key, "") for key in _DATES))
    return Metadata(
        title=_title(tags) or _chosen(meta, _TITLES) or headline,
        texts=(headline or _chosen(meta, _TITLES), description, *map(_introduction, persons)),
        article=_first(works, "articleBody") or _first(works, "text"),
        url=meta.get("og:url", ""),
        published=next(filter(None, map(_date, dates)), ""),
        persons=tuple(persons),
    )


def _title(tags: Tags) -> str:
    for source in tags.sources(tags.opening(_TITLE)[:1]):
        written = source.partition(b">")[2].rsplit(b"</", 1)[0]
        return unescape(written.decode(errors="replace")).strip()
    return ""


def _meta(tags: Tags) -> dict[str, str]:
    found: dict[str, str] = {}
    for source in tags.sources(tags.opening(_META)[:_MAX_META]):
        if _WANTED_META.search(source.lower()) and (given := attributes(source)).get("content"):
            key = given.get("property") or given.get("name") or given.get("itemprop", "")
            found.setdefault(key.lower(), given["content"].strip())
    return found


def _chosen(meta: dict[str, str], keys: tuple[str, ...]) -> str:
    return unescape(next((meta[key] for key in keys if key in meta), ""))


def _json_ld(tags: Tags) -> Iterator[Node]:
    """Every object in the page's JSON-LD, the outer ones first."""
    scripts, values, room = tags.opening(_SCRIPT), [], MAX_JSON_BYTES
    for start, end in zip(tags.starts[scripts].tolist(), tags.ends[scripts].tolist(), strict=True):
        if end - start <= room and (opening := _JSON_LD.match(tags.html, start, end)):
            room -= max(end - start, MAX_JSON_BYTES // 100)
            values.append(_parsed(tags.html[opening.end() : end]))
    for number, value in enumerate(values):
        if number == MAX_OBJECTS:
            return
        if isinstance(value, dict):
            yield value
        if isinstance(value, dict | list):
            inner = value.values() if isinstance(value, dict) else value
            values += [each for each in inner if isinstance(each, dict | list)]


def _parsed(script: bytes) -> Any:
    # Sites leave line breaks in strings, and a semicolon or the end of a CDATA section after all.
    try:
        return json.JSONDecoder(strict=False).raw_decode(script.decode(errors="replace"))[0]
    except (ValueError, RecursionError):
        return None


def _types(node: Node) -> set[str]:
    given = node.get("@type")
    types = given if isinstance(given, list) else [given]
    return {each.rpartition("/")[2].rpartition(":")[2] for each in types if isinstance(each, str)}


def _first(nodes: list[Node], key: str) -> str:
    return next(filter(None, (_text(node.get(key)) for node in nodes)), "")


def _text(value: Any, depth: int = 3) -> str:
    """A property as text: itself, the name of the thing that it is, or several of these."""
    if isinstance(value, dict) and depth:
        return _text(value.get("name") or value.get("@value"), depth - 1)
    if isinstance(value, list) and depth:
        return ", ".join(filter(None, (_text(each, depth - 1) for each in value[:10])))
    return unescape(well_formed(value)).strip() if isinstance(value, str) else ""


def _introduction(person: Node) -> str:
    """A line such as "Maria Novak, glaciologist, Verna Institute". A bare name gives none."""
    details = ", ".join(filter(None, (_text(person.get(field)) for field in _PERSON_FIELDS)))
    return f"{_text(person.get('name'))}, {details}".lstrip(", ") if details else ""


def _date(text: str) -> str | None:
    """A time in ISO 8601, or else the date that a text begins with."""
    date = _DATE.match(text)
    found = iso_time(text) or (date and iso_time("-".join(date.groups())))
    # Sites write the year 0001 for a date that is not set.
    return found if found and found > "1" else None
