"""`namedis check`: verify a live deployment's invariants."""

import argparse
from contextlib import closing
from dataclasses import asdict

from stream.cli.listing import counted, json_line
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.reporting import track
from stream.recovery.audit import AuditReport, audit
from stream.servers.kafka import connect_admin, kafka_failures
from stream.servers.topics import existing_topic, first_offsets
from stream.store.losses import Losses
from stream.store.reader import Store
from stream.terminal import printable

_LINES = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print every problem, as one object")
    parser.add_argument(
        "--accept-loss",
        action="store_true",
        help="stop reporting the unread messages that retention has removed so far",
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    store = Store.open(servers)
    with closing(connect_admin(servers)) as admin, kafka_failures(servers):
        if arguments.accept_loss:
            oldest = first_offsets(admin, existing_topic(admin, servers, "documents"))
            Losses(store.client, servers.prefix).accept(oldest)
        report = audit(store, admin, servers, lambda names: track(names, "Checking"))
    if arguments.json:
        print(json_line({"sound": not report.problems, **asdict(report)}))
    else:
        _print(report)
    return 1 if report.problems else 0


def _print(report: AuditReport) -> None:
    for problem in report.problems[:_LINES]:
        print(printable(f"{problem.invariant}: {problem.subject}: {problem.detail}"))
    if len(report.problems) > _LINES:
        print("... and more, which --json lists.")
    if report.skipped:
        print(f"The sums of {', '.join(report.skipped)} were changing, and were not compared.")
    found = counted(len(report.problems), "problem") if report.problems else "no problems"
    print(f"Checked {counted(report.names, 'name')}: {found}.")
