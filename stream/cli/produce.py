"""`namedis produce`: send documents to Kafka."""

import argparse
import sys
from dataclasses import replace
from functools import cache

from namedis.clusters.inputs import Decide, Unwatch, Watch
from namedis.documents import Document
from namedis.errors import Rejected
from stream.cli.options.inputs import add_inputs, read_options
from stream.cli.options.servers import add_server_options, server_settings
from stream.cli.options.values import positive
from stream.cli.reporting import Problems, track
from stream.errors import Failure
from stream.messages.sending import TIMEOUT_SECONDS, encode_command, open_sender
from stream.readers.entries import Problem
from stream.readers.messages import read_messages
from stream.readers.sources import check_inputs
from stream.servers.clients import Headers
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store


def configure(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--no-key",
        dest="keyed",
        action="store_false",
        help="spread each name over all partitions, in no order",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=positive,
        default=TIMEOUT_SECONDS,
        help=f"how long to wait for Kafka to confirm a message; default {TIMEOUT_SECONDS}",
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = server_settings(arguments)
    options = replace(read_options(arguments), has_watches=cache(lambda: _has_watches(settings)))
    check_inputs(arguments.inputs)
    problems = Problems()
    with open_sender(settings, problems.reject, arguments.timeout) as sender:
        barrier: Headers | None = None
        for message in track(read_messages(arguments.inputs, options), "Sending"):
            if isinstance(message, Problem):
                problems.report(message)
                continue
            try:
                if isinstance(message.incoming, Document):
                    key, value = (message.name or message.incoming.id).encode(), message.encoded()
                    headers, barrier = sender.document_headers(message.name), None
                else:
                    # A command takes effect after the documents that were sent before it.
                    key, value = encode_command(message.record)
                    headers = barrier = barrier or sender.barrier()
                    if isinstance(message.incoming, Decide):
                        headers = sender.decision_headers()
                    if isinstance(message.incoming, Watch | Unwatch):
                        sender.note_watch()
                sender.send(message.origin, key if arguments.keyed else None, value, headers)
            except Rejected as error:
                problems.reject(message.origin, error)
    rejected = f"; {problems.count:,} could not be used" if problems.count else ""
    print(f"Sent {sender.delivered:,} to {settings.topic('documents')}{rejected}.", file=sys.stderr)
    return problems.status()


def _has_watches(settings: ServerSettings) -> bool:
    """If Redis cannot be reached, or holds no deployment yet, the workers are left to decide."""
    try:
        store = Store.open(settings)
        with store.client, redis_failures(settings):
            return store.deployment.discover or store.routes.have_been_used()
    except Failure:
        return True
