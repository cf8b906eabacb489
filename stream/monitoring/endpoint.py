"""The flags for logs and monitoring, and the port that serves metrics and probes."""

import argparse
import logging
import os
import socket
import threading
from collections.abc import Iterable
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server

from prometheus_client.exposition import ThreadingWSGIServer, make_wsgi_app

from stream.errors import Failure, WrongUsage
from stream.monitoring import metrics
from stream.monitoring.health import Health
from stream.monitoring.logs import start_logging

_FORMATS = ("text", "json")
_LEVELS = ("debug", "info", "warning", "error")
log = logging.getLogger(__name__)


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


def serve_metrics(host: str, port: int, health: Health) -> None:
    """Serve the routes from a thread until the process ends."""
    metrics.READY.set_function(lambda: not health.problem)
    kind = _Ipv6Server if ":" in host else ThreadingWSGIServer
    try:
        server = make_server(host.strip("[]"), port, _Routes(health), kind, _QuietHandler)
    except (OSError, OverflowError) as error:
        raise Failure(f"Cannot serve metrics on {host}:{port}: {error}") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    shown = f"[{host.strip('[]')}]" if ":" in host else host
    log.info(f"Serving /metrics, /healthz and /readyz on http://{shown}:{server.server_port}")


class _Ipv6Server(ThreadingWSGIServer):
    address_family = socket.AF_INET6

    def server_bind(self) -> None:
        # So that `::` takes IPv4 too.
        self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        super().server_bind()


class _Routes:
    def __init__(self, health: Health) -> None:
        self._health = health
        self._metrics: Any = make_wsgi_app()

    def __call__(self, request: dict[str, Any], respond: Any) -> Iterable[bytes]:
        path = request["PATH_INFO"]
        if path == "/metrics":
            return list(self._metrics(request, respond))
        if path in ("/healthz", "/readyz"):
            text = self._health.stall if path == "/healthz" else self._health.problem
            status = "503 Service Unavailable" if text else "200 OK"
        else:
            status, text = "404 Not Found", "Try /metrics, /healthz or /readyz."
        respond(status, [("Content-Type", "text/plain; charset=utf-8")])
        return [f"{text or 'ok'}\n".encode()]


class _QuietHandler(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: Any) -> None:
        log.debug(format, *args)
