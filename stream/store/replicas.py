"""Wait until Redis's replicas have a commit, so that no failover loses what has been published.

A replica that is still syncing cannot be promoted, and is not waited for. One that does not answer
within a second is left out until it has caught up, as long as half of the replicas remain: a
failover promotes the replica that has come furthest.
"""

import math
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


class _Primary:
    """What is known of one primary's replicas."""

    def __init__(self, node: Redis, most: int) -> None:
        self.most = most
        """The most replicas that have been waited for."""
        self._node = node
        self._wanted, self._next_look = 0, 0.0
        self._behind: dict[str, int] = {}
        """The replicas that are left out, each with the offset that it must reach."""
        self._next_mark = 0.0

    def wanted(self) -> int:
        """How many replicas must have a commit."""
        # A replica that has come back can be promoted at any moment, so it must be seen at once.
        if time.monotonic() >= self._next_look or self._wanted < self.most:
            if info := server_info(self._node, "replication"):
                self._count(info)
            else:
                # INFO is withheld, but WAIT counts the replicas that answer in time.
                self._wanted = self._node.wait(self._wanted + 1, _PROBE_MS)
                self._next_look = time.monotonic() + _PROBE_SECONDS
            self.most = max(self._wanted, self.most)
        return self._wanted

    def note_timeout(self, reached: int) -> None:
        """Only so many replicas have answered in time. The others are those furthest behind."""
        info = server_info(self._node, "replication")
        online = _online(info)
        late = sorted(online, key=online.__getitem__, reverse=True)[reached:]
        self._behind = dict.fromkeys(late, info["master_repl_offset"])
        self._wanted, self._next_look = reached, 0

    def _count(self, info: Mapping[str, Any]) -> None:
        online, now = _online(info), time.monotonic()
        behind = {at: end for at, end in self._behind.items() if online.get(at, end) < end}
        if now >= self._next_mark:
            behind, self._next_mark = dict.fromkeys(behind, info["master_repl_offset"]), now + 1
        # One that is loading its first copy is online, but has confirmed nothing yet.
        loading = sum(not online[address] for address in behind)
        self._wanted = max(len(online) - len(behind), math.ceil((len(online) - loading) / 2))
        is_syncing = info["connected_slaves"] > len(online)
        self._behind, self._next_look = behind, 0 if is_syncing else now + _COUNT_SECONDS


class Replicas:
    """Costs one question a second where Redis has no replicas."""

    def __init__(self, client: Redis) -> None:
        self._client = client
        self._primaries: dict[Redis, _Primary] = {}

    @property
    def seen(self) -> bool:
        """Whether Redis has Sentinels, or has had a replica since this was made."""
        return has_sentinels(self._client) or any(each.most for each in self._primaries.values())

    def confirm(self, writers: Mapping[str, str]) -> bool:
        """Whether each `progress` key still has its writer's token, on every replica too.

        False means that a failover has lost a commit, or that another worker has written since.
        Raises an outage while too many replicas lag.
        """
        by_node: dict[Redis, dict[str, str]] = defaultdict(dict)
        for key, token in writers.items():
            by_node[node_of(self._client, key)][key] = token
        return all(self._confirm_on(node, tokens) for node, tokens in by_node.items())

    def wait(self, key: str) -> None:
        """For a command with one thread, and so one connection, that has written to this key."""
        node = node_of(self._client, key)
        primary = self._primary(node)
        for _ in range(_COMMAND_WAITS):
            wanted = primary.wanted()
            if not wanted or (reached := node.wait(wanted, _WAIT_MS)) >= wanted:
                return
            primary.note_timeout(reached)
        raise _lagging(reached, wanted)

    def _confirm_on(self, node: Redis, writers: Mapping[str, str]) -> bool:
        primary = self._primary(node)
        wanted = primary.wanted()
        # A replica that has just been promoted has none of its own, and may lack the commit.
        if not primary.most:
            return True
        if wanted < primary.most:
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
            primary.note_timeout(reached)
            raise _lagging(reached, wanted)
        return all(intact)

    def _primary(self, node: Redis) -> _Primary:
        if node not in self._primaries:
            self._primaries[node] = _Primary(node, int(has_sentinels(self._client)))
        return self._primaries[node]


def _online(info: Mapping[str, Any]) -> dict[str, int]:
    """The offset that each replica has confirmed, but for those that are being sent a copy."""
    replicas = (info.get(f"slave{n}") or {} for n in range(info.get("connected_slaves", 0)))
    return {f"{r['ip']}:{r['port']}": r["offset"] for r in replicas if r.get("state") == "online"}


def _lagging(reached: int, wanted: int) -> exceptions.TimeoutError:
    return exceptions.TimeoutError(f"Only {reached} of {wanted} replicas are up to date.")
