"""Watches as an analyst reads them: the list, and for each all who bear its names."""

import heapq
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, islice
from typing import NamedTuple

from more_itertools import chunked, unique_everseen

from namedis.clusters.inputs import Watch, WatchJudgement
from namedis.clusters.watching import watch_confidence
from namedis.names.normal import MAX_NAME_CHARACTERS, normalise_name
from namedis.watches.alerts import MATCH
from stream.errors import WrongUsage
from stream.inspection import views
from stream.inspection.catalog import Catalog, NotFound
from stream.inspection.inbox import AlertCounts, alert_counts
from stream.inspection.matches import Candidate, candidate
from stream.inspection.outline import Outline
from stream.inspection.people import pages
from stream.store.reader import Store

_PIECE = 50


@dataclass(frozen=True)
class WatchRow(views.View):
    """A watch, and how much has been found for it."""

    watch: Watch
    documents: int
    """The most that one of its names has, about the person or a namesake."""
    counts: AlertCounts


@dataclass(frozen=True)
class WatchPage(views.View):
    """Some of the watches."""

    rows: tuple[WatchRow, ...]
    next: str
    """Give this as `after` for the following rows. Empty at the end."""
    total: int
    """How many watches there are, whatever was searched for."""
    open: int
    """How many of those have an alert that awaits a decision."""


@dataclass(frozen=True)
class Bearers(views.View):
    """Some of the people who bear a watch's names: the likeliest, then the largest."""

    watch: Watch
    rows: tuple[Candidate, ...]
    total: int


class _Rank(NamedTuple):
    """Sorts the likeliest cluster first, and then the largest."""

    minus_confidence: float
    minus_size: int
    name: str
    cluster: str
    documents: frozenset[str]


def stored_watch(catalog: Catalog, id: str) -> Watch:
    """Raises `NotFound`."""
    (watch,) = catalog.store.watches.get([id])
    if watch is None:
        raise NotFound(f"There is no watch with the id {id!r}.")
    return watch


def watch_page(catalog: Catalog, search: str, only_open: bool, after: str, limit: int) -> WatchPage:
    """Watches in order of id or, with `search`, the one with that id and those with such a name."""
    store = catalog.store
    if search.strip():
        if after and not (after.isdecimal() and len(after) < 10):
            raise WrongUsage("In a search, after must be the value that next gave.")
        end = int(after or 0) + limit
        found = _searched_ids(store, search)
        ids = list(islice(_open(store, found) if only_open else found, end - limit, end + 1))
        onward = str(end)
    else:
        ids = (store.alerts.open_watches if only_open else store.watches.ids)(after, limit + 1)
        onward = max(ids[:limit], default="")
    rows, totals = (
        _rows(store, ids[:limit]),
        (store.watches.count(), store.alerts.open_watch_count()),
    )
    return WatchPage(rows, onward if len(ids) > limit else "", *totals)


def _rows(store: Store, ids: list[str]) -> tuple[WatchRow, ...]:
    """A row for each of these watches that exists."""
    watches = [watch for watch in store.watches.get(ids) if watch]
    names = sorted({name for watch in watches for name in watch.names})
    sizes = {each.name: each.documents for each in store.directory.listings(names)}
    counts = map(alert_counts, store.alerts.counts_of([watch.id for watch in watches]))
    stored = (max(sizes.get(name, 0) for name in watch.names) for watch in watches)
    return tuple(map(WatchRow, watches, stored, counts))


def _open(store: Store, ids: Iterable[str]) -> Iterator[str]:
    for piece in chunked(ids, _PIECE):
        yield from compress(piece, (tally.open for tally in store.alerts.tallies(piece)))


def _searched_ids(store: Store, text: str) -> Iterator[str]:
    """The watch with this id, then those with a name that has these words."""
    exact = [watch.id for watch in store.watches.get([text.strip()]) if watch]
    names = store.watched_terms.having(normalise_name(text[:MAX_NAME_CHARACTERS]))
    named = chain.from_iterable(map(store.watches.ids_under, chunked(names, _PIECE)))
    return unique_everseen(chain(exact, named))


