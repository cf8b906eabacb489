"""Ask after the workers: whether any is running, and whether they have caught up."""

from collections.abc import Iterator

from redis import Redis

from stream.errors import Failure
from stream.servers.clients import Admin
from stream.servers.reading import retained
from stream.servers.topics import KafkaTopic, committed_offsets, end_offsets, existing_topic
from stream.settings import ServerSettings
from stream.store.heartbeats import SILENCE_SECONDS, live_workers
from stream.store.outbox import outbox_positions
from stream.store.reader import Store


class Hops:
    """One hop is made when what the work topic holds is applied, and its relays are in the topic.

    The first call of `are_made` records the offsets to wait for.
    """

    def __init__(self, admin: Admin, work: KafkaTopic, store: Store, count: int) -> None:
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


def until_caught_up(store: Store, admin: Admin, servers: ServerSettings) -> Iterator[str]:
    """Each step looks again and says what is left. The caller pauses in between."""
    documents, work = (existing_topic(admin, servers, kind) for kind in ("documents", "work"))
    ranges = retained(admin, documents)
    while True:
        done = committed_offsets(admin, servers, "documents")
        left = sum(max(0, r.end - max(r.start, done.get(r.partition, 0))) for r in ranges)
        if not left:
            break
        yield f"{left} messages in {documents.name} are still unread"
    # To a nameless document's id, on to its names, back with what they remove, on to twins, and
    # from those to their watches.
    hops = Hops(admin, work, store, 5)
    while not hops.are_made():
        yield f"messages in {work.name} are still unread"


def has_members(admin: Admin, servers: ServerSettings) -> bool:
    """Whether Kafka counts any worker in the consumer group."""
    # Unlike the next question, this one waits until a broker that has just started is ready.
    committed_offsets(admin, servers, "work")
    return bool(admin.describe_groups([servers.group])[servers.group]["members"])


def require_stopped(client: Redis, admin: Admin, servers: ServerSettings) -> None:
    if has_members(admin, servers) or live_workers(client, servers.prefix):
        raise Failure(
            "Workers are running. Stop every `namedis worker` and `namedis refit` first. "
            f"One that was killed counts as running for {SILENCE_SECONDS} s."
        )
