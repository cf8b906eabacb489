"""Claims from the words round a mention: prose, bylines, infoboxes and label-value blocks."""

import re
from collections.abc import Iterator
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
from namedis.evidence.facts.grammar import Grammar, Rule, grammar
from namedis.evidence.facts.lexicon import ANY_FIELD, Job, lexicon
from namedis.evidence.facts.tags import joined
from namedis.evidence.facts.windows import Window, page_tagger
from namedis.names.given import is_given_name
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
_SURE = 7
_AGES, _ORDINALS = range(10, 100), ("st", "nd", "rd", "th")
_COMMON_WORD, _RARE_WORD = 100, 125
"""Rarities: "union" and "reading" are below the first, and few plain words are above the second."""
_CITY, _LARGE_CITY = 100_000, 300_000
"""A smaller town does not count if its name is a common word, or a given name."""
_SUBJECTS = frozenset({"teacher", "professor", "lecturer", "translator", "expert", "student"})
"""Jobs before which "French" is more often the subject than the nationality."""


class _Found(NamedTuple):
    """A value that a rule found: its kind in `patterns.toml`, its weight, and its words' places."""

    kind: str
    weight: int
    start: int
    end: int


class ProseReader:
    """Reads the windows of one page. `published` is its date, if known."""

    def __init__(self, layout: Layout, url: str, published: str) -> None:
        self._layout, self._url, self._published = layout, url, published
        self._tagger = page_tagger(layout)
        self._grammar = grammar(layout.language)
        self._declined = "obliques" in lexicon().source(layout.language)

    def claims(self, window: Window) -> list[Claim]:
        """What the rules find at one mention, but for what they find to be somebody else's."""
        found = self._found(window)
        jobs = {each.end for each in found if each.kind == OCCUPATION and each.weight >= MIN_WEIGHT}
        claims: list[Claim] = []
        for start, end in self._said_of_others(window):
            if not any(start < job <= end for job in jobs):
                claims.append(Claim(OTHERS, joined(window.words[start:end]), MIN_WEIGHT))
                found = [each for each in found if not start < each.end <= end]
        return claims + [claim for each in found for claim in self._read(window, each)]

    def _found(self, window: Window) -> list[_Found]:
        """Each value with its best weight. They count for less at a pronoun or a surname alone."""
        best: dict[tuple[str, int], _Found] = {}
        for rule, match in _matches(window, self._grammar):
            # A title before a surname alone, as in "Colonel Brandvold", is often a relative's.
            doubt = 0 if window.full else 1 if match.start() == window.at else 4
            for group, (kind, weight) in enumerate(rule.groups, start=1):
                values = self._grammar.values[kind]
                for value in (
                    values.finditer(window.tags, *match.span(group)) if match[group] else ()
                ):
                    start, end = value.span()
                    # Of "secretary" and "foreign secretary", the longer is the value.
                    _, most, first, _ = best.get((kind, end), (kind, 0, start, end))
                    best[kind, end] = _Found(
                        kind, max(most, weight - doubt), min(first, start), end
                    )
        return list(best.values())

    def _said_of_others(self, window: Window) -> Iterator[tuple[int, int]]:
        """The spans of other people's jobs in the mention's sentence, each with its employer."""
        values = self._grammar.values
        sentence = values["sentence"].search(window.tags)
        if sentence and values["job_word"].search(window.tags, *sentence.span()):
            for match in values["others"].finditer(window.tags, *sentence.span()):
                yield match.span(match.lastindex or 0)

    def _read(self, window: Window, found: _Found) -> Iterator[Claim]:
        kind, weight, start, end = found
        words = window.words[start:end]
        if kind in (OCCUPATION, "job"):
            job = joined(list(map(self._tagger.job_word, words)))
            yield Claim(OCCUPATION, job, weight - _vagueness(job, window, found))
            if start and weight >= MIN_WEIGHT and job.rpartition(" ")[2] not in _SUBJECTS:
                yield from _nationality(window.words[start - 1], weight - 1)
        elif kind == "credential":
            if lexicon().credential(words[0]):
                yield Claim(OCCUPATION, words[0], weight)
        elif kind == "orcid":
            if orcid := identifier(words[0]):
                yield orcid._replace(weight=weight)
        elif kind == "age":
            age, ordinal = int(re.sub(r"\D.*", "", words[0])), words[0].endswith(_ORDINALS)
            if age in _AGES and not ordinal and (span := birth_at_age(age, self._published or "0")):
                yield Claim(BORN, span, weight)
        elif kind in (BORN, DIED, ACTIVE):
            if date := iso_date(" ".join(words)):
                yield Claim(kind, date, weight)
        elif not self._is_the_site(window, found):
            yield from self._place_or_body(window, found)

    def _place_or_body(self, window: Window, found: _Found) -> list[Claim]:
        """A proper name is a place if the gazetteer knows it, and may otherwise be an employer."""
        kind, weight, start, end = found
        text = joined(window.words[start:end]).removesuffix("'s").removesuffix("’s")
        if kind == PLACE:
            return _place(text, weight, self._declined)
        if kind not in _PROPER_NAMES:
            return [Claim(AFFILIATION, text, weight)]
        if nationality := _nationality(text, weight - 1):
            return nationality
        place = _place(text, weight - 1, self._declined)
        country = place if place and place[0].kind == COUNTRY else []
        if kind == "owner":
            # "Leeds's NAME" plays for a club, and "Verdi's NAME" is an opera.
            return (
                _place(text, weight, False) if country else [Claim(AFFILIATION, text, weight - 1)]
            )
        if not place:
            return [Claim(AFFILIATION, text, weight)] if self._is_proper(window, found) else []
        # A town with "manager" or "striker" is a club, and a country is its national team.
        if any(_is_held_in_a_body(job, bool(country)) for job in _jobs_beside(window, found)):
            return [Claim(AFFILIATION, text, weight), *country]
        return place

    def _is_proper(self, window: Window, found: _Found) -> bool:
        """Whether a value has its capital by right, and is no plain word in a title or the like."""
        word, text = window.words[found.start], self._layout.tokens.text
        if word.isupper() or found.weight >= _SURE or _rarity(word) > _RARE_WORD:
            return True
        if found.end - found.start == 1 and f" {word.lower()} " in text:
            return False
        before = window.words[found.start - 1] if found.start else ""
        return before[-1:].isalnum() or _inside_a_sentence(word, text)

    def _is_the_site(self, window: Window, found: _Found) -> bool:
        """Whether a value stands apart as a site's name does, at a title's end or as the host's."""
        kind, _, start, end = found
        if kind not in (*_PROPER_NAMES, PLACE) or not start:
            return False
        if window.words[start - 1][-1:].isalpha():
            return False
        blocks, snippet = self._layout.blocks, self._layout.snippet
        block = blocks[window.place] + window.words[window.at : start].count(BLOCK)
        letters = "".join(window.words[start:end]).lower()
        host, _ = host_and_path(self._url)
        return bool(0 < block == snippet - 1) or letters in host.replace("-", "").split(".")


