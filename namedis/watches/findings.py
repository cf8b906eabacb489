"""What is found when a description is set beside a cluster."""

from collections import defaultdict
from dataclasses import dataclass, field

_SHOWN = 0.3
"""A weaker agreement still counts a little, but is not worth showing."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact or a word. `kind` is one of `profile.facts`, or "word", "email" or "telephone"."""

    kind: str
    given: str
    """As the description has it. It is empty for an e-mail address or a telephone number."""
    found: str
    """As the document writes it."""
    source: str = ""
    """The id of that document."""


@dataclass(slots=True)
class Findings:
    """`signals` holds the strengths from which the confidence is computed."""

    signals: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    agreeing: list[Evidence] = field(default_factory=list)
    conflicting: list[Evidence] = field(default_factory=list)
    borne_out: float = 0.0
    """The summed strengths of the description's parts."""

    def agree(self, strength: float, evidence: Evidence) -> None:
        """Note how far the cluster bears out one part of the description, from 0 to 1."""
        self.borne_out += strength
        if strength >= _SHOWN:
            self.agreeing.append(evidence)

    def conflict(self, signal: str, evidence: Evidence) -> None:
        self.signals[signal] = 1
        self.conflicting.append(evidence)

    def at_least(self, signal: str, strength: float) -> None:
        self.signals[signal] = max(self.signals[signal], strength)
