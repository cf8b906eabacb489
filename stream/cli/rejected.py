"""`namedis rejected`: list rejected messages by reason, or send them again."""

import argparse
import sys
import time
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime

import xxhash

from stream.cli.listing import columns, counted, json_line
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.options.values import age_seconds, positive
from stream.cli.reporting import Problems
from stream.messages.rejections import REASONS, Rejection, read_originals, read_rejections
from stream.messages.sending import open_sender
from stream.readers.entries import Problem
from stream.servers.kafka import kafka_failures
from stream.settings import ServerSettings
from stream.terminal import printable

_Timed = tuple[int, Rejection]


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--reason", metavar="CODE", action="append", choices=REASONS, help="only this; may repeat"
    )
    parser.add_argument(
        "--since", metavar="AGE", type=age_seconds, help="only the last 30m, 2h, 7d"
    )
    parser.add_argument(
        "--limit", metavar="N", type=positive, default=10, help="list the last N of each reason"
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--json", action="store_true", help="print one JSON object")
    action.add_argument(
        "--resend", action="store_true", help="send the originals again, whatever --limit is"
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = server_settings(arguments)
    earliest = (time.time() - arguments.since) * 1000 if arguments.since else -1
    with kafka_failures(settings):
        chosen = (
            (at, rejection)
            for at, rejection in read_rejections(settings)
            if at >= earliest and rejection.reason in (arguments.reason or [rejection.reason])
        )
        if arguments.resend:
            return _resend(settings, [rejection for _, rejection in chosen])
        counts, latest = _group(chosen, arguments.limit)
    if arguments.json:
        listed = [asdict(each) | {"at": at} for reason in counts for at, each in latest[reason]]
        print(json_line({"counts": counts, "rejections": listed}))
    else:
        print(*_table(counts, latest), sep="\n")
    return 0


def _group(chosen: Iterable[_Timed], limit: int) -> tuple[dict[str, int], dict[str, deque[_Timed]]]:
    counts: Counter[str] = Counter()
    latest: dict[str, deque[_Timed]] = defaultdict(lambda: deque(maxlen=limit))
    for at, rejection in chosen:
        counts[rejection.reason] += 1
        latest[rejection.reason].append((at, rejection))
    return dict(counts.most_common()), latest


def _table(counts: dict[str, int], latest: dict[str, deque[_Timed]]) -> Iterator[str]:
    for reason, count in counts.items():
        part = f", the last {len(latest[reason]):,} shown" if count > len(latest[reason]) else ""
        yield f"{printable(reason)}: {counted(count, 'message')}{part}"
        rows = [
            (_when(at), f"{each.partition}:{each.offset}", each.detail, each.payload[:80])
            for at, each in latest[reason]
        ]
        header = ("Time (UTC)", "Partition:offset", "Detail", "Start of the message")
        yield from (f"  {line}" for line in columns(header, rows))
    if not counts:
        yield "No rejections."


def _when(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000, UTC):%Y-%m-%d %H:%M:%S}"


def _resend(settings: ServerSettings, rejections: list[Rejection]) -> int:
    problems, sent = Problems(), set()
    with open_sender(settings, problems.reject) as sender:
        for rejection, original in read_originals(settings, rejections):
            origin = f"{rejection.topic} {rejection.partition}:{rejection.offset}"
            if original is None:
                problems.report(Problem(origin, "gone", "The topic no longer holds this message."))
            # What fails again is rejected again, and must not double with each attempt.
            elif (digest := xxhash.xxh3_128_digest(value := original.value or b"")) not in sent:
                sent.add(digest)
                sender.send(origin, original.key, value)
    print(f"Sent {counted(sender.delivered, 'message')} again.", file=sys.stderr)
    return problems.status()