def _matches(window: Window, rules: Grammar) -> list[tuple[Rule, re.Match[str]]]:
    tags, at, matches = window.tags, window.at, []
    for needed, listed in rules.subject if window.pronoun else rules.subject + rules.after:
        for rule in listed if needed.search(tags, at) else ():
            if found := rule.pattern.match(tags, at):
                matches.append((rule, found))
    for needed, listed in () if window.pronoun else rules.before:
        for rule in listed if needed.search(tags, 0, at) else ():
            if found := rule.pattern.search(tags, 0, at + _LOOK_PAST):
                matches.append((rule, found))
    return matches


def _vagueness(job: str, window: Window, found: _Found) -> int:
    """What a job loses for being a mere post, or a part in one book or meeting such as "host"."""
    if job in lexicon().occasional:
        return 2 if found.end == window.at else 3
    known = lexicon().job_of(job)
    return int(found.weight > MIN_WEIGHT and known is not None and known.field == ANY_FIELD)


def _nationality(word: str, weight: int) -> list[Claim]:
    code = word[:1].isupper() and lexicon().nationalities.get(word.lower())
    return [Claim(COUNTRY, code, weight)] if code else []


def _place(text: str, weight: int, declined: bool) -> list[Claim]:
    """A town or a region that the gazetteer knows, or a country. Of "Town, Region", either."""
    town, _, region = text.partition(", ")
    for name in (text, region) if region else (town,):
        if not (place := find_place(name, declined)) and name == region:
            place = find_place(name := town, declined) if not find_place(region, False) else None
        if place and place.is_country:
            return [Claim(COUNTRY, place.country, weight)]
        if place and (name != town or _is_mainly_a_place(name, place.population)):
            return [Claim(PLACE, name, weight)]
    return []


def _is_mainly_a_place(name: str, population: int) -> bool:
    if " " in name or not 0 < population < _LARGE_CITY:
        return True
    return not is_given_name(name.lower()) and (population > _CITY or _rarity(name) > _COMMON_WORD)


def _jobs_beside(window: Window, found: _Found) -> list[Job]:
    words, start, end = window.words, found.start, found.end
    near = [*words[max(start - 3, 0) : start], *words[end : end + 3]]
    return list(filter(None, (lexicon().job(word.lower()) for word in near)))


def _is_held_in_a_body(job: Job, of_a_country: bool) -> bool:
    of_a_team = job.field == "sport" or job.meaning in ("captain", "manager", "boss")
    return of_a_team or (job.field == ANY_FIELD and not of_a_country)


@lru_cache(maxsize=4096)
def _rarity(word: str) -> int:
    return int(rarity(word_hashes([word]))[0])


def _inside_a_sentence(word: str, text: str) -> bool:
    place = 0
    for _ in range(8):
        if (place := text.find(f" {word}", place + 1)) < 0:
            return False
        if text[place - 1].islower():
            return True
    return False
