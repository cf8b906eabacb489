"""Clients for one address and for a cluster, set up to follow a failover or a move of slots."""

from typing import Any, cast

from redis import Redis, RedisCluster, exceptions
from redis.cluster import PRIMARY, ClusterNode
from redis.connection import AbstractConnection


def direct_client(url: str, options: dict[str, Any]) -> Redis:
    client = Redis.from_url(url, **options)
    pool = client.connection_pool
    pool.connection_class = type("Connection", (_LeavesReplicas, pool.connection_class), {})
    return client


class _LeavesReplicas(AbstractConnection):
    """Hangs up on a server that has become a replica: its address may lead to the new primary.

    It is mixed into the class that the URL chose, and leaves TCP, TLS or a Unix socket to that.
    """

    def read_response(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().read_response(*arguments, **options)
        except exceptions.ReadOnlyError as error:
            cast(Any, self).disconnect()
            raise exceptions.ConnectionError(f"The server is now a replica ({error})") from None


def cluster_client(url: str, options: dict[str, Any]) -> Redis:
    # The configured address is kept, as it may lead to the nodes when all of theirs have changed.
    cluster: Any = RedisCluster.from_url(url, dynamic_startup_nodes=False, **options)
    nodes, known = cluster.nodes_manager, cluster.nodes_manager.get_node

    def get_node(host: str | None = None, port: int | None = None, node_name: Any = None) -> Any:
        """The client lists only nodes that own a slot, but ASK can name one that is to get one."""
        node = known(host, port, node_name)
        if node is None and host and port:
            node = cast(Any, ClusterNode)(host, port, PRIMARY)
            nodes.nodes_cache[node.name] = node
        return node

    nodes.get_node = get_node
    return cast(Redis, cluster)
