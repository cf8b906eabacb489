"""`namedis export`: print the clusters in Redis."""

import argparse
from collections.abc import Iterator
from typing import Any

from namedis.clustering.caches import LiveName
from namedis.clustering.publishing import snapshot
from namedis.clustering.state import NameState
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from stream.cli.listing import json_line
from stream.cli.server_options import add_server_options, server_settings
from stream.errors import Failure, WrongUsage
from stream.servers.redis import redis_failures
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="default: every name")
    parser.add_argument(
        "--snapshot", action="store_true", help="print messages as the clusters topic has them"
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    try:
        only = None if arguments.name is None else checked_name(arguments.name)
    except Rejected as rejected:
        raise WrongUsage(rejected.detail) from None
    store = Store.open(servers)
    lines = _snapshot if arguments.snapshot else _memberships
    with redis_failures(servers):
        if only and not store.head(only).version:
            raise Failure(f"There is no name {only!r}. `namedis names` lists them.")
        for name in [only] if only else store.directory.names():
            for line in lines(store, name):
                print(json_line(line))
    return 0


def _memberships(store: Store, name: str) -> Iterator[dict[str, Any]]:
    light = store.load_light(name)
    for number, cluster in light.stored.clusters.items():
        yield {"name": name, "id": light.ids[number], "cluster": cluster}


def _snapshot(store: Store, name: str) -> Iterator[dict[str, Any]]:
    for update in snapshot(LiveName(NameState(name, store.load(name)))):
        yield update.message()
