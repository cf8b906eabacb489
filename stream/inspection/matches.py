"""Which of a name's people fit a description."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from namedis.clusters.inputs import WatchJudgement
from namedis.commands import checked_description
from namedis.errors import Rejected
from namedis.watches.explanation import Evidence, Match
from stream.errors import WrongUsage
from stream.inspection import views
from stream.inspection.catalog import Catalog, NotFound
from stream.inspection.outline import Outline
from stream.inspection.people import person

_DOCUMENTS = 3


@dataclass(frozen=True)
class Candidate(views.View):
    """A cluster that may be the person described."""

    name: str
    cluster: str
    confidence: float
    """From 0.5 it is a match."""
    agreeing: tuple[Evidence, ...]
    conflicting: tuple[Evidence, ...]
    person: views.PersonCard
    judgement: WatchJudgement | None = None
    """For a watch, the latest word on whether this is its person."""


def candidate(outline: Outline, found: Match) -> Candidate:
    evidence = (found.agreeing, found.conflicting)
    shown = person(outline, found.cluster, _DOCUMENTS)
    return Candidate(outline.name, found.cluster, found.confidence, *evidence, shown)


def candidates(catalog: Catalog, name: str, fields: Mapping[str, object]) -> list[Candidate]:
    """Rank a name's clusters for the fields that describe a person, likeliest first."""
    try:
        description = checked_description(fields)
    except Rejected as error:
        raise WrongUsage(error.detail) from None

    def view(outline: Outline) -> list[Candidate]:
        ranked = outline.live.screening.match(description)
        return [candidate(outline, found) for found in ranked]

    # A name with no documents is no error: nobody there fits.
    with suppress(NotFound):
        return catalog.read(name, view, suggest=False)
    return []
