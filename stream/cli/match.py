"""`namedis match`: rank a name's people for a short description of one."""

import argparse
from collections.abc import Iterator

from namedis.watches.alerts import MATCH
from stream.cli.listing import counted
from stream.cli.options.inputs import add_fact_options
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.view_output import evidence_facts, facts, print_view, sized_label
from stream.inspection.catalog import Catalog
from stream.inspection.matches import Candidate, candidates
from stream.terminal import percent

_LISTED = 5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument(
        "description", nargs="?", metavar="DESCRIPTION", help='such as "cellist, Ljubljana"'
    )
    add_fact_options(parser)
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    given = {
        "description": arguments.description,
        "born": arguments.born,
        "identifiers": arguments.identifiers,
        "facts": arguments.facts,
    }
    found = candidates(Catalog(open_store(arguments)), arguments.name, given)
    print_view(found, _lines, arguments.json)
    return 0


def _lines(found: list[Candidate]) -> Iterator[str]:
    matches = sum(each.confidence >= MATCH for each in found)
    yield f"{counted(matches, 'match', 'matches')}." if matches else "Nobody here matches."
    for place, each in enumerate(found[: max(matches, _LISTED)]):
        if place == matches:
            yield from ("", "Unlikely, with something in common:")
        yield from ("", f"{percent(each.confidence)}  {each.cluster}: {sized_label(each.person)}")
        example = ("See", each.person.profile.representative.id)
        yield from facts(*evidence_facts(each), example, indent="  ")
