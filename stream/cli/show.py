"""`namedis show`: a name's people, or one of them."""

import argparse
from collections.abc import Iterable, Iterator

from namedis.profiles.votes import Fact
from stream.cli.listing import counted
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.options.values import whole_number
from stream.cli.view_output import ago, clipped, facts, print_view, table, watch_list
from stream.inspection import views
from stream.inspection.catalog import Catalog
from stream.terminal import percent

_DOCUMENTS, _TERMS = 5, 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "cluster",
        nargs="?",
        metavar="CLUSTER",
        help="only this one, with its documents and history",
    )
    parser.add_argument(
        "--limit",
        metavar="N",
        type=whole_number,
        default=50,
        help="so many clusters, or documents of one; default 50",
    )
    parser.add_argument("--offset", metavar="N", type=whole_number, default=0, help="skip so many")
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    catalog = Catalog(open_store(arguments))
    name, page = arguments.name, (arguments.limit, arguments.offset)
    if arguments.cluster:
        print_view(catalog.cluster(name, arguments.cluster, *page, _TERMS), _one, arguments.json)
    else:
        print_view(catalog.name(name, *page, _DOCUMENTS, _TERMS), _all, arguments.json)
    return 0


def _all(name: views.Name) -> Iterator[str]:
    people = counted(name.cluster_count, "person", "people")
    yield f"{name.name}: {counted(name.document_count, 'document')}, {people}"
    due = ", due for a refit" if name.refit_due else ""
    yield from facts(
        ("Perplexity", f"{name.perplexity.label} ({name.perplexity.reason})"),
        ("Version", f"{name.version} of epoch {name.epoch}{due}"),
        indent="  ",
    )
    for person in name.clusters:
        yield from ("", *_person(person))
        if rest := person.size - len(person.documents):
            yield f"  and {rest:,} more: add {person.id} to the command"
    yield from _rest(name.offset + len(name.clusters), name.cluster_count)
    if name.topics:
        rows = [(f"{topic.weight:.2f}", " ".join(topic.words)) for topic in name.topics]
        yield from ("", "PLSA topics", *table(("Weight", "Words"), rows))
    if name.judgements:
        judged = [(j.verdict, *j.ids, j.by, ago(j.at)) for j in name.judgements]
        cut = f", the latest of {name.judgement_count:,}" * (len(judged) < name.judgement_count)
        yield from ("", f"Judgements{cut}", *table(("Verdict", "Id", "Id", "By", "When"), judged))


def _one(cluster: views.ClusterView) -> Iterator[str]:
    person = cluster.person
    if cluster.asked != person.id:
        yield f"{cluster.asked} was merged into {person.id}."
    yield from _person(person)
    yield from _rest(cluster.offset + len(person.documents), person.size)
    if cluster.history:
        header = ("Version", "When", "Cause", "Event", "Added", "Removed", "Size", "With")
        yield from ("", "History", *table(header, list(map(_event, cluster.history))))
    if not cluster.history_complete:
        yield from ("", "Some older steps of its history are no longer kept.")


def _person(person: views.PersonCard) -> Iterator[str]:
    profile = person.profile
    doubts = f", {counted(person.doubtful, 'doubtful document')}" if person.doubtful else ""
    yield f"{person.id}: {profile.label} ({counted(person.size, 'document')})"
    yield from facts(
        *((kind.capitalize(), _values(values)) for kind, values in profile.facts.items()),
        ("Confidence", percent(person.confidence) + doubts),
        ("Watches", watch_list(person)),
        ("Terms", ", ".join(profile.terms)),
        ("Phrases", ", ".join(profile.phrases)),
        ("Sites", ", ".join(profile.sites)),
        ("Model", ", ".join(f"{term.word} {term.count:,}" for term in person.terms)),
        indent="  ",
    )
    rows = list(map(_document, person.documents))
    yield from table(("Document", "Published", "Confidence", "Id"), rows) if rows else ()


def _document(page: views.PageView) -> tuple[str, ...]:
    title = clipped(("(copy) " if page.copy_of else "") + (page.title or page.excerpt), 50)
    return (title, (page.published or "")[:10], percent(page.confidence), page.id)


def _values(values: Iterable[Fact]) -> str:
    return "; ".join(f"{fact.value} ({fact.documents:,})" for fact in values)


def _event(event: views.HistoryStep) -> tuple[str, ...]:
    counts = (f"{n:,}" for n in (event.added, event.removed, event.size))
    place = (str(event.version), ago(event.at), event.cause, event.event)
    return (*place, *counts, " ".join(event.related))


def _rest(reached: int, total: int) -> tuple[str, ...]:
    return ("", f"{total - reached:,} more follow: --offset {reached}") if reached < total else ()
