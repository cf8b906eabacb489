"""`namedis person`: one person under all their names."""

import argparse
from collections.abc import Iterator

from namedis.errors import Rejected
from namedis.persons import Person
from namedis.persons.reading import read_person
from namedis.text.folding import well_formed
from stream.cli.listing import counted
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.view_output import clipped, facts, join_lines, print_view, table
from stream.errors import Failure

_LISTED = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a cluster's `person`, as `export` prints it")
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    store = open_store(arguments)
    try:
        person = read_person(store.resolver(), well_formed(arguments.id).strip())
    except Rejected as error:
        raise Failure(f"{error.detail} `namedis export NAME` gives the ids in use.") from None
    print_view(person, _lines, arguments.json)
    return 0


def _lines(person: Person) -> Iterator[str]:
    yield f"{person.name}: {person.label} ({person.id})"
    clusters = [(each.name, each.id, f"{each.size:,}") for each in person.clusters]
    yield from ("", *table(("Name", "Cluster", "Documents"), clusters))
    known = [
        (kind, fact.value, f"{fact.documents:,}", fact.source)
        for kind, values in person.facts.items()
        for fact in values
    ]
    yield from ("", *table(("Fact", "Value", "Pages", "Source"), known)) if known else ()
    if named := ", ".join(f"{each.value} ({each.documents:,})" for each in person.associates):
        yield from ("", *facts(("Named with", named)))
    for join in person.joins:
        yield from ("", *join_lines(join))
    latest = person.documents[-_LISTED:]
    rows = [(each.published[:10], each.id, clipped(each.title or each.excerpt)) for each in latest]
    yield from ("", *table(("Published", "Id", "Document"), rows))
    if left := len(person.documents) - len(latest):
        yield f"  --json also gives the {counted(left, 'document')} before these."
