"""Facts from the words round a mention: prose, bylines, infoboxes and label-value blocks."""

import re
from collections.abc import Iterator

from namedis.claims import (
    ACTIVE,
    AFFILIATION,
    BORN,
    DIED,
    OCCUPATION,
    PLACE,
    Claim,
    identifier,
)
from namedis.dates import iso_date
from namedis.evidence.facts.grammar import Grammar, Rule, grammar
from namedis.evidence.facts.lexicon import lexicon
from namedis.evidence.facts.tags import joined
from namedis.evidence.facts.windows import Window

_LOOK_PAST = 3
"""How many words from the mention on a rule that ends at it can see."""


def prose_claims(window: Window, language: str) -> list[Claim]:
    """What the rules find at one mention. They count for less at a surname alone."""
    claims: list[Claim] = []
    for rule, found in _matches(window, grammar(language)):
        # A title before a surname alone, as in "Colonel Brandvold", is often a relative's.
        doubt = 0 if window.stretch.full else 1 if found.start() == window.at else 4
        for group, (kind, weight) in enumerate(rule.groups, start=1):
            if found[group]:
                claims += _values(window, kind, weight - doubt, found.span(group))
    return claims


def _matches(window: Window, rules: Grammar) -> list[tuple[Rule, re.Match[str]]]:
    tags, at, matches = window.tags, window.at, []
    for needed, listed in rules.after:
        for rule in listed if needed.search(tags, at) else ():
            if found := rule.pattern.match(tags, at):
                matches.append((rule, found))
    for needed, listed in rules.before:
        for rule in listed if needed.search(tags, 0, at) else ():
            if found := rule.pattern.search(tags, 0, at + _LOOK_PAST):
                matches.append((rule, found))
    return matches


def _values(window: Window, kind: str, weight: int, span: tuple[int, int]) -> Iterator[Claim]:
    for value in grammar().values[kind].finditer(window.tags, *span):
        words = window.words[value.start() : value.end()]
        if kind in (OCCUPATION, "job"):
            job = joined(list(map(_job_word, words)))
            yield Claim(OCCUPATION, job, weight - 3 * (job in lexicon().occasional))
        elif kind == "credential":
            if lexicon().credential(words[0]):
                yield Claim(OCCUPATION, words[0], weight)
        elif kind == "orcid":
            if orcid := identifier(words[0]):
                yield orcid._replace(weight=weight)
        elif kind not in (BORN, DIED, ACTIVE):
            yield Claim(PLACE if kind == PLACE else AFFILIATION, joined(words), weight)
        elif date := iso_date(" ".join(words)):
            yield Claim(kind, date, weight)


def _job_word(word: str) -> str:
    if word.isupper() and len(word) < 4:
        return word
    job = lexicon().jobs.get(word.lower())
    return job.word if job else word.lower()
