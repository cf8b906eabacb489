"""A Kafka and a Redis of the run's own, and the network that leads to them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from threading import Lock

from redis import Redis

from deploy.local.servers import LocalStack
from stream.servers.redis import ERRORS
from tests.faults.network import Network
from tests.servers import throwaway_stack


@dataclass(frozen=True)
class Breakable:
    stack: LocalStack
    network: Network
    kafka_turn: Lock = field(default_factory=Lock)
    redis_turn: Lock = field(default_factory=Lock)
    network_turn: Lock = field(default_factory=Lock)

    def redis_roles(self) -> list:
        """The primary, then the replica if there is one."""
        return sorted(self.stack.redis_nodes, key=lambda node: role_of(node) != b"master")


def role_of(node) -> bytes:
    try:
        with closing(Redis.from_url(node.url())) as client:
            return client.role()[0]
    except ERRORS:
        return b""


@contextmanager
def breakable_servers(replicated: bool) -> Iterator[Breakable]:
    with throwaway_stack(replicated=replicated) as stack:
        stack.up()
        ports = {
            "Kafka": [each.port for each in stack.brokers],
            "Redis": [each.port for each in (*stack.redis_nodes, *stack.sentinels)],
        }
        with closing(Network(ports)) as network:
            yield Breakable(stack, network)
