"""Persons as FollowTheMoney entities, the format of OpenSanctions and Aleph."""

from collections.abc import Iterable, Iterator
from typing import Any

from xxhash import xxh3_128_hexdigest

from namedis import claims
from namedis.dates import is_span
from namedis.persons.reading import Person, PersonDocument

Entity = dict[str, Any]

_PROPERTIES = {
    claims.NAME: "alias",
    claims.OCCUPATION: "position",
    claims.BORN: "birthDate",
    claims.DIED: "deathDate",
    claims.COUNTRY: "country",
}


def entities(persons: Iterable[Person]) -> Iterator[Entity]:
    """A `Person` for each, an `Article` for each document, and a `Documentation` for each link."""
    articles: set[str] = set()
    for person in persons:
        yield _person(person)
        for document in person.documents:
            article = _id("a", document.id, document.url, document.title)
            if article not in articles:
                articles.add(article)
                yield _article(article, document)
            link = {"entity": [person.id], "document": [article], "summary": [document.excerpt]}
            yield _entity(_id("d", person.id, article), "Documentation", link)


def _person(person: Person) -> Entity:
    found = {"name": [person.name], "summary": [person.label]}
    found["alias"] = [*(each.mention for each in person.documents), *person.names]
    for kind, facts in person.facts.items():
        for value in (fact.value for fact in facts):
            key, value = _property(kind, value)
            found.setdefault(key, []).append(value)
    spelt = {person.name.casefold(): person.name}
    for alias in found["alias"]:
        spelt.setdefault(alias.casefold(), alias)
    return _entity(person.id, "Person", found | {"alias": list(spelt.values())[1:]})


def _property(kind: str, value: str) -> tuple[str, str]:
    """What has no property of its own, or no value that the property takes, goes in `notes`."""
    if kind == claims.IDENTIFIER and value.startswith(claims.WIKIDATA):
        return "wikidataId", value.removeprefix(claims.WIKIDATA)
    if kind == claims.IDENTIFIER and value.startswith("https://"):
        return "website", value
    if kind not in _PROPERTIES or (kind in (claims.BORN, claims.DIED) and is_span(value)):
        return "notes", f"{kind}: {value}"
    return _PROPERTIES[kind], value.lower() if kind == claims.COUNTRY else value


def _article(id: str, document: PersonDocument) -> Entity:
    found = {
        "title": [document.title],
        "fileName": [document.id],
        "sourceUrl": [document.url],
        "publishedAt": [document.published[:10]],
    }
    return _entity(id, "Article", found)


def _entity(id: str, schema: str, properties: dict[str, list[str]]) -> Entity:
    given = {key: list(filter(None, values)) for key, values in properties.items() if any(values)}
    return {"id": id, "schema": schema, "properties": given}


def _id(prefix: str, *parts: str) -> str:
    return f"{prefix}-{xxh3_128_hexdigest(repr(parts).encode())[:24]}"
