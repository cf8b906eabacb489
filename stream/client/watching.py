"""Tell which updates concern some watches."""

from collections.abc import Iterable

from stream.client.sequence import Message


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
