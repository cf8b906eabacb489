"""Facts from the words round a mention: prose, bylines, infoboxes and label-value blocks."""

import re
from collections.abc import Iterator, Sequence

from namedis.facts.dates import iso_date
from namedis.facts.grammar import Rule, grammar
from namedis.facts.identifiers import identifier, is_own_mailbox
from namedis.facts.lexicon import lexicon
from namedis.facts.record import ACTIVE, AFFILIATION, BORN, DIED, OCCUPATION, Claim
from namedis.facts.windows import Window

_AFFILIATIONS = ("unit", "acronym", "employer")


def prose_claims(window: Window, name: Sequence[str]) -> Iterator[Claim]:
    """What each rule finds at one mention."""
    rules, tags, at = grammar(), window.tags, window.at
    for rule in rules.after:
        if found := rule.pattern.match(tags, at):
            yield from _claims(rule, found, window, name)
    for rule in rules.before:
        if found := rule.pattern.search(tags, 0, at + 1):
            yield from _claims(rule, found, window, name)


def _claims(
    rule: Rule, found: re.Match[str], window: Window, name: Sequence[str]
) -> Iterator[Claim]:
    for group, kind in enumerate(rule.kinds, start=1):
        if found[group] is None:
            continue
        weight = rule.weight - (not window.full)
        for value in grammar().values[kind].finditer(window.tags, *found.span(group)):
            if claim := _claim(kind, window.words[value.start() : value.end()], weight, name):
                yield claim


def _claim(kind: str, words: list[str], weight: int, name: Sequence[str]) -> Claim | None:
    if kind == OCCUPATION:
        return Claim(kind, " ".join(map(_job_word, words)), weight)
    text = " ".join(words).replace(" ,", ",")
    if kind in (BORN, DIED, ACTIVE):
        return Claim(kind, day, weight) if (day := iso_date(text)) else None
    if kind == "orcid" or kind == "email":
        claim = identifier(text) if kind == "orcid" or is_own_mailbox(text, name) else None
        return claim and claim._replace(weight=weight)
    return Claim(AFFILIATION if kind in _AFFILIATIONS else kind, text, weight)


def _job_word(word: str) -> str:
    if word.isupper() and len(word) < 4:
        return word
    job = lexicon().jobs.get(word.lower())
    return job.word if job else word.lower()
