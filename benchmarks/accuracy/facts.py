"""`python -m benchmarks.accuracy.facts`: how often the first value of a cluster's fact is right."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.accuracy.attributes import AttributedName, clustered, read_attributes, words
from namedis.claims import MIN_WEIGHT
from namedis.clusters.caches import LiveName
from namedis.evaluation.scoring import extract_corpus
from namedis.evaluation.weps import read_weps
from namedis.in_memory import InMemoryClusterer
from namedis.registry import DEFAULT_METHOD, make_method

HEADER = ("First value", "Precision", "Recall", "Clusters", "With the default weight")
ATTRIBUTES = {
    "occupation": ("occupation",),
    "affiliation": ("affiliation", "school"),
    "born": ("date of birth",),
}
_WEIGHTS = range(3, 11)


def rows(names: Sequence[AttributedName], memory: InMemoryClusterer) -> Iterator[list[str]]:
    """Each name is scored with the least weight that did best on all the other names."""
    counts = {
        (name.name, weight): tally(name, memory.names[name.name], weight)
        for name in names
        for weight in _WEIGHTS
    }

    def total(weight: int, without: str = "") -> Counter[tuple[str, str]]:
        return sum((counts[n.name, weight] for n in names if n.name != without), Counter())

    held_out: Counter[tuple[str, str]] = Counter()
    for name in names:
        weight = max(_WEIGHTS, key=lambda weight: _merit(total(weight, name.name)))
        held_out += counts[name.name, weight]
    for kind in ATTRIBUTES:
        figures = [f"{figure:.2f}" for figure in _scores(held_out, kind)]
        default = " / ".join(f"{figure:.2f}" for figure in _scores(total(MIN_WEIGHT), kind))
        yield [kind, *figures, str(held_out[kind, "known"]), default]


def tally(name: AttributedName, live: LiveName, weight: int) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for cluster, members in live.state.members.items():
        ids = {live.state.ids[number] for number in members}
        person = name.person(ids)
        if not person or ids.isdisjoint(name.pages):
            continue
        facts = live.profiles.votes(cluster).facts(weight)
        for kind in ATTRIBUTES:
            known, said = bool(values(name, ids, kind)), kind in facts
            right = said and is_right(kind, facts[kind][0].value, values(name, person, kind))
            outcomes = {"known": known, "said": said, "right": right, "found": right and known}
            counts.update((kind, outcome) for outcome, holds in outcomes.items() if holds)
    return counts


def values(name: AttributedName, ids: set[str] | frozenset[str], kind: str) -> list[str]:
    pages = [name.pages[id] for id in ids if id in name.pages]
    return [value for page in pages for key in ATTRIBUTES[kind] for value in page.get(key, ())]


def is_right(kind: str, value: str, labelled: Sequence[str]) -> bool:
    if kind == "born":
        return any(value[:4] in re.findall(r"\d{4}", each) for each in labelled)
    said = words(value)
    return any(each and (each <= said or said <= each) for each in map(words, labelled))


def _scores(counts: Counter[tuple[str, str]], kind: str) -> tuple[float, float]:
    precision = counts[kind, "right"] / max(counts[kind, "said"], 1)
    return precision, counts[kind, "found"] / max(counts[kind, "known"], 1)


def _merit(counts: Counter[tuple[str, str]]) -> float:
    """F(0.5) summed over the kinds: a wrong fact is worse than none."""
    scores = (_scores(counts, kind) for kind in ATTRIBUTES)
    return sum(1.25 * p * r / (0.25 * p + r) for p, r in scores if r)


def main() -> None:
    folder = Path(os.environ["NAMEDIS_CORPORA"])
    corpus = read_weps(folder / "weps1-train.tar.xz")
    memory = clustered(extract_corpus(corpus), make_method(DEFAULT_METHOD))
    for row in (HEADER, *rows(read_attributes(folder, corpus), memory)):
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
