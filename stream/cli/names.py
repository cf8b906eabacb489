"""`namedis names`: the largest or latest names, or those that match a text."""

import argparse
import sys
from collections.abc import Iterable

from stream.cli.listing import columns
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.options.values import whole_number
from stream.cli.view_output import ago, print_view
from stream.inspection.catalog import Catalog
from stream.store.directory import Listing


def configure(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("text", nargs="?", metavar="TEXT", help="list the names that are like this")
    choice.add_argument(
        "--latest", action="store_true", help="those that changed last, not the largest"
    )
    parser.add_argument("--limit", metavar="N", type=whole_number, default=50, help="default 50")
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    catalog = Catalog(open_store(arguments))
    limit, text = arguments.limit, arguments.text or ""
    found = catalog.names("latest" if arguments.latest else "largest", limit + 1, text)
    print_view(found[:limit], _lines, arguments.json)
    if not found:
        print("No name is like that." if text else "There are no names yet.", file=sys.stderr)
    elif len(found) > limit:
        print("There are more: raise --limit.", file=sys.stderr)
    return 0


def _lines(names: list[Listing]) -> Iterable[str]:
    rows = [(n.name, f"{n.documents:,}", f"{n.clusters:,}", ago(n.changed)) for n in names]
    return columns(("Name", "Documents", "People", "Changed"), rows) if rows else ()
