"""The formats in which `cluster`, `export` and `alerts` print their results."""

import argparse
import csv
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from more_itertools import spy

from namedis.calibration import Calibration
from namedis.clusters.caches import LiveName
from namedis.persons.ftm import entities
from namedis.persons.reading import every_person, members_of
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
    if format == "table":
        for count, lines in enumerate(_tables(names, calibration, resolver)):
            print(*[""] * bool(count), *lines, sep="\n")
        return
    writer = csv.DictWriter(sys.stdout, _COLUMNS, extrasaction="ignore", lineterminator="\n")
    if format == "csv":
        writer.writeheader()
    for live in names:
        if format == "csv":
            writer.writerows(_rows(live, calibration))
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


def _tables(
    names: Iterable[LiveName], calibration: Calibration, resolver: Callable[[], Resolver]
) -> Iterator[list[str]]:
    """A table for each name. Among several, a person is under the name of their largest cluster."""
    first, names = spy(names, 2)
    for live in names:
        state, rows, total = live.state, {}, 0
        for cluster in clusters(live, calibration):
            parts = [(state.name, len(cluster.documents))]
            if cluster.id in state.ties.persons:
                parts = [
                    (m.name, len(m.pages)) for m in members_of(resolver(), cluster.person)
                ] or parts
            if cluster.person not in rows and (parts[0][0] == state.name or not first[1:]):
                total += (size := sum(size for _, size in parts))
                rows[cluster.person] = {
                    "Documents": f"{size:,}",
                    "Who": cluster.profile.label,
                    "For example": cluster.profile.representative.id,
                    "Also named": ", ".join(dict.fromkeys(n for n, _ in parts if n != state.name)),
                    "Watches": ", ".join(f"{w.id} ({w.confidence:.0%})" for w in cluster.watches),
                }
        if rows:
            header = ["Documents", "Who", "For example"]
            header += ["Also named"] * any(row["Also named"] for row in rows.values())
            header += ["Watches"] * bool(state.watches)
            lines = columns(header, [[row[key] for key in header] for row in rows.values()])
            counts = f"{counted(total, 'document')}, {counted(len(rows), 'person', 'people')}"
            yield [f"{printable(state.name)}: {counts}", *(f"  {line}" for line in lines)]
