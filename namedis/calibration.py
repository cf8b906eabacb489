"""The weights that turn what is recorded about a document's place into a probability."""

from dataclasses import dataclass, fields
from typing import NamedTuple


class Calibration(NamedTuple):
    """A logistic model: the log-odds are `bias`, plus each of the `Signals` times its weight."""

    bias: float
    support: float
    weakest: float
    neighbours: float
    rival: float
    share: float
    stability: float
    provisional: float


# As `python -m benchmarks.accuracy.confidence METHOD` prints them.
_LINKED = Calibration(0.9, 0.35, 0.79, 0.03, -0.23, 0.76, 0.0, -0.76)
_SPC_COS = Calibration(0.36, -0.23, 2.05, -0.2, 0.13, 2.97, 0.0, 0.01)
_SPC_NB = Calibration(0.08, -0.17, 0.55, -0.04, -0.36, 0.89, 0.0, 0.16)
_PLSA = Calibration(0.08, -0.17, 0.2, 0.0, -0.36, 0.89, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Calibrations:
    """One for each method."""

    linked: Calibration = _LINKED
    spc_cos: Calibration = _SPC_COS
    spc_nb: Calibration = _SPC_NB
    plsa: Calibration = _PLSA

    def __post_init__(self) -> None:
        for method in fields(self):
            if not all(abs(weight) <= 1000 for weight in getattr(self, method.name)):
                raise ValueError(f"confidence.{method.name} must hold numbers from -1000 to 1000.")

    def of(self, method: str) -> Calibration:
        """The calibration of the method with this name."""
        found: Calibration = getattr(self, method.replace("-", "_"))
        return found
