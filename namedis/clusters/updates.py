"""The steps of a name's history, as consumers see them."""

from dataclasses import dataclass, field
from typing import Any

from namedis.profiles.profile import Profile

SCHEMA = 1


@dataclass(frozen=True, slots=True)
class WatchMatch:
    """How probable it is that a cluster is a watched person."""

    id: str
    confidence: float


@dataclass(frozen=True, slots=True)
class ClusterChange:
    """What happened to one cluster. `added` and `removed` are the authority, the rest advice."""

    id: str
    event: str
    added: tuple[str, ...]
    removed: tuple[str, ...]
    size: int
    profile: Profile | None = None
    into: str | None = None
    """The cluster that a `merged` one went into."""
    source: str | None = None
    """The cluster that a `split` one came from: `from` on the wire."""
    also: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a member that is about several namesakes, the other clusters that it speaks of."""
    confidence: dict[str, float | None] = field(default_factory=dict)
    """For each added document, the probability that it belongs here; None if it stands alone."""
    watches: tuple[WatchMatch, ...] | None = None
    """All the watches that this cluster may be, or None if the name has none."""
    person: str | None = None
    """The id that the clusters of one person share, under whatever names."""


@dataclass(frozen=True, slots=True)
class Update:
    """One message of the `clusters` topic."""

    name: str
    epoch: int
    version: int
    cause: str
    clusters: tuple[ClusterChange, ...]
    reset: bool = False
    more: bool = False

    def message(self) -> dict[str, Any]:
        """The wire form, for `orjson.dumps`."""
        flags = {"reset": self.reset, "more": self.more}
        return {
            "schema": SCHEMA,
            "name": self.name,
            "epoch": self.epoch,
            "version": self.version,
            "cause": self.cause,
            **{flag: True for flag, raised in flags.items() if raised},
            "clusters": [_entry(change) for change in self.clusters],
        }


def _entry(change: ClusterChange) -> dict[str, Any]:
    optional = {
        "person": change.person,
        "into": change.into,
        "from": change.source,
        "profile": change.profile,
        "also": change.also,
        "confidence": change.confidence,
    }
    return {
        "id": change.id,
        "event": change.event,
        "added": change.added,
        "removed": change.removed,
        "size": change.size,
        **{key: value for key, value in optional.items() if value},
        **({} if change.watches is None else {"watches": change.watches}),
    }
