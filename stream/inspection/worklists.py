"""The calls to review and the judgements in force, of one name or across names."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from stream.inspection import links, people, views
from stream.inspection.catalog import Answer, Catalog, NotFound
from stream.inspection.outline import Outline
from stream.store.directory import Listing

# How many names, and how many documents in all, a list across names may read.
_MOST_NAMES, _MOST_DOCUMENTS = 20, 20_000


def review(catalog: Catalog, name: str, limit: int) -> list[views.CallView]:
    """The worthiest calls of one name or, given none, of those that changed last."""
    calls = partial(links.calls, limit=limit)
    if name:
        return catalog.read(name, calls)
    found = _read_several(catalog, catalog.names("latest", _MOST_NAMES, ""), calls)
    return sorted(found, key=lambda call: -call.doubt * call.at_stake)[:limit]


def judgements(catalog: Catalog, name: str, limit: int) -> list[views.Judged]:
    """The latest judgements of one name or, given none, of the names that were judged last."""
    judged = partial(people.judged, limit=limit)
    if name:
        return catalog.read(name, judged)
    with catalog.reading():
        names = catalog.store.directory.judged(_MOST_NAMES)
    # Judgements that an earlier release stored are not in the index of judged names.
    names += catalog.names("latest", _MOST_NAMES - len(names), "")
    found = _read_several(catalog, {each.name: each for each in names}.values(), judged)
    return sorted(found, key=lambda each: -each.judgement.at)[:limit]


def _read_several(
    catalog: Catalog, names: Iterable[Listing], view: Callable[[Outline], list[Answer]]
) -> list[Answer]:
    found: list[Answer] = []
    room = _MOST_DOCUMENTS
    for listing in names:
        if room > 0:
            room -= listing.documents
            with suppress(NotFound):
                found += catalog.read(listing.name, view, suggest=False)
    return found
