"""What is known of a name before two of its pages are compared, and the threshold that follows."""

import math
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from namedis.methods.linked.settings import LinkedSettings

_TYPICAL_LOG_BEARERS = 4.0
_FIRST_RESULTS, _DEEP_CRAWL = 60, 1000
_FLOOR_WHEN_NEW, _LEAST_FLOOR = 0.55, 0.12
"""Shares of `threshold`. The first is what kept invented pages with stock phrases apart."""
_CROWD_PAGES = 400
_CROWD_LOG_BEARERS, _MORE_WHEN_TRUSTED = 10.5, 2
"""Those of a very common name. A new deployment needs fewer, as `novelty` raises its threshold."""
_CROWDED_BELOW, _ONE_PERSON_ABOVE = 0.4, 0.6
"""Concentrations. One person's web pages reach 0.65, and a crowd's stay under 0.4."""
_LIKENESS = ((0.55, "usually"), (0.35, "often"), (0.0, "seldom"))


class Weights(NamedTuple):
    """Of the terms in the logarithm of the threshold, besides perplexity, which is a setting."""

    base: float
    size: float
    length: float
    concentration: float
    novelty: float
    """A new deployment takes chance likeness for less than it is."""


# Round numbers near the fit that `python -m benchmarks.accuracy linking` prints.
WEIGHTS = Weights(base=-0.12, size=0.6, length=0.15, concentration=-1.35, novelty=0.6)


class Prior(NamedTuple):
    """None of it needs labels."""

    log_bearers: float
    documents: int
    """The name's distinct pages."""
    concentration: float
    """From 0, where two pages share nothing, to 1, where all are far more alike than chance."""
    length: float
    """The pages' mean number of cues, as a share of the most that a page can have."""
    trust: float
    """How far the terms' frequencies rest on other names' documents, from 0 to 1."""

    @property
    def depth(self) -> float:
        """From 0 towards 1, as a crawl goes far past the first pages of results."""
        return self.documents / (self.documents + _DEEP_CRAWL)

    @property
    def terms(self) -> tuple[float, ...]:
        """What perplexity and then each of the `Weights` multiplies."""
        size = -math.log(1 + _FIRST_RESULTS / max(self.documents, 1))
        return self._commonness, 1, size, self.length, self.concentration, (1 - self.trust) ** 3

    def threshold(self, settings: "LinkedSettings", weights: Weights = WEIGHTS) -> float:
        """The affinity that joins. The more strangers a page may meet, the higher it is."""
        factor = math.exp(sum(map(mul, self.terms, (settings.perplexity, *weights))))
        return settings.threshold * max(factor, self._floor(settings.perplexity))

    def explained(self, settings: "LinkedSettings") -> str:
        """The threshold and its causes, in a sentence."""
        bearers = float(f"{math.exp(self.log_bearers):.2g}")
        people = f"about {bearers:,.0f} people may" if bearers >= 10 else "few people seem to"
        pages = f"{self.documents:,} distinct page{'s' * (self.documents != 1)}"
        often = next(word for least, word in _LIKENESS if self.concentration >= least)
        alike = f", and two of them are {often} more alike than strangers' pages"
        crowd = ", which suggests many more bearers" if self._unforeseen_bearers > 2 else ""
        return (
            f"Under this name a link needs a score of {self.threshold(settings):.3g}: "
            f"{people} bear it, it has {pages}{alike * (self.documents > 1)}{crowd}."
        )

    @property
    def _commonness(self) -> float:
        """Somebody bears the name, however far below one person the estimate is."""
        return max(self.log_bearers, 0) + self._unforeseen_bearers - _TYPICAL_LOG_BEARERS

    @property
    def _unforeseen_bearers(self) -> float:
        """What hundreds of unlike pages add to `log_bearers`, however rare the name looks.

        Under a rare name's threshold, most of a crowd would run together into one cluster.
        """
        many = self.documents**3 / (self.documents**3 + _CROWD_PAGES**3)
        unlike = (_ONE_PERSON_ABOVE - self.concentration) / (_ONE_PERSON_ABOVE - _CROWDED_BELOW)
        crowd = _CROWD_LOG_BEARERS + _MORE_WHEN_TRUSTED * self.trust
        return many * min(max(unlike, 0), 1) * max(crowd - max(self.log_bearers, 0), 0)

    def _floor(self, perplexity: float) -> float:
        """A stock phrase makes short pages alike, and only other names' pages can expose it."""
        share = max(_FLOOR_WHEN_NEW * (1 - self.trust), _LEAST_FLOOR) * (1 - self.length)
        return share * math.exp(2 * perplexity * self._commonness)
