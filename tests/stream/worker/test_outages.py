"""A Redis that is full or away is waited out."""

import re
from contextlib import nullcontext
from urllib.error import HTTPError
from urllib.request import urlopen

import aiokafka.errors
import kafka.errors
import pytest

from stream.monitoring.health import Health
from stream.worker.setup import outages
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, follow, wait_until
from tests.stream.pages import page
from tests.stream.worker.stepping import SteppedClock


def status(worker, path):
    address = re.search(r"http://127\.0\.0\.1:\d+", worker.log)[0]
    try:
        with urlopen(address + path, timeout=30) as response:
            return response.status
    except HTTPError as error:
        return error.code


@pytest.mark.parametrize(
    ("error", "passes"),
    [
        (aiokafka.errors.for_code(13)(), True),
        (aiokafka.errors.UnknownTopicOrPartitionError(), True),
        (kafka.errors.UnknownTopicOrPartitionError(), True),
        (kafka.errors.KafkaConnectionError(), True),
        (aiokafka.errors.TopicAuthorizationFailedError(), False),
    ],
)
def test_a_call_is_repeated_only_while_its_error_can_pass(error, passes):
    health, clock, errors = Health(), SteppedClock(), [error] * 8
    _, outage = outages(health, clock)

    def call():
        if errors:
            raise errors.pop()
        return health.problem

    with nullcontext() if passes else pytest.raises(type(error)):
        assert outage.retry(call).startswith("Waiting for Kafka")
    assert clock.slept == pytest.approx(9.1 if passes else 0)
    assert not outage.ongoing
    assert "Kafka" not in health.problem


def test_a_worker_waits_for_redis_and_says_so(servers, tmp_path):
    with throwaway_stack() as stack:
        stack.redis.start()
        with Deployment(Servers(servers.kafka, stack.redis.url()), tmp_path) as deployment:
            worker = deployment.worker("--metrics-port", 0, "--partitions", 2)
            deployment.send([page(0)])
            deployment.settle()

            deployment.redis.config_set("maxmemory", 1)
            deployment.send([page(1)])
            worker.wait_for("Waiting for Redis (OutOfMemoryError")
            assert (status(worker, "/healthz"), status(worker, "/readyz")) == (200, 503)
            assert len(deployment.export()) == 1
            deployment.redis.config_set("maxmemory", 0)
            wait_until(lambda: status(worker, "/readyz") == 200)

            stack.redis.kill()
            deployment.send([page(2)])
            worker.wait_for("Waiting for Redis (ConnectionError")
            stack.redis.start()
            deployment.settle()
            assert len(deployment.export()) == 3
            assert follow(deployment.updates()) == deployment.export()

            stack.redis.kill()
            deployment.send([page(3)])
            worker.wait_for("Waiting for Redis (ConnectionError", times=2)
            assert worker.stop() == 0
            stack.redis.start()
