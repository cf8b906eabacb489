"""A client for one Redis server, a Redis Cluster, or the primary that Sentinels name."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from more_itertools import chunked
from redis import Redis, RedisCluster, exceptions
from redis.backoff import ConstantBackoff
from redis.cluster import PRIMARY, ClusterNode
from redis.connection import AbstractConnection
from redis.retry import Retry

from stream.errors import Failure, WrongUsage
from stream.servers.sentinels import sentinel_client, without_service
from stream.settings import ServerSettings

ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)
"""Everything that the client raises."""

_PASSING = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.OutOfMemoryError,
    exceptions.ReadOnlyError,
    # A script is loaded and then called, and a failover can come in between.
    exceptions.NoScriptError,
    exceptions.TryAgainError,
    exceptions.AskError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
)
_PASSING_REPLIES = ("BUSY ", "MISCONF ", "NOREPLICAS ", "UNBLOCKED ", "WAIT cannot be used")


def connect_redis(settings: ServerSettings, timeout: float = 30) -> Redis:
    """Connect, or fail in one line. Replies are bytes, and threads may share the client.

    A cluster's client has the same commands, and is typed as the plain one.
    """
    options: dict[str, Any] = {
        "socket_connect_timeout": 5,
        "socket_timeout": timeout,
        "protocol": 2,
        # Enough to replace a connection that has gone stale; callers wait out real outages.
        "retry": Retry(ConstantBackoff(0.05), 2),
    }
    if settings.redis_password:
        options["password"] = settings.redis_password
    if settings.redis_ca:
        options["ssl_ca_certs"] = settings.redis_ca
    url, service = without_service(settings.redis)
    with redis_failures(settings):
        try:
            client = (
                sentinel_client(url, service, options) if service else direct_client(url, options)
            )
            server = _hello(client)
        except (TypeError, ValueError):
            raise WrongUsage("The Redis URL has an option that is not understood.") from None
        if int((version := server[b"version"].decode()).split(".")[0]) < 7:
            raise Failure(f"Redis 7 or later is needed, and this is {version}.")
        if server[b"mode"] == b"sentinel":
            raise WrongUsage("This is a Sentinel. Add ?sentinel=SERVICE to the Redis URL.")
        if server[b"mode"] != b"cluster":
            return client
        client.close()
        return _cluster_client(url, options)


@contextmanager
def redis_failures(settings: ServerSettings) -> Iterator[None]:
    """Turn the client's errors into failures. `cli.main` and the console do so for all they run."""
    try:
        yield
    except ERRORS as error:
        raise redis_failure(settings, error) from None


def redis_failure(settings: ServerSettings, error: Exception) -> Failure:
    """One of `ERRORS`, in one line that holds no secret."""
    if isinstance(error, exceptions.AuthenticationError):
        return Failure(
            f"Redis at {settings.redis_address} refused the login. "
            "Check the URL's user and NAMEDIS_REDIS_PASSWORD."
        )
    if isinstance(error, exceptions.ConnectionError | exceptions.TimeoutError):
        return Failure(
            f"Cannot reach Redis at {settings.redis_address}: {str(error).rstrip('.')}. "
            "Check NAMEDIS_REDIS (--redis)."
        )
    return Failure(f"Redis at {settings.redis_address} failed: {error}")


def is_outage(error: BaseException) -> bool:
    """Whether trying again later can help: Redis is away, full, busy or moving a slot."""
    if isinstance(error, exceptions.ResponseError) and any(
        reply in str(error) for reply in _PASSING_REPLIES
    ):
        return True
    return isinstance(error, _PASSING)


def primaries(client: Redis) -> list[Redis]:
    """A client for each server that takes writes."""
    cluster: Any = client
    if _is_cluster(client):
        return [cluster.get_redis_connection(node) for node in cluster.get_primaries()]
    return [client]


def node_of(client: Redis, key: str) -> Redis:
    """A client for the one server that holds a key."""
    cluster: Any = client
    if not _is_cluster(client):
        return client
    return cast(Redis, cluster.get_redis_connection(cluster.get_node_from_key(key)))


def server_info(node: Redis, *sections: str) -> dict[str, Any]:
    """One server's INFO, or nothing for a user who may not ask."""
    try:
        return node.info(*sections)
    except exceptions.NoPermissionError:
        return {}


def memory_ratio(client: Redis) -> float:
    """The used share of `maxmemory` on the fullest node, or 0 where no limit is known."""
    infos = [server_info(node, "memory") for node in primaries(client)]
    return max((i["used_memory"] / i["maxmemory"] for i in infos if i.get("maxmemory")), default=0)


def _is_cluster(client: object) -> bool:
    return isinstance(client, RedisCluster)


def _hello(client: Redis) -> dict[bytes, Any]:
    """Unlike INFO, HELLO is open to every user."""
    reply = cast(Any, client).execute_command("HELLO", 2)
    return dict(zip(reply[::2], reply[1::2], strict=True))


def ask_each(client: Redis, keys: Iterable[str], method: str, *arguments: Any) -> list[Any]:
    """What one of the client's methods gives for each key, in one round trip."""
    pipeline = client.pipeline(transaction=False)
    for key in keys:
        getattr(pipeline, method)(key, *arguments)
    return pipeline.execute()


def ask(client: Redis, commands: Iterable[tuple[Any, ...]]) -> list[Any]:
    """The replies to commands, with a round trip for each thousand."""
    replies: list[Any] = []
    for piece in chunked(commands, 1000):
        pipeline: Any = client.pipeline(transaction=False)
        for command in piece:
            pipeline.execute_command(*command)
        replies += pipeline.execute()
    return replies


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


def _cluster_client(url: str, options: dict[str, Any]) -> Redis:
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
