"""The parameters of `linked`."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import mul


@dataclass(frozen=True, slots=True)
class LinkedSettings:
    """docs/accuracy.md says how the defaults were chosen."""

    threshold: float = 0.038
    """The affinity that joins two clusters, for a typical name. A `Prior` moves it for each."""
    perplexity: float = 0.16
    """The threshold rises with this power of the name's estimated number of bearers."""
    support: float = 0.55
    """The share of a document's affinity to a cluster that its second and third links carry."""
    prior_documents: float = 500.0
    """How many documents the general word frequencies count as, beside the deployment's own."""
    chaining: bool = False
    """Let any one link join two clusters. It merges strangers, and is there for comparison."""
    boilerplate: bool = True
    """Ignore text that two pages of one site repeat, away from the name."""
    lists: bool = True
    """Keep a page that lists several namesakes from joining them to each other."""
    middle_names: bool = True
    """Keep apart pages that write the name in conflicting forms, such as two middle initials."""

    def __post_init__(self) -> None:
        if not 0 < self.threshold <= 1:
            raise ValueError("linked.threshold must be above 0 and at most 1.")
        if not 0 <= self.perplexity <= 1:
            raise ValueError("linked.perplexity must be from 0 to 1.")
        if not 0 <= self.support <= 2 / 3:
            raise ValueError("linked.support must be from 0 to 2/3.")
        if not self.prior_documents >= 1:
            raise ValueError("linked.prior_documents must be at least 1.")

    @property
    def link_shares(self) -> tuple[float, float, float]:
        """The weights of a document's three best links to a cluster in its affinity."""
        return (1 - self.support, self.support / 2, self.support / 2)

    def affinity(self, scores: Iterable[float]) -> float:
        """A document's affinity to a cluster, from its scores there, best first."""
        weighted: float = sum(map(mul, self.link_shares, scores))
        return weighted
