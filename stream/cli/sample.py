"""`namedis sample`: draw names to label, stratified by frequency and perplexity."""

import argparse
from collections.abc import Iterator
from typing import Any

from more_itertools import chunked

from namedis.perplexity.classes import LABELS
from namedis.perplexity.sampling import FREQUENCIES, Counted, Stratum, stratify
from stream.cli.listing import columns, json_line
from stream.cli.options.servers import add_server_options, open_store
from stream.cli.options.values import positive
from stream.store.directory import Directory


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--size", type=positive, default=30, help="names from each stratum (default: %(default)s)")
    add("--seed", type=int, default=0, help="another seed draws other names")
    add("--json", action="store_true", help="print one JSON object")
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    store = open_store(arguments)
    census = store.models.load().census
    strata = stratify(_names(store.directory), census, arguments.size, arguments.seed)
    if arguments.json:
        print(json_line({"strata": list(map(_facts, strata))}))
    elif strata:
        print(*_strata_lines(strata), "", *_name_lines(strata), sep="\n")
    else:
        print("There are no names yet.")
    return 0


def _names(directory: Directory) -> Iterator[Counted]:
    for page in chunked(directory.names(), 1000):
        for listing in directory.listings(page):
            if listing.documents:
                yield Counted(listing.name, listing.documents, listing.clusters)


def _facts(stratum: Stratum) -> dict[str, Any]:
    return {
        "frequency": FREQUENCIES[stratum.frequency],
        "class": LABELS[stratum.rank],
        "population": stratum.population,
        "error": stratum.error,
        "people": stratum.people,
        "people_error": stratum.people_error,
        "names": [counted._asdict() for counted in stratum.names],
    }


def _strata_lines(strata: list[Stratum]) -> Iterator[str]:
    header = ("documents", "perplexity", "names", "sampled", "error", "people", "standard error")
    rows = [
        (
            FREQUENCIES[stratum.frequency],
            LABELS[stratum.rank],
            f"{stratum.population:,}",
            f"{len(stratum.names):,}",
            f"{stratum.error:.3f}",
            f"{stratum.people:,.1f}",
            "" if stratum.people_error is None else f"{stratum.people_error:,.2f}",
        )
        for stratum in strata
    ]
    return columns(header, rows)


def _name_lines(strata: list[Stratum]) -> Iterator[str]:
    rows = [
        (name, f"{documents:,}", LABELS[stratum.rank], f"{people:,}")
        for stratum in strata
        for name, documents, people in stratum.names
    ]
    return columns(("name", "documents", "perplexity", "people"), rows)