def bearers(catalog: Catalog, id: str, limit: int, offset: int) -> Bearers:
    """One page of the clusters under a watch's names, however unlikely."""
    watch, ranked = stored_watch(catalog, id), list[_Rank]()
    for name in watch.names:
        with suppress(NotFound):
            ranked += catalog.read(name, partial(_ranks, watch), suggest=False)
    # One article is stored under each name that it fits, so clusters can have the same documents.
    rows, distinct = [], list(unique_everseen(sorted(ranked), lambda rank: rank.documents))
    for _, _, name, cluster, _ in distinct[offset : offset + limit]:
        with suppress(NotFound):
            rows.append(catalog.read(name, partial(_bearer, watch, cluster), suggest=False))
    return Bearers(watch, tuple(rows), len(distinct))


def judgement_on_cluster(outline: Outline, watch: str, cluster: str) -> WatchJudgement | None:
    """The latest word on whether a cluster is a watched person."""
    held = outline.state.watches.get(watch)
    newest_first = reversed(held.judgements if held else ())
    return next((j for j in newest_first if outline.state.cluster_of(j.document) == cluster), None)


def _ranks(watch: Watch, outline: Outline) -> list[_Rank]:
    live, held = outline.live, outline.state.watches.get(watch.id)
    ranks = []
    for cluster, members in outline.state.members.items():
        ids = frozenset(map(outline.state.ids.__getitem__, members))
        confidence = watch_confidence(live, cluster, held)
        ranks.append(_Rank(-confidence, -len(members), outline.name, cluster, ids))
    return ranks


def _bearer(watch: Watch, cluster: str, outline: Outline) -> Candidate:
    if cluster not in outline.state.members:
        raise NotFound("The cluster has gone since it was ranked.")
    found = candidate(outline, outline.live.screening.assess_cluster(cluster, watch))
    if judgement := judgement_on_cluster(outline, watch.id, cluster):
        return replace(found, confidence=float(judgement.verdict == "same"), judgement=judgement)
    return found


@dataclass(frozen=True)
class WatchedDocument(views.View):
    """A document of a cluster that matches a watch."""

    name: str
    document: views.PageView


@dataclass(frozen=True)
class Watched(views.View):
    """A watch, and what has been found for it under all its names."""

    watch: Watch
    candidates: tuple[Candidate, ...]
    """Those with a confidence of 0.1 or more and those that were dismissed, likeliest first."""
    documents: tuple[WatchedDocument, ...]
    """Those of the matches, the latest published first and undated last."""


def watched(catalog: Catalog, id: str, documents: int) -> Watched:
    """One watch, with up to so many documents of each match."""
    return _described(catalog, stored_watch(catalog, id), documents)


def watches(catalog: Catalog, after: str, limit: int) -> list[Watched]:
    """The watches whose ids follow this one, without documents."""
    found = catalog.store.watches.get(catalog.store.watches.ids(after, limit))
    return [_described(catalog, watch, 0) for watch in found if watch]


def _described(catalog: Catalog, watch: Watch, documents: int) -> Watched:
    """Look under each of a watch's names, and list up to so many documents of each match."""
    found: list[tuple[Candidate, tuple[views.PageView, ...]]] = []
    for name in watch.names:
        with suppress(NotFound):
            found += catalog.read(name, partial(_under_one_name, watch, documents), suggest=False)
    found.sort(key=lambda each: -each[0].confidence)
    dated = [WatchedDocument(each.name, page) for each, newest in found for page in newest]
    dated.sort(key=lambda each: each.document.published or "", reverse=True)
    return Watched(watch, tuple(each for each, _ in found), tuple(dated))


def _under_one_name(
    watch: Watch, documents: int, outline: Outline
) -> list[tuple[Candidate, tuple[views.PageView, ...]]]:
    found = []
    for rank in sorted(_ranks(watch, outline)):
        if rank.minus_confidence or judgement_on_cluster(outline, watch.id, rank.cluster):
            each = _bearer(watch, rank.cluster, outline)
            listed = documents and each.confidence >= MATCH
            read = outline.features(outline.state.members[each.cluster] if listed else ())
            latest = heapq.nlargest(documents, read, key=lambda n: (read[n].published, n))
            found.append((each, pages(outline, latest)))
    return found
