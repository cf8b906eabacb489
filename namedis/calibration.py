"""The weights that turn what is recorded about a document's place into a probability."""

from dataclasses import dataclass, fields
from itertools import chain
from typing import NamedTuple


class Weights(NamedTuple):
    """A logistic model: the log-odds are `bias`, plus each of the `Signals` times its weight."""

    bias: float
    support: float
    weakest: float
    pair: float
    rival: float
    share: float
    stability: float = 0.0
    typicality: float = 0.0
    corroboration: float = 0.0
    crowd: float = 0.0


class Calibration(NamedTuple):
    """The same evidence is worth more once a refit has seen the whole name."""

    online: Weights
    refitted: Weights


# Near those that `python -m benchmarks.accuracy.confidence METHOD` prints. Before a refit of
# `linked`, the weights of `pair` and `share` did not carry over from one corpus to another.
_LINKED = Calibration(
    Weights(0.89, 0.27, 0.68, 0, -0.5, 0, 0, 0, 1.1, -0.08),
    Weights(0.33, 0.34, 0.51, -1.38, -0.36, 1.08, 0.85, 0.47, 0.72, 0.02),
)
_SPC_COS = Calibration(
    Weights(1.45, 0.28, 1.92, -1.41, 0.02, 3.01), Weights(1.62, 0.29, 1.84, -1.45, 0.25, 2.69)
)
_SPC_NB = Calibration(
    Weights(0.47, -0.01, 0.47, -0.98, -0.61, 0.65), Weights(0.48, 0.02, 0.48, -1.41, -0.56, 0.96)
)
_PLSA = Calibration(
    Weights(1.37, -0.22, 1.46, -0.42, 0.21, 1.16), Weights(1.04, 0.05, -0.46, 0.97, -0.96, -1.32)
)


@dataclass(frozen=True, slots=True)
class Calibrations:
    """One for each method."""

    linked: Calibration = _LINKED
    spc_cos: Calibration = _SPC_COS
    spc_nb: Calibration = _SPC_NB
    plsa: Calibration = _PLSA

    def __post_init__(self) -> None:
        for method in fields(self):
            if not all(abs(weight) <= 1000 for weight in chain(*getattr(self, method.name))):
                raise ValueError(f"confidence.{method.name} must hold numbers from -1000 to 1000.")

    def of(self, method: str) -> Calibration:
        """The calibration of the method with this name."""
        found: Calibration = getattr(self, method.replace("-", "_"))
        return found
