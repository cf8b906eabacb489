"""`namedis alerts`: list the alerts in force, and follow what happens to them."""

import argparse
import math
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime

from namedis.text.folding import well_formed
from namedis.watches.alerts import MATCH, STATUSES, Alert, timestamp
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.options.values import age_seconds
from stream.cli.result_formats import print_alerts
from stream.client.alert_feed import AlertFeed
from stream.errors import Failure
from stream.settings import ServerSettings
from stream.store.alerts import BANDS, AlertQuery
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--watch", metavar="ID", type=well_formed, help="only this watch's")
    parser.add_argument("--decision", type=str.lower, choices=STATUSES)
    parser.add_argument(
        "--since",
        metavar="T",
        type=_moment,
        default=0,
        help="raised in the last 30m, 2h or 7d, or since a date or time in ISO 8601 (UTC)",
    )
    parser.add_argument(
        "--least", metavar="P", type=_probability, default=0.0, help="0.5 lists only the matches"
    )
    parser.add_argument("--format", choices=("text", "jsonl", "csv"), default="text")
    parser.add_argument("--follow", action="store_true", help="then print each change as it comes")
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    alerts = _followed(servers, arguments) if arguments.follow else _in_force(servers, arguments)
    if not print_alerts(alerts, arguments.format, flush=arguments.follow):
        print("There are no such alerts.", file=sys.stderr)
    return 0


def _in_force(servers: ServerSettings, arguments: argparse.Namespace) -> Iterator[Alert]:
    store, watch = Store.open(servers), arguments.watch
    query = AlertQuery(
        watch or "",
        [arguments.decision] if arguments.decision else STATUSES,
        BANDS[:1] if arguments.least >= MATCH else BANDS,
        arguments.since,
        order="raised",
    )
    # An empty list must not pass for a customer who is clear.
    if watch is not None and not store.watches.get([watch])[0]:
        raise Failure(f"There is no watch with the id {watch!r}. `namedis watches` lists them.")
    yield from (each for each in store.alerts.every(query) if _is_wanted(each, arguments))


def _followed(servers: ServerSettings, arguments: argparse.Namespace) -> Iterator[Alert]:
    """An alert that has been printed is printed once more when it stops being wanted."""
    feed = AlertFeed(servers, None if arguments.watch is None else [arguments.watch])
    print(f"Following {servers.topic('alerts')}. Ctrl-C stops.", file=sys.stderr)
    shown = set()
    for alert in (change.alert for change in feed.changes()):
        key = alert.watch, alert.document
        if alert.event != "withdrawn" and _is_wanted(alert, arguments):
            shown.add(key)
            yield alert
        elif key in shown:
            shown.remove(key)
            yield alert


def _is_wanted(alert: Alert, arguments: argparse.Namespace) -> bool:
    is_recent = alert.raised >= timestamp(arguments.since)
    is_likely: bool = alert.confidence >= arguments.least
    return is_recent and is_likely and arguments.decision in (None, alert.decision)


def _moment(text: str) -> int:
    """In milliseconds since 1970."""
    try:
        seconds = time.time() - age_seconds(text)
    except argparse.ArgumentTypeError:
        try:
            given = datetime.fromisoformat(text.strip())
        except ValueError:
            raise argparse.ArgumentTypeError(
                f"{text!r} is neither an age such as 2h or 7d, nor a date such as 2026-11-05"
            ) from None
        seconds = given.replace(tzinfo=given.tzinfo or UTC).timestamp()
    return max(round(seconds * 1000), 0)


def _probability(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a probability such as 0.5 or 50%")
    return value
