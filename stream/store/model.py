"""The published model, and the share that each name has in it.

All of it has one hash tag, so that a version and its shares change in one script. The model is
made from a bounded sample, so that one slot can always hold it.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import msgspec
from redis import Redis

from namedis.background.model import Model, Share
from namedis.background.terms import TermCounts
from namedis.perplexity.census import Census
from stream.store.keys import MODEL_PARTS, model_key
from stream.store.replicas import Replicas

_SWEEP = ("sweep_model", "sweep_partition", "sweep_position")

# The fields of `current` come first in ARGV, then three values for each name.
_PUBLISH = """#!lua
if (redis.call('HGET', KEYS[1], 'version') or '0') ~= ARGV[1] then return 0 end
local names = 3 + tonumber(ARGV[2])
if names > 3 then redis.call('HSET', KEYS[1], unpack(ARGV, 3, names - 1)) end
for n = names, #ARGV, 3 do
  if ARGV[n + 1] == '' then
    redis.call('HDEL', KEYS[2], ARGV[n])
    redis.call('HDEL', KEYS[3], ARGV[n])
  else
    redis.call('HSET', KEYS[2], ARGV[n], ARGV[n + 2])
    redis.call('HSET', KEYS[3], ARGV[n], ARGV[n + 1])
  end
end
return 1
"""


@dataclass(frozen=True, slots=True)
class ModelStatus:
    """Times are in seconds since 1970, and 0 for never."""

    version: int
    published: float
    documents: int
    last_cycle: float


@dataclass(frozen=True, slots=True)
class CountedShare:
    """A name's share, and the state of the name that it was made from."""

    born: int
    revision: int
    share: Share


class ModelStore:
    """Reads and publishes models. Names are known here by `name_hash` only."""

    def __init__(self, client: Redis, prefix: str) -> None:
        self._client = client
        self._keys = {part: model_key(prefix, part) for part in MODEL_PARTS}
        self._publish = client.register_script(_PUBLISH)
        self._loaded: tuple[Any, Model] = ([None, None], Model())

    def version(self) -> int:
        found: Any = self._client.hget(self._keys["current"], "version")
        return int(found or 0)

    def status(self) -> ModelStatus:
        found: Any = self._client.hmget(self._keys["current"], "version", "published", "documents")
        version, published, documents = (value or 0 for value in found)
        cycle: Any = self._client.hget(self._keys["cycle"], "finished")
        return ModelStatus(int(version), float(published), int(documents), float(cycle or 0))

    def load(self) -> Model:
        """The current model. It is fetched only when it has changed."""
        key = self._keys["current"]
        if self._client.hmget(key, "version", "published") != self._loaded[0]:
            found: Any = self._client.hmget(key, "version", "published", "terms", "census")
            model = Model()
            if found[0]:
                model = Model(int(found[0]), TermCounts.unpack(found[2]), Census.unpack(found[3]))
            self._loaded = (found[:2], model)
        return self._loaded[1]

    def amend(self, change: Callable[[Census], Census]) -> Model:
        """Publish a version with an operator's change to the census."""
        while True:
            model = self.load()
            amended = replace(model, version=model.version + 1, census=change(model.census))
            if self.publish(model, amended, self.status().documents, {}):
                Replicas(self._client).wait(self._keys["current"])
                return amended

    def note_cycle(self) -> None:
        """Record that a refit cycle has just finished."""
        self._client.hset(self._keys["cycle"], "finished", str(time.time()))

    def sweep_cursor(self) -> list[int]:
        """The model that the sweep's round began with, and its partition and position."""
        found: Any = self._client.hmget(self._keys["cycle"], _SWEEP)
        return [int(value or 0) for value in found]

    def move_sweep_cursor(self, *cursor: int) -> None:
        self._client.hset(self._keys["cycle"], mapping=dict(zip(_SWEEP, cursor, strict=True)))

    def counted(self, hashes: Sequence[str]) -> list[tuple[int, int] | None]:
        """For each name, the `born` and `revision` that its share was made from."""
        found = self._fetch("counted", hashes)
        return [(int(mark.split()[0]), int(mark.split()[1])) if mark else None for mark in found]

    def shares(self, hashes: Sequence[str]) -> list[Share | None]:
        found = self._fetch("shares", hashes)
        return [msgspec.msgpack.decode(packed, type=Share) if packed else None for packed in found]

    def publish(
        self, old: Model, new: Model, documents: int, shares: Mapping[str, CountedShare | None]
    ) -> bool:
        """Replace `old` and these shares, unless another version has been published since."""
        fields: dict[str, Any] = {}
        if new is not old:
            fields = {"version": new.version, "published": time.time(), "documents": documents}
            fields |= {"terms": new.terms.pack(), "census": new.census.pack()}
        arguments = [old.version, 2 * len(fields), *(x for pair in fields.items() for x in pair)]
        for name, counted in shares.items():
            mark = f"{counted.born} {counted.revision}" if counted else ""
            arguments += [name, mark, msgspec.msgpack.encode(counted.share) if counted else ""]
        keys = [self._keys[part] for part in ("current", "shares", "counted")]
        return bool(self._publish(keys, arguments))

    def _fetch(self, part: str, hashes: Sequence[str]) -> list[bytes | None]:
        found: list[Any] = []
        for start in range(0, len(hashes), 500):
            piece: Any = self._client.hmget(self._keys[part], list(hashes[start : start + 500]))
            found += piece
        return found
