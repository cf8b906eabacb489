"""The flags for what a deployment fixes: its method, settings and partitions."""

import argparse
import os

from namedis.registry import DEFAULT_METHOD, METHODS
from stream.cli.input_options import positive
from stream.cli.method_options import add_settings_option, chosen_settings
from stream.deployment.joining import RequestedSettings
from stream.servers.topics import DEFAULT_PARTITIONS


def add_deployment_options(parser: argparse.ArgumentParser, description: str) -> None:
    """Add the flags that `requested_settings` reads."""
    group = parser.add_argument_group("deployment", description)
    group.add_argument("--method", choices=METHODS, help=f"at first {DEFAULT_METHOD}")
    add_settings_option(group)
    group.add_argument(
        "--partitions",
        type=positive,
        metavar="N",
        default=os.environ.get("NAMEDIS_PARTITIONS") or None,
        help=f"of the topics that are made, and so the most workers; at first {DEFAULT_PARTITIONS} "
        "(NAMEDIS_PARTITIONS)",
    )


def requested_settings(arguments: argparse.Namespace) -> RequestedSettings:
    """What was asked for, with `None` for what was left out."""
    settings = chosen_settings(arguments) if arguments.settings else None
    return RequestedSettings(arguments.method, settings, arguments.partitions)
