"""What a page gives apart from its prose, in any language: schema.org objects, links, addresses.

`name` is the words of the normalised name.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from anyascii import anyascii

from namedis import claims
from namedis.claims import CERTAIN, IDENTIFIER, MAX_URL, PROFILE, URL, Claim, identifier, register
from namedis.dates import iso_date
from namedis.names.normal import normalise_name
from namedis.names.parts import name_words
from namedis.pages.page import Hyperlink, Page

_MAX_VALUES, _MAX_VALUE = 8, 200
_TEXTS = {
    "jobTitle": (claims.OCCUPATION, CERTAIN),
    "hasOccupation": (claims.OCCUPATION, CERTAIN),
    "worksFor": (claims.AFFILIATION, CERTAIN),
    "affiliation": (claims.AFFILIATION, CERTAIN),
    "memberOf": (claims.AFFILIATION, 7),
    "alumniOf": (claims.AFFILIATION, 6),
    "homeLocation": (claims.PLACE, CERTAIN),
    "workLocation": (claims.PLACE, CERTAIN),
    "address": (claims.PLACE, 8),
    "birthPlace": (claims.PLACE, 7),
    "name": (claims.NAME, CERTAIN),
    "alternateName": (claims.NAME, 7),
}
_DATES = {"birthDate": claims.BORN, "deathDate": claims.DIED}
_IDENTIFIERS = ("sameAs", "identifier", "@id", "url", "email", "telephone")
_AUTHORITY = re.compile(
    r"https://(?:orcid\.org/|(?:www\.)?wikidata\.org/|isni\.org/|viaf\.org/viaf/|d-nb\.info/gnd/"
    r"|id\.loc\.gov/authorities/|idref\.fr/|imdb\.com/name/|dblp\.org/pid/|scopus\.com/authid/"
    r"|scholar\.google\.[\w.]+/citations\?|(?:\w+\.)?linkedin\.com/in/)."
)
"""Registers and sites whose entries are people, under an id that need not spell the name."""
_INNER = ("name", "addressLocality", "address", "@value", "value", "@id")
_ADDRESSES = 20
_SHORT_SURNAME = 3
"""With an initial, a surname of this length or less spells too many other words."""
_MAILBOX = re.compile(r"(?<![\w.+-])[\w.+-]{1,40}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")


def marked_up_claims(page: Page, url: str, name: Sequence[str], own_page: bool) -> Iterator[Claim]:
    """`own_page` says that the person speaks in the page, or is its whole subject."""
    for person in page.persons:
        if _bears(person, name):
            yield from _described(person, name)
    yield from (sites := list(_own_site(url, name)))
    yield from _linked(page.links, name, own_page or bool(sites))


def _is_called_after(url: str, name: Sequence[str]) -> bool:
    """Whether a URL spells the name, as a person's own page or handle does.

    >>> urls = ("https://x.com/WeiLi88", "https://a.example/li-wei", "https://linkedin.com/li")
    >>> [_is_called_after(url, ["wei", "li"]) for url in urls]
    [True, True, False]
    """
    given, surname = (re.escape(_letters(word)) for word in (name[0], name[-1]))
    if not (given and surname) or _letters(name[-1]) not in _letters(url):
        return False
    initial = given[0] if len(surname) > _SHORT_SURNAME else given
    between = r"(?:[-_.+ ]?[a-z]|[-_.+ ][a-z]+)?[-_.+, ]{0,2}"
    forms = f"(?:dr)?(?:{given}{between}|{initial}[-_.]?){surname}|{surname}[-_.+, ]{{0,2}}{given}"
    forms += f"|{surname}[-_.]?{initial}"
    return bool(re.search(f"(?<![a-z])(?:{forms})(?![a-z])", anyascii(url).lower()))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, anyascii(text).lower()))


def mailboxes(text: str, name: Sequence[str]) -> Iterator[Claim]:
    """The person's e-mail addresses among the first that a text spells out."""
    place = 0
    for _ in range(_ADDRESSES):
        if (place := text.find("@", place + 1)) < 0:
            return
        start = max(text.rfind(" ", max(place - 40, 0), place), place - 40, 0)
        found = _MAILBOX.search(text, start, place + 100)
        if found and _is_own_mailbox(found[0], name) and (claim := identifier(found[0])):
            yield claim._replace(weight=8)


