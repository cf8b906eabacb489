import logging
import re
from http.client import HTTPConnection

import pytest

from stream.monitoring.endpoint import serve_metrics
from stream.monitoring.health import Health


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_the_probes_are_served_over_either_version_of_ip(host, caplog):
    with caplog.at_level(logging.INFO, "stream"):
        serve_metrics(host, 0, Health())
    connection = HTTPConnection(host, int(re.search(r":(\d+)$", caplog.messages[-1])[1]))
    connection.request("GET", "/healthz")
    assert connection.getresponse().read() == b"ok\n"
    connection.close()
