"""Wait for the hops that watches and nameless documents take through the work topic."""

from stream.servers.clients import Admin
from stream.servers.topics import Topic, end_offsets
from stream.store.reader import Store
from stream.store.recovery.partitions import outbox_positions


class Hops:
    """One hop is made when what the work topic holds is applied, and its relays are in the topic.

    The first begins at the first look.
    """

    def __init__(self, admin: Admin, work: Topic, store: Store, count: int) -> None:
        self._admin, self._work, self._store = admin, work, store
        self._unbegun = count
        self._ends: dict[int, int] = {}
        self._outbox_ends: dict[int, int] = {}

    def are_made(self) -> bool:
        while self._is_hop_made():
            if not self._unbegun:
                return True
            self._ends, self._outbox_ends = end_offsets(self._admin, self._work), {}
            self._unbegun -= 1
        return False

    def _is_hop_made(self) -> bool:
        positions = outbox_positions(self._store.client, self._store.keys, list(self._ends))
        for number, (offset, delivered, waiting) in positions.items():
            if offset >= self._ends[number]:
                end = self._outbox_ends.setdefault(number, delivered + waiting)
                if delivered >= end:
                    del self._ends[number]
        return not self._ends
