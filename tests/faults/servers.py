"""A Kafka and a Redis of the run's own, each behind a proxy, or else replicated."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from deploy.local.servers import LocalStack
from deploy.local.servers.kafka import Kafka
from deploy.local.servers.ports import Ports
from tests.faults.proxy import HOST, Proxy
from tests.servers import Servers, throwaway_stack


class _ProxiedKafka(Kafka):
    """Clients go where a broker tells them to, so it must advertise the proxy."""

    proxy: Proxy

    def _listeners(self) -> dict[str, str]:
        advertised = f"PLAINTEXT://{HOST}:{self.proxy.port}"
        return super()._listeners() | {"advertised.listeners": advertised}


@dataclass(frozen=True)
class Breakable:
    stack: LocalStack
    kafka_proxy: Proxy | None = None
    redis_proxy: Proxy | None = None
    kafka_turn: Lock = field(default_factory=Lock)
    redis_turn: Lock = field(default_factory=Lock)

    @property
    def addresses(self) -> Servers:
        if not self.kafka_proxy:
            return Servers(*self.stack.environment().values())
        return Servers(f"{HOST}:{self.kafka_proxy.port}", f"redis://{HOST}:{self.redis_proxy.port}")


@contextmanager
def replicated_servers() -> Iterator[Breakable]:
    with TemporaryDirectory(prefix="namedis-stack-") as folder:
        stack = LocalStack(Path(folder), replicated=True)
        try:
            stack.up()
            yield Breakable(stack)
        finally:
            stack.kill()


@contextmanager
def breakable_servers() -> Iterator[Breakable]:
    with throwaway_stack() as stack:
        stack.kafka = _ProxiedKafka(stack.folder, Ports(stack.folder), None)
        with closing(Proxy(stack.kafka.port)) as kafka, closing(Proxy(stack.redis.port)) as redis:
            stack.kafka.proxy = kafka
            stack.up()
            yield Breakable(stack, kafka, redis)
