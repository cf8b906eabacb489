"""Claims from the words round a mention: prose, bylines, infoboxes and label-value blocks."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from namedis.claims import (
    ACTIVE,
    AFFILIATION,
    BORN,
    COUNTRY,
    DIED,
    MIN_WEIGHT,
    OCCUPATION,
    OTHERS,
    PLACE,
    Claim,
    identifier,
)
from namedis.dates import birth_at_age, iso_date
from namedis.evidence.facts.grammar import TagRule, grammar
from namedis.evidence.facts.lexicon import ANY_FIELD, Job, lexicon
from namedis.evidence.facts.tags import joined
from namedis.evidence.facts.windows import Window
from namedis.names.given import is_given_name
from namedis.names.people import NamedPerson
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK
from namedis.places import find_place
from namedis.text.lexicon import rarity
from namedis.text.tokens import word_hashes
from namedis.urls import host_and_path

_LOOK_PAST = 3
"""How many words from the mention on a rule that ends at it can see."""
_PROPER_NAMES = ("employer", "body", "owner", "acronym")
"""The kinds of value that only their capitals mark, so that each may be a body or a place."""
_SURE, _HINT = 7, 3
"""Weights. A hint makes no fact, but may help to match a description."""
_ADJECTIVE = ("ive", "ous", "ful", "less", "ing", "ed", "ic", "al", "ble")
_AGE = re.compile(r"[1-9]\d(?!st|nd|rd|th)")
_ACRONYM, _COMMON_WORD, _RARE_WORD = 4, 100, 125
"""Letters, and rarities: "union" is below the first, and few plain words are above the second."""
_CITY, _LARGE_CITY = 100_000, 300_000
"""A smaller town does not count if its name is a common word, or a given name."""


class _Found(NamedTuple):
    """A value that a rule found: its kind in `patterns.toml`, its weight, and its words' places."""

    kind: str
    weight: int
    start: int
    end: int


