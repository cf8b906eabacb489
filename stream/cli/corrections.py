"""`same`, `different`, `unsure`, `delete`, `forget` and `allow`: one message through Kafka."""

import argparse
import os
import sys

from namedis.commands import checked_across
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from namedis.persons.reading import check_across
from namedis.text.folding import well_formed
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.watch_changes import tell_of_reversal
from stream.client.producer import person_fields
from stream.errors import WrongUsage
from stream.messages.decoding import Record
from stream.messages.sending import send_commands
from stream.settings import ServerSettings
from stream.store.reader import Store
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
            parser.add_argument(
                "--cluster", metavar="ID", help="only this person, under all their names"
            )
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
            other = parser.add_mutually_exclusive_group()
            other.add_argument("--watch", metavar="ID", help="judge a document against this watch")
            other.add_argument("--other-name", metavar="NAME", help="the second document's name")
            parser.add_argument(
                "--by", default=os.environ.get("USER", ""), help="who says so; default $USER"
            )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    command: Record = {"op": arguments.command} | {f: vars(arguments).get(f) for f in _FIELDS}
    try:
        is_nameless = arguments.command == "delete" and not arguments.name.strip()
        names, commands = [] if is_nameless else [checked_name(arguments.name)], [command]
        if (cluster := vars(arguments).get("cluster")) is not None:
            person = person_fields(servers, names[0], cluster)
            commands = [command | {"cluster": None} | fields for fields in person]
            names = [str(each["name"]) for each in commands]
        elif (other := vars(arguments).get("other_name")) is not None:
            names.append(checked_name(other))
            _check_across(servers, arguments.command, names, arguments.ids)
            command |= {"name": None, "names": names}
    except Rejected as error:
        raise WrongUsage(error.detail) from None
    if watch := vars(arguments).get("watch"):
        tell_of_reversal(servers, names[0], well_formed(watch), arguments.ids[0], arguments.command)
    send_commands(servers, commands)
    doubt = " If it cannot, `namedis rejected` says why." if command["ids"] else ""
    whom = printable(", ".join(dict.fromkeys(names))) or "all the names that the document reached"
    print(f"Sent. A worker applies it to {whom}.{doubt}", file=sys.stderr)
    return 0


def _check_across(servers: ServerSettings, op: str, names: list[str], ids: list[str]) -> None:
    """No one worker sees both names, so a contradiction is refused here."""
    judgement = checked_across(op, {"names": names, "ids": ids})
    # A document that is not stored yet may be on its way.
    resolver = Store.open(servers).resolver()
    stored = all(id in resolver.state(name).numbers for name, id in zip(names, ids, strict=True))
    if stored and names[0] != names[1]:
        check_across(resolver, judgement)
