"""The formats in which `cluster`, `export` and `alerts` print their results."""

import argparse
import csv
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.persons.ftm import entities
from namedis.persons.reading import every_person
from namedis.persons.resolver import Resolver
from namedis.results import assignments, clusters
from namedis.watches.alerts import Alert
from stream.cli.listing import columns, counted, json_line
from stream.inspection.alerts import CSV_COLUMNS, alert_lines, csv_row
from stream.terminal import inert, printable

_COLUMNS: tuple[str, ...] = ("name", "id", "cluster", "confidence", "copy_of", "published", "meta")
_COLUMNS += ("title", "url", "label", "person", "mention")


def add_format_option(parser: argparse._ActionsContainer, default: str, *more: str) -> None:
    """Add `--format`, with `more` choices that the command prints by itself."""
    parser.add_argument(
        "--format",
        choices=("table", "jsonl", "csv", "people", "ftm", *more),
        default=default,
        help="jsonl and csv have a line for each document; table, and people in JSON, one for "
        f"each cluster; ftm is FollowTheMoney; default {default}",
    )


def print_results(
    names: Iterable[LiveName],
    calibration: Calibration,
    format: str,
    resolver: Callable[[], Resolver],
) -> None:
    """Print each name before the next is asked for."""
    if format == "ftm":
        for entity in entities(every_person((live.state for live in names), resolver)):
            print(json_line(entity))
        return
    writer = csv.DictWriter(sys.stdout, _COLUMNS, extrasaction="ignore", lineterminator="\n")
    if format == "csv":
        writer.writeheader()
    for count, live in enumerate(names):
        if format == "csv":
            writer.writerows(_rows(live, calibration))
        elif format == "table":
            print(*[""] * bool(count), *_table(live, calibration), sep="\n")
        else:
            records = _people if format == "people" else assignments
            for record in records(live, calibration):
                print(json_line(record))


def print_alerts(alerts: Iterable[Alert], format: str, flush: bool = False) -> int:
    """Print as `text`, `jsonl` or `csv`. Returns how many there were."""
    writer, count = csv.DictWriter(sys.stdout, CSV_COLUMNS, lineterminator="\n"), 0
    if format == "csv":
        writer.writeheader()
    for alert in alerts:
        if format == "csv":
            writer.writerow(csv_row(alert))
        elif format == "jsonl":
            print(json_line(alert.message()))
        else:
            print(*[""] * bool(count), *alert_lines(alert), sep="\n")
        count += 1
        if flush:
            sys.stdout.flush()
    return count


def _people(live: LiveName, calibration: Calibration) -> Iterator[dict[str, Any]]:
    for cluster in clusters(live, calibration):
        yield {
            "name": live.state.name,
            "cluster": cluster.id,
            "person": cluster.person,
            "documents": cluster.documents,
            "profile": cluster.profile,
            "watches": cluster.watches,
        }


def _rows(live: LiveName, calibration: Calibration) -> Iterator[dict[str, Any]]:
    state = live.state
    for record in assignments(live, calibration):
        page, profile = (
            state.documents[state.numbers[record["id"]]],
            live.profiles.of(record["cluster"]),
        )
        record |= {"title": page.title, "url": page.url, "label": profile.label}
        if "meta" in record:
            record["meta"] = json_line(record["meta"])
        yield {key: inert(each) if isinstance(each, str) else each for key, each in record.items()}


def _table(live: LiveName, calibration: Calibration) -> Iterator[str]:
    state = live.state
    documents = counted(len(state.documents), "document")
    yield f"{printable(state.name)}: {documents}, {counted(len(state.members), 'person', 'people')}"
    header = ("Documents", "Who", "For example", "Watches")[: 4 if state.watches else 3]
    rows = [
        (
            f"{len(cluster.documents):,}",
            cluster.profile.label,
            cluster.profile.representative.id,
            ", ".join(f"{watch.id} ({watch.confidence:.0%})" for watch in cluster.watches),
        )[: len(header)]
        for cluster in clusters(live, calibration)
    ]
    yield from (f"  {line}" for line in columns(header, rows))
