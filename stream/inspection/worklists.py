"""The calls to review and the judgements in force, of one name or across names."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TypeVar

from more_itertools import unique_everseen

from namedis.persons.reading import doubtful_joins
from stream.inspection import links, people, persons, views
from stream.inspection.catalog import Answer, Catalog, NotFound, normal_name
from stream.inspection.outline import Outline
from stream.store.directory import Listing

# How many names, and how many documents in all, the review across names may read.
_MOST_NAMES, _MOST_DOCUMENTS = 20, 20_000
# For each row of a list of judgements, how many judged names may be searched.
_MOST_JUDGED = 8

_Row = TypeVar("_Row", views.Judged, views.JudgedWatch, persons.Half)


def review(catalog: Catalog, name: str, limit: int) -> list[views.CallView]:
    """The worthiest calls of one name or, given none, of those that changed last."""
    calls = partial(links.calls, limit=limit)
    if name:
        return catalog.read(name, calls)
    found = _read_each(catalog, _changed_last(catalog), calls)
    return sorted(found, key=lambda call: -call.doubt * call.at_stake)[:limit]


def review_joins(catalog: Catalog, name: str, limit: int) -> list[persons.JoinCall]:
    """The same for the doubtful joins between clusters of different names."""

    def read_side(name: str, id: str) -> persons.Side:
        return catalog.read(name, partial(persons.side, id), suggest=False)

    names = [normal_name(name)] if name else [each.name for each in _changed_last(catalog)]
    resolver = catalog.store.resolver()
    joins = [join for each in names for join in doubtful_joins(resolver, each)[:limit]]
    found = []
    for join in unique_everseen(joins, lambda join: frozenset(join.clusters)):
        with suppress(NotFound):
            found.append(persons.join_call(join, read_side))
    return sorted(found, key=lambda call: -call.doubt * call.at_stake)[:limit]


def judgements(catalog: Catalog, name: str, limit: int, offset: int) -> list[views.Judged]:
    """The judgements on pairs of documents, newest first, of one name or of all."""
    return _newest(catalog, name, people.judged, offset + limit)[offset:]


def watch_judgements(
    catalog: Catalog, name: str, limit: int, offset: int
) -> list[views.JudgedWatch]:
    """The judgements on watches, newest first, of one name or of all."""
    return _newest(catalog, name, people.judged_watches, offset + limit)[offset:]


def judgements_across(
    catalog: Catalog, name: str, limit: int, offset: int
) -> list[views.JudgedAcross]:
    """The judgements on documents of two names, newest first, of one name or of all."""
    # Across all names, each judgement is found at both of its ends.
    ends = _newest(catalog, name, persons.halves, 2 * (offset + limit))
    return list(islice(persons.completed(catalog, ends), offset, offset + limit))


def _changed_last(catalog: Catalog) -> Iterator[Listing]:
    room = _MOST_DOCUMENTS
    for listing in catalog.names("latest", _MOST_NAMES, ""):
        if room > 0:
            room -= listing.documents
            yield listing


def _newest(
    catalog: Catalog, name: str, rows: Callable[[Outline, int], list[_Row]], count: int
) -> list[_Row]:
    """The newest judgements are those of the names that were judged last."""

    def view(outline: Outline) -> list[_Row]:
        return rows(outline, count)

    if name:
        return catalog.read(name, view)
    wanted = max(count, 1)
    while True:
        judged = catalog.store.directory.judged(wanted)
        found = _read_each(catalog, judged, view)
        if len(found) >= count or len(judged) < wanted or wanted >= _MOST_JUDGED * count:
            return sorted(found, key=lambda each: -each.judgement.at)[:count]
        wanted *= 2


def _read_each(
    catalog: Catalog, names: Iterable[Listing], view: Callable[[Outline], list[Answer]]
) -> list[Answer]:
    found: list[Answer] = []
    for listing in names:
        with suppress(NotFound):
            found += catalog.read(listing.name, view, suggest=False)
    return found
