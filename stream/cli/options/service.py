"""The flags of the commands that run or recover a deployment."""

import argparse
import os
import sys
from collections.abc import Iterable

from namedis.registry import DEFAULT_METHOD, METHODS
from stream.cli.options.methods import add_settings_option, chosen_settings
from stream.cli.options.servers import add_server_options
from stream.cli.options.values import positive
from stream.deployment.joining import RequestedSettings
from stream.errors import Failure, WrongUsage
from stream.monitoring.health import Health, serve_metrics
from stream.monitoring.logs import start_logging
from stream.recovery.epochs import HIGHEST
from stream.servers.topics import DEFAULT_PARTITIONS

_FORMATS = ("text", "json")
_LEVELS = ("debug", "info", "warning", "error")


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


def add_monitoring_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `start_monitoring` reads."""
    group = parser.add_argument_group(
        "monitoring", "Each is also a variable: --log-format, NAMEDIS_LOG_FORMAT."
    )
    group.add_argument(
        "--metrics-port",
        type=int,
        metavar="PORT",
        default=os.environ.get("NAMEDIS_METRICS_PORT") or None,
        help="serve /metrics, /healthz and /readyz here; 0 takes a free port; default none",
    )
    group.add_argument(
        "--metrics-host",
        metavar="ADDRESS",
        default=os.environ.get("NAMEDIS_METRICS_HOST") or "127.0.0.1",
        help="default 127.0.0.1",
    )
    form, level = os.environ.get("NAMEDIS_LOG_FORMAT"), os.environ.get("NAMEDIS_LOG_LEVEL")
    group.add_argument("--log-format", choices=_FORMATS, default=form or "text")
    group.add_argument("--log-level", choices=_LEVELS, default=level or "info")


def start_monitoring(arguments: argparse.Namespace, health: Health) -> None:
    """Start the logs and, if a port is given, serve it from a thread until the process ends."""
    if arguments.log_format not in _FORMATS:
        raise WrongUsage(f"NAMEDIS_LOG_FORMAT must be one of {', '.join(_FORMATS)}.")
    if arguments.log_level not in _LEVELS:
        raise WrongUsage(f"NAMEDIS_LOG_LEVEL must be one of {', '.join(_LEVELS)}.")
    start_logging(arguments.log_format, arguments.log_level)
    if arguments.metrics_port is not None:
        serve_metrics(arguments.metrics_host, arguments.metrics_port, health)


def add_recovery_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--accept-loss",
        action="store_true",
        help="go on although Kafka no longer has every message that is needed",
    )
    parser.add_argument(
        "--epoch",
        type=_epoch,
        metavar="N",
        help="above any that a consumer has seen; needed only if Kafka's data was lost too",
    )
    add_server_options(parser)


def refuse_loss(arguments: argparse.Namespace, losses: Iterable[str], consequence: str) -> None:
    """Stop unless the operator has accepted what is lost."""
    if not (told := "; ".join(losses)):
        return
    if not arguments.accept_loss:
        raise Failure(
            f"Nothing was changed, because {told}. {consequence} To go on, add --accept-loss."
        )
    print(f"namedis: going on although {told}.", file=sys.stderr)


def _epoch(text: str) -> int:
    if not text.isdecimal() or not 1 < int(text) <= HIGHEST:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 2 to {HIGHEST}")
    return int(text)
