"""What is known of a name before two of its pages are compared, and the threshold that follows."""

from typing import NamedTuple

from namedis.methods.linked.settings import LinkedSettings


class Prior(NamedTuple):
    log_bearers: float
    documents: int
    concentration: float
    length: float

    @property
    def depth(self) -> float:
        return self.documents / (self.documents + 1000)

    def threshold(self, settings: LinkedSettings) -> float:
        return settings.threshold_for(self.log_bearers, self.documents)

    def explained(self, settings: LinkedSettings) -> str:
        return f"A link needs {self.threshold(settings):.3g}."
