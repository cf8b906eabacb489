"""How probable it is that one cluster is the person described."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from namedis.watches.comparison import compare
from namedis.watches.findings import Evidence
from namedis.watches.query import Query

if TYPE_CHECKING:
    from namedis.clusters.caches import LiveName

WEIGHTS = {
    "base": -3.5,
    "calling": 2.6,
    "post": 1.7,
    "rare_job": 0.8,
    "speciality": 1.0,
    "whole": 0.6,
    "unmet": -0.7,
    "known_for": 0.9,
    "no_place": -0.5,
    "affiliation": 3.1,
    "date": 2.9,
    "place": 1.1,
    "words": 2.0,
    "no_occupation": -0.7,
    "coverage": 1.2,
    "other_calling": -2.0,
    "other_date": -6.0,
    "identifier": 12.0,
    "other_identifier": -12.0,
}
"""Log odds for each signal of a comparison, as benchmarks/accuracy/matching.py fits them."""
_SUREST = 0.999
"""Only a judgement makes a match certain."""


@dataclass(frozen=True, slots=True)
class Match:
    """A cluster as an answer to a description. From a confidence of 0.5 it is a match."""

    cluster: str
    confidence: float
    agreeing: tuple[Evidence, ...]
    conflicting: tuple[Evidence, ...]


def assess(live: "LiveName", cluster: str, query: Query) -> Match:
    """Compare a description with a cluster. Nothing outside that cluster affects the result."""
    found = compare(query, live.profiles.votes(cluster), live.profiles.wording(cluster))
    probability = min(round(confidence(found.signals), 3), _SUREST) if found.agreeing else 0.0
    return Match(cluster, probability, tuple(found.agreeing), tuple(found.conflicting))


def confidence(signals: Mapping[str, float], weights: Mapping[str, float] = WEIGHTS) -> float:
    return 1 / (1 + math.exp(-sum(weights[name] * value for name, value in signals.items())))
