"""`namedis produce`: send documents to Kafka."""

import argparse
import sys

from namedis.errors import Rejected
from stream.cli.input_options import add_inputs, positive, read_options
from stream.cli.problems import Problems
from stream.cli.progress import track
from stream.cli.server_options import add_server_options, server_settings
from stream.messages.sending import TIMEOUT_SECONDS, open_sender
from stream.readers.entries import Problem
from stream.readers.messages import read_messages
from stream.readers.sources import check_inputs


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
    options = read_options(arguments)
    check_inputs(arguments.inputs)
    problems = Problems()
    with open_sender(settings, problems.reject, arguments.timeout) as sender:
        for message in track(read_messages(arguments.inputs, options), "Sending"):
            if isinstance(message, Problem):
                problems.report(message)
                continue
            key = message.name.encode() if arguments.keyed else None
            try:
                sender.send(message.origin, key, message.encoded())
            except Rejected as error:
                problems.reject(message.origin, error)
    rejected = f"; {problems.count:,} could not be used" if problems.count else ""
    print(f"Sent {sender.delivered:,} to {settings.topic('documents')}{rejected}.", file=sys.stderr)
    return problems.status()
