"""`namedis watches`: the watches with their matches, or one of them in full."""

import argparse
import sys
from collections.abc import Iterable, Iterator

from namedis.clusters.inputs import WatchJudgement
from namedis.text.folding import well_formed
from namedis.watches.alerts import MATCH
from stream.cli.listing import columns
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.options.values import whole_number
from stream.cli.view_output import ago, evidence_facts, facts, print_view, sized_label
from stream.inspection.catalog import Catalog
from stream.inspection.watches import Watched, watched, watches
from stream.terminal import percent

_DOCUMENTS = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", help="show this watch in full")
    parser.add_argument("--limit", metavar="N", type=whole_number, help="default all")
    parser.add_argument("--after", metavar="ID", default="", help="start after this id")
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    catalog = Catalog(open_store(arguments))
    if arguments.id is not None:
        print_view(watched(catalog, well_formed(arguments.id), _DOCUMENTS), _one, arguments.json)
        if not arguments.json:
            print_view(_past_judgements(catalog, well_formed(arguments.id)), _past, as_json=False)
        return 0
    found = list(_listed(catalog, well_formed(arguments.after), arguments.limit))
    print_view(found, _all, arguments.json)
    if not found:
        print("There are no watches. `namedis watch` adds one.", file=sys.stderr)
    return 0


def _listed(catalog: Catalog, after: str, limit: int | None) -> Iterator[Watched]:
    left = sys.maxsize if limit is None else limit
    while left and (page := watches(catalog, after, min(left, 1000))):
        yield from page
        after, left = page[-1].watch.id, left - len(page)


def _past_judgements(catalog: Catalog, id: str) -> list[WatchJudgement]:
    store = catalog.store.watches
    names = [name for watch in store.get([id]) if watch for name in watch.names]
    copies = filter(None, store.copies([(name, id) for name in names]))
    return sorted({each for held in copies for each in held.earlier}, key=lambda each: each.at)


def _past(judgements: list[WatchJudgement]) -> Iterator[str]:
    if rows := [(each.verdict, each.by, ago(each.at), each.document) for each in judgements]:
        yield from ("", *columns(("Replaced or withdrawn", "By", "When", "Document"), rows))


def _all(found: list[Watched]) -> Iterable[str]:
    rows = [(each.watch.id, "; ".join(each.watch.names), _matches(each)) for each in found]
    return columns(("Watch", "Names", "Matches"), rows) if rows else ()


def _matches(view: Watched) -> str:
    matches = (each for each in view.candidates if each.confidence >= MATCH)
    return ", ".join(f"{each.cluster} {percent(each.confidence)}" for each in matches)


def _one(view: Watched) -> Iterator[str]:
    watch = view.watch
    yield from facts(
        ("Watch", watch.id),
        ("Names", "; ".join(watch.names)),
        ("Description", watch.description),
        ("Born", watch.born),
        ("Identifiers", ", ".join(watch.identifiers)),
    )
    if not _matches(view):
        yield from ("", "Nobody matches so far.")
    for each in view.candidates:
        who = sized_label(each.person)
        yield from ("", f"{percent(each.confidence)}  {each.name}, {each.cluster}: {who}")
        judged = f"{each.judgement.verdict} {each.judgement.by}" if each.judgement else ""
        yield from facts(*evidence_facts(each), ("Judged", judged.strip()), indent="  ")
    if view.documents:
        pages = (each.document for each in view.documents)
        rows = [(page.published or "", page.id, page.title) for page in pages]
        yield from ("", *columns(("Published", "Document", "Title"), rows))
