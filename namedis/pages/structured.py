"""What a page says about itself in `<meta>`, JSON-LD and microdata."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct
from turbohtml import unescape

from namedis.dates import iso_time
from namedis.pages.tags import Tags, attributes, name_hash
from namedis.text.folding import well_formed

MAX_JSON_BYTES = 500_000
MAX_OBJECTS = 2_000
MAX_PERSONS = 50
_MAX_META, _MAX_PROPERTIES, _MAX_VALUES = 300, 40, 10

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
_PERSON = re.compile(rb"schema\.org/Person\b")
_ITEM_ATTRIBUTE = re.compile(rb"item(?:prop|scope|Prop|Scope)")
_EMPLOYERS = ("worksFor", "affiliation", "hasOccupation")
"""The name of a role in one of these is the person's job."""
_ROLES = (*_EMPLOYERS, "memberOf", "alumniOf")
_VOCABULARY = re.compile(r"^(?:schema:|https?://schema\.org/)")
_MAX_RESOLVED = 1_000
_ABOUT_THE_SITE = {"WebSite", "Organization", "NewsMediaOrganization", "ImageObject", "ListItem"}
_PERSON_FIELDS = ("jobTitle", "hasOccupation", "worksFor", "affiliation", "alumniOf", "description")


class Metadata(Struct, frozen=True):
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
    persons = list(map(_without_roles, _linked_persons(nodes)))
    works = [node for node in nodes if not _types(node) & {"Person", *_ABOUT_THE_SITE}]
    headline = _first(works, "headline")
    description = _chosen(meta, _DESCRIPTIONS) or _first(works, "description")
    dates = (_first(works, "datePublished"), *(meta.get(key, "") for key in _DATES))
    return Metadata(
        title=_title(tags) or _chosen(meta, _TITLES) or headline,
        texts=(headline or _chosen(meta, _TITLES), description, *map(_introduction, persons)),
        article=_first(works, "articleBody") or _first(works, "text"),
        url=meta.get("og:url", ""),
        published=next(filter(None, map(_date, filter(None, dates))), ""),
        persons=(*persons, *map(_without_roles, _microdata_persons(tags))),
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


def _linked_persons(nodes: list[Node]) -> Iterator[Node]:
    """Each person, with what the page's other objects say of the things that it refers to."""
    graph: dict[str, dict[str, Any]] = {}
    for node in nodes:
        if isinstance(id := node.get("@id"), str):
            graph.setdefault(id, {}).update(node)
    persons: dict[str | int, Node] = {}
    for number, node in enumerate(nodes):
        if "Person" in _types(node) and len(persons) < MAX_PERSONS:
            id = node.get("@id")
            persons[id if isinstance(id, str) else number] = node
    return (_resolved(node, graph, [_MAX_RESOLVED], 4) for node in persons.values())


def _resolved(value: Any, graph: Mapping[str, Node], room: list[int], depth: int) -> Any:
    """A value with its references followed. `room` counts down, since a graph may have cycles."""
    room[0] -= 1
    if isinstance(value, str):
        # An id such as "_:b0" or "#institute" is a reference even where it stands as text.
        if not value.startswith(("_:", "#")):
            return value
        value = {"@id": value}
    if not isinstance(value, dict | list):
        return value
    if room[0] < 0 or not depth:
        return None
    if isinstance(value, list):
        return [_resolved(each, graph, room, depth) for each in value[:_MAX_VALUES]]
    id = value.get("@id")
    node = {**graph.get(id, {}), **value} if isinstance(id, str) else value
    return {
        _VOCABULARY.sub("", key): each if key == "@id" else _resolved(each, graph, room, depth - 1)
        for key, each in islice(node.items(), 2 * _MAX_PROPERTIES)
        if key != "@id" or "://" in str(each)
    }


def _without_roles(person: Node) -> Node:
    """A schema.org `Role` stands in a property, and repeats that property to hold the value."""
    plain, jobs = dict(person), []
    for key, given in person.items():
        values = given if isinstance(given, list) else [given]
        roles = [one for one in values if isinstance(one, dict) and one.keys() & {key, "roleName"}]
        if roles and key in _ROLES:
            plain[key] = [one.get(key) if one in roles else one for one in values]
            jobs += [one.get("roleName") for one in roles if key in _EMPLOYERS]
    if jobs := list(filter(None, jobs)):
        plain["jobTitle"] = [*filter(None, [person.get("jobTitle")]), *jobs]
    return plain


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


def _microdata_persons(tags: Tags) -> tuple[Node, ...]:
    """Each person as JSON-LD would give it."""
    if b"schema.org/Person" not in tags.html:
        return ()
    found = zip(range(MAX_PERSONS), _PERSON.finditer(tags.html), strict=False)
    places = tags.starts.searchsorted([match.start() for _, match in found], "right") - 1
    sources = dict(zip(places.tolist(), tags.sources(places), strict=True))
    scopes = [tag for tag, source in sources.items() if "itemtype" in attributes(source)]
    persons = ({"@type": "Person", **_properties(tags, scope, 2)} for scope in scopes)
    return tuple(person for person in persons if len(person) > 1)


def _properties(tags: Tags, scope: int, depth: int) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    end, place = tags.starts[tags.partners[scope]], tags.ends[scope]
    for _ in range(_MAX_PROPERTIES):
        if not (found := _ITEM_ATTRIBUTE.search(tags.html, place, end)):
            break
        tag = int(tags.starts.searchsorted(place := found.start(), "right")) - 1
        given = attributes(tags.source(tag)) if place < tags.ends[tag] else {}
        # What an item inside this one says is about that item, whether or not it is a property.
        nested = "itemscope" in given
        place = max(tags.ends[tags.partners[tag] if nested else tag], place + 1)
        for key in given.get("itemprop", "").split()[:3] if depth or not nested else ():
            inner = _properties(tags, tag, depth - 1) if nested else None
            values.setdefault(key, []).append(inner or _value(tags, tag, key, given))
    return {key: some[0] if len(some) == 1 else some for key, some in values.items()}


def _value(tags: Tags, tag: int, key: str, given: dict[str, str]) -> str:
    link = given.get("href") if key in ("url", "sameAs", "email", "telephone") else None
    written = given.get("content") or given.get("datetime") or link or given.get("src")
    return unescape(written) if written else tags.text_within(tag)
