"""Persons, who have clusters under several names: the doubtful joins and the judgements on them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from namedis.clusters.explain import Join
from namedis.clusters.inputs import CrossJudgement, HalfJudgement
from namedis.clusters.judgements import Contradiction
from namedis.errors import Rejected
from namedis.persons import Person
from namedis.persons.index import JUDGED, Search
from namedis.persons.reading import check_across, read_person
from namedis.persons.resolver import Resolver
from namedis.text.folding import well_formed
from stream.inspection import people, views
from stream.inspection.catalog import Catalog, DocumentGone, InTheWay, NotFound, require
from stream.inspection.outline import Outline

_MOST = 200

Side = tuple[views.PageView, views.PersonCard]


@dataclass(frozen=True)
class JoinCall(views.View):
    """Two clusters of different names that may or may not be one person. Nobody has judged it."""

    join: Join
    documents: tuple[views.PageView, ...]
    people: tuple[views.PersonCard, ...]
    """The cluster of each of the two documents."""
    doubt: float
    """The chance that a judgement would overturn it."""
    at_stake: int
    """How many documents the smaller cluster has."""


@dataclass(frozen=True)
class Half:
    """One name's end of a judgement across names."""

    name: str
    judgement: HalfJudgement
    document: views.PageView


def whole_person(catalog: Catalog, id: str) -> Person:
    """Raises `NotFound`."""
    with suppress(Rejected):
        return read_person(catalog.store.resolver(), well_formed(id).strip())
    raise NotFound("No person has this id. They may have been joined with another, or removed.")


def side(id: str, outline: Outline) -> Side:
    """A document with its cluster."""
    require(outline, [id])
    (page,) = people.pages_by_id(outline, [id])
    return page, people.person(outline, page.cluster)


def join_call(join: Join, read_side: Callable[[str, str], Side]) -> JoinCall:
    """`read_side` is given a name and a document's id."""
    documents, cards = zip(*map(read_side, join.names, join.ids), strict=True)
    doubt = 1 - join.confidence if join.joined else join.confidence
    return JoinCall(join, documents, cards, doubt, min(card.size for card in cards))


def halves(outline: Outline, limit: int) -> list[Half]:
    """A name's ends of its latest judgements across names."""
    latest = sorted(outline.state.ties.halves, key=lambda half: -half.at)[:limit]
    return [Half(outline.name, half, side(half.document, outline)[0]) for half in latest]


def completed(catalog: Catalog, found: Iterable[Half]) -> Iterator[views.JudgedAcross]:
    """The judgements whose other end still holds too, each once."""
    seen = set()
    for one in found:
        half = one.judgement
        if half.key in seen:
            continue
        seen.add(half.key)
        names = catalog.store.persons.find([Search(JUDGED + half.key)]) - {one.name}
        for name in sorted(names):
            with suppress(NotFound):
                page = catalog.read(name, partial(_other_end, half), suggest=False)
                ends = (one.name, name), (half.document, page.id)
                judgement = CrossJudgement(half.verdict, *ends, half.by, half.at)
                yield views.JudgedAcross(judgement, (one.document, page))


def check_judgement(catalog: Catalog, new: CrossJudgement) -> None:
    """Raises `DocumentGone`, or `InTheWay` with the judgements among the two persons."""
    resolver = catalog.store.resolver()
    try:
        check_across(resolver, new)
    except Contradiction as error:
        raise InTheWay(error.detail, _among(catalog, resolver, new)) from None
    except Rejected as error:
        raise DocumentGone(error.detail) from None


def _other_end(half: HalfJudgement, outline: Outline) -> views.PageView:
    for other in outline.state.ties.halves:
        if (other.key, other.verdict) == (half.key, half.verdict):
            return side(other.document, outline)[0]
    raise NotFound("The other name has withdrawn its end of the judgement.")


def _among(
    catalog: Catalog, resolver: Resolver, new: CrossJudgement
) -> Iterator[views.Judged | views.JudgedAcross]:
    """The judgements on the clusters that `same` ties to either end of a new one."""
    tied = list(map(resolver.holder, new.names, new.ids))
    for here in tied:
        same = (r for r in resolver.rulings(here.name) if r.halves[0].verdict == "same")
        tied += {ruling.second for ruling in same if ruling.first is here}.difference(tied)
    clusters = {each.cluster for each in tied}
    names = sorted({each.name for each in tied})
    ends = (end for name in names for end in catalog.read(name, partial(halves, limit=_MOST)))
    rows: list[views.Judged | views.JudgedAcross] = [*completed(catalog, ends)]
    for name in names:
        within = catalog.read(name, partial(people.judged, limit=_MOST))
        rows += (row for row in within if row.judgement.verdict == "different")
    return (row for row in rows if clusters.issuperset(page.cluster for page in row.documents))
