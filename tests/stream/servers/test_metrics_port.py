import logging
import re
import socket
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest
import yaml

from stream.monitoring.health import Health, serve_metrics

COMPOSE = yaml.safe_load((Path(__file__).parents[3] / "docker-compose.yml").read_text())["services"]


def serve(host, caplog):
    """Returns the port."""
    health = Health()
    health.progress()
    with caplog.at_level(logging.INFO, "stream"):
        serve_metrics(host, 0, health)
    return int(re.search(r":(\d+)$", caplog.messages[-1])[1])


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_the_probes_are_served_over_either_version_of_ip(host, caplog):
    connection = HTTPConnection(host, serve(host, caplog))
    connection.request("GET", "/healthz")
    assert connection.getresponse().read() == b"ok\n"
    connection.close()


@pytest.mark.parametrize("service", ["worker", "console"])
def test_the_health_checks_of_compose_pass_a_proxy_by(service, caplog):
    port = serve("127.0.0.1", caplog)
    *_, script = COMPOSE[service]["healthcheck"]["test"]
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = {"http_proxy": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        script = re.sub(r":\d{4}/", f":{port}/", script)
        assert subprocess.run([sys.executable, "-c", script], env=proxy).returncode == 0
