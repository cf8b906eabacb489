"""The flags for logs, metrics and probes."""

import argparse
import os

from stream.errors import WrongUsage
from stream.monitoring.endpoint import serve_metrics
from stream.monitoring.health import Health
from stream.monitoring.logs import start_logging

_FORMATS = ("text", "json")
_LEVELS = ("debug", "info", "warning", "error")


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
