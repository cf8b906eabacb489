"""The people whom a page names in two words or more, found with no list to go by."""

import re
from bisect import bisect, bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from namedis.names.base_forms import base_forms
from namedis.names.finder import Mentions
from namedis.names.given import is_given_name
from namedis.names.inflection import agreement, root
from namedis.names.keyed_page import keyed_page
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
_HER_JOB = re.compile(r"\w{3,}(?:er|log|ist|ant|ent|eur|or|ält|ärzt|chef)in")
"""A German noun such as "Geologin", which looks like a name."""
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
    spans: tuple[Span, ...]
    """The mentions in full."""
    places: tuple[int, ...]
    """The surname of every mention, in full or alone."""


@dataclass(slots=True)
class _Gathered:
    name: str
    mentions: list[tuple[Span, str]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)


def gather_people(layout: Layout, spans: list[Span], alone: bool = True) -> tuple[NamedPerson, ...]:
    """The people behind the names at these spans, in the order of their first mention.

    With `alone`, the page is searched for their surnames too.
    """
    if layout.languages:
        spans = _without_neighbours(layout, spans)
    mentions = list(_untitled(layout, spans))
    forms = list(dict.fromkeys(written for _, written in mentions))
    text, ends = layout.tokens.text, layout.tokens.ends.data
    doers = (written for (_, end), written in mentions if _SHE_DID.match(text, ends[end - 1]))
    subjects = set(map(_tidied, doers)) if layout.languages else ()
    names = base_forms(list(map(_tidied, forms)), layout.language, subjects)
    people = dict(zip(forms, _merged(names), strict=True))
    for span, written in mentions:
        people[written].mentions.append((span, written))
        people[written].places.append(span[0] if _surname_leads(written) else span[1] - 1)
    distinct = list({id(person): person for person in people.values()}.values())
    if alone:
        _tie_surnames(layout, distinct, [span for span, _ in mentions])
    return tuple(
        NamedPerson(
            person.name,
            person.mentions[0][1],
            tuple(span for span, _ in person.mentions),
            tuple(sorted(person.places)),
        )
        for person in distinct
    )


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
    terms, pairs, others = layout.tokens.terms.data, set[tuple[int, int]](), list[str]()
    for name, mention, ((first, end), *_), _ in people[:MAX_PEOPLE]:
        if name[1] in ". ":
            continue
        # The census counts a word such as "O'Brien" under its longest part.
        given, surname = (_MARK.split(name.split()[at]) for at in (0, -1))
        longest = max(given, key=len), max(surname, key=len)
        if name == mention:
            last = end - len(surname) + surname.index(longest[1])
            pairs.add((terms[first + given.index(longest[0])], terms[last]))
        else:
            others += longest
    if others:
        hashes = word_hashes(others).tolist()
        pairs.update(zip(hashes[::2], hashes[1::2], strict=True))
    return np.array(sorted(first << 32 | last for first, last in pairs), "<u8").tobytes()


def _distance(place: int, places: list[int]) -> int:
    at = bisect(places, place)
    return min(abs(place - places[at - 1]), abs(places[at % len(places)] - place))


def _untitled(layout: Layout, spans: Iterable[Span]) -> Iterator[tuple[Span, str]]:
    """Each name without its titles and credentials, if two words are left, and as it is written."""
    text, starts, ends = layout.tokens.text, layout.tokens.starts.data, layout.tokens.ends.data
    titles = _BEFORE_NAMES.get(layout.language, TITLES)
    for first, end in spans:
        if layout.language == "de" and end - first > 2:
            first += bool(_HER_JOB.fullmatch(text, starts[first], ends[first]))
        while first < end - 1 and text[starts[first] : ends[first]].lower() in titles:
            first += 1
        while first < end - 1 and text[starts[end - 1] : ends[end - 1]].lower() in _SUFFIXES:
            end -= 1
        if ends[end - 1] - starts[end - 1] < 6 and _LAST_SYLLABLE.match(text, ends[end - 1]):
            end += 1
        written = " ".join(text[starts[first] : ends[end - 1]].split())
        if (" " in written or "." in written) and len(written) <= _LONGEST_NAME:
            yield (first, end), written


def _without_neighbours(layout: Layout, spans: list[Span]) -> list[Span]:
    """In "адвокат Брежатова Паво Дренк" the first capitalised word is another person's surname."""
    text, starts, ends = layout.tokens.text, layout.tokens.starts.data, layout.tokens.ends.data
    surnames = {root(spelling(text[starts[end - 1] : ends[end - 1]])) for _, end in spans}

    def opens_with_another(written: str) -> bool:
        first, *rest = written.split()
        if len(rest) < 2 or not first.isalpha() or _surname_leads(written):
            return False
        return root(spelling(first)) in surnames and not is_given_name(spelling(first))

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


def _merged(names: list[str]) -> list[_Gathered]:
    """The person of each name. A middle name or an initial for the given name makes no other."""
    if len({name.rpartition(" ")[2].casefold() for name in names}) == len(names):
        return list(map(_Gathered, names))
    parts = {name: [spelling(word.rstrip(".")) for word in name.split()] for name in names}
    bearers: dict[tuple[str, str], list[tuple[list[str], _Gathered]]] = {}
    people = {}
    # The plainest form is the likeliest to be the same in other pages, so it names the person.
    for name, words in sorted(parts.items(), key=lambda one: (len(one[1][0]) < 2, len(one[1]))):
        namesakes = bearers.setdefault((words[0][:1], words[-1]), [])
        same = (person for other, person in namesakes[:20] if _is_form_of(words, other))
        people[name] = next(same, None) or _Gathered(name)
        if people[name].name == name:
            namesakes.append((words, people[name]))
    return [people[name] for name in names]


def _is_form_of(words: list[str], plainer: list[str]) -> bool:
    middles = zip(words[1:-1], plainer[1:-1], strict=False)
    return (len(words[0]) < 2 or words[0] == plainer[0]) and all(a[:1] == b[:1] for a, b in middles)


def _tie_surnames(layout: Layout, people: list[_Gathered], spans: list[Span]) -> None:
    """Give each surname that stands alone to its bearer who was last named, or else is first."""
    text, starts, ends = layout.tokens.text, layout.tokens.starts.data, layout.tokens.ends.data
    cases = keyed_page(layout).words.cases if layout.languages else 0
    size = 3 if cases else _LONGEST_NAME
    named: dict[str, list[tuple[int, str, _Gathered]]] = {}
    bearers = {place: person for person in people for place in person.places}
    for place, person in sorted(bearers.items()):
        surname = spelling(text[starts[place] : ends[place]])
        named.setdefault(surname[:size], []).append((place, surname, person))
    alone = layout.capital[: layout.words].copy()
    for first, end in spans:
        alone[first:end] = False
    for place in alone.nonzero()[0].tolist() if named else ():
        word = spelling(text[starts[place] : ends[place]])
        if others := named.get(word[:size]):
            at = bisect(others, place, key=lambda other: other[0])
            for _, surname, person in (*others[max(at - 8, 0) : at][::-1], *others[at : at + 8]):
                if word == surname or agreement(surname, word) & cases:
                    person.places.append(place)
                    break
