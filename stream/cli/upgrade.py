"""`namedis upgrade`: migrate what an earlier release has stored."""

import argparse
from contextlib import closing

from stream.cli.listing import counted
from stream.cli.options.servers import add_server_options, server_settings
from stream.deployment.workers import require_stopped
from stream.migrations.upgrade import upgrade
from stream.servers.kafka import connect_admin, kafka_failures
from stream.store.deployment import FORMAT
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    store = Store.open(servers)
    if not store.deployment.unfinished:
        print(f"The state has format {FORMAT} already.")
        return 0
    with closing(connect_admin(servers)) as admin, kafka_failures(servers):
        require_stopped(store.client, admin, servers)
        moved = upgrade(store, admin, servers)
    print(f"Upgraded to format {FORMAT}, and moved {counted(moved, 'name')}. Start the workers.")
    return 0
