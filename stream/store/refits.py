"""Which names wait for a refit, and the proposals that wait for the assign agent."""

import time
from collections.abc import Iterable
from typing import Any

import msgspec
import zstandard
from more_itertools import chunked
from redis import Redis

from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Proposal
from namedis.topics.model import Topics
from stream.servers.redis import ask
from stream.store.keys import Keys

_PAGE = 1000

# Each script looks at the name's head first, so that none brings back a forgotten name.
_PROPOSE = """#!lua
if redis.call('HGET', KEYS[1], 'born') ~= ARGV[1] then return 0 end
if redis.call('HGET', KEYS[2], 'epoch') ~= ARGV[2] then return 0 end
redis.call('SET', KEYS[3], ARGV[3])
if ARGV[4] ~= '' then redis.call('SADD', KEYS[4], ARGV[4]) end
return 1
"""
_MARK = """#!lua
if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('ZADD', KEYS[2], 'NX', ARGV[2], ARGV[1]) end
"""
_CLEAR = """#!lua flags=allow-oom
local head = redis.call('HMGET', KEYS[1], 'revision', 'fitted_revision')
if head[1] == head[2] then redis.call('ZREM', KEYS[2], ARGV[1]) end
"""


class _PackedProposal(msgspec.Struct, array_like=True):
    born: int
    revision: int
    model: int
    perplexity: int
    decisions: dict[int, bytes]
    topics: bytes | None
    seen: tuple[int, int] | None = None


def pack_proposal(proposal: Proposal) -> bytes:
    # Methods may give numpy's numbers, which `item` turns into Python's.
    basis = (proposal.born, proposal.revision, proposal.model, proposal.perplexity)
    topics = None if proposal.topics is None else proposal.topics.pack()
    parts = _PackedProposal(*basis, proposal.decisions.packed, topics, proposal.seen)
    # The checksum at the end tells the commit one proposal from another.
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    return compressor.compress(msgspec.msgpack.encode(parts, enc_hook=lambda x: x.item()))


def unpack_proposal(packed: bytes) -> Proposal:
    parts = msgspec.msgpack.decode(zstandard.decompress(packed), type=_PackedProposal)
    basis = (parts.born, parts.revision, parts.model, parts.perplexity)
    topics = None if parts.topics is None else Topics.unpack(parts.topics)
    return Proposal(*basis, Decisions(parts.decisions), topics, parts.seen)


class RefitStore:
    """The refit worker's side of the partitions. It never writes a name's state."""

    def __init__(self, client: Redis, keys: Keys) -> None:
        self._client = client
        self._keys = keys
        self._propose = client.register_script(_PROPOSE)
        self._mark = client.register_script(_MARK)
        self._clear = client.register_script(_CLEAR)

    def due(self, postponed: bool = False) -> list[str]:
        """The names that are due, the longest waiting first."""
        limit = float("inf") if postponed else time.time() * 1000
        waiting = {
            name.decode(): since
            for key in self._keys.of_all("due")
            for name, since in self._client.zscan_iter(key, count=_PAGE)
            if since <= limit
        }
        return sorted(waiting, key=lambda name: (waiting[name], name))

    def postponed(self) -> list[str]:
        """The names that rest after a refit that failed."""
        keys = self._keys.of_all("due")
        pages: Any = [self._client.zrangebyscore(key, time.time() * 1000, "+inf") for key in keys]
        return [name.decode() for page in pages for name in page]

    def mark_due(self, name: str) -> None:
        self._mark(self._head_and_due(name), [name, int(time.time() * 1000)])

    def mark_outdated(self, names: Iterable[str], refit_from: int) -> int:
        """Make due those that were refitted under an earlier model, and return how many."""
        count = 0
        for piece in chunked(names, _PAGE):
            for name, (model,) in zip(piece, self.heads(piece, "fitted_model"), strict=True):
                if model < refit_from:
                    self.mark_due(name)
                    count += 1
        return count

    def clear_due(self, name: str) -> None:
        """Take a name off the list, unless documents have come or gone since its refit."""
        self._clear(self._head_and_due(name), [name])

    def postpone(self, name: str, seconds: float) -> None:
        later = int((time.time() + seconds) * 1000)
        self._client.zadd(self._keys.beside(name, "due"), {name: later}, xx=True)

    def members(self, part: str) -> dict[str, int]:
        """The members of every partition's `forgotten` or `uncounted`, each with its partition."""
        return {
            member.decode(): partition
            for partition in range(self._keys.partitions)
            for member in self._client.sscan_iter(
                self._keys.of_partition(partition, part), count=_PAGE
            )
        }

    def discard(self, part: str, members: dict[str, int]) -> None:
        """Remove what `members` returned."""
        key = self._keys.of_partition
        ask(self._client, (("SREM", key(number, part), each) for each, number in members.items()))

    def proposal(self, name: str) -> bytes | None:
        """The proposal that waits for a name, packed."""
        packed: Any = self._client.get(self._keys.proposal(name))
        return packed or None

    def has_proposal(self, name: str) -> bool:
        return bool(self._client.exists(self._keys.proposal(name)))

    def propose(self, name: str, proposal: Proposal, epoch: int, uncounted: bool) -> bool:
        """Leave a proposal, unless the name has been forgotten or restored meanwhile.

        Applying it takes the name off `due`. So one whose share of the model lags goes on
        `uncounted`, where the next cycle finds it.
        """
        keys = [
            self._keys.of_name(name, "head"),
            self._keys.beside(name, "progress"),
            self._keys.proposal(name),
            self._keys.beside(name, "uncounted"),
        ]
        values: Any = [proposal.born, epoch, pack_proposal(proposal), name if uncounted else ""]
        return bool(self._propose(keys, values))

    def heads(self, names: list[str], *fields: str) -> list[tuple[int, ...]]:
        """Some counters of each name's head, 0 where it has none."""
        rows = ask(self._client, (("HMGET", self._keys.of_name(n, "head"), *fields) for n in names))
        return [tuple(int(value or 0) for value in row) for row in rows]

    def lease_key(self, name: str) -> str:
        return self._keys.of_name(name, "lease")

    def _head_and_due(self, name: str) -> list[str]:
        return [self._keys.of_name(name, "head"), self._keys.beside(name, "due")]
