"""From the signals of a comparison to a probability, by adding log odds as Fellegi and Sunter do.

The name sets the prior. Each signal then adds its weight times its strength, which is 1 for a
plain agreement or conflict.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

FITTED = {
    "namesakes": -2.85,
    "one_of_many": -1.22,
    "job": 2.72,
    "field": 1.66,
    "employer": 4.47,
    "place": 1.8,
    "country": 2.04,
    "topic": 1.62,
    "other_job": -1.31,
    "other_field": -4.03,
    "other_subject": -3.05,
    "other_employer": -1.62,
    "other_country": -1.52,
    "other_place": -2.09,
}
"""As benchmarks/accuracy/screening.py fits them."""
SET = {
    "base": 3.4,
    "bearers": -0.545,
    "misspelt": -5.0,
    "middle_name": 1.5,
    "date": 3.0,
    "identifier": 12.0,
    "other_age": -3.0,
    "other_person": -2.5,
    "other_name": -9.0,
    "other_life": -9.0,
    "other_identifier": -16.0,
}
"""Set by judgement. `bearers` is for their logarithm, and leaves even odds at 500: a fit would
trust commoner names, since the corpora's true customers are all public figures. Of the rest they
have too few examples. A firm conflict outweighs the rarest name with a job and a town, and only an
identifier outweighs that."""
WEIGHTS = SET | FITTED
SIGNALS = tuple(WEIGHTS)

_BELONGS = 0.9
"""The probability that a document is about the person of its cluster, before any watch."""
_SUREST = 0.999
"""Only a judgement makes a match certain."""
_CONFLICTS = np.array([signal.startswith("other_") for signal in SIGNALS])
_OWN = np.array([signal != "other_person" for signal in SIGNALS])
"""That a job is somebody else's says nothing against the page's person. It only explains why the
page came to be in the cluster."""


class Odds(NamedTuple):
    """For each person on a roster, the log odds of a match, and the part that conflicts gave."""

    total: NDArray[np.float64]
    against: NDArray[np.float64]


def log_odds(signals: NDArray[np.float64], weights: Mapping[str, float] = WEIGHTS) -> Odds:
    vector = np.array([weights[signal] for signal in SIGNALS])
    return Odds(signals @ (vector * _OWN), signals @ (vector * _CONFLICTS))


def in_cluster(page: Odds, cluster: Odds) -> NDArray[np.float64]:
    """The log odds that a page is about each person, given what it and its cluster say.

    Either the page belongs in its cluster, and shares its odds less the page's own conflicts, or
    it does not, and stands on its own evidence. Bayes' rule weighs the two. So a page that
    contradicts a watch is no alert in that person's cluster, and one that fits it is an alert in
    a famous namesake's.
    """
    shared = cluster.total + np.minimum(page.against - cluster.against, 0)
    apart = np.log(1 - _BELONGS)
    alone = apart + page.total + np.logaddexp(0, cluster.total)
    together = np.log(_BELONGS) + shared
    otherwise = np.logaddexp(0, apart + cluster.total)
    found: NDArray[np.float64] = np.logaddexp(together, alone) - otherwise
    return found


def probability(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """To three decimals."""
    found: NDArray[np.float64] = np.minimum(np.exp(-np.logaddexp(0, -odds)).round(3), _SUREST)
    return found
