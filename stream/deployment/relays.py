"""Wait for the second hop, which watches and nameless documents take through the work topic."""

from stream.servers.clients import Admin
from stream.servers.topics import Topic, end_offsets
from stream.store.reader import Store
from stream.store.recovery.partitions import outbox_positions


class PendingRelays:
    """What the work topic holds when this is made, until it is applied and its relays are sent."""

    def __init__(self, admin: Admin, work: Topic, store: Store) -> None:
        self._store = store
        self._ends = end_offsets(admin, work)
        self._outbox_ends: dict[int, int] = {}

    def done(self) -> bool:
        positions = outbox_positions(self._store.client, self._store.keys, list(self._ends))
        for number, (offset, delivered, waiting) in positions.items():
            if offset >= self._ends[number]:
                end = self._outbox_ends.setdefault(number, delivered + waiting)
                if delivered >= end:
                    del self._ends[number]
        return not self._ends
