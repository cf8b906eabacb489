"""`namedis rebuild`: build the state again from the documents topic, in a new epoch."""

import argparse

from stream.cli.listing import counted
from stream.cli.options.inputs import add_mapping_option
from stream.cli.options.servers import server_settings
from stream.cli.options.service import (
    add_deployment_options,
    add_recovery_options,
    refuse_loss,
    requested_settings,
)
from stream.cli.reporting import track
from stream.recovery import repartition
from stream.recovery.epoch_change import open_epoch_change
from stream.recovery.rebuild.command import losses, rebuild, wanted_deployment

_CONSEQUENCE = "The new state would lack the documents and judgements that are gone from it."


def configure(parser: argparse.ArgumentParser) -> None:
    add_deployment_options(
        parser, "What is left out stays. A new partition count alone needs no old messages."
    )
    parser.add_argument(
        "--discover",
        action="store_true",
        help="turn discovery on, for all that the documents topic holds",
    )
    add_mapping_option(parser)
    add_recovery_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    requested = requested_settings(arguments)
    with open_epoch_change(servers, arguments.epoch) as epoch_change:
        wanted = wanted_deployment(epoch_change, requested, arguments.discover)
        if repartition.is_enough(epoch_change, wanted):
            moved = repartition.repartition(epoch_change, wanted, arguments.mapping)
            names, count = counted(moved.names, "name"), counted(wanted.partitions, "partition")
            print(
                f"Moved {names} to {count} in epoch {wanted.epoch}. Start the workers, and back up."
            )
            return 0
        refuse_loss(arguments, losses(epoch_change), _CONSEQUENCE)
        done = rebuild(epoch_change, wanted, arguments.mapping, track)
    print(
        f"Rebuilt from {counted(done.messages, 'message')} ({done.rejected:,} rejected) in epoch "
        f"{done.epoch}, with the method {wanted.method} and "
        f"{counted(wanted.partitions, 'partition')}. Start the workers: they publish every name."
    )
    return 0
