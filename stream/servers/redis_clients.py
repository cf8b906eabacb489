"""redis-py's three kinds of client, each set up to follow a failover or a move of slots."""

from typing import Any, cast
from urllib.parse import parse_qs, urlencode, urlsplit

from redis import Redis, RedisCluster, exceptions
from redis.cluster import PRIMARY, ClusterNode
from redis.connection import Connection, SSLConnection, parse_url
from redis.sentinel import Sentinel


def without_service(url: str) -> tuple[str, str]:
    """The URL without its `sentinel` option, and the service that the option names."""
    address, _, query = url.partition("?")
    options = parse_qs(query)
    service = options.pop("sentinel", [""])[0]
    return f"{address}?{urlencode(options, doseq=True)}", service


def direct_client(url: str, options: dict[str, Any]) -> Redis:
    client = Redis.from_url(url, **options)
    pool = client.connection_pool
    pool.connection_class = type("Connection", (_LeavesReplicas, pool.connection_class), {})
    return client


def sentinel_client(url: str, service: str, options: dict[str, Any]) -> Redis:
    parts = urlsplit(url)
    login, at, hosts = parts.netloc.rpartition("@")
    urls = [parts._replace(netloc=login + at + host).geturl() for host in hosts.split(",")]
    given: list[Any] = [cast(Any, parse_url)(each) for each in urls]
    addresses = [(each.pop("host"), each.pop("port", 26379)) for each in given]
    secure = given[0].pop("connection_class", None) is SSLConnection
    options = options | given[0] | ({"ssl": True} if secure else {})
    asking = {key: value for key, value in options.items() if key != "db"} | {"socket_timeout": 2}
    sentinels: Any = cast(Any, Sentinel)(addresses, sentinel_kwargs=asking, **options)
    return cast(Redis, sentinels.master_for(service))


class _LeavesReplicas(Connection):
    """Hangs up on a server that has become a replica: its address may lead to the new primary."""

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
