"""Say why pages are, or are not, about a described person, in the pages' own words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from namedis import claims
from namedis.claims import Claim, unpack_claims
from namedis.evidence.features import Features
from namedis.names.forms import confirms, differs
from namedis.places import country_name
from namedis.watches.comparison import YOUNGEST, date_strength
from namedis.watches.dossier import (
    EMPLOYER,
    FORM,
    FULL,
    WORD,
    YEAR,
    Dossier,
    Trace,
    clues,
    field_of,
    fields,
    is_sure,
    kind_of,
    notes,
    subject_words,
    words_in,
)
from namedis.watches.dossier import KINDS as CLUE_KINDS
from namedis.watches.odds import WEIGHTS
from namedis.watches.roster import Part, Roster, Sought
from namedis.watches.subjects import PUBLIC, SUBJECTS

_SHOWN = 0.25
"""Evidence that moves the log odds by less still counts, but is not worth showing."""
_FIRST_SUBJECT, _FIRST_FIELD = len(CLUE_KINDS), len(CLUE_KINDS) + len(SUBJECTS)
_QUOTED_WORDS = 3
_PRIOR = ("base", "bearers", "namesakes", "one_of_many")


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for or against a match.

    `kind` is a key of `facts`, or "email" or "telephone"; "word" for words near the name that the
    page does not state as a fact; "subject" for words that tell what the page is about; "year" for
    when the page has the person active. The evidence of the kind "name" with no source is how
    many people bear the name.
    """

    kind: str
    given: str
    """As the description has it. It is empty for an e-mail address or a telephone number."""
    found: str
    """As the document writes it, but a date in ISO 8601, an age as the years of birth, and a
    nationality as its country's code. In a conflict it is empty if no page has what is given."""
    source: str = ""
    """The id of that document."""


@dataclass(frozen=True, slots=True)
class Match:
    """A cluster, or a document in it, as an answer to a description. From 0.5 it is a match."""

    cluster: str
    confidence: float
    agreeing: tuple[Evidence, ...]
    conflicting: tuple[Evidence, ...]


Finder = Callable[[Callable[[Trace], object]], Features | None]
"""Gives the first page whose trace passes a test."""


def rarity_of(person: Sought, signals: dict[str, float]) -> Evidence:
    """The name always agrees. How much that says depends on how many people bear it."""
    count = float(f"{max(np.expm1(signals['bearers']), 1):.0e}")
    where = f" in {' or '.join(map(country_name, person.countries))}" if person.countries else ""
    told = f"about {count:,.0f} bearers{where}" if count > 5 else f"very few bearers{where}"
    if _counts(signals, "namesakes"):
        told += ", and several people in its documents"
    if sum(WEIGHTS[signal] * signals[signal] for signal in _PRIOR) < 0:
        told = f"not enough alone, with {told}"
    return Evidence(claims.NAME, person.name, told)


def agreeing(
    roster: Roster, dossier: Dossier, signals: dict[str, float], find: Finder
) -> Iterator[Evidence]:
    """What speaks for the one person on a roster."""
    (person,) = roster.people
    agreement = roster.agreement(dossier.strength(roster.keys)).tolist()
    shown: set[Claim] = set()
    for part, strength in zip(person.parts, agreement, strict=True):
        # A town has said what its country would.
        is_told = part.signal == "country" and any(each.kind == claims.PLACE for each in shown)
        weighty = strength * part.worth * WEIGHTS[part.signal] >= _SHOWN and not is_told
        if weighty and part.claim not in shown and (quoted := _quoted(part, dossier, find)):
            shown.add(part.claim)
            yield quoted
    if signals["date"]:
        yield from _dates(person, dossier, find, agrees=True)
    if _counts(signals, "field") and all(claim.kind != claims.OCCUPATION for claim in shown):
        yield from _job(person, person.fields, dossier, find) or _subject(
            person, person.subjects, dossier, find
        )
    if signals["middle_name"]:
        yield from _form(person, find, clashes=False)


