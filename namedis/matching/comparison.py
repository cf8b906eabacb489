"""Set a description beside one cluster: what agrees, what conflicts, and how strongly."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from namedis.clustering.wording import Wording
from namedis.facts.dates import agree, differ
from namedis.facts.identifiers import register
from namedis.facts.lexicon import ANY_FIELD, Job, lexicon
from namedis.facts.record import AFFILIATION, BORN, DIED, IDENTIFIER, OCCUPATION, PLACE
from namedis.facts.spellings import initials, meanings, value_key
from namedis.facts.votes import MIN_WEIGHT, Voted, Votes
from namedis.matching.query import TOPIC, Part, Query
from namedis.matching.terms import Word, words_of

_SHOWN = 0.3
"""A weaker agreement still counts a little, but is not worth showing."""
_GENERAL, _AKIN = 0.75, 0.15
"""The strength of "musician" for a cellist, and of "pianist"."""
_NEARBY, _UNSURE = 0.6, 0.7
"""The strength of a job that only stands near the name, and of one that few pages give."""
_SCATTERED = 0.7
"""The strength of a phrase whose words the pages have, but never side by side."""
_MINOR, _MANY = 5, 12


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact or a word. `kind` is one of `profile.facts`, or "word", "email" or "telephone"."""

    kind: str
    given: str
    """As the description has it. It is empty for an e-mail address or a telephone number."""
    found: str
    """As the cluster has it."""


