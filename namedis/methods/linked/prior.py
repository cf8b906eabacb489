"""What is known of a name before two of its pages are compared, and the threshold that follows."""

import math
from heapq import nsmallest
from operator import mul
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from namedis.evidence.features import MAX_CUES
from namedis.methods.interface import Context
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.vectors import Vectors
from namedis.perplexity.tokens import name_tokens

_TYPICAL_LOG_BEARERS = 4.0
_FIRST_RESULTS, _DEEP_CRAWL = 60, 1000
_FLOOR_WHEN_NEW, _LEAST_FLOOR = 0.55, 0.12
"""Shares of `threshold`. The first is what kept invented pages with stock phrases apart."""
_GROWTH, _NEWS_LIKENESS = 4, 0.03
"""Online, a name is taken to quadruple, and a common one's first pages to be as alike as news."""
_CROWD_PAGES = 400
_CROWD_LOG_BEARERS, _MORE_WHEN_TRUSTED = 11, 1.5
"""The logarithm of the bearers that a crowded name is taken to have, and what is added to it once
the deployment has counted terms. Before that, `novelty` raises the threshold already."""
_LARGE_CROWD, _MOST_DOUBLINGS, _MORE_WHEN_DOUBLED = 2000, 3, 1.4
"""Past so many pages, chance links would draw a crowd into its largest cluster. So each doubling
adds more. Pools of 5,000 to 12,000 documents kept their B³ F, at 0.06 to 0.16 more precision."""
_CROWDED_BELOW, _ONE_PERSON_ABOVE = 0.4, 0.6
"""Concentrations. One person's web pages reach 0.65, and a crowd's stay under 0.4."""
_USUAL_LIKENESS, _MOST_LIKENESS = 0.05, 0.12
"""Mean cosines: of news about one much-reported person, and of news that tells one story."""
_HOW_OFTEN = ((0.55, "usually"), (0.35, "often"), (0.0, "seldom"))

_SAMPLE, _FEW_PAGES = 24, 8
_UNIT = 10_000
"""Pairs are summed as whole numbers, so that the order of arrival leaves no rounding behind."""


class ThresholdWeights(NamedTuple):
    """Of the terms in the logarithm of the threshold, besides perplexity, which is a setting."""

    base: float
    size: float
    concentration: float
    novelty: float
    """A new deployment takes chance likeness for less than it is."""
    sameness: float
    """Long pages that all tell one story are alike, whichever bearer of the name is in them."""


# Chosen on the plateau around the fit that `python -m benchmarks.accuracy linking` prints.
WEIGHTS = ThresholdWeights(base=-0.66, size=0.34, concentration=-2.77, novelty=0.83, sameness=2.25)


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
    likeness: float = 0.0
    """The mean cosine of two of the pages, drawn towards 0 while they are few."""
    by_initial: bool = False
    """The name is an initial and a surname. Its pages are then alike by a name, not a story."""
    expected: int = 0
    """How many of the `documents` are yet to come."""

    @property
    def size(self) -> float:
        """From 0 towards 1, as a name outgrows the first results of a search."""
        return max(self.documents, 1) / (max(self.documents, 1) + _FIRST_RESULTS)

    @property
    def depth(self) -> float:
        """From 0 towards 1, as a crawl goes far past the first pages of results."""
        return self.documents / (self.documents + _DEEP_CRAWL)

    @property
    def terms(self) -> tuple[float, ...]:
        """What perplexity and then each of the `ThresholdWeights` multiplies."""
        shared = min(max(self.log_bearers / _TYPICAL_LOG_BEARERS, 0), 1) * (not self.by_initial)
        sameness = math.log1p(min(self.likeness, _MOST_LIKENESS) / _USUAL_LIKENESS)
        return (
            *(self._commonness, 1, math.log(self.size), self.concentration),
            *((1 - self.trust) ** 3, shared * self.length * sameness),
        )

    def threshold(self, settings: LinkedSettings, weights: ThresholdWeights = WEIGHTS) -> float:
        """The affinity that joins. The more strangers a page may meet, the higher it is."""
        factor = math.exp(sum(map(mul, self.terms, (settings.perplexity, *weights))))
        return settings.threshold * max(factor, self._floor(settings.perplexity))

    def foreseen(self) -> "Prior":
        """The name as it will be, since one pass cannot take back a merge of its first pages."""
        common = min(max(self.log_bearers / _TYPICAL_LOG_BEARERS - 1, 0), 1)
        unseen = _NEWS_LIKENESS * common * _FEW_PAGES / (_FEW_PAGES + self.documents)
        expected = (_GROWTH - 1) * self.documents
        return self._replace(
            documents=self.documents + expected, likeness=self.likeness + unseen, expected=expected
        )

    def explained(self, settings: LinkedSettings) -> str:
        """The threshold and its causes, in a sentence."""
        bearers = float(f"{math.exp(self.log_bearers):.2g}")
        people = f"about {bearers:,.0f} people may" if bearers >= 10 else "few people seem to"
        pages = f"{self.documents:,} distinct page{'s' * (self.documents != 1)}"
        often = next(word for least, word in _HOW_OFTEN if self.concentration >= least)
        alike = f", and two of them are {often} more alike than strangers' pages"
        crowd = ", which suggests many more bearers" if self._unforeseen_bearers > 2 else ""
        return (
            f"Under this name a link needs a score of {self.threshold(settings):.3g}: "
            f"{people} bear it, it has {pages}{alike * (self.documents > 1)}{crowd}."
        )

    @property
    def _commonness(self) -> float:
        """The log of the name's bearers, who are at least one, over those of a typical name."""
        return max(self.log_bearers, 0) + self._unforeseen_bearers - _TYPICAL_LOG_BEARERS

    @property
    def _unforeseen_bearers(self) -> float:
        """What hundreds of unlike pages add to `log_bearers`, however rare the name looks.

        Under a rare name's threshold, most of a crowd would run together into one cluster.
        """
        many = self.documents**3 / (self.documents**3 + _CROWD_PAGES**3)
        unlike = (_ONE_PERSON_ABOVE - self.concentration) / (_ONE_PERSON_ABOVE - _CROWDED_BELOW)
        held = self.documents - self.expected
        doublings = min(math.log2(max(held / _LARGE_CROWD, 1)), _MOST_DOUBLINGS)
        more = _MORE_WHEN_TRUSTED + _MORE_WHEN_DOUBLED * doublings
        crowd = _CROWD_LOG_BEARERS + self.trust * more
        return many * min(max(unlike, 0), 1) * max(crowd - max(self.log_bearers, 0), 0)

    def _floor(self, perplexity: float) -> float:
        """A stock phrase makes short pages alike, and only other names' pages can expose it."""
        share = max(_FLOOR_WHEN_NEW * (1 - self.trust), _LEAST_FLOOR) * (1 - self.length)
        return share * math.exp(perplexity * self._commonness)