def conflicting(
    roster: Roster, dossier: Dossier, signals: dict[str, float], find: Finder
) -> Iterator[Evidence]:
    """What speaks against the one person on a roster."""
    (person,) = roster.people
    if signals["other_identifier"]:
        for given in filter(claims.register, person.values(claims.IDENTIFIER)):
            yield from _other_id(given, find)
    if signals["other_life"] or _counts(signals, "too_young"):
        yield from _dates(person, dossier, find, agrees=False) or _year(person, signals, find)
    if signals["other_name"]:
        yield from _form(person, find, clashes=True)
    if _counts(signals, "other_field"):
        yield from _job(person, set(fields()) - person.allied_fields, dossier, find)
    if _counts(signals, "other_subject") and not _counts(signals, "other_field"):
        yield from _subject(person, set(PUBLIC) - person.subjects, dossier, find)
    if _counts(signals, "other_employer"):
        yield _other_employer(person, find)
    told = any(_counts(signals, each) for each in ("job", "field", "other_field", "other_subject"))
    if _counts(signals, "other_job") and not told:
        yield Evidence(claims.OCCUPATION, _work(person), "")


def _counts(signals: dict[str, float], signal: str) -> bool:
    return abs(signals[signal] * WEIGHTS[signal]) >= _SHOWN


def _quoted(part: Part, dossier: Dossier, find: Finder) -> Evidence | None:
    """The claim that bears a part out, or else just those of its words that one page has."""
    keys = np.array([key for word in part.words for key in word.keys])
    worths = [word.telling * sure for word in part.words for sure in word.keys.values()]
    strengths = dossier.strength(keys)
    best = int(np.argmax(strengths * worths * (1 + (kind_of(keys) != WORD))))
    if not (page := find(lambda trace: trace.strength(keys[best : best + 1])[0])):
        return None
    kind, given, _ = part.claim
    if kind in (claims.EMAIL, claims.TELEPHONE):
        return Evidence(kind, "", "", page.id)
    quotes = _quotes(page)
    if kind_of(keys)[best] != WORD and int(keys[best]) in quotes:
        return Evidence(kind, given, quotes[int(keys[best])], page.id)
    if kind == claims.COUNTRY:
        return Evidence(kind, given, _words_of(page, {given}, 1), page.id)
    words = _found_words(part, page, quotes)
    return Evidence("word", given, words, page.id) if words else None


def _found_words(part: Part, page: Features, quotes: dict[int, str]) -> str:
    """Words that the page may not have side by side are parted by an ellipsis."""
    held = {*page.cues["term"].tolist(), *page.context(0).terms.tolist()}
    spelt = _spellings(page)
    found = []
    for word in part.words:
        quote = next((quotes[key] for key in word.keys if quotes.get(key)), "")
        for _, term in words_in(word.text) if not quote else ():
            quote = spelt.get(term, word.text) if term in held else ""
        found.append(quote)
    words = list(dict.fromkeys(filter(None, found)))
    return " ".join(words) if " ".join(words) in _quotable(page) else " … ".join(words)


# A cluster's first pages are quoted again for each of its alerts.
@lru_cache(maxsize=16)
def _quotes(page: Features) -> dict[int, str]:
    return {clue.key: clue.quote for clue in clues(page)}


@lru_cache(maxsize=16)
def _spellings(page: Features) -> dict[int, str]:
    return {term: word for word, term in words_in(_quotable(page))}


def _quotable(page: Features) -> str:
    return "\n".join((page.excerpt, page.passage, page.title, page.packed_phrases))


def _words_of(page: Features, meanings: set[str], most: int) -> str:
    words = dict.fromkeys(word for meaning, _, word in subject_words(page) if meaning in meanings)
    spelt = _spellings(page)
    first = words_in(" ".join(list(words)[:most]))
    return " … ".join(spelt.get(term, word) for word, term in first)


