"""Fit a method's calibration to labelled documents."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from namedis.calibration import Calibration
from namedis.clustering.in_memory import InMemoryClusterer
from namedis.confidence.estimate import probability
from namedis.confidence.signals import Signals, signals
from namedis.evaluation.corpus import Corpus
from namedis.evaluation.reliability import Reliability, outcomes, reliability
from namedis.evaluation.scoring import Extracted, assigned_online
from namedis.methods.interface import Method
from namedis.names.normal import normalise_name

_PULL = 10.0
"""Towards the starting weights, so that a few dozen labels cannot carry them far."""


class Example(NamedTuple):
    """A document's signals, and whether it was placed rightly."""

    name: str
    signals: Signals
    right: bool


def examples_of(corpus: Corpus, features: Extracted, method: Method) -> list[Example]:
    """Cluster a corpus, and take its documents both before the refit and after it."""
    memory = assigned_online(features, method)
    found = _examples(corpus, memory)
    memory.refit()
    return found + _examples(corpus, memory)


def calibrate(examples: Sequence[Example], start: Calibration) -> Calibration:
    """Logistic regression, with a Gaussian prior around `start`."""
    if not examples:
        return start
    inputs = np.array([(1, *example.signals) for example in examples])
    right, prior = np.array([example.right for example in examples]), np.array(start)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds, away = inputs @ weights, weights - prior
        misfit = np.logaddexp(0, log_odds).sum() - log_odds[right].sum()
        slope = inputs.T @ (expit(log_odds) - right)
        return misfit + _PULL * away @ away / 2, slope + _PULL * away

    weights = minimize(loss, prior, jac=True, method="L-BFGS-B").x
    return Calibration(*(round(weight, 2) for weight in weights.tolist()))


def measured(parts: Sequence[tuple[Sequence[Example], Calibration]]) -> Reliability:
    """The reliability of several sets of examples together, each under its own calibration."""
    confidences = [probability(each.signals, weights) for part, weights in parts for each in part]
    return reliability(confidences, [each.right for part, _ in parts for each in part])


def _examples(corpus: Corpus, memory: InMemoryClusterer) -> list[Example]:
    return [
        Example(live.state.name, signals(live, number), right)
        for labelled in corpus.names
        if (live := memory.names.get(normalise_name(labelled.name)))
        for number, right in outcomes(live.state, labelled.people)
    ]
