"""`namedis watch`: look for a person from now on, or for a list of them."""

import argparse
import sys

from namedis.clusters.inputs import Watch
from namedis.commands import checked_watch, watch_fields
from namedis.errors import Rejected
from stream.cli.listing import counted
from stream.cli.options.inputs import (
    LIST_FORMATS,
    add_encoding_option,
    add_fact_options,
    add_list_mapping,
    listed_watches,
)
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.reporting import Problems
from stream.cli.watch_changes import add_timeout_option, tell_of_edits, wait_for_workers
from stream.errors import WrongUsage
from stream.messages.fields import encode
from stream.messages.sending import open_sender

_DETAILS = ("names", "description", "born", "identifiers", "facts")


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("id", metavar="ID", nargs="?", help="your own; it replaces a watch with it")
    which.add_argument(
        "--file", metavar="FILE", help=f"many watches, as {LIST_FORMATS}; - for standard input"
    )
    parser.add_argument("--name", dest="names", metavar="NAME", action="append", help="may repeat")
    parser.add_argument("--description", metavar="TEXT", help='such as "cellist, Ljubljana"')
    add_fact_options(parser)
    add_list_mapping(parser, "--map")
    add_encoding_option(parser)
    add_timeout_option(parser)
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers, problems = server_settings(arguments), Problems()
    watches = [_one(arguments)] if arguments.file is None else _listed(arguments, problems)
    tell_of_edits(servers, watches)
    with open_sender(servers, problems.reject) as sender:
        for watch in watches:
            message = encode({"op": "watch", **watch_fields(watch)})
            sender.send(f"The watch {watch.id}", watch.id.encode(), message)
    wait_for_workers(
        servers, watches, lambda store, some: store.watches.pending(some), arguments.timeout
    )
    left_out = f" {counted(problems.count, 'row')} could not be used." if problems.count else ""
    print(f"Watching {counted(len(watches), 'person', 'people')}.{left_out}", file=sys.stderr)
    return problems.status()


def _one(arguments: argparse.Namespace) -> Watch:
    if not arguments.names:
        raise WrongUsage("Give the person's name with --name.")
    try:
        return checked_watch({key: getattr(arguments, key) for key in ("id", *_DETAILS)})
    except Rejected as error:
        raise WrongUsage(error.detail) from None


def _listed(arguments: argparse.Namespace, problems: Problems) -> list[Watch]:
    if any(getattr(arguments, key) for key in _DETAILS):
        raise WrongUsage("With --file, the names and details come from the file.")
    return listed_watches(arguments.file, arguments, problems)
