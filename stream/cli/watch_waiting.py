"""Wait until the workers have applied watches, or their removal."""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from stream.cli.input_options import positive
from stream.errors import Failure
from stream.servers.redis import connect_redis, redis_failures
from stream.settings import ServerSettings
from stream.store.deployment import read_deployment
from stream.store.reader import Store

_ASKED_AT_ONCE = 500
_POLL_SECONDS, _NOTICE_SECONDS = 0.1, 5

Item = TypeVar("Item")


def add_timeout_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=positive,
        default=60,
        help="stop waiting when the workers have applied nothing for so long; default 60",
    )


def wait_for_workers(
    servers: ServerSettings,
    items: Sequence[Item],
    pending: Callable[[Store, list[Item]], list[Item]],
    timeout: int,
) -> None:
    """Ask Redis about a few items at a time, until `pending` returns none of them."""
    waiting, store = list(reversed(items)), None
    progressed, noticed = time.monotonic(), False
    with redis_failures(servers):
        client = connect_redis(servers)
        while waiting:
            # The first worker makes the deployment, and may not have started yet.
            store = store or (
                Store.open(servers) if read_deployment(client, servers.prefix) else None
            )
            asked = waiting[-_ASKED_AT_ONCE:]
            late = waiting[-_ASKED_AT_ONCE:] = pending(store, asked) if store else asked
            if len(late) < len(asked):
                progressed = time.monotonic()
            idle = time.monotonic() - progressed
            if idle > timeout:
                raise Failure(
                    f"Kafka has it, but no worker has applied it in {timeout} s. It takes effect "
                    "when one does; see `namedis status`."
                )
            if idle > _NOTICE_SECONDS and not noticed:
                noticed = True
                print("Waiting for a worker…", file=sys.stderr)
            time.sleep(_POLL_SECONDS * bool(late))
