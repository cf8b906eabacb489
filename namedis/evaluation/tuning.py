"""Fit `linked`'s threshold, and its rise with perplexity, by cross-validation over names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.evaluation.measures import Scores, f_measure
from namedis.evaluation.trials import STEP, Trial
from namedis.methods.linked.settings import LinkedSettings

_POWERS = (0.0, 0.04, 0.08, 0.12, 0.16, 0.2)
_NAMES_FOR_POWER = 10
"""Fewer names than this cannot show how the threshold should vary between names."""


@dataclass(frozen=True, slots=True)
class HeldOut:
    """A name's scores under the settings that the other folds chose."""

    name: str
    settings: LinkedSettings
    scores: Scores


@dataclass(frozen=True, slots=True)
class Tuning:
    """The settings fitted to all names, and what to expect of them on others."""

    settings: LinkedSettings
    held_out: tuple[HeldOut, ...]
    """In the order of the trials. Empty if there is only one name."""


def tune(
    trials: Sequence[Trial],
    start: LinkedSettings,
    precision: float = 0.5,
    folds: int = 5,
    reach: int = 22,
    fit_perplexity: bool = True,
) -> Tuning:
    """Maximise the mean B³ F that gives `precision` this weight, and recall the rest.

    Thresholds are tried up to `reach` steps of a tenth either side of the starting one.
    """
    varied = fit_perplexity and len(trials) >= _NAMES_FOR_POWER
    thresholds = [min(start.threshold * STEP**step, 1.0) for step in range(-reach, reach + 1)]
    grid = [
        replace(start, threshold=float(f"{threshold:.3g}"), perplexity=power)
        for power in (_POWERS if varied else (start.perplexity,))
        for threshold in thresholds
    ]
    merits = np.array([[merit(trial.scores(each), precision) for each in grid] for trial in trials])
    merits = merits.reshape(len(trials), -1, len(thresholds))
    held_out = []
    if len(trials) > 1:
        fold_of = deal([trial.name for trial in trials], folds)
        chosen = {fold: grid[_best(merits[fold_of != fold])] for fold in set(fold_of.tolist())}
        for trial, fold in zip(trials, fold_of.tolist(), strict=True):
            held_out.append(HeldOut(trial.name, chosen[fold], trial.scores(chosen[fold])))
    return Tuning(grid[_best(merits)], tuple(held_out))


def merit(scores: Scores, precision: float) -> float:
    """B³ F with this weight on precision."""
    return f_measure(scores.bcubed_precision, scores.bcubed_recall, precision)


def deal(names: Sequence[str], folds: int) -> NDArray[np.intp]:
    """Each name's fold. They are dealt out by their hashes, which no order of input changes."""
    hashes = np.array([xxh3_64_intdigest(name.encode()) for name in names], np.uint64)
    return hashes.argsort().argsort() % folds


def _best(merits: NDArray[np.float64]) -> int:
    """The best point of the grid, judged with its neighbours so that a lucky spike does not win."""
    means = np.pad(merits.mean(axis=0), ((0, 0), (1, 1)), "edge")
    smooth = (means[:, :-2] + 2 * means[:, 1:-1] + means[:, 2:]).ravel()
    # Easy data scores alike over a wide range, whose middle is the safest choice.
    equal = np.flatnonzero(smooth >= smooth.max() - 1e-9)
    width = merits.shape[2]
    row = equal[equal // width == equal[len(equal) // 2] // width]
    return int(row[len(row) // 2])
