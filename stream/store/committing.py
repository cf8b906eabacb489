"""Write the batches of many partitions in one round trip, each by a script of its own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from redis import Redis
from redis.commands.core import Script

from stream.servers.redis import ERRORS, node_of
from stream.store.batch import Batch
from stream.store.keys import Keys
from stream.store.outbox import TRIM, Outboxes
from stream.store.replicas import Replicas


class _Call(NamedTuple):
    script: Script
    keys: list[str]
    arguments: list[Any]


class Committer:
    """Every method is safe to call again when its outcome is unknown."""

    def __init__(self, client: Redis, keys: Keys, epoch: int) -> None:
        self.outbox = Outboxes(client, keys)
        self._client = client
        self._keys = keys
        self._epoch = epoch
        self._replicas = Replicas(client)
        self._commit = client.register_script((files(__package__) / "commit.lua").read_text())
        self._trim = client.register_script(TRIM)

    @property
    def is_replicated(self) -> bool:
        """Whether Redis has had a replica, so that a failover is possible."""
        return self._replicas.seen

    def commit(self, batches: Sequence[Batch], delivered: Mapping[int, int]) -> dict[int, int]:
        """Write batches, and trim outboxes up to the messages that were `delivered`.

        Returns the number of the last message in the outbox, by partition. A partition is left
        out if another worker has written to it, or if a failover has lost the batch.
        """
        calls = [_Call(self._commit, *batch.script_input()) for batch in batches]
        for partition, last in delivered.items():
            calls.append(_Call(self._trim, self.outbox.keys(partition), [self._epoch, last]))
        replies = zip(batches, self._run(calls), strict=False)
        written = {batch.partition: last for batch, last in replies if last >= 0}
        tokens = {batch.partition: batch.token for batch in batches if batch.partition in written}
        return written if self.confirm(tokens) else {}

    def confirm(self, writers: Mapping[int, str]) -> bool:
        """Whether the replicas, if any, have each partition's batch with this token."""
        key = self._keys.of_partition
        return self._replicas.confirm({key(p, "progress"): token for p, token in writers.items()})

    def _run(self, calls: Sequence[_Call]) -> list[Any]:
        by_node: dict[Redis, list[int]] = defaultdict(list)
        for index, call in enumerate(calls):
            by_node[node_of(self._client, call.keys[0])].append(index)
        replies: dict[int, Any] = {}
        for node, indexes in by_node.items():
            replies.update(zip(indexes, _pipelined(node, [calls[i] for i in indexes]), strict=True))
        # Called alone, a script is loaded or follows its slot if need be, or raises its error.
        return [
            script(keys, arguments) if isinstance(replies[index], Exception) else replies[index]
            for index, (script, keys, arguments) in enumerate(calls)
        ]


def _pipelined(node: Redis, calls: Sequence[_Call]) -> list[Any]:
    """Each call's reply or error."""
    pipeline = node.pipeline(transaction=False)
    for script, keys, arguments in calls:
        pipeline.evalsha(script.sha, len(keys), *keys, *arguments)
    try:
        return pipeline.execute(raise_on_error=False)
    except ERRORS as error:
        return [error] * len(calls)
