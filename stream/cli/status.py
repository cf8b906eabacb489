"""`namedis status`: the deployment's health. Exits with 1 if it is unhealthy."""

import argparse
from collections.abc import Iterator

from rich.filesize import decimal

from stream.cli.listing import counted
from stream.cli.options.servers import add_view_options, server_settings
from stream.cli.options.values import age_text
from stream.cli.view_output import ago, facts, print_view, table
from stream.inspection.health import Status, status
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = server_settings(arguments)
    found = status(settings, lambda: Store.open(settings))
    print_view(found, _lines, arguments.json)
    return 0 if found.healthy else 1


def _lines(found: Status) -> Iterator[str]:
    yield f"{found.prefix}: {'healthy' if found.healthy else 'UNHEALTHY'}"
    yield from (f"  Problem: {text}" for text in found.problems)
    yield from (f"  Warning: {text}" for text in found.warnings)
    if found.totals:
        yield ""
        yield from facts(*_figures(found))
    if found.workers:
        rows = [
            (each.id, each.role, str(each.model), " ".join(map(str, each.partitions)) or "-")
            for each in found.workers
        ]
        yield from ("", "Workers", *table(("Process", "Role", "Model", "Partitions"), rows))
    if found.totals and found.totals.rejections:
        counts = [(reason, f"{n:,}") for reason, n in sorted(found.totals.rejections.items())]
        yield from ("", "Rejected", *table(("Reason", "Messages"), counts))


def _figures(found: Status) -> Iterator[tuple[str, str]]:
    yield "Method", f"{found.method}, epoch {found.epoch}"
    if found.keep:
        yield "Keeps", f"documents for {age_text(found.keep)}"
    if totals := found.totals:
        people = counted(totals.clusters, "person", "people")
        names, documents = counted(totals.names, "name"), counted(totals.documents, "document")
        yield "Holds", f"{names}, {people}, {documents}"
        if found.old_documents:
            old = counted(found.old_documents, "document")
            yield "Old", f"{old} from an old extractor; a page that is sent again is read again"
        if found.watches or totals.unmatched:
            unmatched = counted(totals.unmatched, "nameless document")
            yield "Watches", f"{found.watches:,}; {unmatched} mentioned no watched name"
        if found.watches and (alerts := found.alerts):
            matches = counted(alerts["open_matches"], "match", "matches")
            decided = f"{alerts['confirmed']:,} confirmed, {alerts['dismissed']:,} dismissed"
            yield "Alerts", f"{alerts['open']:,} open ({matches}), {decided}"
        if totals.unusable:
            left_out = (f"{field} of {count:,}" for field, count in totals.unusable.items())
            yield "Unusable", f"{', '.join(left_out)} documents"
        yield "Rejected", counted(sum(totals.rejections.values()), "message")
        yield "Last refit", f"{ago(found.last_refit)}; {counted(totals.due, 'name')} due"
    if model := found.model:
        age = f"published {ago(model.published)}" if model.published else "the cold start"
        yield "Model", f"version {model.version}, {age}"
    if lag := found.lag:
        yield "Lag", f"{lag.read:,} to read, {lag.assign:,} to assign, {lag.publish:,} to publish"
    if redis := found.redis:
        limit = f" of {decimal(redis.memory_limit)}" if redis.memory_limit else ", no limit"
        yield "Redis memory", decimal(redis.memory) + limit
