"""Facts from the words round a mention: prose, bylines, infoboxes and label-value blocks."""

import re
from collections.abc import Iterator

from namedis.facts.dates import iso_date
from namedis.facts.grammar import Rule, grammar
from namedis.facts.identifiers import ORCID
from namedis.facts.lexicon import lexicon
from namedis.facts.record import (
    ACTIVE,
    AFFILIATION,
    BORN,
    DIED,
    IDENTIFIER,
    OCCUPATION,
    PLACE,
    Claim,
)
from namedis.facts.tags import joined
from namedis.facts.windows import Window

_LOOK_PAST = 3
"""How many words from the mention on a rule that ends at it can see."""


def prose_claims(window: Window) -> Iterator[Claim]:
    """What the rules find at one mention."""
    for rule, found in matches(window):
        for group, (kind, weight) in enumerate(rule.groups, start=1):
            if found[group]:
                yield from _values(
                    window, kind, weight - (not window.stretch.full), found.span(group)
                )


def matches(window: Window) -> Iterator[tuple[Rule, re.Match[str]]]:
    tags, at = window.tags, window.at
    for needed, rules in grammar().after:
        if needed.search(tags, at):
            yield from ((rule, found) for rule in rules if (found := rule.pattern.match(tags, at)))
    for needed, rules in grammar().before:
        if needed.search(tags, 0, at):
            for rule in rules:
                if found := rule.pattern.search(tags, 0, at + _LOOK_PAST):
                    yield rule, found


def _values(window: Window, kind: str, weight: int, span: tuple[int, int]) -> Iterator[Claim]:
    for value in grammar().values[kind].finditer(window.tags, *span):
        words = window.words[value.start() : value.end()]
        if kind in (OCCUPATION, "job"):
            yield Claim(OCCUPATION, joined(list(map(_job_word, words))), weight)
        elif kind == "orcid":
            yield Claim(IDENTIFIER, ORCID + words[0], weight)
        elif kind not in (BORN, DIED, ACTIVE):
            yield Claim(PLACE if kind == PLACE else AFFILIATION, joined(words), weight)
        elif date := iso_date(" ".join(words)):
            yield Claim(kind, date, weight)


def _job_word(word: str) -> str:
    if word.isupper() and len(word) < 4:
        return word
    job = lexicon().jobs.get(word.lower())
    return job.word if job else word.lower()
