"""The (p, γ) model: what a sample's order says about all names, whatever their distribution.

Of `size` sampled names in order of their bearers, Y(i) is the i-th, counting from 1.
"""

from collections.abc import Sequence
from itertools import count

import numpy as np
import scipy

_RESAMPLES = 2000


def confidence(size: int, place: int, share: float) -> float:
    """γ: the chance that at least `share` of all names have at most Y(place) bearers.

    The paper's own example claims 0.965 for the first of these.

    >>> [round(confidence(30, place, 0.6), 4) for place in (17, 23, 24)]
    [0.2855, 0.9565, 0.9828]
    """
    return interval_confidence(size, 0, place, share)


def interval_confidence(size: int, low: int, high: int, share: float) -> float:
    """Equation 3: the chance that at least `share` of all names lie from Y(low) to Y(high)."""
    _check(size, low, high, share)
    return (
        float(scipy.special.betaincc(high - low, size - high + low + 1, share))
        if high > low
        else 0.0
    )


def quantile_confidence(size: int, low: int, high: int, share: float) -> float:
    """Equation 4: the chance that the `share` quantile lies between Y(low) and Y(high)."""
    _check(size, low, high, share)
    below = (
        float(scipy.special.bdtr(place - 1, size, share)) if place else 0.0 for place in (high, low)
    )
    return next(below) - next(below)


def assured_share(size: int, place: int, wanted: float) -> float:
    """p: the largest share of which `confidence` is still `wanted`."""
    _check(size, 0, place, wanted)
    return float(scipy.special.betaincinv(place, size - place + 1, 1 - wanted)) if place else 0.0


def sample_size(share: float, wanted: float, outliers: int = 0) -> int:
    """The smallest sample that gives (p, γ), leaving out its `outliers` commonest names.

    >>> sample_size(0.95, 0.95), sample_size(0.95, 0.95, outliers=1)
    (59, 93)
    """
    if not (0 < share < 1 and 0 < wanted < 1):
        raise ValueError("the share and the confidence must be between 0 and 1")
    sizes = count(outliers + 1)
    return next(size for size in sizes if confidence(size, size - outliers, share) >= wanted)


def inside(fitting: Sequence[bool], wanted: float, seed: int = 0) -> tuple[float, float]:
    """(p, γ) inside a class, given which of its sampled names have the bearers that it stands for.

    p is a lower bootstrap percentile of equation 2's estimate, and γ is what equation 4 makes of
    it. In a small class that can be well under `wanted`.
    """
    size, place = len(fitting), sum(fitting)
    if not place:
        return 0.0, 0.0
    # Drawing names with replacement and counting those that fit is drawing from a binomial.
    places = np.random.default_rng(seed).binomial(size, place / size, _RESAMPLES)
    share = float(np.quantile(places, 1 - wanted, method="lower")) / (size + 1)
    return share, quantile_confidence(size, 0, place, share)


def _check(size: int, low: int, high: int, probability: float) -> None:
    if not 0 <= low <= high <= size:
        raise ValueError("the places must be in order, and within the sample")
    if not 0 <= probability <= 1:
        raise ValueError("a share or a confidence must be from 0 to 1")
