"""Say why pages are, or are not, about a described person, in the pages' own words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from namedis import claims
from namedis.claims import AFFILIATION, BORN, COUNTRY, DIED, IDENTIFIER, NAME, OCCUPATION, register
from namedis.evidence.features import Features
from namedis.names.forms import confirms, differs
from namedis.places import country_name
from namedis.watches import clues
from namedis.watches.clues import COMPETITOR, FORM, SUBJECT, WORD, YEAR, Trace, kind_of, words_in
from namedis.watches.comparison import Crowd, active_year, compare, date_strength
from namedis.watches.dossier import Dossier
from namedis.watches.odds import SIGNALS, WEIGHTS, log_odds
from namedis.watches.roster import Roster
from namedis.watches.sought import Part
from namedis.watches.subjects import PUBLIC, fields

_SHOWN = 0.25
"""Evidence that moves the log odds by less still counts, but is not worth showing."""
_SAME = 0.4
_PRIOR = ("base", "bearers", "namesakes", "one_of_many")


@dataclass(frozen=True, slots=True)
class Evidence:
    """One reason for or against a match.

    `kind` is a key of `facts`, or "email" or "telephone"; "word" for words near the name that the
    page does not state as a fact; "subject" for words that tell what the page is about; "year" for
    when the page has the person active; "others" for work that it gives to somebody else. The
    evidence of the kind "name" with no source is how many people bear the name.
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


class Findings:
    """The odds that some pages are about the one person on a roster, and the evidence."""

    def __init__(self, roster: Roster, dossier: Dossier, crowd: Crowd, find: Finder) -> None:
        (self._person,), self._dossier, self._find = roster.people, dossier, find
        rows = compare(roster, dossier, crowd)
        self._signals: dict[str, float] = dict(zip(SIGNALS, rows[0].tolist(), strict=True))
        works = map(self._person.values, (OCCUPATION, AFFILIATION, claims.TOPIC))
        self._work = ", ".join(next(filter(None, works), ()))
        self.odds = log_odds(rows)
        self.agreeing = (*self._agreeing(roster), self._rarity(crowd))
        self.conflicting = not_borne_out(self._conflicting(), self.agreeing)

    def _rarity(self, crowd: Crowd) -> Evidence:
        """The name always agrees. How much that says depends on how many people bear it."""
        count = float(f"{max(np.expm1(self._signals['bearers']), 1):.0e}")
        told = f"about {count:,.0f} bearers" if count > 5 else "very few bearers"
        if crowd.pinned:
            told += ", as an operator has pinned it"
        elif self._person.countries and not self._counts("other_country"):
            told += f" in {' or '.join(map(country_name, self._person.countries))}"
        if self._counts("namesakes"):
            told += ", and several people in its documents"
        if sum(WEIGHTS[signal] * self._signals[signal] for signal in _PRIOR) < 0:
            told = f"not enough alone, with {told}"
        return Evidence(NAME, self._person.name, told)

    def _agreeing(self, roster: Roster) -> Iterator[Evidence]:
        person, shown = self._person, set()
        agreement = roster.agreement(self._dossier.strength(roster.keys)).tolist()
        for part, strength in zip(person.parts, agreement, strict=True):
            weighty = strength * part.worth * WEIGHTS[part.signal] >= _SHOWN
            if weighty and part.claim not in shown and (quoted := self._quoted(part, strength)):
                shown.add(part.claim)
                yield quoted
        if self._counts("country") and all(claim.kind != claims.PLACE for claim in shown):
            yield from self._noted(COUNTRY, ", ".join(person.countries), person.countries)
        if self._signals["date"]:
            yield from self._dates(lambda strength: strength > 0)
        if self._counts("field") and all(claim.kind != OCCUPATION for claim in shown):
            job = self._noted(OCCUPATION, self._work, person.fields)
            yield from job or self._noted(SUBJECT, self._work, person.subjects)
        if self._signals["middle_name"]:
            yield from self._form(confirms)

    def _conflicting(self) -> Iterator[Evidence]:
        person, counts, noted = self._person, self._counts, self._dossier.noted
        for given in person.values(IDENTIFIER) if counts("other_identifier") else ():
            others = [each for each in noted(IDENTIFIER) if register(each) == register(given)]
            yield from self._noted(IDENTIFIER, given, others)
        if counts("other_life") or counts("other_age"):
            yield from self._dates(lambda strength: strength < 0) or self._career()
        if counts("other_name"):
            yield from self._form(differs)
        if counts("other_field"):
            yield from self._noted(OCCUPATION, self._work, {*fields()} - person.allied_fields)
        elif counts("other_subject"):
            yield from self._noted(SUBJECT, self._work, {*PUBLIC} - person.subjects)
        elif counts("other_job") and not counts("job") and not counts("field"):
            yield Evidence(OCCUPATION, self._work, "")
        if counts("other_employer"):
            given = ", ".join(person.values(AFFILIATION))
            other = self._noted(AFFILIATION, given, noted(AFFILIATION))
            yield from other or [Evidence(AFFILIATION, given, "")]
        if counts("other_place"):
            yield Evidence(claims.PLACE, ", ".join(person.values(claims.PLACE)), "")
        if counts("other_person"):
            yield from self._noted(claims.OTHERS, self._work, [""])
        if counts("other_country"):
            yield from self._noted(COUNTRY, ", ".join(person.countries), noted(COUNTRY))

    def _counts(self, signal: str) -> bool:
        return abs(self._signals[signal] * WEIGHTS[signal]) >= _SHOWN

    def _dates(self, is_wanted: Callable[[float], bool]) -> list[Evidence]:
        found = []
        for kind in (BORN, DIED):
            if given := self._person.values(kind):
                dates = self._dossier.noted(kind)
                wanted = [d for d in dates if is_wanted(max(date_strength(g, d) for g in given))]
                found += self._noted(kind, ", ".join(given), wanted)
        return found

    def _career(self) -> list[Evidence]:
        """What the person was too young or too old for."""
        given = f"born {', '.join(self._person.values(BORN))}"
        sport = self._noted(COMPETITOR, given, [""], shown_as=OCCUPATION)
        return sport or self._noted(YEAR, given, [str(active_year(self._dossier))])

    def _form(self, test: Callable[[str, str], str]) -> list[Evidence]:
        name = self._person.full_name
        forms = [form for form in self._dossier.noted(FORM) if test(name, form)]
        return self._noted(FORM, name, forms, shown_as=NAME)

    def _noted(
        self, kind: str, given: str, values: Iterable[str], shown_as: str = ""
    ) -> list[Evidence]:
        """The weightiest of some values of a kind of note, from a page that is typical of it."""
        weights = self._dossier.noted(kind)
        if not (held := sorted(value for value in values if value in weights)):
            return []
        wanted = kind, max(held, key=weights.__getitem__)
        usual = weights[wanted[1]] / self._dossier.pages

        def has(trace: Trace) -> bool:
            return sum(note.weight for note in trace.notes if note[:2] == wanted) >= usual

        if not (page := self._find(has)):
            return []
        quote = next(note.quote for note in _notes(page) if note[:2] == wanted)
        if kind in (SUBJECT, COUNTRY):
            quote = " … ".join(_as_written(word, page) for word in quote.split(" … "))
        return [Evidence(shown_as or kind, given, quote, page.id)]

    def _quoted(self, part: Part, strength: float) -> Evidence | None:
        """The claim that bears a part out, or else just those of its words that one page has."""
        keys = np.array([key for word in part.words for key in word.keys])
        worths = [word.telling * sure for word in part.words for sure in word.keys.values()]
        is_stated = kind_of(keys) != WORD
        best = np.argmax(self._dossier.strength(keys) * worths * (1 + is_stated))
        if not (page := self._find(lambda trace: keys[best] in trace.keys)):
            return None
        kind, given, _ = part.claim
        if kind in (claims.EMAIL, claims.TELEPHONE):
            return Evidence(kind, "", "", page.id)
        # "Northgate Theatre" has a word of "Northgate Bank", and is not that employer.
        if is_stated[best] and (kind != AFFILIATION or strength >= _SAME):
            return Evidence(kind, given, clues.quotes(page)[int(keys[best])], page.id)
        words = _found_words(part, page)
        return Evidence("word", given, words, page.id) if words else None