class Comparison:
    """`signals` holds the strengths from which `assessment` computes the confidence."""

    def __init__(self, query: Query, votes: Votes, wording: Wording) -> None:
        self._votes, self._wording = votes, wording
        self.signals: dict[str, float] = defaultdict(float)
        self.agreeing: list[Evidence] = []
        self.conflicting: list[Evidence] = []
        self._shares: list[float] = []
        self._identifiers(query)
        self._dates(query)
        self._occupations(query.parts)
        self._affiliations([part for part in query.parts if part.kind == AFFILIATION])
        self._other_words([part for part in query.parts if part.kind in (PLACE, TOPIC)])
        # An institution that agrees outweighs a town or a job that the pages happen not to give.
        for signal in ("no_place", "no_occupation"):
            self.signals[signal] *= 1 - min(self.signals["affiliation"], 1)
        self.signals["coverage"] = sum(self._shares) / max(len(query.parts) + len(query.dates), 1)

    def _identifiers(self, query: Query) -> None:
        for kind, value, _ in query.identifiers:
            shown = value if kind == IDENTIFIER else ""
            if self._votes.has(kind, value):
                self.signals["identifier"] = 1
                self.agreeing.append(Evidence(kind, shown, shown))
            elif prefix := register(value):
                for voted in self._votes.leading(IDENTIFIER):
                    if register(voted.value) == prefix:
                        self.signals["other_identifier"] = 1
                        self.conflicting.append(Evidence(kind, value, voted.value))

    def _dates(self, query: Query) -> None:
        for kind, date in query.dates.items():
            known = self._votes.leading(kind)
            if known and agree(date[:4], known[0].value) and not differ(date, known[0].value):
                self.signals["date"] = 1 if min(len(date), len(known[0].value)) == 4 else 1.5
                self._note(1, Evidence(kind, date, known[0].value))
            elif known and known[0].weight >= MIN_WEIGHT and differ(date, known[0].value):
                self.signals["other_date"] = 1
                self.conflicting.append(Evidence(kind, date, known[0].value))
            elif strength := self._strength(Word(date[:4], 1)):
                self.signals["date"] = max(self.signals["date"], 0.6 * strength**2)
                self._note(strength**2, Evidence(TOPIC, date[:4], date[:4]))
        died = self._votes.leading(DIED)
        if died and query.dates.get(BORN, "")[:4] > died[0].value[:4]:
            self.signals["other_date"] = 1
            self.conflicting.append(Evidence(DIED, f"born {query.dates[BORN]}", died[0].value))

    def _occupations(self, parts: Sequence[Part]) -> None:
        jobs = {part.job.meaning: (part, part.job) for part in parts if part.job}
        if not jobs:
            return
        known, signals = list(_jobs(self._votes)), self.signals
        strengths = [(self._occupation(part, job, known), part, job) for part, job in jobs.values()]
        strengths.sort(key=lambda each: -each[0])
        signals["no_occupation"] = 1 - strengths[0][0]
        for place, (strength, part, job) in enumerate(strengths[:3]):
            exact = len(part.words) > 1 and self._votes.has(OCCUPATION, value_key(OCCUPATION, part.text))
            signals["post" if job.field == ANY_FIELD and not exact else "calling"] += strength / (1 + place)
            signals["rare_job"] = max(signals["rare_job"], strength * part.words[-1].telling)
        stated = [(strength, part) for strength, part, job in strengths if job.field != ANY_FIELD]
        callings = [voted for voted, job in known if job.field != ANY_FIELD]
        if stated and not stated[0][0] and callings and callings[0].weight >= MIN_WEIGHT:
            signals["other_calling"] = 1
            self.conflicting.append(Evidence(OCCUPATION, stated[0][1].text, callings[0].value))

    def _occupation(self, part: Part, job: Job, known: list[tuple[Voted, Job]]) -> float:
        best, found = (
            _NEARBY * self._strength(part.words[-1]),
            Evidence(TOPIC, part.text, part.text),
        )
        for voted, other in known:
            strength = max(_kinship(job, other), _kinship(other, job))
            sure = voted.weight >= max(MIN_WEIGHT, known[0][0].weight / _MINOR)
            if other.meaning == job.meaning:
                strength = 1
                pages = math.log(min(voted.documents, _MANY))
                self.signals["known_for"] = max(self.signals["known_for"], sure * pages)
            strength *= 1 if sure else _UNSURE
            if strength > best:
                best, found = strength, Evidence(OCCUPATION, part.text, voted.value)
        self._note(best, found)
        return best

    def _affiliations(self, parts: list[Part]) -> None:
        if parts:
            first, second, *_ = [*sorted(map(self._affiliation, parts), reverse=True), 0]
            self.signals["affiliation"] = first + second / 2

    def _affiliation(self, part: Part) -> float:
        key = value_key(AFFILIATION, part.text)
        for voted in self._votes.leading(AFFILIATION):
            other = value_key(AFFILIATION, voted.value)
            if other in (key, initials(part.text)) or key == initials(voted.value):
                self._note(1, Evidence(AFFILIATION, part.text, voted.value))
                return 1
        strength = self._phrase(part)
        if len(short := initials(part.text)) > 2:
            strength = max(strength, 0.8 * sum(map(self._telling, words_of(short))))
        self._note(strength, Evidence(TOPIC, part.text, part.text))
        return strength

    def _other_words(self, parts: list[Part]) -> None:
        """Towns count once, however many agree. Of other proper names, the best may be a town."""
        towns = self._votes.leading(PLACE)
        names, topics = [0.0], []
        for part in parts:
            said = set(meanings(part.text))
            if town := next((each for each in towns if said <= set(meanings(each.value))), None):
                self.signals["place"] = 1
                self._note(1, Evidence(PLACE, part.text, town.value))
                continue
            strength = self._phrase(part)
            self._note(strength, Evidence(TOPIC, part.text, part.text))
            if part.kind == TOPIC:
                topics.append(strength)
            elif lexicon().classes.get(part.words[-1].text.lower()) != "region":
                names.append(strength)
        names.sort()
        self.signals["place"] = max(self.signals["place"], names.pop())
        self.signals["words"] = min(sum(topics) + sum(names) / 2, 3)
        if any(part.kind == PLACE for part in parts):
            self.signals["no_place"] = 1 - self.signals["place"]

    def _phrase(self, part: Part) -> float:
        """High if the cluster has all the telling words of a phrase, and they say much."""
        found = sum(map(self._telling, part.words))
        strength = found / sum(word.telling for word in part.words) * min(1, found / 0.8)
        together = len(part.words) < 2 or any(map(self._wording.strength, part.pairs))
        return strength if together else strength * _SCATTERED

    def _telling(self, word: Word) -> float:
        return word.telling * self._strength(word)

    def _strength(self, word: Word) -> float:
        terms = word.terms(self._wording.language)
        return max(sureness * self._wording.strength(term) for term, sureness in terms)

    def _note(self, strength: float, evidence: Evidence) -> None:
        self._shares.append(strength)
        if strength >= _SHOWN:
            self.agreeing.append(evidence)


def _kinship(job: Job, other: Job) -> float:
    words = lexicon()
    if words.general.get(job.meaning) == other.field:
        return _GENERAL
    akin = job.field == other.field != ANY_FIELD
    return _AKIN * (akin or other.field in words.alongside.get(job.meaning, ""))


def _jobs(votes: Votes) -> Iterator[tuple[Voted, Job]]:
    for voted in votes.leading(OCCUPATION):
        jobs = map(lexicon().job, voted.value.lower().replace(",", " ").split())
        yield from ((voted, job) for job in jobs if job)
