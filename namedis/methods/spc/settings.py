"""The parameters of `spc-cos` and `spc-nb`. The defaults are the paper's, but for η."""

from dataclasses import dataclass
from math import inf, isfinite

from namedis.perplexity.classes import check_context


@dataclass(frozen=True, slots=True)
class SpcSettings:
    cosine_threshold: float = 0.1
    """γ of `spc-cos`."""
    log_odds_threshold: float = 0.1
    """γ of `spc-nb`, in natural logs."""
    smoothing: float = 0.5
    """λ: the weight of a cluster's own counts in its language model."""
    max_clusters: int = 0
    """η: at this many, the last cluster takes the leftovers. 0 is no limit."""
    context: str = "whole"
    """The text compared: sentence, window, whole, or as the name's perplexity says."""
    cosine_step: float = 0.0
    """The share by which each perplexity class raises the cosine threshold."""
    log_odds_step: float = 0.0
    """What each perplexity class adds to the log-odds threshold."""

    def __post_init__(self) -> None:
        if not 0 <= self.cosine_threshold <= 1:
            raise ValueError("cosine_threshold must be from 0 to 1")
        if not isfinite(self.log_odds_threshold):
            raise ValueError("log_odds_threshold must be a finite number")
        if not 0 < self.smoothing < 1:
            raise ValueError("smoothing must be between 0 and 1")
        if not 0 <= self.cosine_step <= 10:
            raise ValueError("cosine_step must be from 0 to 10")
        for name in ("max_clusters", "log_odds_step"):
            if not 0 <= getattr(self, name) < inf:
                raise ValueError(f"{name} must be 0 or more")
        check_context(self.context)
