"""Whether a process makes progress, and the port that serves that and the metrics."""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterable
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, make_server

from prometheus_client.exposition import ThreadingWSGIServer, make_wsgi_app

from stream.errors import Failure
from stream.monitoring import metrics

log = logging.getLogger(__name__)


class Health:
    """A process is live while it reports progress, and ready while nothing holds it up.

    Waiting out an outage counts as live, since a restart would not help.
    """

    def __init__(self, patience: float = 60, clock: Callable[[], float] = time.monotonic) -> None:
        self._patience = patience
        self._clock = clock
        self._progressed = clock()
        self._started = False
        self._troubles: dict[str, str] = {}

    def progress(self) -> None:
        """Note that work got done, or that there was none to do."""
        self._progressed = self._clock()
        self._started = True

    def trouble(self, subject: str, sentence: str) -> None:
        """Note what the process is waiting for. Only the first time is logged."""
        self._progressed = self._clock()
        if subject not in self._troubles:
            log.warning(sentence)
        self._troubles[subject] = sentence

    def recovered(self, subject: str) -> None:
        if self._troubles.pop(subject, None):
            log.info(f"{subject} works again.")

    @property
    def stall(self) -> str:
        """Why the process should be restarted, or nothing."""
        silence = self._clock() - self._progressed
        return f"No progress for {silence:.0f} s." if silence > self._patience else ""

    @property
    def problem(self) -> str:
        """Why the process is not ready, or nothing."""
        waiting = " ".join(list(self._troubles.values()))
        return self.stall or waiting or ("" if self._started else "Starting.")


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
