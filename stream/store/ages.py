"""Each partition's `sent`: when every document was last sent, by a worker's clock."""

from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked

from stream.servers.redis import ask
from stream.store.reader import Store

_PAGE = 1000


def expired(store: Store, before: int, limit: int) -> Iterator[tuple[str, str]]:
    """The name and id of up to `limit` documents of each partition, last sent before a time."""
    for key in store.keys.of_all("sent"):
        entries: Any = store.client.zrangebyscore(key, "-inf", f"({before}", 0, limit)
        documents = [entry.decode().split(" ", 1) for entry in entries]
        asked = (("HGET", store.keys.of_name(name, "ids"), number) for number, name in documents)
        for (_, name), id in zip(documents, ask(store.client, asked), strict=True):
            if id is not None:
                yield name, id.decode()


def sent_times(store: Store, name: str, numbers: Iterable[int]) -> dict[int, int]:
    """When these documents were last sent."""
    key = store.keys.beside(name, "sent")
    times: dict[int, int] = {}
    for piece in chunked(numbers, _PAGE):
        scores: Any = store.client.zmscore(key, [f"{number} {name}" for number in piece])
        times |= {n: int(at) for n, at in zip(piece, scores, strict=True) if at is not None}
    return times