def _dates(person: Sought, dossier: Dossier, find: Finder, agrees: bool) -> list[Evidence]:
    found = []
    for kind in (claims.BORN, claims.DIED):
        given = person.values(kind)
        for written in dossier.noted(kind) if given else ():
            best = max(date_strength(each, written) for each in given)
            if (best > 0 if agrees else best < 0) and (page := _noting(kind, [written], find)):
                found.append(Evidence(kind, ", ".join(given), written, page.id))
                break
    return found


def _year(person: Sought, signals: dict[str, float], find: Finder) -> list[Evidence]:
    given = person.values(claims.BORN)
    if not given:
        return []
    latest = int(min(given)[:4]) + (YOUNGEST if signals["other_life"] else 10_000)

    def early(trace: Trace) -> list[Claim]:
        return [note for note in trace.notes if note.kind == YEAR and int(note.value) < latest]

    if not (page := find(early)):
        return []
    year = next(note.value for note in notes(page) if note.kind == YEAR)
    return [Evidence(YEAR, f"born {', '.join(given)}", year, page.id)]


def _form(person: Sought, find: Finder, clashes: bool) -> list[Evidence]:
    def wanted(trace: Trace) -> bool:
        forms = (note.value for note in trace.notes if note.kind == FORM)
        return any((differs if clashes else confirms)(person.full_name, form) for form in forms)

    page = find(wanted)
    return (
        [Evidence(claims.NAME, person.full_name, page.mention or page.form, page.id)]
        if page
        else []
    )


def _job(person: Sought, wanted: set[str], dossier: Dossier, find: Finder) -> list[Evidence]:
    """The stated job in whichever of some fields the pages give most."""
    place = _weightiest(dossier.fields, fields(), wanted)
    if place is None or not (page := find(lambda trace: trace.totals[_FIRST_FIELD + place])):
        return []
    said = filter(is_sure, unpack_claims(page.packed_facts))
    job = next(value for kind, value, _ in said if field_of(kind, value) == fields()[place])
    return [Evidence(claims.OCCUPATION, _work(person), job, page.id)]


def _subject(person: Sought, wanted: set[str], dossier: Dossier, find: Finder) -> list[Evidence]:
    place = _weightiest(dossier.subjects, SUBJECTS, wanted)
    if place is None:
        return []
    typical = FULL * dossier.subjects[place] / dossier.totals[WORD] - 1
    page = find(lambda trace: trace.totals[_FIRST_SUBJECT + place] > max(typical, 0))
    words = _words_of(page, {SUBJECTS[place]}, _QUOTED_WORDS) if page else ""
    return [Evidence("subject", _work(person), words, page.id)] if page else []


def _other_id(given: str, find: Finder) -> Iterator[Evidence]:
    def others(said: Iterable[Claim]) -> list[str]:
        return [
            each.value for each in said if claims.register(each.value) == claims.register(given)
        ]

    if page := find(lambda trace: others(trace.notes)):
        yield Evidence(claims.IDENTIFIER, given, others(notes(page))[0], page.id)


def _other_employer(person: Sought, find: Finder) -> Evidence:
    """If the pages state no employer at all, nothing is found and there is no source."""
    given = ", ".join(person.values(claims.AFFILIATION))
    if not (page := find(lambda trace: trace.totals[EMPLOYER])):
        return Evidence(claims.AFFILIATION, given, "")
    said = filter(is_sure, unpack_claims(page.packed_facts))
    other = next(value for kind, value, _ in said if kind == claims.AFFILIATION)
    return Evidence(claims.AFFILIATION, given, other, page.id)


def _noting(kind: str, values: list[str], find: Finder) -> Features | None:
    return find(
        lambda trace: any(each.kind == kind and each.value in values for each in trace.notes)
    )


def _weightiest(weights: np.ndarray, names: tuple[str, ...], wanted: set[str]) -> int | None:
    places = [place for place, name in enumerate(names) if name in wanted and weights[place]]
    return max(places, key=lambda place: weights[place], default=None)


def _work(person: Sought) -> str:
    kinds = (claims.OCCUPATION, claims.AFFILIATION, claims.TOPIC)
    return ", ".join(next(filter(None, map(person.values, kinds)), ()))
