"""`same`, `different`, `unsure`, `delete`, `forget` and `allow`: one message through Kafka."""

import argparse
import os
import sys

from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.cli.server_options import add_server_options, server_settings
from stream.errors import WrongUsage
from stream.messages.decoding import Record
from stream.messages.sending import send_commands
from stream.settings import ServerSettings
from stream.terminal import printable

_FIELDS = ("name", "id", "url", "ids", "by", "watch", "cluster", "refuse")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    match parser.prog.split()[-1]:
        case "delete":
            which = parser.add_mutually_exclusive_group(required=True)
            which.add_argument("id", metavar="ID", nargs="?", help="the document's id")
            which.add_argument("--url", help="instead, every document of the name with this URL")
        case "forget":
            parser.add_argument("--cluster", metavar="ID", help="only this person")
            parser.add_argument(
                "--refuse",
                action="store_true",
                default=None,
                help="also reject the name, or the person's documents, until `namedis allow`",
            )
        case "same" | "different" | "unsure":
            parser.add_argument(
                "ids", metavar="ID", nargs="+", help="two stored documents, or one with --watch"
            )
            parser.add_argument("--watch", metavar="ID", help="judge a document against this watch")
            parser.add_argument(
                "--by", default=os.environ.get("USER", ""), help="who says so; default $USER"
            )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    command: Record = {"op": arguments.command} | {f: vars(arguments).get(f) for f in _FIELDS}
    try:
        name = checked_name(arguments.name)
        if (cluster := vars(arguments).get("cluster")) is not None:
            command |= _person(servers, name, cluster)
    except Rejected as error:
        raise WrongUsage(error.detail) from None
    send_commands(servers, [command])
    doubt = " If it cannot, `namedis rejected` says why." if command["ids"] else ""
    print(f"Sent. A worker applies it to {printable(name)}.{doubt}", file=sys.stderr)
    return 0


def _person(servers: ServerSettings, name: str, cluster: str) -> Record:
    # Imported here, as the other corrections need no Redis and start sooner without it.
    from stream.client.people import person_fields

    return person_fields(servers, name, cluster)
