"""`python -m benchmarks.accuracy.matching`: does a description find its person's cluster?

The even ranks of each name are clustered, and the attributes of odd ones make the descriptions.
"""

import os
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.accuracy.attributes import AttributedName, clustered, read_attributes, words
from namedis.clusters.caches import LiveName
from namedis.evaluation.scoring import Extracted, extract_corpus
from namedis.evaluation.weps import read_weps
from namedis.methods.interface import Method
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.watches.assessment import WEIGHTS, confidence
from namedis.watches.comparison import compare
from namedis.watches.query import Description, prepare

HEADER = ("Descriptions", "Number", "Cross-validated", "With the default weights")
WHOLE, TWO, FALSE = "All values", "Two values", "A stranger's occupation"
PRIOR = {
    "base": -3.6,
    "calling": 2.8,
    "post": 1.6,
    "affiliation": 3.6,
    "date": 3.0,
    "place": 1.2,
    "words": 1.8,
    "no_occupation": -1.0,
    "coverage": 1.5,
    "rare_job": 0.8,
    "speciality": 1.0,
    "whole": 0.8,
    "unmet": -1.0,
    "known_for": 0.5,
    "no_place": -0.6,
    "other_calling": -2.0,
    "other_date": -6.0,
    "identifier": 12.0,
    "other_identifier": -12.0,
}
"""Weights by judgement. The fit is pulled towards them, since eleven names are few."""
_PULL, _FITTED = 10.0, 2
_ATTRIBUTES = ("occupation", "affiliation", "school", "date of birth", "birthplace")
_STRANGERS = 8


class Trial(NamedTuple):
    """One description, with the signals of each cluster that shares something with it."""

    name: str
    kind: str
    text: str
    findable: bool
    candidates: list[tuple[Mapping[str, float], bool]]


def rows(names: Sequence[AttributedName], features: Extracted, method: Method) -> list[list[str]]:
    """Each name is scored with weights that were fitted to the other names."""
    return table(trials(names, features, method))


def trials(names: Sequence[AttributedName], features: Extracted, method: Method) -> list[Trial]:
    even = {name: [f for f in each if int(f.id) % 2 == 0] for name, each in features.items()}
    memory = clustered(even, method)
    return [
        _trial(name, memory.names[name.name], *described)
        for name in names
        for described in chain(_true_descriptions(name), _false_descriptions(name, names))
    ]


def table(tried: Sequence[Trial]) -> list[list[str]]:
    names = {trial.name for trial in tried}
    folds = {name: fitted([trial for trial in tried if trial.name != name]) for name in names}
    kinds = {kind: [trial for trial in tried if trial.kind == kind] for kind in (WHOLE, TWO, FALSE)}
    return [
        [kind, str(len(each)), _scored(each, folds), _scored(each, dict.fromkeys(names, WEIGHTS))]
        for kind, each in kinds.items()
    ]


def fitted(tried: Sequence[Trial]) -> dict[str, float]:
    """Logistic regression on each description's likeliest clusters, pulled to `PRIOR`."""
    kept = [(trial.kind, pair) for trial in tried for pair in _ranked(trial, PRIOR)[:_FITTED]]
    pairs = [pair for _, pair in kept]
    # The false descriptions of one page count together as much as its two true ones.
    counts = np.array([2 / _STRANGERS if kind == FALSE else 1 for kind, _ in kept])
    signals = np.array([[found.get(name, 0.0) for name in PRIOR] for found, _ in pairs])
    right, prior = np.array([right for _, right in pairs]), np.array(list(PRIOR.values()))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds, away = signals @ weights, weights - prior
        value = counts @ (np.logaddexp(0, odds) - odds * right) + _PULL * away @ away
        return value, signals.T @ (counts * (expit(odds) - right)) + 2 * _PULL * away

    signs = [(0, None) if weight > 0 else (None, 0) for weight in prior]
    best = minimize(loss, prior, jac=True, bounds=signs).x
    return dict(zip(PRIOR, best.round(1).tolist(), strict=True))


def answer(trial: Trial, weights: Mapping[str, float]) -> bool | None:
    """Whether the best cluster is the person's, or None if it is no match."""
    best = _ranked(trial, weights)[:1]
    return best[0][1] if best and confidence(best[0][0], weights) >= 0.5 else None


def _ranked(trial: Trial, weights: Mapping[str, float]) -> list[tuple[Mapping[str, float], bool]]:
    return sorted(trial.candidates, key=lambda pair: -confidence(pair[0], weights))


def _scored(tried: Sequence[Trial], weights: Mapping[str, Mapping[str, float]]) -> str:
    answers = [answer(trial, weights[trial.name]) for trial in tried]
    given, right = len(answers) - answers.count(None), answers.count(True)
    if tried[0].kind == FALSE:
        return f"{given / len(tried):.1%} match"
    recall = right / sum(trial.findable for trial in tried)
    return f"precision {right / given:.2f}, recall {recall:.2f}"


def _true_descriptions(name: AttributedName) -> Iterator[tuple[str, str, frozenset[str]]]:
    for id, page in name.pages.items():
        values = [page.get(attribute, [])[:2] for attribute in _ATTRIBUTES]
        if int(id) % 2 and sum(map(len, values)) >= 2 and (person := name.person([id])):
            yield WHOLE, ", ".join(chain(*values)), person
            firsts_first = list(filter(None, chain(*zip_longest(*values))))
            yield TWO, ", ".join(firsts_first[:2]), person


def _false_descriptions(
    name: AttributedName, names: Sequence[AttributedName]
) -> Iterator[tuple[str, str, frozenset[str]]]:
    """A page's birthplace, with occupations that share no word with those of the name's pages."""
    own = set().union(*map(words, _occupations(name)))
    others = sorted({job for other in names for job in _occupations(other) if not words(job) & own})
    chance = random.Random(name.name)
    for id, page in name.pages.items():
        if int(id) % 2 and (places := page.get("birthplace")):
            for job in chance.sample(others, _STRANGERS):
                yield FALSE, f"{job}, {places[0]}", frozenset()


def _occupations(name: AttributedName) -> list[str]:
    return [job for page in name.pages.values() for job in page.get("occupation", ())]


def _trial(
    name: AttributedName, live: LiveName, kind: str, text: str, person: frozenset[str]
) -> Trial:
    query, state, candidates = prepare(Description(text), name.name), live.state, []
    for cluster in state.largest_first():
        found = compare(query, live.profiles.votes(cluster), live.profiles.wording(cluster))
        if found.agreeing:
            right = (
                bool(person) and name.person(state.ids[n] for n in state.members[cluster]) == person
            )
            candidates.append((found.signals, right))
    return Trial(name.name, kind, text, not person.isdisjoint(state.numbers), candidates)


def main() -> None:
    folder = Path(os.environ["NAMEDIS_CORPORA"])
    corpus = read_weps(folder / "weps1-train.tar.xz")
    names = read_attributes(folder, corpus)
    tried = trials(names, extract_corpus(corpus), make_method(DEFAULT_METHOD))
    for row in (HEADER, *table(tried)):
        print(f"| {' | '.join(row)} |")
    print(f"\nFitted to all names: {fitted(tried)}")


if __name__ == "__main__":
    main()
