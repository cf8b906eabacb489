"""Descriptions of the people in WePS pages, each compared with every cluster of its name.

The even ranks of each name are clustered, and the attributes of odd ones make the descriptions.
"""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.attributes import AttributedName, clustered, read_attributes, words
from namedis.clusters.caches import LiveName
from namedis.evaluation.scoring import extract_corpus
from namedis.evaluation.weps import read_weps
from namedis.in_memory import InMemoryClusterer
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.watches.comparison import compare
from namedis.watches.descriptions import Description
from namedis.watches.odds import log_odds
from namedis.watches.roster import Roster
from namedis.watches.sought import Sought

WHOLE, TWO, FALSE, STRANGER = KINDS = "All values", "Two values", "Another job", "A stranger"
_ATTRIBUTES = ("occupation", "affiliation", "school", "date of birth", "birthplace")
_JOBS, _STRANGERS = 8, 25


class Trial(NamedTuple):
    """One description. `signals` and `right` have a row for each cluster, the largest first."""

    kind: str
    findable: bool
    signals: np.ndarray
    right: np.ndarray


def cluster_even_ranks(folder: Path) -> tuple[list[AttributedName], InMemoryClusterer]:
    corpus = read_weps(folder / "weps1-train.tar.xz")
    features = extract_corpus(corpus)
    even = {name: [f for f in each if int(f.id) % 2 == 0] for name, each in features.items()}
    return read_attributes(folder, corpus), clustered(even, make_method(DEFAULT_METHOD))


def trials(names: Sequence[AttributedName], memory: InMemoryClusterer) -> list[Trial]:
    return [trial for name in names for trial in _trials(name, names, memory.names[name.name])]


def scored(tried: Sequence[Trial], kind: str, weights: Mapping[str, float]) -> str:
    """The best cluster is the answer, if it is a match."""
    tried = [trial for trial in tried if trial.kind == kind]
    odds = ((trial, log_odds(trial.signals, weights).total) for trial in tried)
    answers = [trial.right[each.argmax()] for trial, each in odds if each.max() >= 0]
    if kind in (FALSE, STRANGER):
        return f"{len(answers) / len(tried):.1%} of {len(tried)} match"
    recall = sum(answers) / sum(trial.findable for trial in tried)
    return f"precision {np.mean(answers):.2f}, recall {recall:.2f}, of {len(tried)}"


def _trials(
    name: AttributedName, names: Sequence[AttributedName], live: LiveName
) -> Iterator[Trial]:
    described = [*_true_descriptions(name), *_false_descriptions(name, names)]
    state, clusters = live.state, live.state.largest_first()
    roster = Roster([Sought(Description(text), name.name) for _, text, _ in described])
    dossiers, crowd = map(live.screening.dossiers.of, clusters), live.screening.crowd
    signals = np.stack([compare(roster, dossier, crowd) for dossier in dossiers], axis=1)
    people = [name.person(state.ids[n] for n in state.members[each]) for each in clusters]
    for (kind, _, person), rows in zip(described, signals, strict=True):
        right = np.array([bool(person) and each == person for each in people])
        yield Trial(kind, not person.isdisjoint(state.numbers), rows, right)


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
    """A page's birthplace, with occupations that share no word with those of the name's pages.

    Then two values of people with other names.
    """
    own = set().union(*map(words, _occupations(name)))
    others = sorted({job for other in names for job in _occupations(other) if not words(job) & own})
    chance = random.Random(name.name)
    for id, page in name.pages.items():
        if int(id) % 2 and (places := page.get("birthplace")):
            for job in chance.sample(others, _JOBS):
                yield FALSE, f"{job}, {places[0]}", frozenset()
    theirs = (each for other in names if other is not name for each in _true_descriptions(other))
    for text in chance.sample([text for kind, text, _ in theirs if kind == TWO], _STRANGERS):
        yield STRANGER, text, frozenset()


def _occupations(name: AttributedName) -> list[str]:
    return [job for page in name.pages.values() for job in page.get("occupation", ())]
