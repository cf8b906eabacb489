"""The five perplexity classes: how estimates are cut into them, and what they ask of a link."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

LABELS = ("very low", "low", "medium", "high", "very high")
VERY_LOW, LOW, MEDIUM, HIGH, VERY_HIGH = range(5)

# The share of each class, from very low to very high: the paper's Tables 4a, 4b and 5.
FIRST_SHARES = (0.375, 0.276, 0.209, 0.087, 0.053)
LAST_SHARES = (0.5702, 0.2031, 0.1751, 0.0336, 0.018)
NAME_SHARES = (0.5938, 0.2797, 0.1008, 0.0253, 0.0004)

Cuts = tuple[float, ...]
"""The highest estimate of each class but the last."""

CONTEXTS = ("sentence", "window", "whole", "perplexity")
# Pages on a rare name may be linked by anything in them; those on a common name, only by what
# stands next to it.
_LEVEL_OF_CLASS = (2, 2, 2, 1, 0)


def cut(estimates: ArrayLike, shares: Sequence[float]) -> Cuts:
    """Find the cuts that give each class its share of the estimates.

    >>> cut([1, 1, 1, 2, 3, 4, 5, 6, 7, 8], [0.2] * 5)
    (1.0, 2.0, 4.0, 6.0)
    """
    ordered = np.sort(estimates)
    ends = (ceil(round(share * len(ordered), 6)) for share in accumulate(shares[:-1]))
    return tuple(float(ordered[max(end - 1, 0)]) for end in ends)


def classify(estimate: float, cuts: Cuts) -> int:
    """The class of an estimate. A tie goes to the lower class."""
    return bisect_left(cuts, estimate)


def paper_rule(first: int, last: int) -> int:
    """The mean of two tokens' classes, rounded down, and one lower if they are equal.

    It can never give very high.

    >>> paper_rule(VERY_HIGH, MEDIUM), paper_rule(HIGH, HIGH), paper_rule(VERY_LOW, VERY_LOW)
    (3, 2, 0)
    """
    return max(VERY_LOW, (first + last) // 2 - (first == last))


def check_context(context: str) -> None:
    if context not in CONTEXTS:
        raise ValueError(f"context must be one of {', '.join(CONTEXTS)}")


def context_level(context: str, rank: int) -> int:
    """The argument of `Features.context` for a setting and a class."""
    return _LEVEL_OF_CLASS[rank] if context == "perplexity" else CONTEXTS.index(context)


def scaled(threshold: float, step: float, rank: int) -> float:
    """Raise a threshold by the share `step` for each class above medium, and lower it below.

    >>> [scaled(0.1, 1.0, rank) for rank in range(5)]
    [0.025, 0.05, 0.1, 0.2, 0.4]
    """
    return threshold * (1 + step) ** (rank - MEDIUM)
