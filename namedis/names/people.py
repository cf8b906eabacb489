"""The people whom a page names in two words or more, found with no list to go by."""

import re
import struct
from bisect import bisect, bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from namedis.names.base_forms import base_forms
from namedis.names.finder import Mentions
from namedis.names.given import is_given_name
from namedis.names.inflection import agreement, root
from namedis.names.page_words import PageWords
from namedis.names.spelling import spelling
from namedis.names.words import SUFFIXES, SUFFIXES_LIKE_NAMES, TITLES
from namedis.pages.layout import Layout
from namedis.text.tokens import word_hashes

Span = tuple[int, int]
"""A mention's first word, and the word after its last."""

MAX_ASSOCIATES, MAX_PEOPLE = 12, 96
_LONGEST_NAME = 80
_MARK = re.compile(r"\W")
_SUFFIXES = {word for word in SUFFIXES - SUFFIXES_LIKE_NAMES if word.strip("ivx")}
_BEFORE_NAMES = {
    "de": TITLES | {"der", "die", "das", "den", "dem", "des"},
    "es": TITLES | {"el", "la", "los", "las"},
    "fr": TITLES | {"le", "la", "les", "m", "me"},
    "it": TITLES | {"il", "la", "le", "lo"},
}
"""Articles too, and the French for Mr."""
_SHE_DID = re.compile(r" [^\W\dA-ZА-Я]{2,}[лłl][аa](?:сь|ся)?\b")
"""A Slavic verb in the feminine past."""
_NUMERAL = re.compile("[IVX]+")
_INITIALS_LAST = re.compile(r"\S\S+ (?:\w\.? ?)?(?<=[. ])[^\W\d]")
_PATRONYMIC = re.compile(r"\w+(?:[вь]ич(?:[аеуі]|ем|ові)?|(?:[оеії]в|ич)н(?:[аеиуыі]|о[йю]))")
_LAST_SYLLABLE = re.compile(r"-(?!led|era|run|like|born|made|type)[a-z]{2,5}\b(?<!based)(?<!style)")
"""The end of a name such as "Ban Ki-moon"."""


class NamedPerson(NamedTuple):
    """Somebody whom a page names. Places are counted in words."""

    name: str
    """In its base form, without a title."""
    mention: str
    """The name as the page first writes it in full."""
    spans: list[Span]
    """The mentions in full."""
    places: list[int]
    """The surname of every mention, in full or alone."""


def gather_people(layout: Layout, spans: list[Span], alone: bool = True) -> tuple[NamedPerson, ...]:
    """The people behind the names at these spans, in the order of their first mention.

    With `alone`, the page is searched for their surnames too.
    """
    words, places_of = PageWords(layout), dict[str, list[Span]]()
    for span, written in _untitled(words, _without_neighbours(words, spans)):
        places_of.setdefault(written, []).append(span)
    names = list(map(_tidied, places_of))
    if layout.languages:
        subjects = {
            name
            for name, own in zip(names, places_of.values(), strict=True)
            if any(_SHE_DID.match(words.text, words.ends[end - 1]) for _, end in own)
        }
        names = base_forms(names, layout.language, subjects)
    people: dict[str, NamedPerson] = {}
    for name, (written, own) in zip(_merged(names), places_of.items(), strict=True):
        if name not in people:
            people[name] = NamedPerson(name, written, [], [])
        leads = _surname_leads(written)
        people[name].spans.extend(own)
        people[name].places.extend([first if leads else end - 1 for first, end in own])
    if alone and people:
        _tie_surnames(words, people.values())
    for person in people.values():
        person.spans.sort()
        person.places.sort()
    return tuple(people.values())


def associates(people: Sequence[NamedPerson], mentions: Mentions) -> list[str]:
    """The names of the others whom the page names with somebody, the nearest first."""
    own = mentions.places.tolist()
    distances = {}
    for person in people if own else ():
        if not any(bisect_left(own, first) < bisect_left(own, end) for first, end in person.spans):
            distances[person.name] = min(_distance(place, own) for place in person.places)
    return sorted(distances, key=distances.__getitem__)[:MAX_ASSOCIATES]


def pack_people(layout: Layout, people: Sequence[NamedPerson]) -> bytes:
    """The value of `Features.packed_people`. A name whose first word is an initial is left out."""
    terms, pairs, others = layout.tokens.terms.data, set[int](), list[str]()
    for name, mention, spans, _ in people[:MAX_PEOPLE]:
        given, *_, surname = name.split()
        if name == mention and name[1] != " " and (given + surname).isalpha():
            pairs.add(terms[spans[0][0]] << 32 | terms[spans[0][1] - 1])
        elif name[1] not in ". ":
            # The census counts a word such as "O'Brien" under its longest part.
            others += (max(_MARK.split(word), key=len) for word in (given, surname))
    if others:
        hashes = word_hashes(others).astype(np.uint64)
        pairs.update((hashes[::2] << np.uint64(32) | hashes[1::2]).tolist())
    return struct.pack(f"<{len(pairs)}Q", *sorted(pairs))


