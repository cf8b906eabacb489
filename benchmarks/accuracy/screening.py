"""`python -m benchmarks.accuracy.screening`: do watches and matches find the right people?

Two customer lists are each screened against a feed of news, and descriptions are matched with
web pages. Each of the three is scored with weights that were fitted to the other two, and with
the weights that ship, which were fitted to all.
"""

import lzma
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from scipy.optimize import minimize

from benchmarks.accuracy import descriptions
from benchmarks.accuracy.tables import print_table
from namedis.clusters.inputs import Watch
from namedis.commands import checked_watch
from namedis.documents import Document
from namedis.evaluation.reliability import reliability
from namedis.evidence.analysis import Analysis
from namedis.in_memory import InMemoryClusterer
from namedis.registry import DEFAULT_METHOD, make_method
from namedis.routing import Nameless
from namedis.watches.comparison import compare
from namedis.watches.dossier import Dossier
from namedis.watches.odds import SET, WEIGHTS, in_cluster, log_odds, probability

FEEDS = {"bbc": "2005", "slavic": "2019"}
"""Each feed's year of publication."""
PRIOR = {
    "namesakes": -2.5,
    "one_of_many": -1.5,
    "job": 3.0,
    "field": 1.5,
    "employer": 4.5,
    "place": 2.0,
    "country": 1.7,
    "topic": 1.5,
    "other_job": -1.5,
    "other_field": -4.0,
    "other_subject": -3.0,
    "other_employer": -1.5,
    "other_country": -1.7,
    "other_place": -2.0,
}
"""Weights by judgement. The fit is pulled towards them, since the lists are short."""
_PULL = 1.5
_CUT = 0.2
"""What a customer counts in the fit with the record cut to name, country and date of birth."""
_DESCRIPTIONS = dict(zip(descriptions.KINDS, (0.125, 0.125, 0.1, 0), strict=True))
"""What each of the likeliest clusters for a description counts, if a customer counts 1."""
_LIKELIEST = 2

Weights = Mapping[str, float]


class Customer(NamedTuple):
    """A watch, with the ids of the articles that it must and may find."""

    watch: Watch
    is_namesake: bool
    due: frozenset[str]
    allowed: frozenset[str]


class Screened(NamedTuple):
    """A row of signals for each article that a customer's name reached, and for its cluster."""

    customer: Customer
    ids: list[str]
    own: np.ndarray
    shared: np.ndarray
    alone: np.ndarray

    def confidences(self, weights: Weights) -> dict[str, float]:
        found = probability(_odds(self.own, self.shared, self.alone, weights))
        return dict(sorted(zip(self.ids, found.tolist(), strict=True), key=lambda pair: pair[1]))


class Examples(NamedTuple):
    """What a fit learns from."""

    own: np.ndarray
    shared: np.ndarray
    alone: np.ndarray
    right: np.ndarray
    counts: np.ndarray


def read_customers(folder: Path, feed: str) -> list[Customer]:
    rows = [(row.pop("gold"), row) for row in _rows(folder / f"customers-{feed}.jsonl.xz")]
    return [
        Customer(checked_watch(row), gold["namesake"], *map(frozenset, _labels(gold)))
        for gold, row in rows
    ]


def cut(customer: Customer) -> Customer:
    """The customer with a name, a country and a date of birth alone."""
    watch = customer.watch
    facts = {kind: values for kind, values in watch.facts.items() if kind in ("country", "born")}
    return customer._replace(watch=replace(watch, id=f"{watch.id} cut", facts=facts))


def run_feed(folder: Path, feed: str, customers: Iterable[Customer]) -> InMemoryClusterer:
    """Send the list and then the articles, with no names, and refit once."""
    memory = InMemoryClusterer(make_method(DEFAULT_METHOD))
    for customer in customers:
        memory.apply("", customer.watch)
    for row in _rows(folder / f"{feed}-news.jsonl.xz"):
        fields = {field: row.get(field, "") for field in ("id", "title", "text")}
        document = Document("", published=FEEDS[feed], **fields)
        memory.apply("", Nameless(Analysis(document), False))
    memory.refit()
    return memory


def screened(memory: InMemoryClusterer, customer: Customer) -> Screened:
    ids, own, shared, alone = [], [], [], []
    for live in map(memory.live, customer.watch.names):
        screening, state = live.screening, live.state
        roster, dossiers, crowd = (
            screening.roster_of(customer.watch),
            screening.dossiers,
            screening.crowd,
        )
        for cluster, members in state.members.items():
            ids += [state.ids[number] for number in members]
            own += [
                compare(roster, Dossier([dossiers.trace(number)]), crowd)[0] for number in members
            ]
            shared += [compare(roster, dossiers.of(cluster), crowd)[0]] * len(members)
            alone += [len(members) == 1] * len(members)
    signals = (np.array(rows).reshape(len(ids), len(WEIGHTS)) for rows in (own, shared))
    return Screened(customer, ids, *signals, np.array(alone, bool))


