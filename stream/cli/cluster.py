"""`namedis cluster`: the whole job in one process, with no servers."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from namedis.clustering.in_memory import InMemoryClusterer
from namedis.clustering.state import NameState
from namedis.errors import Rejected
from stream.cli.input_options import add_inputs, positive, read_options
from stream.cli.listing import columns, counted, json_line
from stream.cli.method_options import add_method_options, chosen_method
from stream.cli.problems import Problems
from stream.cli.progress import track
from stream.errors import Failure, WrongUsage
from stream.processes import cores
from stream.readers.entries import Problem
from stream.readers.extraction import Ready, extract_entries
from stream.readers.sources import check_inputs, read_entries
from stream.terminal import printable


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_method_options(parser)
    parser.add_argument(
        "--format",
        choices=("table", "jsonl"),
        default="table",
        help="a row for each person (the default), or a line for each document",
    )
    parser.add_argument("--report", metavar="FILE", type=Path, help="also write one HTML page")
    parser.add_argument(
        "--jobs",
        metavar="N",
        type=positive,
        default=cores(),
        help="processes that read pages; the result is the same; default: one for each core",
    )


def run(arguments: argparse.Namespace) -> int:
    memory = InMemoryClusterer(chosen_method(arguments))
    options = read_options(arguments)
    check_inputs(arguments.inputs)
    if arguments.report and (arguments.report.is_dir() or not arguments.report.parent.is_dir()):
        raise WrongUsage(f"--report needs a file in a folder that exists, not {arguments.report}.")
    problems = Problems()
    entries = read_entries(arguments.inputs, options)
    _assign(memory, extract_entries(entries, options, arguments.jobs), problems)
    if arguments.refit:
        memory.recount()
        for _ in track(memory.refit_names(), "Refitting", len(memory.states)):
            pass
    states = [state for _, state in sorted(memory.states.items()) if state.documents]
    if not states and not problems.count:
        cause = "No page mentions the names" if options.names else "There are no documents"
        print(f"namedis: warning: {cause}.", file=sys.stderr)
    for line in _lines(states) if arguments.format == "jsonl" else _table(memory, states):
        print(line)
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


def _lines(states: list[NameState]) -> Iterator[str]:
    for state in states:
        for number, features in sorted(state.documents.items()):
            yield json_line(
                {"name": state.name, "id": features.id, "cluster": state.clusters[number]}
            )


def _table(memory: InMemoryClusterer, states: list[NameState]) -> Iterator[str]:
    for state in states:
        documents = counted(len(state.documents), "document")
        people = counted(len(state.members), "person", "people")
        if state is not states[0]:
            yield ""
        yield f"{printable(state.name)}: {documents}, {people}"
        largest = sorted(state.members.items(), key=lambda item: (-len(item[1]), min(item[1])))
        rows = []
        for cluster, members in largest:
            profile = memory.names[state.name].profiles.of(cluster)
            rows.append((f"{len(members):,}", profile.label, profile.representative.id))
        yield from (f"  {line}" for line in columns(("Documents", "Who", "For example"), rows))


def _write_report(memory: InMemoryClusterer, path: Path) -> None:
    from stream.console.report import write_report

    try:
        write_report(memory, path)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
