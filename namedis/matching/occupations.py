"""Compare a description's jobs with a cluster's, through synonyms and fields."""

import math
from collections.abc import Iterator, Sequence

from namedis.clustering.wording import Wording
from namedis.facts.lexicon import ANY_FIELD, Job, lexicon
from namedis.facts.record import OCCUPATION
from namedis.facts.spellings import value_key
from namedis.facts.votes import MIN_WEIGHT, Voted, Votes
from namedis.matching.findings import Evidence, Findings
from namedis.matching.query import TOPIC, Part

_GENERAL, _AKIN = 0.9, 0.15
"""The strength of "musician" for a cellist, and of "pianist"."""
_NEARBY, _UNSURE = 0.6, 0.7
"""The strength of a job that only stands near the name, and of one that few pages give."""
_MINOR = 5
"""A job is unsure if the cluster's leading one has this many times its weight."""
_MANY_PAGES = 12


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
        signal = "calling" if exact or job.field != ANY_FIELD else "post"
        found.signals[signal] += strength / place
        found.at_least("rare_job", strength * part.words[-1].telling)
    stated = [(strength, part) for strength, part, job in strengths if job.field != ANY_FIELD]
    callings = [voted for voted, job in known if job.field != ANY_FIELD]
    if stated and not stated[0][0] and callings and callings[0].weight >= MIN_WEIGHT:
        found.conflict("other_calling", Evidence(OCCUPATION, stated[0][1].text, callings[0].value))


def _strength(
    found: Findings, part: Part, job: Job, known: list[tuple[Voted, Job]], wording: Wording
) -> float:
    best = _NEARBY * part.words[-1].strength(wording)
    evidence = Evidence(TOPIC, part.text, part.text)
    for voted, other in known:
        strength = max(_kinship(job, other), _kinship(other, job))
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


def _kinship(job: Job, other: Job) -> float:
    words = lexicon()
    if words.general.get(job.meaning) == other.field:
        return _GENERAL
    akin = job.field == other.field != ANY_FIELD
    return _AKIN * (akin or other.field in words.alongside.get(job.meaning, ""))


def _jobs(votes: Votes) -> Iterator[tuple[Voted, Job]]:
    for voted in votes.leading(OCCUPATION):
        words = voted.value.lower().replace(",", " ").split()
        jobs = (lexicon().compound(voted.value), *map(lexicon().job, words))
        yield from ((voted, job) for job in jobs if job)
