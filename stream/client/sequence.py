"""Turn the `clusters` topic, repeats and all, into whole changes, and pick those of a watch."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from stream.errors import Failure

Message = dict[str, Any]


class MissedUpdates(Failure):
    """Updates are gone that the follower has not seen. Drop what you hold, and start afresh."""


def missed_place(topic: str) -> MissedUpdates:
    return MissedUpdates(
        f"The topic {topic} no longer holds the place to resume from: retention has "
        "passed it, or the topic was made again. Start again from a snapshot."
    )


@dataclass(frozen=True, slots=True)
class Change:
    """One whole step in a name's history. Apply its messages in order, in one transaction."""

    name: str
    epoch: int
    version: int
    messages: tuple[Message, ...]
    """As on the topic: one, or several where Kafka's size limit cut the change."""
    offsets: Mapping[int, int] | None
    """Where to resume once this change is stored. None until the snapshot is complete."""


class Sequence:
    """Knows each name's last version, and holds back the parts of an unfinished change."""

    def __init__(self, versions: Mapping[str, tuple[int, int]], partial: bool = False) -> None:
        """If `partial`, the versions are of the last changes that a filter let through."""
        self._versions = dict(versions)
        self._lagging = set(versions if partial else ())
        self._parts: dict[str, list[Message]] = {}
        self._origins: dict[str, tuple[int, int]] = {}

    def take(self, message: Message, origin: tuple[int, int] | None = None) -> tuple[Message, ...]:
        """The change that this message completes, if any. `origin` is its partition and offset."""
        name, place = message["name"], (message["epoch"], message["version"])
        last = self._versions.get(name)
        if last is not None and place <= last:
            return ()
        if message.get("reset"):
            self._close(name)
        # An unknown name may begin at any version: it goes on counting after a `forget`.
        elif last is not None and name not in self._lagging and place != (last[0], last[1] + 1):
            raise MissedUpdates(
                f"The updates of {name!r} jump from epoch {last[0]}, version {last[1]} "
                f"to epoch {place[0]}, version {place[1]}. Start again from a snapshot."
            )
        self._lagging.discard(name)
        self._versions[name] = place
        self._parts.setdefault(name, []).append(message)
        if origin is not None:
            self._origins.setdefault(name, origin)
        return () if message.get("more") else self._close(name)

    def resumable(self, offsets: Mapping[int, int]) -> dict[int, int]:
        """The offsets, wound back so that a new follower reads the held parts again."""
        safe = dict(offsets)
        for partition, offset in self._origins.values():
            safe[partition] = min(safe[partition], offset)
        return safe

    def _close(self, name: str) -> tuple[Message, ...]:
        self._origins.pop(name, None)
        return tuple(self._parts.pop(name, ()))


class WatchFilter:
    """An update concerns a watch if it touches a cluster that may be that person, or just was.

    So it must be shown every update, in order. It remembers only the clusters that match.
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self._ids = frozenset(ids)
        self._matching: dict[str, set[str]] = {}

    def concerns(self, message: Message) -> bool:
        held = self._matching.pop(message["name"], set())
        found = bool(held and message.get("reset"))
        if found:
            held.clear()
        for cluster in message["clusters"]:
            matches = any(watch["id"] in self._ids for watch in cluster.get("watches") or ())
            found |= matches or cluster["id"] in held
            (held.add if matches else held.discard)(cluster["id"])
        if held:
            self._matching[message["name"]] = held
        return found
