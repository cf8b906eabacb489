"""What each part of `linked` is worth: the change in B³ F when the refit goes without it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import msgspec

from benchmarks.accuracy.corpora import Bed, read_bed
from benchmarks.accuracy.tables import print_table
from namedis.background.terms import TermCounts
from namedis.errors import Rejected
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
from namedis.evidence.weighing import Blend
from namedis.methods.linked import LinkedSettings
from namedis.methods.linked.prior import WEIGHTS, ThresholdWeights
from namedis.names.normal import normalise_name

_BEDS = ("Pages", "Snippets", "Citations", "Catalogue", "Pages, pooled")
_FACTORS = (0.7, 1, 1.4)
"""A variant takes whichever multiple of its threshold is best over all the beds."""


@dataclass(frozen=True, slots=True)
class Variant:
    settings: LinkedSettings = field(default_factory=LinkedSettings)
    weights: ThresholdWeights = WEIGHTS
    emptied: str = ""
    """A field of the features that is left empty."""
    background: bool = True
    blend: Blend | None = None


_VARIANTS = {
    "Facts": Variant(emptied="packed_facts"),
    "Copies": Variant(emptied="fingerprint"),
    "Forms of the name": Variant(LinkedSettings(middle_names=False)),
    "Concentration": Variant(weights=WEIGHTS._replace(base=-0.9, concentration=0)),
    "Perplexity": Variant(LinkedSettings(perplexity=0)),
    "Other names' IDF": Variant(background=False),
    "Affinity of clusters": Variant(LinkedSettings(threshold=0.06, chaining=True, support=0)),
    "List pages": Variant(LinkedSettings(lists=False)),
    "Site boilerplate": Variant(LinkedSettings(boilerplate=False)),
    "Windows of 12 and 60 words": Variant(blend=Blend(close=0, wide=0, block=0)),
    "The whole page": Variant(blend=Blend(prose=0, page=0)),
}


def run(folder: Path) -> None:
    print_table(["Without", *_BEDS], _rows([read_bed(folder, label) for label in _BEDS]))


def _rows(beds: Sequence[Bed]) -> Iterator[list[str]]:
    whole = _scores(beds, Variant())
    for label, variant in _VARIANTS.items():
        changes = zip(whole, _scores(beds, variant), strict=True)
        yield [label, *(f"{after - before:+.3f}" for before, after in changes)]


def _scores(beds: Sequence[Bed], variant: Variant) -> list[float]:
    settings = variant.settings
    tried: Mapping[float, list[float]] = {factor: [] for factor in _FACTORS}
    for bed in beds:
        names = _varied(bed, variant).trials(settings)
        thresholds = [name.prior.threshold(settings, variant.weights) for name in names]
        for factor, column in tried.items():
            pairs = zip(names, thresholds, strict=True)
            column.append(fmean(name.at(factor * at).bcubed_f for name, at in pairs))
    return max(tried.values(), key=sum)


def _varied(bed: Bed, variant: Variant) -> Bed:
    if not variant.background:
        return replace(bed, model=replace(bed.model, terms=TermCounts()))
    if variant.emptied:
        emptied = {
            name: [msgspec.structs.replace(each, **{variant.emptied: b""}) for each in documents]
            for name, documents in bed.features.items()
        }
        return replace(bed, features=emptied)
    return _blended(bed, variant.blend) if variant.blend else bed


def _blended(bed: Bed, blend: Blend) -> Bed:
    features: dict[str, list[Features]] = {}
    for labelled in bed.corpus.names:
        read = features.setdefault(normalise_name(labelled.name), [])
        for document in labelled.documents:
            with suppress(Rejected):
                read.append(Analysis(document).describe(document.name, blend))
    return Bed.of(bed.corpus, features)
