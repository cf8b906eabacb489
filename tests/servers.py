"""Real servers for tests. One that cannot be started is a failure, never a skip."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from deploy.local.servers import LocalStack

KAFKA_IMAGE = "confluentinc/cp-kafka:7.9.0"
REDIS_IMAGE = "redis:7.4"


@dataclass(frozen=True)
class Servers:
    """Values for NAMEDIS_KAFKA and NAMEDIS_REDIS."""

    kafka: str
    redis: str

    @classmethod
    def of(cls, stack: LocalStack) -> "Servers":
        settings = stack.environment()
        return cls(settings["NAMEDIS_KAFKA"], settings["NAMEDIS_REDIS"])


@contextmanager
def provide_servers() -> Iterator[Servers]:
    """Those named in the environment, or else containers, or else the local stack."""
    if os.environ.keys() & {"NAMEDIS_TEST_KAFKA", "NAMEDIS_TEST_REDIS"}:
        yield Servers(os.environ["NAMEDIS_TEST_KAFKA"], os.environ["NAMEDIS_TEST_REDIS"])
    elif _docker_answers():
        with _containers() as servers:
            yield servers
    else:
        with throwaway_stack() as stack:
            stack.up()
            yield Servers.of(stack)


@contextmanager
def throwaway_stack(**kinds: bool) -> Iterator[LocalStack]:
    """A stack, not yet started, for a test that kills or reconfigures servers."""
    with tempfile.TemporaryDirectory(prefix="namedis-stack-") as folder:
        stack = LocalStack(Path(folder), **kinds)
        try:
            yield stack
        finally:
            stack.kill()


def _docker_answers() -> bool:
    import docker

    try:
        with closing(docker.from_env(timeout=5)) as client:
            return bool(client.ping())
    except (docker.errors.DockerException, OSError):
        return False


@contextmanager
def _containers() -> Iterator[Servers]:
    from testcontainers.community.kafka import KafkaContainer
    from testcontainers.community.redis import RedisContainer

    kafka = (
        KafkaContainer(KAFKA_IMAGE)
        .with_kraft()
        .with_env("KAFKA_MESSAGE_MAX_BYTES", str(16 << 20))
        .with_env("KAFKA_GROUP_MIN_SESSION_TIMEOUT_MS", "1000")
        .with_env("KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR", "1")
        .with_env("KAFKA_TRANSACTION_STATE_LOG_MIN_ISR", "1")
    )
    redis = RedisContainer(REDIS_IMAGE).with_command(
        "redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction"
    )
    with kafka, redis:
        address = f"{redis.get_container_host_ip()}:{redis.get_exposed_port(redis.port)}"
        yield Servers(kafka.get_bootstrap_server(), f"redis://{address}/0")
