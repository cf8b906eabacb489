"""How the parts of a name are written in Redis: JSON where people read it, arrays elsewhere."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np
import orjson

from namedis.clusters.inputs import Judgement
from namedis.clusters.records import Head, Mark, Pair, PersonTies, Watching
from namedis.evidence.features import Bag
from namedis.planes import pack_planes, unpack_planes

HEAD_FIELDS = Head.__struct_fields__


def unpack_head(stored: Mapping[bytes, bytes], tombstone: bytes | None) -> Head:
    """A name's head, or what a `forget` left of it."""
    if stored:
        known = (name for name in HEAD_FIELDS if name.encode() in stored)
        return Head(**{name: int(stored[name.encode()]) for name in known})
    if tombstone:
        epoch, version, _ = map(int, tombstone.split())
        return Head(epoch, version)
    return Head()


def unpack_applied(stored: Mapping[bytes, bytes], tombstone: bytes | None) -> int:
    """The work offset after the last record that changed the name."""
    return int(stored[b"applied"] if stored else tombstone.split()[2] if tombstone else 0)


def pack_tombstone(head: Head, applied: int = 0) -> str:
    return f"{head.epoch} {head.version} {applied}"


def pack_pair(pair: Pair) -> bytes:
    return orjson.dumps(pair)


def unpack_pair(packed: bytes) -> Pair:
    first, second = orjson.loads(packed)
    return first, second


def pack_judgement(judgement: Judgement) -> bytes:
    return orjson.dumps(judgement)


def unpack_judgement(packed: bytes) -> Judgement:
    return msgspec.json.decode(packed, type=Judgement)


def unpack_watching(packed: bytes) -> Watching:
    return msgspec.json.decode(packed, type=Watching)


def unpack_marks(packed: bytes) -> dict[str, Mark]:
    return msgspec.json.decode(packed, type=dict[str, Mark])


def unpack_ties(packed: bytes | None) -> PersonTies:
    return msgspec.json.decode(packed, type=PersonTies) if packed else PersonTies()


def pack_members(numbers: Sequence[int]) -> str:
    return ",".join(map(str, numbers))


def unpack_members(packed: bytes) -> tuple[int, ...]:
    return tuple(map(int, packed.split(b",")))


def pack_bag(bag: Bag) -> bytes:
    """The gaps between the terms, then the counts."""
    return pack_planes(np.diff(bag.terms, prepend=np.uint32(0)), bag.counts)


def unpack_bag(packed: bytes) -> Bag:
    gaps, counts = unpack_planes(packed).reshape(2, -1)
    return Bag(np.cumsum(gaps, dtype=np.uint32), counts)
