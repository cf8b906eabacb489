"""Tempered EM for the aspect model p(t|d) = Σ p(t|z) p(z|d), after Hofmann.

A step costs the number of non-zero counts times the number of topics: the posterior
p(z|d,t) is never built, only its denominator at each non-zero.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from namedis.topics.counts import Counts, Matrix, split_tokens
from namedis.topics.settings import TopicSettings

# Keeps the product of two probabilities clear of subnormal floats, which are very slow.
_FLOOR = np.float32(1e-12)
# From a random start EM crosses a plateau, which must not be taken for the end.
_WARM_UP = 5
_FOLDING_STEPS = 5
# Floats gathered at a time: few enough to stay in the processor's cache.
_BLOCK = 30_000


class Aspects(NamedTuple):
    """A model's parameters, with a column for each topic."""

    mixtures: Matrix
    """p(z|d), a row for each document."""
    words: Matrix
    """p(t|z), a row for each term."""
    tempering: float = 1.0
    """Hofmann's β: the power to which the E-step raises the probabilities."""


class Sample:
    """Counts, laid out for repeated steps."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.tokens = float(counts.data.sum(dtype=np.float64))
        self._rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        self._columns = counts.indices.astype(np.intp)
        self._ratios = counts.copy()
        self._transposed = self._ratios.T

    def start(self, topics: int, random: np.random.Generator) -> Aspects:
        """Random parameters."""
        mixtures, words = (random.random((size, topics), np.float32) for size in self.counts.shape)
        words *= self.counts.sum(axis=0)[:, None]
        return Aspects(_rows(mixtures**2), _columns(words))

    def step(self, model: Aspects) -> Aspects:
        """One E-step and one M-step."""
        mixtures, words, tempering = model
        if tempering != 1:
            mixtures, words = _power(mixtures, tempering), _power(words, tempering)
        self._divide(mixtures, words)
        return Aspects(
            _rows(mixtures * (self._ratios @ words)),
            _columns(words * (self._transposed @ mixtures)),
            tempering,
        )

    def fold(self, words: Matrix, tempering: float, steps: int) -> Matrix:
        """Fit p(z|d) under fixed topics. A row does not depend on the other rows."""
        words = _power(words, tempering)
        mixtures = np.ones((self.counts.shape[0], words.shape[1]), np.float32)
        for _ in range(steps):
            mixtures = _power(mixtures, tempering)
            self._divide(mixtures, words)
            mixtures = _rows(mixtures * (self._ratios @ words))
        return mixtures

    def likelihood(self, model: Aspects) -> float:
        """The mean of ln p(t|d) over the tokens."""
        logs = np.log(self._predict(model.mixtures, model.words))
        return float((logs * self.counts.data).sum(dtype=np.float64)) / max(self.tokens, 1)

    def _predict(self, mixtures: Matrix, words: Matrix) -> Matrix:
        predicted = np.empty(len(self._rows), np.float32)
        size = max(_BLOCK // words.shape[1], 1)
        for start in range(0, len(predicted), size):
            block = slice(start, start + size)
            left = mixtures.take(self._rows[block], axis=0)
            right = words.take(self._columns[block], axis=0)
            np.einsum("ij,ij->i", left, right, out=predicted[block])
        return predicted

    def _divide(self, mixtures: Matrix, words: Matrix) -> None:
        np.divide(self.counts.data, self._predict(mixtures, words), out=self._ratios.data)
        self._transposed.data = self._ratios.data


class UnseenDocuments:
    """Held-out documents. Half of each one's tokens fold it in, and the rest are predicted."""

    def __init__(self, counts: Counts, random: np.random.Generator) -> None:
        self._shown, self._hidden = map(Sample, split_tokens(counts, 0.5, random))
        self.tokens = self._hidden.tokens

    def likelihood(self, model: Aspects) -> float:
        mixtures = self._shown.fold(model.words, model.tempering, _FOLDING_STEPS)
        return self._hidden.likelihood(model._replace(mixtures=mixtures))


Judge = Sample | UnseenDocuments
"""What a model's likelihood is measured on."""


def temper(
    model: Aspects, training: Sample, judge: Judge, settings: TopicSettings
) -> Iterator[tuple[float, Aspects]]:
    """Step while the judge's likelihood rises; then cool, and stop once cooling gains nothing.

    After each step it yields the best model so far, with its likelihood.
    """
    best, cooled = (-np.inf, model), False
    for step in range(1, settings.steps + 1):
        trial = training.step(model)
        if step < min(_WARM_UP, settings.trial_steps, settings.steps):
            model = trial
        elif (likelihood := judge.likelihood(trial)) > best[0] + settings.min_step_gain:
            best, model, cooled = (likelihood, trial), trial, False
        elif cooled or judge is training:
            return
        else:
            model, cooled = model._replace(tempering=model.tempering * settings.cooling), True
        yield best


def _power(base: Matrix, exponent: float) -> Matrix:
    """numpy has vector code for exp and log on more processors than for power."""
    logs = np.log(base)
    logs *= exponent
    return np.exp(logs, out=logs)


def _rows(weights: Matrix) -> Matrix:
    weights += _FLOOR
    weights /= weights.sum(axis=1, keepdims=True)
    return np.maximum(weights, _FLOOR, out=weights)


def _columns(weights: Matrix) -> Matrix:
    weights /= np.einsum("ij->j", weights) + _FLOOR
    return np.maximum(weights, _FLOOR, out=weights)
