"""How much effort a PLSA fit gets. The defaults are the paper's."""

from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class TopicSettings:
    """The model's size, the search for it, and the bounds on cost."""

    topics: int = 0
    """A fixed number of topics. With 0 it rises from 2 while the held-out likelihood gains."""
    min_gain: float = 0.001
    """The gain in log-likelihood per held-out token that one more topic must bring."""
    max_topics: int = 50
    starts: int = 10
    steps: int = 100
    trial_steps: int = 10
    """The starts are compared after this many steps, and only the best goes on."""
    min_step_gain: float = 0.001
    """An EM step that gains less log-likelihood per token has stalled."""
    held_out: float = 0.1
    """The share of documents held out, or of tokens in a small name. With 0, EM is not tempered."""
    cooling: float = 0.9
    """What the tempering factor is multiplied by when the held-out likelihood stalls."""
    seed: int = 0
    max_documents: int = 500
    """A larger name is fitted on a sample."""
    max_terms: int = 2000
    """A longer document is fitted on its most frequent terms."""
    stored_terms: int = 150
    """The term probabilities stored, per document. Each takes six bytes."""

    def __post_init__(self) -> None:
        efforts = ("max_topics", "starts", "steps", "trial_steps")
        for name in (*efforts, "max_documents", "max_terms", "stored_terms"):
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
        for name in ("topics", "min_gain", "min_step_gain", "seed"):
            if not 0 <= getattr(self, name) < inf:
                raise ValueError(f"{name} must be 0 or more")
        if not 0 <= self.held_out <= 0.5:
            raise ValueError("held_out must be from 0 to 0.5")
        if not 0 < self.cooling <= 1:
            raise ValueError("cooling must be above 0 and at most 1")
        if not self.topics and not self.held_out:
            raise ValueError("held_out must be above 0 unless topics is set")

    @staticmethod
    def quick() -> "TopicSettings":
        """Enough to show an operator a name's main themes, at a small and bounded cost."""
        return TopicSettings(
            max_topics=6, starts=1, steps=15, max_documents=200, max_terms=80, stored_terms=30
        )