def feed_examples(found: Iterable[Screened], count: float = 1) -> list[Examples]:
    """Each customer counts the same, however many articles there are."""
    examples = []
    for customer, ids, *signals in found:
        kept = np.array([id not in customer.allowed for id in ids], bool)
        right = np.array([id in customer.due for id in ids], bool)[kept]
        counts = np.full(len(right), count / max(len(right), 1))
        examples.append(Examples(*(each[kept] for each in signals), right, counts))
    return examples


def description_examples(tried: Iterable[descriptions.Trial]) -> list[Examples]:
    examples = []
    for kind, _, signals, right in tried:
        best = np.argsort(-log_odds(signals, PRIOR | SET).total, kind="stable")[:_LIKELIEST]
        alone, counts = np.ones(len(best), bool), np.full(len(best), _DESCRIPTIONS[kind])
        examples.append(Examples(signals[best], signals[best], alone, right[best], counts))
    return examples


def fitted(examples: Sequence[Examples]) -> dict[str, float]:
    """The likeliest weights, pulled towards `PRIOR`. None changes its sign."""
    own, shared, alone, right, counts = map(np.concatenate, zip(*examples, strict=True))
    prior = np.array(list(PRIOR.values()))

    def loss(vector: np.ndarray) -> float:
        odds = _odds(own, shared, alone, dict(zip(PRIOR, vector, strict=True)) | SET)
        away = vector - prior
        return counts @ (np.logaddexp(0, odds) - odds * right) + _PULL * away @ away

    best = minimize(loss, prior, bounds=[(0, None) if w > 0 else (None, 0) for w in prior]).x
    return dict(zip(PRIOR, best.round(2).tolist(), strict=True)) | SET


def measures(found: Sequence[tuple[Customer, Mapping[str, float]]]) -> list[str]:
    """Found, shown, strays, namesakes accused and the calibration error."""
    true = [(customer, sure) for customer, sure in found if not customer.is_namesake]
    shares = [
        np.mean([np.mean([sure.get(id, 0) >= least for id in c.due]) for c, sure in true])
        for least in (0.5, 0.1)
    ]
    matches = [id in c.due | c.allowed for c, sure in found for id in sure if sure[id] >= 0.5]
    namesakes = [max(sure.values(), default=0) >= 0.5 for c, sure in found if c.is_namesake]
    judged = [(sure[id], id in c.due) for c, sure in found for id in sure if id not in c.allowed]
    return [
        *(f"{share:.2f}" for share in shares),
        f"{1 - np.mean(matches):.1%}",
        f"{sum(namesakes)} of {len(namesakes)}",
        f"{reliability(*zip(*judged, strict=True)).calibration_error:.2f}",
    ]


def report(
    whole: Mapping[str, list[Screened]],
    thin: Mapping[str, list[Screened]],
    tried: Sequence[descriptions.Trial],
) -> None:
    examples = {f: [*feed_examples(whole[f]), *feed_examples(thin[f], _CUT)] for f in whole}
    examples["descriptions"] = description_examples(tried)
    left_out = {
        bed: fitted([each for other in examples if other != bed for each in examples[other]])
        for bed in examples
    }
    rows = (
        [feed, records, label, *measures([(e.customer, e.confidences(weights)) for e in found])]
        for feed in whole
        for records, found in (("Whole", whole[feed]), ("Cut", thin[feed]))
        for label, weights in (("Fitted to the others", left_out[feed]), ("Shipped", WEIGHTS))
    )
    print_table(("Feed", "Records", "Weights", *_MEASURES), rows)
    both = left_out["descriptions"], WEIGHTS
    rows = ([k, *(descriptions.scored(tried, k, w) for w in both)] for k in descriptions.KINDS)
    print_table(("Descriptions", "Fitted to the feeds", "Shipped"), rows)
    everything = fitted([each for bed in examples.values() for each in bed])
    print(f"\nFitted to all: { {signal: everything[signal] for signal in PRIOR} }")


_MEASURES = ("Found", "Shown", "Strays", "Accused", "Calibration error")


def _odds(own: np.ndarray, shared: np.ndarray, alone: np.ndarray, weights: Weights) -> np.ndarray:
    page, cluster = log_odds(own, weights), log_odds(shared, weights)
    return np.where(alone, cluster.total, in_cluster(page, cluster))


def _labels(gold: Mapping[str, list[str]]) -> tuple[list[str], list[str]]:
    return gold["due"], gold["allowed"]


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    with lzma.open(path) as lines:
        yield from map(orjson.loads, lines)


def main() -> None:
    folder, whole, thin = Path(os.environ["NAMEDIS_CORPORA"]), {}, {}
    for feed in FEEDS:
        customers = read_customers(folder, feed)
        memory = run_feed(folder, feed, customers)
        whole[feed] = [screened(memory, customer) for customer in customers]
        thin[feed] = [screened(memory, cut(customer)) for customer in customers]
    report(whole, thin, descriptions.trials(*descriptions.cluster_even_ranks(folder)))


if __name__ == "__main__":
    main()
