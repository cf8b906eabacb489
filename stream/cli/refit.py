"""`namedis refit`: run the periodic worker."""

import argparse
import logging
import math
import os
import signal
from contextlib import closing

from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.options.service import add_monitoring_options, start_monitoring
from stream.monitoring.health import Health
from stream.refit.cycle import Cycles
from stream.refit.names import Stopping
from stream.refit.once import run_once
from stream.refit.schedule import beating, run_cycles
from stream.servers.kafka import close_producer, connect_admin, connect_producer, kafka_failures
from stream.servers.redis import connect_redis
from stream.store.deployment import read_deployment
from stream.store.reader import Store

log = logging.getLogger(__name__)

_NICENESS = 10
"""A refit can wait, and documents cannot: workers on the same host come first."""
_TIMES = {
    "interval": (60, "between the starts of two cycles"),
    "budget": (600, "for one name; a refit that takes longer proposes nothing"),
    "timeout": (600, "after which --once gives up"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--once",
        action="store_true",
        help="wait for the messages sent so far, refit what is due, and wait until it is applied",
    )
    for name, (default, meaning) in _TIMES.items():
        variable = f"NAMEDIS_REFIT_{name.upper()}"
        parser.add_argument(
            f"--{name}",
            type=_seconds,
            metavar="SECONDS",
            default=os.environ.get(variable) or default,
            help=f"{meaning}; default {default} ({variable})",
        )
    add_monitoring_options(parser)
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    health = Health(patience=300)
    start_monitoring(arguments, health)
    client = connect_redis(servers)
    with kafka_failures(servers):
        read_deployment(client, servers.prefix)  # Refuses a newer format before any write.
        store = Store.open(servers) if arguments.once else None
        producer = connect_producer(servers)
        cycles = Cycles(client, servers.prefix, producer, arguments.budget, health)
        signal.signal(signal.SIGTERM, lambda *_: cycles.stop.set())
        try:
            with beating(cycles, client, servers.prefix, health), closing(cycles):
                if store:
                    with closing(connect_admin(servers)) as admin:
                        run_once(cycles, store, admin, servers, arguments.timeout)
                else:
                    os.nice(_NICENESS)
                    run_cycles(cycles, client, servers, arguments.interval, health)
        except Stopping:
            log.info("Stopped.")
            return 1 if arguments.once else 0
        finally:
            close_producer(producer)
    return 0


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return seconds
