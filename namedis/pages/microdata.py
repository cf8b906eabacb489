"""The schema.org `Person` items that a page marks up with `itemscope` and `itemprop`."""

import re
from typing import Any

from namedis.pages.decoding import unescape
from namedis.pages.structured import MAX_PERSONS, Node
from namedis.pages.tags import Tags, attributes

_PERSON = re.compile(rb"schema\.org/Person\b")
_MAX_PROPERTIES = 40


def microdata_persons(tags: Tags) -> tuple[Node, ...]:
    """Each person as JSON-LD would give it."""
    if b"schema.org/Person" not in tags.html:
        return ()
    found = zip(range(MAX_PERSONS), _PERSON.finditer(tags.html), strict=False)
    places = tags.starts.searchsorted([match.start() for _, match in found], "right") - 1
    sources = dict(zip(places.tolist(), tags.sources(places), strict=True))
    scopes = [tag for tag, source in sources.items() if "itemtype" in attributes(source)]
    persons = ({"@type": "Person", **_properties(tags, scope, 1)} for scope in scopes)
    return tuple(person for person in persons if len(person) > 1)


def _properties(tags: Tags, scope: int, depth: int) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    end, place = tags.starts[tags.partners[scope]], tags.ends[scope]
    for _ in range(_MAX_PROPERTIES):
        if (place := tags.html.find(b"itemprop", place, end)) < 0:
            break
        tag = int(tags.starts.searchsorted(place, "right")) - 1
        given = attributes(tags.source(tag))
        nested = "itemscope" in given
        place = max(tags.ends[tags.partners[tag] if nested else tag], place + 1)
        inner = _properties(tags, tag, depth - 1) if nested and depth else None
        for key in given.get("itemprop", "").split()[:3]:
            values.setdefault(key, []).append(inner or _value(tags, tag, key, given))
    return {key: found[0] if len(found) == 1 else found for key, found in values.items()}


def _value(tags: Tags, tag: int, key: str, given: dict[str, str]) -> str:
    link = given.get("href") if key in ("url", "sameAs", "email", "telephone") else None
    written = given.get("content") or given.get("datetime") or link or given.get("src")
    return unescape(written) if written else tags.text_within(tag)
