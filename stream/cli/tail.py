"""`namedis tail`: print the updates as they are published."""

import argparse
import sys
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain, islice
from typing import Any

import orjson

from stream.cli.listing import counted
from stream.cli.options.servers import add_view_options, server_settings
from stream.cli.options.values import whole_number
from stream.cli.result_formats import print_alerts
from stream.cli.view_output import print_view
from stream.client.alert_feed import AlertFeed
from stream.client.sequence import WatchFilter
from stream.inspection.catalog import normal_name
from stream.servers.kafka import kafka_failures
from stream.servers.reading import Tail, ranges_of
from stream.settings import ServerSettings
from stream.terminal import percent

_MOST_LISTED = 20
# A repeat follows its original closely, so a watcher need not remember every name.
_REMEMBERED_NAMES = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: every name")
    parser.add_argument(
        "--from-start", action="store_true", help="begin with the oldest update that Kafka holds"
    )
    parser.add_argument("--limit", metavar="N", type=whole_number, help="stop after so many")
    parser.add_argument(
        "--watch",
        metavar="ID",
        help="this watch's alerts; with --json, the updates that concern it",
    )
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = server_settings(arguments)
    only = None if arguments.name is None else normal_name(arguments.name)
    if arguments.watch is not None and not arguments.json:
        return _follow_alerts(settings, arguments, only)
    note = f"Following {settings.topic('clusters')}. Ctrl-C stops."
    updates = _follow(settings, arguments.from_start, lambda: print(note, file=sys.stderr))
    wanted = ((at, update) for at, update in updates if only in (None, update["name"]))
    if arguments.watch is not None:
        concerns = WatchFilter([arguments.watch]).concerns
        wanted = ((at, update) for at, update in wanted if concerns(update))
    for at, update in islice(wanted, arguments.limit):
        print_view(update, partial(_lines, at), arguments.json)
        sys.stdout.flush()
    return 0


def _follow_alerts(
    settings: ServerSettings, arguments: argparse.Namespace, name: str | None
) -> int:
    ends = {each.partition: each.end for each in ranges_of(settings, "alerts")}
    feed = AlertFeed(settings, [arguments.watch], {} if arguments.from_start else ends)
    print(f"Following {settings.topic('alerts')}. Ctrl-C stops.", file=sys.stderr)
    alerts = (change.alert for change in feed.changes())
    wanted = (each for each in alerts if not name or each.name in ("", name))
    print_alerts(islice(wanted, arguments.limit), "text", flush=True)
    return 0


def _lines(at: int, update: dict[str, Any]) -> Iterator[str]:
    clock = time.strftime("%H:%M:%S", time.localtime(at / 1000))
    start = f"{clock}  {update['name']}  v{update['version']} {update['cause']}"
    if update.get("reset") or not update["clusters"]:
        yield f"{start}  reset" if update.get("reset") else start
    for change in update["clusters"][:_MOST_LISTED]:
        yield f"{start}  {change['id']} {_change(change)}"
        if change.get("watches"):
            yield from (f"  + {id}" for id in change["added"][:_MOST_LISTED])
    if rest := update["clusters"][_MOST_LISTED:]:
        yield f"{start}  and {counted(len(rest), 'more cluster')}"


def _change(change: dict[str, Any]) -> str:
    kin = [f"{word} {change[word]}" for word in ("into", "from") if word in change]
    signs = (("+", change["added"]), ("-", change["removed"]))
    moves = [f"{sign}{len(ids)}" for sign, ids in signs if ids]
    who = f"  {change['profile']['label']}" if "profile" in change else ""
    watches = (f"  [{w['id']} {percent(w['confidence'])}]" for w in change.get("watches", ()))
    return " ".join([change["event"], *kin, *moves, f"= {change['size']}"]) + who + "".join(watches)


def _follow(
    settings: ServerSettings, from_start: bool, ready: Callable[[], None]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each update once, with its time. Nothing is missed that is published after `ready()`."""
    ranges = ranges_of(settings, "clusters")
    starts = {each.partition: each.start if from_start else each.end for each in ranges}
    seen: OrderedDict[str, tuple[int, int]] = OrderedDict()
    with closing(Tail(settings, "clusters", starts)) as tail, kafka_failures(settings):
        ready()
        for record in chain.from_iterable(iter(tail.poll, None)):
            try:
                update = orjson.loads(record.value or b"")
                key, place = update["name"], (update["epoch"], update["version"])
            except (orjson.JSONDecodeError, KeyError, TypeError):
                continue  # Somebody else has written to the topic.
            if place > seen.get(key, (0, 0)):
                seen[key] = place
                seen.move_to_end(key)
                if len(seen) > _REMEMBERED_NAMES:
                    seen.popitem(last=False)
                yield record.timestamp, update
