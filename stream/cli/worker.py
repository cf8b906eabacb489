"""`namedis worker`: run the read and assign stages."""

import argparse
import asyncio
import logging
import os
import signal
import sys
import threading
from contextlib import suppress

from aiokafka.errors import KafkaError

from stream.cli.options.inputs import add_mapping_option
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.options.service import (
    add_deployment_options,
    add_monitoring_options,
    requested_settings,
    start_monitoring,
)
from stream.cli.options.values import positive
from stream.deployment.joining import join
from stream.errors import Failure
from stream.monitoring.health import Health
from stream.servers.kafka import connect_admin, kafka_failures
from stream.servers.redis import ERRORS, connect_redis, redis_failures
from stream.store.heartbeats import leave
from stream.worker.interpreter import tune_interpreter
from stream.worker.setup import Setup
from stream.worker.worker import Worker

_DEFAULT_CACHE_MB = 140
"""With it full, a worker stays under 450 MB."""
_EXIT_SECONDS = 4
log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add_deployment_options(parser, "The first worker fixes these. Later ones may leave them out.")
    parser.add_argument(
        "--cache-mb",
        type=positive,
        metavar="MB",
        default=os.environ.get("NAMEDIS_CACHE_MB") or _DEFAULT_CACHE_MB,
        help=f"memory for names; default {_DEFAULT_CACHE_MB} (NAMEDIS_CACHE_MB)",
    )
    add_mapping_option(parser)
    add_monitoring_options(parser)
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    requested = requested_settings(arguments)
    health = Health()
    start_monitoring(arguments, health)
    # Until the event loop takes the signal over, there is nothing to finish.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    client = connect_redis(servers)
    admin = connect_admin(servers, request_timeout_ms=10_000)
    with kafka_failures(servers):
        store, topics = join(servers, client, admin, requested)
    deployment = store.deployment
    log.info(f"Joining {servers.prefix}: method {deployment.method}, epoch {deployment.epoch}.")
    setup = Setup(servers, store, topics, admin, arguments.mapping, arguments.cache_mb << 20)
    status = _work(setup, health)
    # A thread that waits for a server which is away, or works on a name, must not keep the process.
    threading.Timer(_EXIT_SECONDS, os._exit, [status]).start()
    with suppress(*ERRORS):
        leave(client, servers.prefix)
    logging.shutdown()
    os._exit(status)


def _work(setup: Setup, health: Health) -> int:
    async def work() -> None:
        await Worker(setup, health).run()

    tune_interpreter()
    try:
        with redis_failures(setup.servers):
            asyncio.new_event_loop().run_until_complete(work())
    except Failure as failure:
        log.error(str(failure))
    except KafkaError as error:
        log.error(f"Kafka at {setup.servers.kafka} failed: {error}")
    except Exception:
        log.exception("The worker failed. What it had not finished will be done again.")
    else:
        log.info("Stopped.")
        return 0
    return 1