class WindowReader:
    """One window of a page, with the page's address, its date if known, and the people in it."""

    def __init__(
        self, window: Window, layout: Layout, url: str, date: str, people: Sequence[NamedPerson]
    ) -> None:
        self._window, self._words, self._tags = window, window.words, window.tags
        self._layout, self._url, self._date, self._people = layout, url, date, people
        self._tagger, self._grammar = window.tagger, grammar(layout.language)

    def claims(self) -> Iterator[Claim]:
        """What the rules find at the mention, but for what they find to be somebody else's."""
        found = self._found()
        jobs = [each for each in found if each.kind == OCCUPATION and each.weight >= MIN_WEIGHT]
        for start, end in self._said_of_others():
            if not any(start < job.end <= end for job in jobs):
                yield Claim(OTHERS, joined(self._words[start:end]), MIN_WEIGHT)
                found = [each for each in found if not start < each.end <= end]
        titled = set[int]()
        for job in jobs:
            start, end = self._whole_title(job, found)
            if before_or_after := {*range(start, job.start), *range(job.end, end)}:
                titled |= before_or_after
                words = [
                    *self._words[start : job.start],
                    self._job(job),
                    *self._words[job.end : end],
                ]
                yield Claim(OCCUPATION, joined(words), job.weight)
        for each in found:
            yield from self._read(each._replace(weight=_HINT) if each.start in titled else each)

    def _matches(self) -> Iterator[tuple[TagRule, re.Match[str]]]:
        tags, at, pronoun, rules = self._tags, self._window.at, self._window.pronoun, self._grammar
        own = rules.described if pronoun == "The" else rules.subject
        for needed, listed in own if pronoun else own + rules.after:
            for rule in listed if needed.search(tags, at) else ():
                if match := rule.pattern.match(tags, at):
                    yield rule, match
        for needed, listed in () if pronoun else rules.before:
            for rule in listed if needed.search(tags, 0, at) else ():
                if match := rule.pattern.search(tags, 0, at + _LOOK_PAST):
                    yield rule, match

    def _found(self) -> list[_Found]:
        """Each value with its best weight. They count for less at a pronoun or a surname alone."""
        best: dict[tuple[str, int], _Found] = {}
        for rule, match in self._matches():
            # A title before a surname alone, as in "Colonel Brandvold", is often a relative's.
            doubt = 0 if self._window.full else 1 if match.start() == self._window.at else 4
            for group, (kind, weight) in enumerate(rule.groups, start=1):
                for value in self._grammar.values[kind].finditer(self._tags, *match.span(group)):
                    new = _Found(kind, weight - doubt, *value.span())
                    # Of "secretary" and "foreign secretary", the longer is the value.
                    _, most, start, end = best.get((kind, new.end), new)
                    best[kind, end] = _Found(
                        kind, max(most, new.weight), min(start, new.start), end
                    )
        return list(best.values())

    def _said_of_others(self) -> Iterator[tuple[int, int]]:
        """The spans of other people's jobs in the mention's sentence, each with its employer."""
        values = self._grammar.values
        sentence = values["sentence"].search(self._tags)
        if sentence and values["job_word"].search(self._tags, *sentence.span()):
            for match in values["others"].finditer(self._tags, *sentence.span()):
                yield match.span(match.lastindex or 0)

    def _whole_title(self, job: _Found, found: list[_Found]) -> tuple[int, int]:
        """The span of a job with what it is for, which is then no employer."""
        if _is_one_of(written := self._job(job), "offices"):
            remit = self._grammar.values["remit"].match(self._tags, job.end)
            if remit and not find_place(self._words[remit.end() - 1], False):
                return job.start, remit.end()
        for body in found if _is_one_of(written, "honours") else ():
            if body.kind == "body" and body.end == job.start and self._is_proper(body):
                return body.start + bool(self._nationality(body.start, 0)), job.end
        return job.start, job.end

    def _job(self, found: _Found) -> str:
        words = map(self._tagger.job_word, self._words[found.start : found.end])
        return joined(list(words)).removeprefix("fellow ").removeprefix("star ")

    def _nationality(self, place: int, weight: int) -> list[Claim]:
        word = self._words[place].removesuffix("-born")
        code = lexicon().nationality(word, self._tagger.language or "en")
        return [Claim(COUNTRY, code, weight - 1)] if code else []

    def _read(self, found: _Found) -> Iterator[Claim]:
        kind, weight, start, end = found
        word = self._words[start]
        if kind in (OCCUPATION, "job"):
            yield Claim(OCCUPATION, job := self._job(found), weight - self._vagueness(job, found))
            if start and weight >= MIN_WEIGHT and not _is_one_of(job, "linguists"):
                yield from self._nationality(start - 1, weight)
        elif kind == "compatriot":
            if country := self._nationality(end, weight):
                yield from (Claim(OCCUPATION, self._job(found), weight), *country)
        elif kind == "credential":
            if lexicon().credential(word):
                yield Claim(OCCUPATION, word, weight)
        elif kind == "orcid":
            if orcid := identifier(word):
                yield orcid._replace(weight=weight)
        elif kind == "age":
            if (age := _AGE.match(word)) and (span := birth_at_age(int(age[0]), self._date or "0")):
                yield Claim(BORN, span, weight)
        elif kind in (BORN, DIED, ACTIVE):
            if date := iso_date(" ".join(self._words[start:end])):
                yield Claim(kind, date, weight)
        elif not self._is_the_site(found):
            yield from self._place_or_body(found)

    def _vagueness(self, job: str, found: _Found) -> int:
        """What a job loses for being an adjective, a mere post, or a part such as "host"."""
        groups, following = lexicon().groups, self._tags[found.end : found.end + 1]
        if job in groups["adjectives"] and following == self._tagger.tags["word"][0]:
            return found.weight
        if job in groups["occasional"]:
            return 2 if found.end == self._window.at else 3
        field = known.field if (known := lexicon().job_of(job)) else ""
        article, first = self._words[found.start - 1].lower(), self._words[found.start]
        if (
            article == "the"
            and first.istitle()
            and " " not in job
            and field not in groups["ranked"]
        ):
            return found.weight  # "The Runner" is a book.
        return int(found.weight > MIN_WEIGHT and field == ANY_FIELD)

    def _place_or_body(self, found: _Found) -> list[Claim]:
        """A proper name is a place if the gazetteer knows it, and may otherwise be an employer."""
        kind, weight, start, end = found
        first, text = self._words[start], joined(self._words[start:end])
        if start > 1 and self._words[start - 1] == "of" and self._is_beside(found, "makers"):
            return []
        if kind == PLACE:
            return _place(text.removesuffix("-based"), weight, self._tagger.declined)
        if text != first != _unowned(first) and find_place(_unowned(first), False):
            return self._place_or_body(found._replace(start=start + 1))  # "Italy's Kestrel"
        text = _unowned(text)
        if kind not in _PROPER_NAMES:
            return [Claim(AFFILIATION, text, weight)]
        if self._tagger[text] in self._tagger.tags["nationality"]:
            return self._nationality(start, weight)
        place = _place(text, weight - (kind != "owner"), self._tagger.declined)
        country = place if place and place[0].kind == COUNTRY else []
        if kind == "owner":
            # "Leeds's NAME" plays for a club, and "Verdi's NAME" is an opera.
            return country or [Claim(AFFILIATION, text, weight - 1)]
        if not place:
            body = self._is_proper(found) and not self._is_somebody(found)
            # Beside "actor" or "champion" stands a film or a contest more often than an employer.
            weight = _HINT if self._is_beside(found, "honours") else weight
            return [Claim(AFFILIATION, text, weight)] if body else []
        # A town with "manager" or "striker" is a club, and a country is its national team.
        fields = {job.field for job in self._jobs_beside(found)}
        club = self._is_beside(found, "team") or (ANY_FIELD in fields and not country)
        return [Claim(AFFILIATION, text, weight), *country] if club or "sport" in fields else place

    def _is_proper(self, found: _Found) -> bool:
        """Whether a value has its capital by right, and is no plain word in a title or the like."""
        word, text = self._words[found.start], self._layout.tokens.text
        alone, rare = found.end - found.start == 1, _rarity(word) > _RARE_WORD
        if word.isupper():
            return rare or len(word) <= _ACRONYM  # Unlike "IDEAS".
        if found.weight >= _SURE or (rare and not word.endswith(_ADJECTIVE)):
            return True
        if alone and f" {word.lower()} " in text:
            return False
        before = self._words[found.start - 1] if found.start else ""
        leads = text.split(f" {word}", 8)[:-1]
        return before[-1:].isalnum() or any(lead[-1:].islower() for lead in leads)

    def _jobs_beside(self, found: _Found) -> list[Job]:
        near = self._words[max(found.start - 3, 0) : found.start] + self._words[found.end :][:3]
        return [job for word in near if (job := lexicon().job(self._tagger.job_word(word).lower()))]

    def _is_beside(self, found: _Found, group: str) -> bool:
        return any(job.meaning in lexicon().groups[group] for job in self._jobs_beside(found))

    def _is_somebody(self, found: _Found) -> bool:
        """Whether a value is a person, such as a client. Firms are called after people too."""
        last, served = self._words[found.end - 1], self._is_beside(found, "serving")
        if self._tagger.declined and served:
            return not last.isupper()
        titled = self._tags[found.start] in self._tagger.tags["honorific"]
        named = (each for each in self._people if last in each.mention.split())
        return found.kind != "body" and (served or titled or self._tagger.declined) and any(named)

    def _is_the_site(self, found: _Found) -> bool:
        """Whether a value stands apart as a site's name does, at a title's end or as the host's."""
        kind, _, start, end = found
        if kind not in (*_PROPER_NAMES, PLACE) or self._words[start - 1][-1:].isalpha():
            return False
        block = self._layout.blocks[self._window.place]
        block += self._words[self._window.at : start].count(BLOCK)
        labels = host_and_path(self._url)[0].replace("-", "").split(".")
        in_the_host = "".join(self._words[start:end]).lower() in labels
        return in_the_host or bool(0 < block == self._layout.snippet - 1)


def _is_one_of(occupation: str, group: str) -> bool:
    job = lexicon().job_of(occupation)
    return job is not None and job.meaning in lexicon().groups[group]


def _unowned(text: str) -> str:
    return text.removesuffix("'s").removesuffix("’s")


def _place(text: str, weight: int, declined: bool) -> list[Claim]:
    """A town or a region that the gazetteer knows, or a country. Of "Town, Region", either."""
    town, _, region = text.partition(", ")
    for name in (text, region, town) if region else (town,):
        if not (place := find_place(name, declined)):
            continue
        if place.is_country:
            return [Claim(COUNTRY, place.country, weight)]
        if name != town or " " in name or not 0 < place.population < _LARGE_CITY:
            return [Claim(PLACE, name, weight)]
        telling = place.population > _CITY or _rarity(name) > _COMMON_WORD
        return [Claim(PLACE, name, weight)] if telling and not is_given_name(name.lower()) else []
    return []


@lru_cache(maxsize=4096)
def _rarity(word: str) -> int:
    return int(rarity(word_hashes([word]))[0])
