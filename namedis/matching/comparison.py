"""Set a description beside one cluster: what agrees, what conflicts, and how strongly."""

from collections import defaultdict
from collections.abc import Iterator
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
_SAME_FIELD = 0.35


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
        self._identifiers(query)
        self._dates(query)
        self._occupations([part for part in query.parts if part.job])
        self._affiliations([part for part in query.parts if part.kind == AFFILIATION])
        self._other_words([part for part in query.parts if part.kind in (PLACE, TOPIC)])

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
                self.agreeing.append(Evidence(kind, date, known[0].value))
            elif known and known[0].weight >= MIN_WEIGHT and differ(date, known[0].value):
                self.signals["other_date"] = 1
                self.conflicting.append(Evidence(kind, date, known[0].value))
            elif strength := self._strength(Word(date[:4], 1)):
                self.signals["date"] = max(self.signals["date"], 0.6 * strength**2)
                self._show(strength**2, Evidence(TOPIC, date[:4], date[:4]))
        died = self._votes.leading(DIED)
        if died and query.dates.get(BORN, "")[:4] > died[0].value[:4]:
            self.signals["other_date"] = 1
            self.conflicting.append(Evidence(DIED, f"born {query.dates[BORN]}", died[0].value))

    def _occupations(self, parts: list[Part]) -> None:
        if not parts:
            return
        known = list(_jobs(self._votes))
        strengths = [self._occupation(part, known) for part in parts]
        posts = [part.job is not None and part.job.field == ANY_FIELD for part in parts]
        for post, strength in zip(posts, strengths, strict=True):
            signal = "post" if post else "calling"
            self.signals[signal] = max(self.signals[signal], strength)
        self.signals["no_occupation"] = 1 - max(strengths)
        callings = [voted for voted, job in known if job.field != ANY_FIELD]
        stated = [part for part, post in zip(parts, posts, strict=True) if not post]
        if (
            stated
            and callings
            and callings[0].weight >= MIN_WEIGHT
            and self.signals["calling"] < _SAME_FIELD
        ):
            self.signals["other_calling"] = 1
            self.conflicting.append(Evidence(OCCUPATION, stated[0].text, callings[0].value))

    def _occupation(self, part: Part, known: list[tuple[Voted, Job]]) -> float:
        assert part.job
        best, found = 0.8 * self._strength(part.words[-1]), Evidence(TOPIC, part.text, part.text)
        for voted, job in known:
            akin = job.field == part.job.field != ANY_FIELD
            strength = 1 if job.meaning == part.job.meaning else _SAME_FIELD * akin
            if strength > best:
                best, found = strength, Evidence(OCCUPATION, part.text, voted.value)
        self._show(best, found)
        return best

    def _affiliations(self, parts: list[Part]) -> None:
        if parts:
            first, second, *_ = [*sorted(map(self._affiliation, parts), reverse=True), 0]
            self.signals["affiliation"] = first + second / 2
            self.signals["no_affiliation"] = 1 - first

    def _affiliation(self, part: Part) -> float:
        key = value_key(AFFILIATION, part.text)
        for voted in self._votes.leading(AFFILIATION):
            other = value_key(AFFILIATION, voted.value)
            if other in (key, initials(part.text)) or key == initials(voted.value):
                self.agreeing.append(Evidence(AFFILIATION, part.text, voted.value))
                return 1
        strength = self._phrase(part)
        if len(short := initials(part.text)) > 2:
            strength = max(strength, 0.8 * sum(map(self._telling, words_of(short))))
        self._show(strength, Evidence(TOPIC, part.text, part.text))
        return strength

    def _other_words(self, parts: list[Part]) -> None:
        """Towns count once, however many agree. Of other proper names, the best may be a town."""
        towns = self._votes.leading(PLACE)
        names, topics = [0.0], []
        for part in parts:
            said = set(meanings(part.text))
            if town := next((each for each in towns if said <= set(meanings(each.value))), None):
                self.signals["place"] = 1
                self.agreeing.append(Evidence(PLACE, part.text, town.value))
                continue
            strength = self._phrase(part)
            self._show(strength, Evidence(TOPIC, part.text, part.text))
            if part.kind == TOPIC:
                topics.append(strength)
            elif lexicon().classes.get(part.words[-1].text.lower()) != "region":
                names.append(strength)
        names.sort()
        self.signals["place"] = max(self.signals["place"], names.pop())
        self.signals["words"] = min(sum(topics) + sum(names) / 2, 3)

    def _phrase(self, part: Part) -> float:
        """High if the cluster has all the telling words of a phrase, and they say much."""
        found = sum(map(self._telling, part.words))
        return found / sum(word.telling for word in part.words) * min(1, found / 0.8)

    def _telling(self, word: Word) -> float:
        return word.telling * self._strength(word)

    def _strength(self, word: Word) -> float:
        terms = word.terms(self._wording.language)
        return max(sureness * self._wording.strength(term) for term, sureness in terms)

    def _show(self, strength: float, evidence: Evidence) -> None:
        if strength >= _SHOWN:
            self.agreeing.append(evidence)


def _jobs(votes: Votes) -> Iterator[tuple[Voted, Job]]:
    for voted in votes.leading(OCCUPATION):
        jobs = map(lexicon().job, voted.value.lower().replace(",", " ").split())
        yield from ((voted, job) for job in jobs if job)
