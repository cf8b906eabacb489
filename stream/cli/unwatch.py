"""`namedis unwatch`: remove a watch."""

import argparse
import sys

from namedis.text.folding import well_formed
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.watch_changes import add_timeout_option, wait_for_workers
from stream.errors import Failure
from stream.messages.sending import send_commands
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    add_timeout_option(parser)
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers, id = server_settings(arguments), well_formed(arguments.id)
    (watch,) = Store.open(servers).watches.get([id])
    # It is sent even for an unknown id, since that watch may still be on its way.
    send_commands(servers, [{"op": "unwatch", "id": id}])
    if watch is None:
        raise Failure(f"There is no watch with the id {id!r}. `namedis watches` lists them.")

    def still_held(store: Store, names: list[str]) -> list[str]:
        held = any(store.watches.copies([(name, id) for name in names]))
        return names if held or store.watches.get([id])[0] else []

    wait_for_workers(servers, watch.names, still_held, arguments.timeout)
    print("Removed. The documents that it brought stay.", file=sys.stderr)
    return 0
