"""A Redis that is full or away is waited out."""

import asyncio
import re
from urllib.error import HTTPError
from urllib.request import urlopen

from redis import exceptions

from stream.monitoring.health import Health
from stream.worker.outages import Outages
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, follow, wait_until
from tests.stream.pages import page


def status(worker, path):
    address = re.search(r"http://127\.0\.0\.1:\d+", worker.log)[0]
    try:
        with urlopen(address + path, timeout=30) as response:
            return response.status
    except HTTPError as error:
        return error.code


def test_a_wait_that_is_given_up_ends_the_outage():
    outages = Outages(Health())

    def away():
        raise exceptions.ConnectionError

    async def give_up():
        waiting = asyncio.create_task(outages.redis(away))
        while not outages.ongoing:
            await asyncio.sleep(0.01)
        waiting.cancel()
        await asyncio.wait([waiting])

    asyncio.run(give_up())
    assert not outages.ongoing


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
