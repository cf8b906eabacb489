"""Wait until Redis's replicas have a commit, so that no failover loses what has been published."""

import time
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from redis import Redis, exceptions

from stream.servers.redis import node_of, server_info
from stream.servers.sentinels import follow_sentinels, has_sentinels

_COUNT_SECONDS = 1
_WAIT_MS = 1000
_COMMAND_WAITS = 5
_PROBE_MS = 50
_PROBE_SECONDS = 10

# WAIT covers what its own connection has written, and all before that. So this writes too.
_TOUCH = """#!lua flags=allow-oom
if (redis.call('HGET', KEYS[1], 'writer') or '') ~= ARGV[1] then return 0 end
if ARGV[1] ~= '' then redis.call('HSET', KEYS[1], 'writer', ARGV[1]) end
return 1
"""


class Replicas:
    """Costs one question a second where Redis has no replicas."""

    def __init__(self, client: Redis) -> None:
        self._client = client
        self._counts: dict[Redis, tuple[int, float]] = {}
        least = int(has_sentinels(client))
        self._most: dict[Redis, int] = defaultdict(lambda: least)
        """The most replicas that each node has had."""

    @property
    def seen(self) -> bool:
        """Whether Redis has Sentinels, or has had a replica since this was made."""
        return has_sentinels(self._client) or any(self._most.values())

    def confirm(self, writers: Mapping[str, str]) -> bool:
        """Whether each `progress` key still has its writer's token, on every replica too.

        False means that a failover has lost a commit, or that another worker has written since.
        Raises an outage while a replica lags.
        """
        by_node: dict[Redis, dict[str, str]] = defaultdict(dict)
        for key, token in writers.items():
            by_node[node_of(self._client, key)][key] = token
        return all(self._confirm_on(node, tokens) for node, tokens in by_node.items())

    def wait(self, key: str) -> None:
        """For a command with one thread, and so one connection, that has written to this key."""
        node = node_of(self._client, key)
        for _ in range(_COMMAND_WAITS):
            wanted = self._count(node)
            if not wanted or (reached := node.wait(wanted, _WAIT_MS)) >= wanted:
                return
        raise _lagging(reached, wanted)

    def _confirm_on(self, node: Redis, writers: Mapping[str, str]) -> bool:
        wanted = self._count(node)
        # A replica that has just been promoted has none of its own, and may lack the commit.
        if not self._most[node]:
            return True
        if wanted < self._most[node]:
            # The replica that is missing may have been promoted.
            follow_sentinels(self._client)
        pipeline: Any = node.pipeline(transaction=False)
        for key, token in writers.items():
            pipeline.eval(_TOUCH, 1, key, token)
        try:
            *intact, reached = pipeline.wait(wanted, _WAIT_MS).execute()
        except exceptions.AskError:
            # The slot has moved. The cluster's own client follows it, and learns where it is.
            for key in writers:
                self._client.exists(key)
            raise
        if all(intact) and reached < wanted:
            self._counts[node] = (wanted - 1, 0)
            raise _lagging(reached, wanted)
        return all(intact)

    def _count(self, node: Redis) -> int:
        count, expires = self._counts.get(node, (0, 0.0))
        # A replica that has come back can be promoted at any moment, so it must be seen at once.
        if time.monotonic() >= expires or count < self._most[node]:
            told, seconds = server_info(node, "replication").get("connected_slaves"), _COUNT_SECONDS
            if told is None:
                # INFO is withheld, but WAIT counts the replicas that answer in time.
                told, seconds = node.wait(count + 1, _PROBE_MS), _PROBE_SECONDS
            count = int(told)
            self._counts[node] = (count, time.monotonic() + seconds)
            self._most[node] = max(count, self._most[node])
        return count


def _lagging(reached: int, wanted: int) -> exceptions.TimeoutError:
    return exceptions.TimeoutError(f"Only {reached} of {wanted} replicas are up to date.")