def not_borne_out(against: Iterable[Evidence], fitting: Iterable[Evidence]) -> tuple[Evidence, ...]:
    """What is quoted for a match is not also listed as found on no page."""
    quoted = {each.given for each in fitting}
    return tuple(each for each in against if each.found or each.given not in quoted)


def _found_words(part: Part, page: Features) -> str:
    """Words that the page may not have side by side are parted by an ellipsis."""
    held = {*page.cues["term"].tolist(), *page.context(0).terms.tolist()}
    found, quotes = [], clues.quotes(page)
    for word in part.words:
        near = (quotes[key] for key in word.keys if key in quotes and kind_of(key) == WORD)
        quote = next(near, "")
        if not quote and any(term in held for _, term in words_in(word.text)):
            quote = _as_written(word.text, page)
        found.append(quote)
    words = list(dict.fromkeys(filter(None, found)))
    return " ".join(words) if " ".join(words) in _quotable(page) else " … ".join(words)


# A cluster's first pages are quoted again for each of its alerts.
@lru_cache(maxsize=16)
def _notes(page: Features) -> list[clues.Note]:
    return list(clues.notes(page))


@lru_cache(maxsize=16)
def _spellings(page: Features) -> dict[tuple[int, ...], str]:
    return {(term,): word for word, term in words_in(_quotable(page))}


def _as_written(word: str, page: Features) -> str:
    """A listed word may have another case or ending than the page gives it."""
    return _spellings(page).get(tuple(term for _, term in words_in(word)), word)


def _quotable(page: Features) -> str:
    return "\n".join((page.excerpt, page.passage, page.title, page.packed_phrases))
