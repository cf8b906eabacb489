"""`namedis console`: serve the operators' web page."""

import argparse
import os
import re
import signal
import socket
import sys

from stream.cli.options.servers import add_server_options, server_settings
from stream.errors import Failure, WrongUsage

_TOKEN = re.compile(r"[!-~]{16,}")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        metavar="N",
        type=_port,
        default=os.environ.get("NAMEDIS_CONSOLE_PORT") or "8080",
        help="default 8080; 0 takes any free one (NAMEDIS_CONSOLE_PORT)",
    )
    parser.add_argument(
        "--host",
        default=os.environ.get("NAMEDIS_CONSOLE_HOST") or "127.0.0.1",
        help="default 127.0.0.1; any but loopback needs NAMEDIS_CONSOLE_TOKEN "
        "(NAMEDIS_CONSOLE_HOST)",
    )
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    # Imported here, so that `--help` does not wait for the web framework.
    import uvicorn

    from stream.console.app import create_app
    from stream.console.backend import Backend
    from stream.console.guard import is_loopback

    host = arguments.host.strip("[]")
    token = os.environ.get("NAMEDIS_CONSOLE_TOKEN", "").strip()
    if not token and not is_loopback(host):
        raise WrongUsage(f"To listen on {host!r}, set NAMEDIS_CONSOLE_TOKEN to a long secret.")
    if token and not _TOKEN.fullmatch(token):
        raise WrongUsage("NAMEDIS_CONSOLE_TOKEN needs 16 or more ASCII characters, and no spaces.")
    app = create_app(Backend(server_settings(arguments)), token)
    # No access log: it would keep the names that operators looked at, past any `forget`.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, timeout_graceful_shutdown=5
    )
    with _listen(host, arguments.port) as listener:
        # Uvicorn finishes its requests, then raises the signal again for this handler.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        shown = f"[{host}]" if ":" in host else host
        print(f"http://{shown}:{listener.getsockname()[1]}/", flush=True)
        uvicorn.Server(config).run([listener])
    return 0


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise Failure(
            f"Cannot listen: {error.strerror}. Choose another --port or --host."
        ) from None
    # Connections inherit it. Without it each answer waits 40 ms for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
