"""Redis's memory, and those of its settings under which the guarantees do not hold."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from redis import Redis, exceptions

from stream.inspection.views import View
from stream.servers.redis import primaries, server_info

_NEARLY_FULL = 0.9


@dataclass(frozen=True)
class RedisStatus(View):
    """Of a cluster: the sums over its primaries, and what is wrong with any of them."""

    memory: int
    """Bytes in use."""
    memory_limit: int
    """0 for none."""
    nearly_full: bool
    unsafe: tuple[str, ...]


def redis_status(client: Redis) -> RedisStatus:
    nodes = primaries(client)
    infos = [server_info(node) for node in nodes]
    sizes = [(info.get("used_memory", 0), info.get("maxmemory", 0)) for info in infos]
    unsafe = (text for node, info in zip(nodes, infos, strict=True) for text in _unsafe(node, info))
    return RedisStatus(
        memory=sum(used for used, _ in sizes),
        memory_limit=sum(limit for _, limit in sizes) if all(limit for _, limit in sizes) else 0,
        nearly_full=any(limit and used > _NEARLY_FULL * limit for used, limit in sizes)
        or any(map(_is_full, nodes)),
        unsafe=tuple(dict.fromkeys(unsafe)),
    )


def _is_full(node: Redis) -> bool:
    """Also where INFO does not tell: a full Redis refuses any script that might write."""
    try:
        node.eval("#!lua\nreturn 0", 0)
    except exceptions.ResponseError as error:
        return isinstance(error, exceptions.OutOfMemoryError)
    return False


def _unsafe(node: Redis, info: dict[str, Any]) -> Iterator[str]:
    if not info:
        yield "This user may not call INFO, so Redis's memory and settings are not checked."
        return
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield f"Redis has maxmemory-policy {policy}, so it may drop state. Set noeviction."
    if not info.get("aof_enabled"):
        yield "Redis has appendonly no, so a crash loses writes. Set it to yes."
        return
    try:
        config: Any = node.config_get("appendfsync")
    except exceptions.ResponseError:
        config = {}  # Hosted services often withhold CONFIG.
    if "appendfsync" not in config:
        yield "Redis does not tell its appendfsync. Make sure that it is always."
    elif (sync := config["appendfsync"]) != "always":
        yield f"Redis has appendfsync {sync}, so a power cut loses writes. Set it to always."
