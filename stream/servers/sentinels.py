"""A client for the primary that Sentinels agree on.

A primary that comes back during a failover takes writes for some seconds more, and loses them
all when it is made a replica. redis-py believes the first Sentinel that answers, though only the
one that leads a failover knows of it. So all are asked here.
"""

import time
from collections.abc import Iterator, Sequence
from typing import Any, cast
from urllib.parse import parse_qs, urlencode, urlsplit

from redis import Redis, exceptions
from redis.backoff import NoBackoff
from redis.connection import SSLConnection, parse_url
from redis.retry import Retry
from redis.sentinel import MasterNotFoundError, Sentinel, SentinelConnectionPool

from stream.errors import Failure

_ANSWER_SECONDS = 2
_SPARED_SECONDS = 20
"""A Sentinel that hangs is not waited for again so soon."""

_View = dict[str, Any]
"""What one Sentinel says of the primary."""


def without_service(url: str) -> tuple[str, str]:
    """The URL without its `sentinel` option, and the service that the option names."""
    address, _, query = url.partition("?")
    options = parse_qs(query)
    service = options.pop("sentinel", [""])[0]
    return f"{address}?{urlencode(options, doseq=True)}", service


def sentinel_client(url: str, service: str, options: dict[str, Any]) -> Redis:
    parts = urlsplit(url)
    login, at, hosts = parts.netloc.rpartition("@")
    urls = [parts._replace(netloc=login + at + host).geturl() for host in hosts.split(",")]
    given: list[Any] = [cast(Any, parse_url)(each) for each in urls]
    addresses = [(each.pop("host"), each.pop("port", 26379)) for each in given]
    secure = given[0].pop("connection_class", None) is SSLConnection
    options = options | given[0] | ({"ssl": True} if secure else {})
    asking = {key: value for key, value in options.items() if key != "db"}
    asking |= dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _ANSWER_SECONDS)
    asking["retry"] = Retry(NoBackoff(), 1, (exceptions.ConnectionError,))
    sentinels: Any = _Sentinels(addresses, sentinel_kwargs=asking, **options)
    return cast(Redis, sentinels.master_for(service))


def has_sentinels(client: Redis) -> bool:
    return isinstance(getattr(client, "connection_pool", None), SentinelConnectionPool)


def follow_sentinels(client: Redis) -> None:
    """Leave a primary that has been replaced. Raises an outage while a failover is under way."""
    if has_sentinels(client):
        cast(Any, client.connection_pool).get_master_address()


def agreed_primary(views: Sequence[_View]) -> tuple[str, int] | None:
    """The latest primary, if most of those who know it find it sound and none is replacing it."""
    latest = max(view["config-epoch"] for view in views)
    for address in {_address(view) for view in views if view["config-epoch"] == latest}:
        flags = [set(view["flags"].split(",")) for view in views if _address(view) == address]
        is_doomed = any(each & {"o_down", "failover_in_progress"} for each in flags)
        if not is_doomed and 2 * flags.count({"master"}) > len(flags):
            return address
    return None


def _address(view: _View) -> tuple[str, int]:
    return view["ip"], view["port"]


class _Sentinels(Sentinel):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        cast(Any, super()).__init__(*arguments, **options)
        self._spared_until: dict[Redis, float] = {}

    def discover_master(self, service_name: str) -> tuple[str, int]:
        problems: list[Exception] = []
        if not (views := list(self._views(service_name, problems))):
            self._spared_until.clear()
            cause = problems[0] if problems else "none answers"
            raise MasterNotFoundError(f"No Sentinel names the service {service_name!r}: {cause}")
        if not (address := agreed_primary(views)):
            raise MasterNotFoundError("The primary is down, or the Sentinels are replacing it")
        return address

    def _views(self, service: str, problems: list[Exception]) -> Iterator[_View]:
        for sentinel in self.sentinels:
            if time.monotonic() < self._spared_until.get(sentinel, 0):
                continue
            try:
                yield cast(_View, cast(Any, sentinel).execute_command("SENTINEL MASTER", service))
            except exceptions.NoPermissionError:
                raise Failure("The Sentinels' user needs the right +sentinel|master.") from None
            except exceptions.RedisError as error:
                problems.append(error)
                if isinstance(error, exceptions.TimeoutError):
                    self._spared_until[sentinel] = time.monotonic() + _SPARED_SECONDS
