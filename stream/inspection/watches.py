"""A watch with the clusters that may be its person, and their newest documents."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from namedis.clusters.inputs import Watch
from namedis.clusters.screening import assess_cluster, match
from namedis.clusters.watching import watch_confidence
from namedis.watches.descriptions import Description
from stream.inspection import views
from stream.inspection.catalog import Catalog, NotFound
from stream.inspection.matches import MATCH, Candidate, candidate
from stream.inspection.outline import Outline
from stream.inspection.people import pages


@dataclass(frozen=True)
class Sighting(views.View):
    """A document of a cluster that matches a watch."""

    name: str
    document: views.PageView


@dataclass(frozen=True)
class Watched(views.View):
    """A watch, and what has been found for it under all its names."""

    watch: Watch
    candidates: tuple[Candidate, ...]
    """Those with a confidence of 0.1 or more and those that were dismissed, likeliest first."""
    documents: tuple[Sighting, ...]
    """The matches' last arrivals, by their date of publication, newest first and undated last."""


def watched(catalog: Catalog, id: str, documents: int) -> Watched:
    """One watch, with up to so many documents of each match."""
    with catalog.reading():
        (watch,) = catalog.store.watches.get([id])
    if watch is None:
        raise NotFound(f"There is no watch with the id {id!r}.")
    return describe_watch(catalog, watch, documents)


def watches(catalog: Catalog, after: str, limit: int) -> list[Watched]:
    """The watches whose ids follow this one, without documents."""
    with catalog.reading():
        found = catalog.store.watches.get(catalog.store.watches.ids(after, limit))
    return [describe_watch(catalog, watch, 0) for watch in found if watch]


def describe_watch(catalog: Catalog, watch: Watch, documents: int) -> Watched:
    """Look under each of a watch's names, and list up to so many documents of each match."""
    found: list[tuple[Candidate, tuple[views.PageView, ...]]] = []
    for name in watch.names:
        with suppress(NotFound):
            found += catalog.read(name, partial(_under_one_name, watch, documents), suggest=False)
    found.sort(key=lambda each: -each[0].confidence)
    sightings = [Sighting(each.name, page) for each, newest in found for page in newest]
    sightings.sort(key=lambda each: each.document.published or "", reverse=True)
    return Watched(watch, tuple(each for each, _ in found), tuple(sightings))


def _under_one_name(
    watch: Watch, documents: int, outline: Outline
) -> list[tuple[Candidate, tuple[views.PageView, ...]]]:
    return [
        (each, pages(outline, outline.newest(each.cluster, documents * (each.confidence >= MATCH))))
        for each in _candidates(watch, outline)
    ]


def _candidates(watch: Watch, outline: Outline) -> Iterator[Candidate]:
    live, state, held = outline.live, outline.state, outline.state.watches.get(watch.id)
    description = Description(watch.description, watch.born, watch.identifiers, watch.facts)
    judged = {state.clusters[state.numbers[j.document]]: j for j in held.judgements} if held else {}
    likely = match(live, description)
    for cluster in dict.fromkeys([*judged, *(each.cluster for each in likely)]):
        confidence = watch_confidence(live, cluster, held)
        if confidence or cluster in judged:
            shown = candidate(outline, assess_cluster(live, cluster, watch))
            yield replace(shown, confidence=confidence, judgement=judged.get(cluster))
