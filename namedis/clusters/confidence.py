"""From a document's signals to a probability."""

import math
from operator import mul

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.clusters.signals import Signals, signals

_NEVER_CERTAIN = 6.9
"""The log-odds of 0.999. Only a judgement gives 1."""


def confidence(live: LiveName, number: int, calibration: Calibration) -> float | None:
    """The probability that a document is about the person of most others in its cluster.

    It is None if the document stands alone, and 1 if it was judged the same as another.
    """
    state = live.state
    if len(state.members[state.clusters[number]]) == 1:
        return None
    judgements = state.judgements.on(state.ids[number])
    if judgements and any(each.verdict == "same" for each in judgements.values()):
        return 1.0
    return probability(signals(live, number), calibration)


def probability(found: Signals, calibration: Calibration) -> float:
    """The logistic model, to three decimals."""
    weights = calibration.refitted if found.refitted else calibration.online
    log_odds = sum(map(mul, weights, (1, *found[1:])))
    return round(1 / (1 + math.exp(-max(min(log_odds, _NEVER_CERTAIN), -_NEVER_CERTAIN))), 3)
