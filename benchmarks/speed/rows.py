"""What a measurement needs, and what it gives."""

import math
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.speed.streams import Streams
from namedis import Document
from namedis.evaluation.corpus import Corpus
from namedis.evaluation.weps import read_weps


@dataclass(frozen=True)
class Row:
    """One line of the table. `at_most` and `at_least` are bounds that `--check` holds it to."""

    measure: str
    value: float
    unit: str
    detail: str = ""
    at_most: float = math.inf
    at_least: float = -math.inf

    @property
    def is_within_bounds(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.3g}"
        bound = self.at_most if self.value > self.at_most else self.at_least
        past = "" if self.is_within_bounds else f", **past its bound of {bound:g}{self.unit}**"
        return f"| {self.measure} | {value}{self.unit}{past} | {self.detail} |"


class Material:
    """The training pages, and streams made from them."""

    def __init__(self, scale: float) -> None:
        self._scale = scale

    def size(self, full: int) -> int:
        """A size, shrunk for a trial run."""
        return max(int(full * self._scale), 1)

    @cached_property
    def corpus(self) -> Corpus:
        return read_weps(Path(os.environ["NAMEDIS_CORPORA"]) / "weps1-train.tar.xz")

    @cached_property
    def pages(self) -> list[Document]:
        return [one for name in self.corpus.names for one in name.documents if one.html]

    @cached_property
    def streams(self) -> Streams:
        return Streams(self.corpus)
