"""What each part of `linked` is worth: the refit without it, its threshold fitted afresh."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from benchmarks.accuracy.corpora import Bed
from benchmarks.accuracy.intervals import over_names
from namedis.background.terms import TermCounts
from namedis.errors import Rejected
from namedis.evaluation.trials import trials_of
from namedis.evaluation.tuning import tune
from namedis.features.extract import extract
from namedis.features.record import Features
from namedis.features.views import Blend
from namedis.methods.linked import LinkedSettings
from namedis.names.normal import normalise_name

BEDS = ("Pages", "Snippets", "Pooled")


@dataclass(frozen=True, slots=True)
class Variant:
    settings: LinkedSettings = field(default_factory=LinkedSettings)
    blend: Blend | None = None
    urls: bool = True
    background: bool = True


VARIANTS = {
    "Affinity of clusters (any one link merges)": Variant(LinkedSettings(chaining=True, support=0)),
    "Second and third links": Variant(LinkedSettings(threshold=0.046, support=0)),
    "Perplexity": Variant(LinkedSettings(threshold=0.05, perplexity=0)),
    "Other names' IDF": Variant(background=False),
    "List pages kept from bridging": Variant(LinkedSettings(lists=False)),
    "Site boilerplate ignored": Variant(LinkedSettings(boilerplate=False)),
    "Middle initials": Variant(LinkedSettings(middle_names=False)),
    "Windows around the name": Variant(blend=Blend(close=0, wide=0, block=0)),
    "The whole page": Variant(blend=Blend(prose=0, page=0)),
    "Capitalised phrases and words": Variant(blend=Blend(phrases=0, capitals=0)),
    "The URL": Variant(urls=False),
}


def rows(beds: Mapping[str, Bed]) -> Iterator[list[str]]:
    """The whole method's B³ F, then the change without each part, paired by name."""
    whole = _scores(beds, Variant())
    yield ["Nothing", *(f"{sum(each) / len(each):.3f}" for each in whole)]
    for label, variant in VARIANTS.items():
        changes = [
            [after - before for before, after in zip(old, new, strict=True)]
            for old, new in zip(whole, _scores(beds, variant), strict=True)
        ]
        yield [label, *(over_names(c, True) if c[1:] else f"{c[0]:+.3f}" for c in changes)]


def _scores(beds: Mapping[str, Bed], variant: Variant) -> list[list[float]]:
    varied = (_varied(beds[label], variant) for label in BEDS)
    pages, snippets, (pooled,) = (
        trials_of(bed.corpus, bed.features, bed.model, variant.settings) for bed in varied
    )
    tuning = tune([*pages, *snippets], variant.settings, reach=6, fit_perplexity=False)
    held_out = [each.scores.bcubed_f for each in tuning.held_out]
    cut = len(pages)
    return [held_out[:cut], held_out[cut:], [pooled.scores(tuning.settings).bcubed_f]]


def _varied(bed: Bed, variant: Variant) -> Bed:
    if not variant.background:
        return replace(bed, model=replace(bed.model, terms=TermCounts()))
    if variant.urls and not variant.blend:
        return bed
    features: dict[str, list[Features]] = {}
    for labelled in bed.corpus.names:
        read = features.setdefault(normalise_name(labelled.name), [])
        for document in labelled.documents:
            with suppress(Rejected):
                given = document if variant.urls else replace(document, url="")
                read.append(extract(given, variant.blend or Blend()))
    return Bed.of(bed.corpus, features)
