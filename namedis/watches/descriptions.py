"""Read what a user knows of a person as claims, whether it comes as `facts` or as a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from namedis.claims import (
    AFFILIATION,
    BORN,
    COUNTRY,
    DIED,
    OCCUPATION,
    PLACE,
    TOPIC,
    Claim,
    identifier,
    read_facts,
)
from namedis.dates import iso_date
from namedis.evidence.facts.grammar import compile_pattern
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.tags import joined, tagger
from namedis.places import country_code, find_place
from namedis.text.folding import nfkc

_MAX_CLAIMS = 60
_ADDRESS = re.compile(r"(?<!\S)\S{0,100}?(?:://|www\.|\w@\w|\d{4}-\d{4}-\d{4}-\d{3})\S*[\w/]")
_SEVERAL = re.compile(r",|/| [-–] | (?:at|with|@) | (?P<of>of|for) (?:the )?(?=[A-Z])")
"""Marks an occupation that holds more than a job, as in "CEO, Velmora"."""
_PART_OF_TOWN = re.compile("(?:North|South|East|West)(?:ern)?|Central|Greater")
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
    names: tuple[str, ...] = ()
    """All the person's names, normalised. One may have a middle name that another lacks."""


def described_claims(description: Description) -> list[Claim]:
    """All that a description says. A date of birth that is given replaces one in the text.

    >>> said = described_claims(Description("A dentist in Celje, Slovenia, born 3 May 1971"))
    >>> [claim[:2] for claim in said]
    [('occupation', 'dentist'), ('place', 'Celje'), ('born', '1971-05-03'), ('country', 'SI')]
    """
    given = [Claim(BORN, born)] if (born := iso_date(description.born)) else []
    for claim in read_facts(description.facts).claims:
        given += _of_fact(claim)
    written = (*description.identifiers, *_ADDRESS.findall(description.text))
    given += filter(None, map(identifier, written))
    given += read_facts({"identifier": description.identifiers}).claims
    dated = {claim.kind for claim in given} & {BORN, DIED}
    told = (claim for claim in _of_text(description.text) if claim.kind not in dated)
    return list(dict.fromkeys([*given, *told]))[:_MAX_CLAIMS]


def _of_fact(claim: Claim) -> list[Claim]:
    """A list's cell may hold a whole address, or a job with its employer."""
    if claim.kind == PLACE:
        parts = (part.strip() for part in claim.value.split(","))
        return [_place(part) for part in parts if part and not part[0].isdecimal()]
    if claim.kind != OCCUPATION or not (cut := _SEVERAL.search(claim.value)):
        return [claim]
    job, rest = claim.value[: cut.start()].strip(), claim.value[cut.end() :].strip()
    whole, other = lexicon().job_of(claim.value), next(_of_text(rest), None)
    if not job or not other or (cut["of"] and whole and whole.field != ANY_FIELD):
        return [claim]
    if other.kind in (OCCUPATION, TOPIC):
        return [Claim(OCCUPATION, job), *_of_text(rest)]
    return [Claim(OCCUPATION, job), Claim(AFFILIATION, rest)]


def _of_text(text: str) -> Iterator[Claim]:
    """Countries are taken out first, since "United Kingdom" looks like an organisation."""
    parts = {part: _place(part.strip(" .")) for part in _ADDRESS.sub(",", nfkc(text)).split(",")}
    kept = (part.strip() for part in parts if parts[part].kind != COUNTRY)
    # A credential stands for its job, but two bare letters such as "MD" are as often a state.
    words = (lexicon().written_out(part) if len(part.strip(".")) > 2 else part for part in kept)
    said = list(_of_words(", ".join(words)))
    for claim in said:
        # A list opens with the work, and gives the town later.
        opens = len(parts) > 1 and text.lstrip().startswith(claim.value)
        is_work = claim.kind == PLACE and opens and not find_place(claim.value)
        yield claim._replace(kind=AFFILIATION) if is_work else claim
    yield from (claim for claim in parts.values() if claim.kind == COUNTRY)


def _of_words(text: str) -> Iterator[Claim]:
    words = tagger().split(text)
    for found in _pattern().finditer(tagger().tag(words)):
        kind, phrase = list(_PARTS)[(found.lastindex or 1) - 1], words[found.start() : found.end()]
        phrases = {kind: phrase}
        if kind == "life":
            dash = found[0].index(tagger()["-"])
            phrases = {BORN: phrase[:dash], DIED: phrase[dash + 1 :]}
        for kind, phrase in phrases.items():
            if (claim := _of_phrase(kind, phrase)).value:
                yield claim


def _of_phrase(kind: str, words: list[str]) -> Claim:
    """The patterns take any proper name for a place, unless it is plainly an institution's."""
    if kind in (BORN, DIED):
        return Claim(kind, iso_date(" ".join(words)))
    text = joined(words)
    if kind == AFFILIATION and len(words) == 1 and text.isupper() and not 2 < len(text) < 6:
        return _place(text)
    if kind != PLACE:
        return Claim(kind, text)
    if len(words) == 2 and _PART_OF_TOWN.fullmatch(words[0]) and not find_place(text):
        return _place(words[1])
    is_region = lexicon().classes.get(words[-1].lower()) == "region"
    if len(words) > 1 and not is_region and not find_place(text) and not country_code(text):
        return Claim(AFFILIATION, text)
    return _place(text)


def _place(text: str) -> Claim:
    """A short code is more often a state's or a province's than a country's, and so is Georgia."""
    code = country_code(text) if len(text) > 3 or text in ("UK", "USA", "US", "UAE") else ""
    return Claim(COUNTRY, code) if code and code != "GE" else Claim(PLACE, text)


@cache
def _pattern() -> re.Pattern[str]:
    return compile_pattern(" | ".join(f"( {pattern} )" for pattern in _PARTS.values()))