class PageSample:
    """The distinct pages whose ids have the lowest hashes, compared with each other.

    A new page costs at most two comparisons with the sample, and in a large name usually none.
    """

    def __init__(self, vectors: Vectors, name: str) -> None:
        self._vectors = vectors
        self._by_initial = " " in name and len(name_tokens(name)) < 2
        self._hashes: dict[int, int] = {}
        self._rows: list[int] | None = None
        """In order of hash. None until the sample is needed."""
        self._totals = np.zeros(2, np.int64)
        self._length = 0.0

    def add(self, row: int, id_hash: int) -> None:
        self._hashes[row] = id_hash
        if (rows := self._rows) is None:
            return
        if len(rows) == _SAMPLE:
            if id_hash > self._hashes[rows[-1]]:
                return
            self._totals -= self._likeness(rows.pop(), rows)
        self._totals += self._likeness(row, rows)
        self._hold(sorted([*rows, row], key=self._hashes.__getitem__))

    def remove(self, row: int) -> None:
        self._hashes.pop(row, None)
        if self._rows and row in self._rows:
            self.reset()

    def reset(self) -> None:
        """Compare afresh when next asked. The vectors' weights have changed."""
        self._rows = None

    def prior(self, log_bearers: float, newcomers: int = 0) -> Prior:
        """What the held pages say of the name, when so many more are being placed."""
        if not self._hashes:
            return Prior(log_bearers, newcomers, 0, 0, self._vectors.trust)
        if (rows := self._rows) is None:
            self._hold(rows := nsmallest(_SAMPLE, self._hashes, key=self._hashes.__getitem__))
            pairs = (self._likeness(row, rows[:at]) for at, row in enumerate(rows))
            self._totals = sum(pairs, np.zeros(2, np.int64))
        # A page counts as unlike itself, which draws a small sample towards 0.
        concentration, cosine = (2 * self._totals / _UNIT / len(rows) ** 2).tolist()
        likeness = cosine * len(rows) / (len(rows) + _FEW_PAGES)
        documents = len(self._hashes) + newcomers
        trust = self._vectors.trust
        return Prior(
            log_bearers, documents, concentration, self._length, trust, likeness, self._by_initial
        )

    def _hold(self, rows: list[int]) -> None:
        self._rows = rows
        cues = int(np.count_nonzero(self._vectors.weights[rows]))
        self._length = cues / MAX_CUES / max(len(rows), 1)

    def _likeness(self, row: int, others: list[int]) -> NDArray[np.int64]:
        """Two sums over pairs: of a share that is 1/2 at chance and nears 1, and of the cosine."""
        if not others:
            return np.zeros(2, np.int64)
        rows, chance = np.array(others), self._vectors.chance
        cosines = self._vectors.cosines(row, rows)
        shares = cosines / (cosines + np.sqrt(chance[row] * chance[rows]) + 1e-6)
        sums: NDArray[np.int64] = (np.array([shares, cosines]) * _UNIT).astype(np.int64).sum(axis=1)
        return sums


def log_bearers(context: Context) -> float:
    """The name's perplexity, as the logarithm of its estimated number of bearers."""
    return context.model.census.estimate(context.name).log_bearers


def id_hash(id: str) -> int:
    """What decides whether a document is in the sample."""
    return xxh3_64_intdigest(id.encode())
