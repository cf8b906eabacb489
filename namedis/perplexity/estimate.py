"""Estimate a name's bearers from its tokens, and give it a class.

A token's completions are the distinct tokens that make a full name with it. Its share of all names
is its completions over the names counted, smoothed towards its cold start. The name's bearers are
the product of its two shares, in a nominal population.
"""

from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import Bag
from namedis.perplexity import classes
from namedis.perplexity.classes import HIGH, LABELS, MEDIUM, VERY_LOW, Cuts, classify, cut
from namedis.perplexity.coldstart import POPULATION, name_share
from namedis.perplexity.tables import script
from namedis.perplexity.tokens import name_tokens, token_hash

PRIOR_NAMES = 20_000
"""The cold start weighs as much as this many counted names."""
RULES = ("product", "paper")

# Where the paper's shares cut the cold start's estimates of the 408,477 names of the Chadwick
# register: the logs of a first name's share, a last name's share, and a name's bearers. The
# very last is lowered a little, under the many names that tie at the top.
_COLD_FIRST = (-14.5, -10.93, -8.79, -7.09)
_COLD_LAST = (-14.5, -11.85, -8.93, -7.3)
_COLD_NAME = (3.06, 6.27, 8.19, 10.2)

People = NDArray[np.uint64]
"""Full names, each as the hash of its first token << 32 | the hash of its last."""


@dataclass(frozen=True, slots=True)
class Completions:
    """The counts for first and last names, and where the paper's shares cut them."""

    names: int
    first: Bag
    last: Bag
    first_cuts: Cuts
    last_cuts: Cuts
    name_cuts: Cuts
    """Cuts of the product of a name's two counts."""

    @staticmethod
    def among(people: People) -> "Completions":
        """Count a list of distinct full names."""
        first, of_first = _count((people >> np.uint64(32)).astype(np.uint32))
        last, of_last = _count(people.astype(np.uint32))
        if not len(people):
            return Completions(0, first, last, *[(1.0,) * 4] * 3)
        cuts = cut(first.counts, classes.FIRST_SHARES), cut(last.counts, classes.LAST_SHARES)
        return Completions(
            len(people), first, last, *cuts, cut(of_first * of_last, classes.NAME_SHARES)
        )


class Token(NamedTuple):
    """One token, as a first or as a last name."""

    text: str
    position: str
    completions: int
    share: float
    """The estimated share of all names that have it in this position."""
    rank: int


@dataclass(frozen=True, slots=True)
class Estimate:
    """How common a name is, and why."""

    rank: int
    """The class, from 0 (very low) to 4 (very high)."""
    log_bearers: float
    """The log of the bearers expected in `POPULATION`. It always lies within the class."""
    reason: str
    tokens: tuple[Token, ...] = ()

    @property
    def label(self) -> str:
        return LABELS[self.rank]


class Estimator:
    """Estimates under one set of counts."""

    def __init__(self, counted: Completions, cuts: Cuts = (), rule: str = "product") -> None:
        self._counted, self._rule = counted, rule
        self._names = counted.names + PRIOR_NAMES
        self.own_weight = counted.names / self._names
        self.cuts = cuts or self._blend(_COLD_NAME, counted.name_cuts, POPULATION / self._names**2)
        self._first_cuts = self._blend(_COLD_FIRST, counted.first_cuts, 1 / self._names)
        self._last_cuts = self._blend(_COLD_LAST, counted.last_cuts, 1 / self._names)

    def estimate(self, name: str) -> Estimate:
        """Classify a normalised name."""
        words = name_tokens(name)
        if not words:
            return self._assumed(HIGH, "initials alone say little about who is meant")
        first, last = self._token(words[0], "first"), self._token(words[-1], "last")
        if first is None or last is None:
            # Two Han characters are a surname and a single given one, which very many people share.
            short = script(name) == "CJK" and sum(map(len, words)) <= 2
            return self._assumed(HIGH if short else MEDIUM, "no counts or word list for its script")
        if len(words) == 1:
            token = max(first, last, key=lambda one: (one.rank, one.share))
            alone = Estimate(token.rank, log(POPULATION * token.share), "", (token,))
            return self.moved(alone, token.rank, "a name of one token has that token's class")
        bearers = log(POPULATION * first.share * last.share)
        reason = "the product of its tokens' shares of all names"
        estimate = Estimate(classify(bearers, self.cuts), bearers, reason, (first, last))
        if len(words) > 2:
            return self.moved(estimate, VERY_LOW, "a name of three or more tokens is very low")
        if self._rule == "paper":
            reason = "the mean of its tokens' classes, one lower if they are equal"
            return self.moved(estimate, classes.paper_rule(first.rank, last.rank), reason)
        return estimate

    def moved(self, estimate: Estimate, rank: int, reason: str) -> Estimate:
        """Put a name in a class. If that is another than its bearers', they move to its middle."""
        bearers = estimate.log_bearers
        if classify(bearers, self.cuts) != rank:
            bearers = self._middle(rank)
        return Estimate(rank, bearers, reason, estimate.tokens)

    def _assumed(self, rank: int, reason: str) -> Estimate:
        return Estimate(rank, self._middle(rank), f"assumed: {reason}")

    def _middle(self, rank: int) -> float:
        edges = (self.cuts[0] - 4, *self.cuts, self.cuts[-1] + 2)
        return (edges[rank] + edges[rank + 1]) / 2

    def _token(self, text: str, position: str) -> Token | None:
        first = position == "first"
        counts = self._counted.first if first else self._counted.last
        term = np.uint32(token_hash(text))
        place = int(counts.terms.searchsorted(term))
        count = counts.counts.item(place) if term in counts.terms[place : place + 1] else 0
        general = name_share(text, position)
        if general is None and not count:
            return None
        general = general or 0
        # One completion is the name itself, seen or not. It counts as far as the counts do.
        share = (max(count - 1, 0) + self.own_weight + PRIOR_NAMES * general) / self._names
        if not text.isascii() and script(text) != "LATIN":
            # The counted names may all be in another script, so absence from them proves nothing.
            share = max(share, general)
        rank = classify(log(share), self._first_cuts if first else self._last_cuts)
        return Token(text, position, count, share, rank)

    def _blend(self, cold: Cuts, own: Cuts, unit: float) -> Cuts:
        weight = self.own_weight
        return tuple(
            (1 - weight) * before + weight * log(count * unit)
            for before, count in zip(cold, own, strict=True)
        )


def _count(tokens: NDArray[np.uint32]) -> tuple[Bag, NDArray[np.intp]]:
    terms, places, counts = np.unique(tokens, return_inverse=True, return_counts=True)
    return Bag(terms, counts.astype(np.uint32)), counts[places]
