"""Tell when the workers have applied all that the documents topic held at one moment."""

from collections.abc import Iterator

from stream.deployment.relays import Hops
from stream.servers.clients import Admin
from stream.servers.reading import retained
from stream.servers.topics import committed_offsets, existing_topic
from stream.settings import ServerSettings
from stream.store.reader import Store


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
    # To the id of a nameless document, on to its names, and back with what those have let go.
    hops = Hops(admin, work, store, 3)
    while not hops.are_made():
        yield f"messages in {work.name} are still unread"
