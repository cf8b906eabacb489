"""Compare a description's jobs with a cluster's, through synonyms and fields."""

import math
from collections.abc import Iterator, Sequence

from namedis.claims import MIN_WEIGHT, OCCUPATION
from namedis.evidence.facts.lexicon import ANY_FIELD, Job, lexicon
from namedis.evidence.facts.spellings import value_key
from namedis.profiles.votes import Voted, Votes
from namedis.profiles.wording import Wording
from namedis.watches.findings import Evidence, Findings
from namedis.watches.query import TOPIC, Part
from namedis.watches.terms import words_of

_GENERAL, _AKIN = 0.9, 0.15
"""The strength of "musician" for a cellist, and of "pianist"."""
_NEARBY, _UNSURE = 0.6, 0.7
"""The strength of a job that only stands near the name, and of one that few pages give."""
_MINOR = 5
"""A job is unsure if the cluster's leading one has this many times its weight."""
_MANY_PAGES = 12
_NARROWER = 0.7
"""The strength of "cellist" for a musician, of whom no more is known."""
_FEWEST_SIGNS, _ENOUGH_SIGNS = 1, 3.5
"""The summed strengths of a job's signs at which they start to count, and count in full."""


def compare_jobs(found: Findings, parts: Sequence[Part], votes: Votes, wording: Wording) -> None:
    """A calling counts for more than a post such as "director", and only a calling conflicts."""
    meant = ((part, lexicon().compound(part.text) or part.job) for part in parts if part.job)
    jobs = {job.meaning: (part, job) for part, job in meant}.values()
    if not jobs:
        return
    known = list(_jobs(votes))
    strengths = [(_strength(found, part, job, known, wording), part, job) for part, job in jobs]
    strengths.sort(key=lambda each: -each[0])
    found.signals["no_occupation"] = 1 - strengths[0][0]
    for place, (strength, part, job) in enumerate(strengths[:3], start=1):
        exact = len(part.words) > 1 and votes.has(OCCUPATION, value_key(OCCUPATION, part.text))
        calling = exact or job.field != ANY_FIELD
        found.signals["calling" if calling else "post"] += strength / place
        if len(part.words) > 1 and not exact:
            told = (word.telling * word.strength(wording) for word in part.words[:-1])
            found.at_least("speciality", strength * max(told))
        found.at_least("rare_job", strength * part.words[-1].telling)
    stated = [(strength, part) for strength, part, job in strengths if job.field != ANY_FIELD]
    callings = [voted for voted, job in known if job.field != ANY_FIELD]
    if stated and not stated[0][0] and callings and callings[0].weight >= MIN_WEIGHT:
        found.conflict("other_calling", Evidence(OCCUPATION, stated[0][1].text, callings[0].value))


def _strength(
    found: Findings, part: Part, job: Job, known: list[tuple[Voted, Job]], wording: Wording
) -> float:
    # Words stand in for a calling only where the pages state no other.
    fields = {other.field for voted, other in known if voted.weight >= MIN_WEIGHT}
    nearby = _NEARBY * part.words[-1].strength(wording)
    if job.field in {*fields, ANY_FIELD} or fields <= {ANY_FIELD}:
        best = max(nearby, _GENERAL * _signs(job, wording))
    else:
        best = nearby / 2
    evidence = Evidence(TOPIC, part.text, part.text)
    for voted, other in known:
        strength = max(_kinship(job, other, _GENERAL), _kinship(other, job, _NARROWER))
        sure = voted.weight >= max(MIN_WEIGHT, known[0][0].weight / _MINOR)
        if other.meaning == job.meaning:
            strength = 1
        if strength >= _GENERAL:
            found.at_least("known_for", sure * math.log(min(voted.documents, _MANY_PAGES)))
        strength *= 1 if sure else _UNSURE
        if strength > best:
            best, evidence = strength, Evidence(OCCUPATION, part.text, voted.value)
    found.agree(best, evidence)
    return best


def _signs(job: Job, wording: Wording) -> float:
    """How far the cluster's words are those of the job's daily work, from 0 to 1."""
    signs = words_of(lexicon().signs.get(job.meaning, ""))
    summed = sum(word.strength(wording) for word in signs)
    return min(max(summed - _FEWEST_SIGNS, 0) / (_ENOUGH_SIGNS - _FEWEST_SIGNS), 1)


def _kinship(job: Job, other: Job, if_general: float) -> float:
    words = lexicon()
    if words.general.get(job.meaning) == other.field:
        return if_general
    akin = job.field == other.field != ANY_FIELD
    return _AKIN * (akin or other.field in words.alongside.get(job.meaning, ""))


def _jobs(votes: Votes) -> Iterator[tuple[Voted, Job]]:
    for voted in votes.leading(OCCUPATION):
        words = lexicon().written_out(voted.value).lower().replace(",", " ").split()
        jobs = (lexicon().compound(voted.value), *map(lexicon().job, words))
        yield from ((voted, job) for job in jobs if job)
