"""Bring together the ways in which one value is written."""

import re
from functools import lru_cache

from namedis.claims import AFFILIATION, ASSOCIATE, NAME, OCCUPATION, PLACE, TOPIC
from namedis.evidence.facts.lexicon import lexicon
from namedis.names.spelling import folded
from namedis.places import find_place

_WORD = re.compile(r"\w+(?:[-'’&]\w+)*")
_EMPTY = frozenset({"article", "of", "for", "and", "at", "in", "grade", "legal_form"})
"""Classes of words that do not change which job or institution is meant."""


@lru_cache(maxsize=8192)
def value_key(kind: str, value: str) -> str:
    """What all spellings of a value have in common.

    >>> value_key(AFFILIATION, "Univ. of Zürich") == value_key(AFFILIATION, "Zurich University")
    True
    >>> value_key(OCCUPATION, "senior doctor"), value_key(PLACE, "Ottumwa, Iowa")
    ('physician', 'ottumwa')
    >>> value_key(OCCUPATION, "notaio"), value_key(PLACE, "Firenze")
    ('notary', 'florence')
    """
    if kind in (OCCUPATION, AFFILIATION):
        value = lexicon().written_out(value) if kind == OCCUPATION else value
        return " ".join(sorted(meanings(value))) or value
    if kind == PLACE:
        place = find_place(value) or find_place(value.partition(",")[0])
        return " ".join(meanings(place.name if place else value.partition(",")[0])) or value
    if kind == ASSOCIATE:
        return " ".join(sorted(_WORD.findall(folded(value))))
    return folded(value.replace(".", "")) if kind in (NAME, TOPIC) else value


def meanings(text: str) -> list[str]:
    """The words that matter, in lower case and without accents, each synonym as the main word."""
    words, found = lexicon(), []
    for word in _WORD.findall(text.replace(".", "").lower()):
        if words.classes.get(word) not in _EMPTY:
            job = words.jobs.get(word)
            found.append(job.meaning if job else folded(words.synonyms.get(word, word)))
    return found


@lru_cache(maxsize=4096)
def initials(value: str) -> str:
    """The key of the acronym that may stand for a value of several words, or "".

    >>> initials("National Institute of Standards and Technology")
    'nist'
    """
    words = meanings(value)
    return "".join(word[0] for word in words) if len(words) > 1 else ""
