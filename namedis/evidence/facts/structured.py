"""Facts from a page's schema.org `Person` objects, which are the same in every language."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from namedis.claims import (
    AFFILIATION,
    BORN,
    CERTAIN,
    DIED,
    IDENTIFIER,
    NAME,
    OCCUPATION,
    PLACE,
    Claim,
    identifier,
)
from namedis.dates import iso_date
from namedis.evidence.facts.links import is_called_after
from namedis.names.normal import normalise_name
from namedis.names.parts import name_words

_MAX_VALUES, _MAX_VALUE = 8, 200
_TEXTS = {
    "jobTitle": (OCCUPATION, CERTAIN),
    "hasOccupation": (OCCUPATION, CERTAIN),
    "worksFor": (AFFILIATION, CERTAIN),
    "affiliation": (AFFILIATION, CERTAIN),
    "memberOf": (AFFILIATION, 7),
    "alumniOf": (AFFILIATION, 6),
    "homeLocation": (PLACE, CERTAIN),
    "workLocation": (PLACE, CERTAIN),
    "address": (PLACE, 8),
    "birthPlace": (PLACE, 7),
    "name": (NAME, CERTAIN),
    "alternateName": (NAME, 7),
}
_DATES = {"birthDate": BORN, "deathDate": DIED}
_IDENTIFIERS = ("sameAs", "identifier", "@id", "url", "email", "telephone")
_AUTHORITY = re.compile(
    r"https://(?:orcid\.org/|(?:www\.)?wikidata\.org/|isni\.org/|viaf\.org/viaf/|d-nb\.info/gnd/"
    r"|id\.loc\.gov/authorities/|idref\.fr/|imdb\.com/name/|dblp\.org/pid/|scopus\.com/authid/"
    r"|scholar\.google\.[\w.]+/citations\?|(?:\w+\.)?linkedin\.com/in/)."
)
"""Registers and sites whose entries are people, under an id that need not spell the name."""
_INNER = ("name", "addressLocality", "address", "@value", "value", "@id")


def structured_claims(persons: Sequence[Mapping[str, Any]], name: Sequence[str]) -> Iterator[Claim]:
    """What the objects that bear the name say."""
    for person in persons:
        if _bears(person, name):
            yield from _described(person)
            yield from _identified(person, name)


def _bears(person: Mapping[str, Any], name: Sequence[str]) -> bool:
    parts = " ".join([*_texts(person.get("givenName")), *_texts(person.get("familyName"))])
    for written in (*_texts(person.get("name")), *_texts(person.get("alternateName")), parts):
        words = name_words(normalise_name(written))
        if words and ((name[0] in words and name[-1] == words[-1]) or set(words) == set(name)):
            return True
    return False


def _described(person: Mapping[str, Any]) -> Iterator[Claim]:
    for key, (kind, weight) in _TEXTS.items():
        for text in _texts(person.get(key)):
            # A place with a number in it is a street address, which a profile should not show.
            street = kind == PLACE and any(map(str.isdecimal, text))
            if not street and "://" not in text and "@" not in text and text[0] not in "#/":
                yield Claim(kind, text, weight)
    for key, kind in _DATES.items():
        yield from (Claim(kind, day) for day in map(iso_date, _texts(person.get(key))) if day)


def _identified(person: Mapping[str, Any], name: Sequence[str]) -> Iterator[Claim]:
    for key in _IDENTIFIERS:
        for text in _texts(person.get(key)):
            claim = identifier(text)
            if claim and _is_personal(key, claim, name):
                yield claim


def _is_personal(key: str, claim: Claim, name: Sequence[str]) -> bool:
    """Sites often give their own pages as an author's `url` or `sameAs`, and a row as an id."""
    if claim.kind != IDENTIFIER:
        return key == claim.kind
    return bool(_AUTHORITY.match(claim.value)) or is_called_after(claim.value, name)


def _texts(value: Any, depth: int = 0) -> list[str]:
    """A property's values. Each may be text, a list, or an object that has a name."""
    if type(value) is int:  # Not a bool: sites write false for a field that is not filled in.
        value = str(value)
    if isinstance(value, str):
        text = " ".join(value[: 2 * _MAX_VALUE].split())
        return [text] if 0 < len(text) <= _MAX_VALUE else []
    if depth < 4 and isinstance(value, list | tuple):
        return [text for each in value[:_MAX_VALUES] for text in _texts(each, depth + 1)]
    if depth < 4 and isinstance(value, Mapping):
        return next(filter(None, (_texts(value.get(key), depth + 1) for key in _INNER)), [])
    return []
