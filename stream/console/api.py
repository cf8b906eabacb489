"""The routes that read. Names and ids travel in the query, where any character is safe."""

from typing import Literal

from namedis.persons import Person
from stream.console.backend import Limit, Name, Names, Offset, Servers, api_router
from stream.inspection import persons, views, worklists
from stream.inspection.health import Status
from stream.inspection.rejected import Rejections, latest_rejections
from stream.store.directory import Holder, Listing

_CARD_DOCUMENTS, _TERMS = 5, 20

router = api_router()


@router.get("/status")
def status(servers: Servers) -> Status:
    """The deployment's health, as `namedis status` gives it. At most two seconds old."""
    return servers.status()


@router.get("/names")
def names(
    catalog: Names,
    order: Literal["largest", "latest", "alphabetical"] = "largest",
    search: str = "",
    limit: Limit = 50,
    after: str = "",
    offset: Offset = 0,
) -> list[Listing]:
    """The first names in an order or, with `search`, those that have its words, then those like it.

    The alphabetical order goes on from the name `after`, and a search from `offset`.
    """
    if order == "alphabetical" and not search:
        return catalog.names_after(after, limit)
    return catalog.names("latest" if order == "latest" else "largest", limit, search, offset)


@router.get("/name")
def name(catalog: Names, name: Name, limit: Limit = 50, offset: Offset = 0) -> views.Name:
    """A name's people, largest first, with its class, topics and judgements."""
    return catalog.name(name, limit, offset, _CARD_DOCUMENTS, terms=0)


@router.get("/cluster")
def cluster(
    catalog: Names,
    name: Name,
    id: str,
    limit: Limit = 50,
    offset: Offset = 0,
    document: str = "",
    doubts_offset: Offset = 0,
) -> views.ClusterView:
    """A cluster's documents, language model and history. A merged id gives what it became.

    With `document`, the offset is that of the page of documents which holds it.
    """
    return catalog.cluster(name, id, limit, offset, _TERMS, document, doubts_offset)


@router.get("/person")
def person(catalog: Names, id: str) -> Person:
    """One person under all their names, as `namedis person --json` gives it."""
    return persons.whole_person(catalog, id)


@router.get("/holders")
def holders(catalog: Names, url: str, limit: Limit = 100, offset: Offset = 0) -> list[Holder]:
    """The clusters that hold this URL, however it is spelt, under any name."""
    return catalog.holders(url, limit, offset)


@router.get("/links")
def links(catalog: Names, name: Name, cluster: str = "") -> views.GraphView:
    """The links among up to 300 documents of a name, or of one of its clusters."""
    return catalog.graph(name, cluster)


@router.get("/why")
def why(catalog: Names, name: Name, id: str, other: str = "") -> views.Why:
    """Why a document is where it is or, with `other`, why two are together or apart."""
    return catalog.why(name, id, other)


@router.get("/review")
def review(catalog: Names, name: Name = "", limit: Limit = 20) -> list[views.CallView]:
    """The calls most worth judging of a name or, without one, of the latest names."""
    return worklists.review(catalog, name, limit)


@router.get("/review-joins")
def review_joins(catalog: Names, name: Name = "", limit: Limit = 20) -> list[persons.JoinCall]:
    """The same for joins between clusters of different names."""
    return worklists.review_joins(catalog, name, limit)


@router.get("/join-judgements")
def join_judgements(
    catalog: Names, name: Name = "", limit: Limit = 50, offset: Offset = 0
) -> list[views.JudgedAcross]:
    """The latest judgements on documents of two names."""
    return worklists.judgements_across(catalog, name, limit, offset)


@router.get("/judgements")
def judgements(
    catalog: Names, name: Name = "", limit: Limit = 50, offset: Offset = 0
) -> list[views.Judged]:
    """The latest judgements in force of a name or, without one, across names."""
    return worklists.judgements(catalog, name, limit, offset)


@router.get("/watch-judgements")
def watch_judgements(
    catalog: Names, name: Name = "", limit: Limit = 50, offset: Offset = 0
) -> list[views.JudgedWatch]:
    """The latest judgements on watches, of a name or, without one, across names."""
    return worklists.watch_judgements(catalog, name, limit, offset)


@router.get("/rejected")
def rejected(servers: Servers, limit: Limit = 10, offset: Offset = 0) -> Rejections:
    """The latest rejected messages of each reason."""
    return latest_rejections(servers.settings, limit, offset)
