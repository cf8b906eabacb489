"""`namedis cluster`: the whole job in one process, with no servers."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from namedis.errors import Rejected
from namedis.in_memory import InMemoryClusterer
from stream.cli.listing import counted
from stream.cli.options.inputs import add_inputs, add_list_mapping, listed_watches, read_options
from stream.cli.options.methods import add_method_options, chosen_method
from stream.cli.options.values import positive
from stream.cli.reporting import Problems, track, warn
from stream.cli.result_formats import add_format_option, print_alerts, print_results
from stream.errors import Failure, WrongUsage
from stream.processes import cores
from stream.readers.entries import Problem
from stream.readers.extraction import Ready, extract_entries
from stream.readers.sources import check_inputs, read_entries


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--discover",
        action="store_true",
        help="give a document that has no name to everybody whom it names",
    )
    parser.add_argument(
        "--watches",
        metavar="FILE",
        help="look for these people, listed as for `watch --file`; --format alerts prints their "
        "alerts in JSON, and the table is then of alerts too",
    )
    add_list_mapping(parser, "--watches-map")
    add_method_options(parser)
    add_format_option(parser, "table", "alerts")
    parser.add_argument("--report", metavar="FILE", type=Path, help="also write one HTML page")
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=positive,
        default=cores(),
        help="processes that read pages; the result is the same; default: one for each core",
    )


def run(arguments: argparse.Namespace) -> int:
    memory = InMemoryClusterer(chosen_method(arguments), discover=arguments.discover)
    options = read_options(arguments)
    if arguments.discover:
        options = replace(options, has_watches=lambda: True, discover=True)
    check_inputs(arguments.inputs)
    if arguments.report and (arguments.report.is_dir() or not arguments.report.parent.is_dir()):
        raise WrongUsage(f"--report needs a file in a folder that exists, not {arguments.report}.")
    problems = Problems()
    if arguments.watches is not None:
        for watch in listed_watches(arguments.watches, arguments, problems):
            memory.apply("", watch)
        options = replace(options, has_watches=lambda: True)
    entries = read_entries(arguments.inputs, options)
    _assign(memory, extract_entries(entries, options, arguments.jobs), problems)
    if arguments.refit:
        memory.recount()
        for _ in track(memory.refit_names(), "Refitting", len(memory.names)):
            pass
    memory.settle_persons()
    names = [live for _, live in sorted(memory.names.items()) if live.state.documents]
    if not (names or problems.count or memory.unmatched):
        warn("No page mentions the names." if options.names else "There are no documents.")
    if arguments.format == "alerts" or (arguments.watches and arguments.format == "table"):
        _print_alerts(memory, "jsonl" if arguments.format == "alerts" else "text")
    else:
        print_results(names, memory.method.calibration, arguments.format, memory.resolver)
    if arguments.report:
        _write_report(memory, arguments.report)
    return problems.status()


def _assign(
    memory: InMemoryClusterer, inputs: Iterable[Ready | Problem], problems: Problems
) -> None:
    for ready in track(inputs, "Clustering"):
        if isinstance(ready, Problem):
            problems.report(ready)
            continue
        try:
            memory.apply(ready.name, ready.given)
        except Rejected as error:
            problems.reject(ready.origin, error)
    if unmatched := memory.unmatched:
        documents = counted(unmatched, "document")
        whom = "nobody" if memory.discover else "no watched name"
        print(f"namedis: {documents} with no name mentioned {whom}.", file=sys.stderr)


def _print_alerts(memory: InMemoryClusterer, format: str) -> None:
    """Matches first, and otherwise in an order that is the same in every run."""
    if not (watches := len(memory.inboxes.shelf.watches)):
        raise WrongUsage("Nobody is watched. Give the list of people with --watches.")
    alerts = sorted(memory.final_alerts(), key=lambda a: (not a.is_match, a.watch, a.version))
    print_alerts(alerts, format)
    matches = counted(sum(each.is_match for each in alerts), "match", "matches")
    people = counted(watches, "watched person", "watched people")
    print(f"namedis: {counted(len(alerts), 'alert')} ({matches}) for {people}.", file=sys.stderr)


def _write_report(memory: InMemoryClusterer, path: Path) -> None:
    from stream.console.report import write_report

    try:
        write_report(memory, path)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