def _is_own_mailbox(address: str, name: Sequence[str]) -> bool:
    """Whether the part before the @ is made from the words of the name.

    >>> [_is_own_mailbox(f"{box}@a.example", ["ilka", "brandvold"]) for box in ("ibrand", "jo")]
    [True, False]
    """
    box = re.sub(r"[\W\d_]", "", address.lower().removeprefix("mailto:").partition("@")[0])
    given, surname = name[0], name[-1]
    if surname in box:
        rest = box.replace(surname, "")
        return not rest or rest[0] == given[0]
    short = (given[0] + surname[0], given, given + surname[0])
    return box in short or box.startswith(given[0] + surname[:4])


def _own_site(url: str, name: Sequence[str]) -> Iterator[Claim]:
    """The site of a URL, if its host is called after the person."""
    if name[-1] in url.lower() and len(name) > 1 and (found := URL.match(url[:MAX_URL])):
        host = found[1].lower()
        label = host.partition(".")[0].replace("-", "")
        if re.fullmatch(f"(?:dr)?{re.escape(name[0])}.?{re.escape(name[-1])}", label):
            yield Claim(IDENTIFIER, f"https://{host}", 8)


def _linked(links: Sequence[Hyperlink], name: Sequence[str], own_page: bool) -> Iterator[Claim]:
    """The identifiers among a page's links that are this person's, not the site's or another's."""
    for link in links:
        url = link.url[:MAX_URL].lower()
        if not (own_page or name[-1] in url or name[-1] in link.text.lower() or "@" in url):
            continue
        me = own_page and "me" in link.rel.split()
        called = name[-1] in url and _is_called_after(url, name)
        text = link.text[:_MAX_VALUE]
        titled = name[-1] in text.lower() and normalise_name(text).split() == list(name)
        if url.startswith("mailto:"):
            mine = titled or _is_own_mailbox(url, name)
            if mine and (claim := identifier(link.url)):
                yield claim._replace(weight=8)
        elif me or called or titled or (own_page and "orcid.org/" in url):
            claim = identifier(link.url)
            if not claim or claim.kind != IDENTIFIER:
                continue
            profile = PROFILE.fullmatch(claim.value) and (titled or called)
            if register(claim.value) or profile or (me and called):
                yield claim._replace(weight=9 if me else 8)
            elif own_page or titled:
                yield from _own_site(url, name)


def _bears(person: Mapping[str, Any], name: Sequence[str]) -> bool:
    parts = " ".join([*_texts(person.get("givenName")), *_texts(person.get("familyName"))])
    for written in (*_texts(person.get("name")), *_texts(person.get("alternateName")), parts):
        words = name_words(normalise_name(written))
        if words and ((name[0] in words and name[-1] == words[-1]) or set(words) == set(name)):
            return True
    return False


def _described(person: Mapping[str, Any], name: Sequence[str]) -> Iterator[Claim]:
    for key, (kind, weight) in _TEXTS.items():
        for text in _texts(person.get(key)):
            # A place with a number in it is a street address, which a profile should not show.
            street = kind == claims.PLACE and any(map(str.isdecimal, text))
            if not street and "://" not in text and "@" not in text and text[0] not in "#/":
                yield Claim(kind, text, weight)
    for key, kind in _DATES.items():
        yield from (Claim(kind, day) for day in map(iso_date, _texts(person.get(key))) if day)
    for key in _IDENTIFIERS:
        for claim in map(identifier, _texts(person.get(key))):
            if claim and _is_personal(key, claim, name):
                yield claim


def _is_personal(key: str, claim: Claim, name: Sequence[str]) -> bool:
    """Sites often give their own pages as an author's `url` or `sameAs`, and a row as an id."""
    if claim.kind != IDENTIFIER:
        return key == claim.kind
    return bool(_AUTHORITY.match(claim.value)) or _is_called_after(claim.value, name)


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