def _distance(place: int, places: list[int]) -> int:
    at = bisect(places, place)
    return min(abs(place - places[at - 1]), abs(places[at % len(places)] - place))


def _untitled(words: PageWords, spans: Iterable[Span]) -> Iterator[tuple[Span, str]]:
    """Each name without its titles and credentials, if two words are left, and as it is written."""
    text, starts, ends = words.text, words.starts, words.ends
    titles = _BEFORE_NAMES.get(words.layout.language, TITLES)
    for first, end in spans:
        while first < end - 1 and text[starts[first] : ends[first]].lower() in titles:
            first += 1
        while first < end - 1 and text[starts[end - 1] : ends[end - 1]].lower() in _SUFFIXES:
            end -= 1
        if ends[end - 1] - starts[end - 1] < 6 and _LAST_SYLLABLE.match(text, ends[end - 1]):
            end += 1
        written = " ".join(text[starts[first] : ends[end - 1]].split())
        if (" " in written or "." in written) and len(written) <= _LONGEST_NAME:
            yield (first, end), written


def _without_neighbours(words: PageWords, spans: list[Span]) -> list[Span]:
    """In "адвокат Брежатова Паво Дренк" the first capitalised word is another person's surname."""
    if not words.layout.languages:
        return spans
    surnames = {root(words.spelt(end - 1)) for _, end in spans}

    def opens_with_another(written: str) -> bool:
        first, *rest = written.split()
        if len(rest) < 2 or not first.isalpha() or _surname_leads(written):
            return False
        return root(spelling(first)) in surnames and not is_given_name(spelling(first))

    text, starts, ends = words.text, words.starts, words.ends
    return [(at + opens_with_another(text[starts[at] : ends[end - 1]]), end) for at, end in spans]


def _tidied(written: str) -> str:
    """With the given name first, a space after each initial, and not all in capitals."""
    words = written.replace(".", ". ").split()
    if _surname_leads(written):
        words = [*(f"{word}." if len(word) == 1 else word for word in words[1:]), words[0]]
    if words[-1].isupper() and not _NUMERAL.fullmatch(words[-1]):
        words = [word.title() if word.isupper() else word for word in words]
    return " ".join(words)


def _surname_leads(written: str) -> bool:
    """As in "Novak M. J." and "Петров Иван Ильич"."""
    if written[-2] in ". ":
        return bool(_INITIALS_LAST.fullmatch(written))
    if written.isascii() or len(words := written.split()) != 3:
        return False
    return bool(_PATRONYMIC.fullmatch(words[2])) and not _PATRONYMIC.fullmatch(words[1])


def _merged(names: list[str]) -> list[str]:
    """The person of each name. A middle name or an initial for the given name makes no other."""
    if len({name.rpartition(" ")[2].casefold() for name in names}) == len(names):
        return names
    persons: dict[str, str] = {}
    bearers: dict[tuple[str, str], list[tuple[list[str], str]]] = {}
    parts = {name: [spelling(word.rstrip(".")) for word in name.split()] for name in names}
    # The plainest form is the likeliest to be the same in other pages, so it names the person.
    for name, words in sorted(parts.items(), key=lambda one: (len(one[1][0]) < 2, len(one[1]))):
        namesakes = bearers.setdefault((words[0][:1], words[-1]), [])
        same = (person for other, person in namesakes[:20] if _is_form_of(words, other))
        persons[name] = next(same, name)
        if persons[name] == name:
            namesakes.append((words, name))
    return [persons[name] for name in names]


def _is_form_of(words: list[str], plainer: list[str]) -> bool:
    middles = zip(words[1:-1], plainer[1:-1], strict=False)
    return (len(words[0]) < 2 or words[0] == plainer[0]) and all(a[:1] == b[:1] for a, b in middles)


def _tie_surnames(words: PageWords, people: Collection[NamedPerson]) -> None:
    """Give each surname that stands alone to its bearer who was last named, or else is first."""
    size = 3 if words.layout.languages else _LONGEST_NAME
    named: dict[str, list[tuple[int, str, NamedPerson]]] = {}
    for place, person in sorted((place, one) for one in people for place in one.places):
        named.setdefault(words.spelt(place)[:size], []).append((place, words.spelt(place), person))
    inside = {place for person in people for span in person.spans for place in range(*span)}
    capitals, terms = (
        words.layout.capital[: words.count].nonzero()[0].tolist(),
        words.layout.tokens.terms.data,
    )
    if not words.layout.languages:
        surnames = {terms[place] for person in people for place in person.places}
        capitals = [place for place in capitals if terms[place] in surnames]
    for place in capitals:
        if place not in inside and (others := named.get((word := words.spelt(place))[:size])):
            at = bisect(others, place, key=lambda other: other[0])
            for _, surname, person in (*others[max(at - 8, 0) : at][::-1], *others[at : at + 8]):
                if agreement(surname, word) & words.cases:
                    person.places.append(place)
                    break
