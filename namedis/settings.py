"""Every method's parameters, and the TOML file that holds them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import msgspec

from namedis.calibration import Calibrations
from namedis.methods.linked import LinkedSettings
from namedis.methods.plsa import PlsaSettings
from namedis.methods.spc import SpcSettings


@dataclass(frozen=True, slots=True)
class Settings:
    """A table for each family of methods, and one for confidence. What is left out is default.

    >>> Settings.from_toml("[spc]\\nthreshhold = 0.2")
    Traceback (most recent call last):
    ValueError: There is no setting spc.threshhold.
    """

    linked: LinkedSettings = field(default_factory=LinkedSettings)
    spc: SpcSettings = field(default_factory=SpcSettings)
    plsa: PlsaSettings = field(default_factory=PlsaSettings)
    confidence: Calibrations = field(default_factory=Calibrations)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a settings file, such as `namedis tune` writes. Raises `ValueError` or `OSError`."""
        return cls.from_toml(Path(path).read_text(encoding="utf-8-sig"))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        """Parse the text of a settings file."""
        given = msgspec.toml.decode(text)
        settings = msgspec.convert(given, cls)
        _refuse_unknown(given, msgspec.to_builtins(settings))
        return settings

    def to_toml(self) -> str:
        """The text of a settings file with every value spelled out."""
        return msgspec.toml.encode(_without_unset(msgspec.to_builtins(self))).decode()


def _refuse_unknown(given: dict[str, Any], known: dict[str, Any], table: str = "") -> None:
    for key, value in given.items():
        if key not in known:
            raise ValueError(f"There is no setting {table}{key}.")
        if isinstance(value, dict):
            _refuse_unknown(value, known[key], f"{table}{key}.")


def _without_unset(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {
        key: _without_unset(value) if isinstance(value, dict) else value
        for key, value in table.items()
        if value is not None
    }
