"""Take a description apart, once, into what can be compared with a cluster."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from namedis.claims import AFFILIATION, BORN, DIED, OCCUPATION, PLACE, Claim, identifier
from namedis.dates import iso_date
from namedis.evidence.facts.grammar import compile_pattern
from namedis.evidence.facts.lexicon import Job, lexicon
from namedis.evidence.facts.tags import joined, tagger
from namedis.text.folding import nfkc
from namedis.text.tokens import pair_terms, tokenise
from namedis.watches.terms import Word, words_of

TOPIC = "word"
_MAX_PARTS, _MAX_WORDS = 24, 8
_ADDRESS = re.compile(r"(?<!\S)\S{0,100}?(?:://|www\.|\w@\w|\d{4}-\d{4}-\d{4}-\d{3})\S*[\w/]")
_PARTS = {
    "life": "DATE dash DATE",
    BORN: "born WHEN DATE | (?<! [^comma stop open colon] ) about? DATE",
    DIED: "died WHEN DATE",
    AFFILIATION: """(?! [MODIFIER]* job ) (?: INSTITUTION | SUBUNIT | acronym )
        | (?<= [at for] ) article? [PROPER]{1,4}
        | [word_ modifier_]{1,2} [org_ institution_] (?! [job homonym] )""",
    OCCUPATION: "[MODIFIER]{0,3} [job homonym plural]",
    PLACE: """[Word region Abbreviation] [TOWN Job Abstract]{0,4} (?<! Job ) (?! job_ )
        | (?<= in ) word_""",
    TOPIC: "[word unspaced abstract MODIFIER org institution unit firm book acts works]",
}
"""Patterns in the notation of facts/patterns.toml. At each word, the first that fits is taken."""


@dataclass(frozen=True, slots=True)
class Description:
    """What is known of one person. `born` is ISO 8601, as far as known."""

    text: str = ""
    born: str = ""
    identifiers: tuple[str, ...] = ()
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)


class Part(NamedTuple):
    """One thing that a description says. Any proper name that is no institution's is a `PLACE`."""

    kind: str
    text: str
    words: tuple[Word, ...]
    job: Job | None
    pairs: tuple[int, ...]
    """The terms of each two words in a row, which pages keep for capitalised phrases."""


@dataclass(frozen=True, slots=True)
class Query:
    """A description that is ready to be compared."""

    parts: tuple[Part, ...]
    dates: dict[str, str]
    identifiers: tuple[Claim, ...]

    def __bool__(self) -> bool:
        return bool(self.parts or self.dates or self.identifiers)


def prepare(description: Description, name: str) -> Query:
    """Read a description of a bearer of a name. The latest are remembered.

    >>> query = prepare(Description("Ilka is a dentist in Celje, born 3 May 1971"), "ilka novak")
    >>> [(part.kind, part.text) for part in query.parts], query.dates
    ([('occupation', 'dentist'), ('place', 'Celje')], {'born': '1971-05-03'})
    """
    facts = description.facts
    words = (value for kind in (OCCUPATION, AFFILIATION, PLACE) for value in facts.get(kind, ()))
    born = description.born or "".join(facts.get(BORN, ())[:1])
    identifiers = (*description.identifiers, *facts.get("identifier", ()))
    return _prepared(", ".join([description.text, *words]), born, identifiers, name)


@lru_cache(maxsize=1024)
def _prepared(text: str, born: str, identifiers: tuple[str, ...], name: str) -> Query:
    own = frozenset(tokenise(name).terms.tolist())
    parts: dict[str, Part] = {}
    dates: dict[str, str] = {}
    for kind, words in _phrases(_ADDRESS.sub(",", nfkc(text))):
        if kind in (BORN, DIED):
            dates.setdefault(kind, iso_date(" ".join(words)))
        elif (part := _part(kind, words, own)).words:
            parts.setdefault(part.text.lower(), part)
    dates[BORN] = iso_date(born) or dates.get(BORN, "")
    claims = map(identifier, (*identifiers, *_ADDRESS.findall(text)))
    return Query(
        tuple(parts.values())[:_MAX_PARTS],
        {kind: date for kind, date in dates.items() if date},
        tuple(dict.fromkeys(filter(None, claims))),
    )


def _phrases(text: str) -> Iterator[tuple[str, list[str]]]:
    words = tagger().split(text)
    tags = tagger().tag(words)
    for found in _pattern().finditer(tags):
        kind, phrase = list(_PARTS)[(found.lastindex or 1) - 1], words[found.start() : found.end()]
        if kind == "life":
            dash = found[0].index(tagger()["-"])
            yield from ((BORN, phrase[:dash]), (DIED, phrase[dash + 1 :]))
        else:
            yield kind, phrase


def _part(kind: str, words: list[str], own: frozenset[int]) -> Part:
    job = lexicon().job(words[-1].lower()) if kind == OCCUPATION else None
    text = joined(words)
    if kind == AFFILIATION and len(words) == 1 and text.isupper() and not 2 < len(text) < 6:
        kind = PLACE
    elif kind == PLACE and len(words) > 2 and lexicon().classes.get(words[-1].lower()) != "region":
        kind = AFFILIATION
    spelt = " ".join([*words[:-1], job.word]) if job else text
    terms = tokenise(text).terms
    pairs = tuple(pair_terms(terms[:-1], terms[1:]).tolist())
    return Part(kind, text, words_of(spelt, own)[-_MAX_WORDS:], job, pairs)


@cache
def _pattern() -> re.Pattern[str]:
    return compile_pattern(" | ".join(f"( {pattern} )" for pattern in _PARTS.values()))
