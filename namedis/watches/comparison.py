"""Set a description beside one cluster: what agrees, what conflicts, and how strongly."""

from collections.abc import Iterable

from namedis.claims import AFFILIATION, BORN, DIED, IDENTIFIER, MIN_WEIGHT, PLACE, register
from namedis.dates import agree, differ
from namedis.evidence.facts.lexicon import lexicon
from namedis.evidence.facts.spellings import initials, meanings, value_key
from namedis.profiles.votes import Votes
from namedis.profiles.wording import Wording
from namedis.watches.findings import Evidence, Findings
from namedis.watches.occupations import compare_jobs
from namedis.watches.query import TOPIC, Part, Query
from namedis.watches.terms import Word, words_of

_WHOLE_DATE, _YEAR_NEARBY, _ACRONYM_NEARBY = 1.5, 0.6, 0.8
"""Strengths, where a fact that agrees has 1."""
_SCATTERED = 0.7
"""The strength of a phrase whose words the pages have, but mostly not side by side."""
_FIRM = 0.8
"""A description is borne out whole if its calling and its average part are this strong."""
_TELLING_ENOUGH, _MANY_WORDS, _MANY_PARTS = 0.8, 3, 4


def compare(query: Query, votes: Votes, wording: Wording) -> Findings:
    """Compare a description with a cluster's facts, and with its words where it has no fact."""
    found = Findings()
    signals = found.signals
    _identifiers(found, query, votes)
    _dates(found, query, votes, wording)
    compare_jobs(found, query.parts, votes, wording)
    institutions = (part for part in query.parts if part.kind == AFFILIATION)
    strengths = sorted(_affiliation(found, part, votes, wording) for part in institutions)
    second, first = [0, 0, *strengths][-2:]
    signals["affiliation"] = first + second / 2
    _other_words(found, (p for p in query.parts if p.kind in (PLACE, TOPIC)), votes, wording)
    _completeness(found, query)
    signals["base"] = 1
    return found


def _completeness(found: Findings, query: Query) -> None:
    """How much of the description the cluster bears out, and how much it lacks."""
    signals, parts = found.signals, len(query.parts) + len(query.dates)
    # An institution or a date that agrees outweighs what the pages happen not to give.
    if signals["date"] < 1:
        signals["no_place"] = any(p.kind == PLACE for p in query.parts) * (1 - signals["place"])
        signals["unmet"] = min((parts - found.borne_out) / _MANY_PARTS, 1)
    for signal in ("no_place", "no_occupation", "unmet"):
        signals[signal] *= 1 - min(signals["affiliation"], 1)
    signals["coverage"] = found.borne_out / max(parts, 1)
    signals["whole"] = (signals["calling"] >= _FIRM) * (signals["coverage"] >= _FIRM)


def _identifiers(found: Findings, query: Query, votes: Votes) -> None:
    for kind, value, _ in query.identifiers:
        shown = value if kind == IDENTIFIER else ""
        if votes.has(kind, value):
            found.signals["identifier"] = 1
            found.agreeing.append(Evidence(kind, shown, shown))
        elif prefix := register(value):
            for voted in votes.leading(IDENTIFIER):
                if register(voted.value) == prefix:
                    found.conflict("other_identifier", Evidence(kind, value, voted.value))


def _dates(found: Findings, query: Query, votes: Votes, wording: Wording) -> None:
    for kind, date in query.dates.items():
        known = next(iter(votes.leading(kind)), None)
        if known and agree(date[:4], known.value) and not differ(date, known.value):
            found.at_least("date", 1 if min(len(date), len(known.value)) == 4 else _WHOLE_DATE)
            found.agree(1, Evidence(kind, date, known.value))
        elif known and known.weight >= MIN_WEIGHT and differ(date, known.value):
            found.conflict("other_date", Evidence(kind, date, known.value))
        else:
            strength = Word(date[:4], 1).strength(wording) ** 2
            found.at_least("date", _YEAR_NEARBY * strength)
            found.agree(strength, Evidence(TOPIC, date[:4], date[:4]))
    died = votes.leading(DIED)
    if died and query.dates.get(BORN, "")[:4] > died[0].value[:4]:
        found.conflict("other_date", Evidence(DIED, f"born {query.dates[BORN]}", died[0].value))


def _affiliation(found: Findings, part: Part, votes: Votes, wording: Wording) -> float:
    key, short = value_key(AFFILIATION, part.text), initials(part.text)
    for voted in votes.leading(AFFILIATION):
        if value_key(AFFILIATION, voted.value) in (key, short) or key == initials(voted.value):
            found.agree(1, Evidence(AFFILIATION, part.text, voted.value))
            return 1
    strength = _phrase(part, wording)
    if len(short) > 2:
        strength = max(strength, _ACRONYM_NEARBY * _told(words_of(short), wording))
    found.agree(strength, Evidence(TOPIC, part.text, part.text))
    return strength


def _other_words(found: Findings, parts: Iterable[Part], votes: Votes, wording: Wording) -> None:
    """Towns count once, however many agree. Of other proper names, the best may be a town."""
    names, topics = [0.0], 0.0
    for part in parts:
        said = set(meanings(part.text))
        towns = (town for town in votes.leading(PLACE) if said <= set(meanings(town.value)))
        if said and (town := next(towns, None)):
            found.signals["place"] = 1
            found.agree(1, Evidence(PLACE, part.text, town.value))
            continue
        strength = _phrase(part, wording)
        found.agree(strength, Evidence(TOPIC, part.text, part.text))
        if part.kind == TOPIC:
            topics += strength
        elif lexicon().classes.get(part.words[-1].text.lower()) != "region":
            names.append(strength)
    found.at_least("place", max(names))
    found.signals["words"] = min(topics + (sum(names) - max(names)) / 2, _MANY_WORDS)


def _phrase(part: Part, wording: Wording) -> float:
    """High if the cluster has all the telling words of a phrase, and they say much."""
    told = _told(part.words, wording)
    strength = told / sum(word.telling for word in part.words) * min(1, told / _TELLING_ENOUGH)
    together = 2 * sum(wording.strength(pair) > 0 for pair in part.pairs) >= len(part.words) - 1
    return strength if together else strength * _SCATTERED


def _told(words: Iterable[Word], wording: Wording) -> float:
    return sum(word.telling * word.strength(wording) for word in words)
