"""How long one call holds Redis, for all that is done to a very large name.

The name is a hundred copies of a name of a thousand, which takes a tenth of the time of a stream.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import msgspec
from redis import Redis

from benchmarks.speed.rows import Material, Row
from benchmarks.speed.streams import invented_name
from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Forget, Proposal
from namedis.clusters.records import Stored
from namedis.clusters.refit import propose
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Decision
from namedis.registry import DEFAULT_METHOD, make_method
from stream.servers.redis import connect_redis
from stream.settings import ServerSettings
from stream.store.recovery.records import NameRecord
from stream.store.recovery.writing import Writer as BulkWriter
from stream.store.refits import RefitStore, pack_proposal
from stream.store.staging import stage
from tests.servers import provide_servers
from tests.stream.store.writing import Writer

_SIZE = 1000
_LOGGED_MS = 10
"""Redis's default for its slow log."""
_NAME = invented_name(0).lower()
_Value = TypeVar("_Value")


def scripts(material: Material) -> Iterator[Row]:
    copies, prefix = material.size(100), f"bench-{secrets.token_hex(4)}"
    stored, proposal = _large_name(material, copies)
    with provide_servers() as servers:
        client = connect_redis(ServerSettings(redis=servers.redis))
        owner, times = Writer(client, prefix, DEFAULT_METHOD), {}
        store, bulk = owner.store, BulkWriter(client, owner.store.keys, 1)
        bulk.name(NameRecord.of(stored, name=_NAME))
        bulk.flush()
        with _longest(client, prefix, times, "load"):
            owner.batch(_NAME)
        with _longest(client, prefix, times, "proposal"):
            RefitStore(client, store.keys).propose(_NAME, proposal, 1, False)
        for label, given in (("refit", proposal), ("forget", Forget())):
            with _longest(client, prefix, times, label):
                batch = owner.batch(_NAME, given)
                batch.consume_proposal(_NAME, pack_proposal(proposal))
                stage(client, batch)
                owner.trim(owner.commit(batch))
        client.unlink(*client.scan_iter(f"{prefix}:*"))
    detail = ", ".join(f"{label} {ms:.0f}" for label, ms in times.items())
    measure = f"The longest call to Redis, name of {copies * _SIZE:,}"
    yield Row(measure, max(times.values()), " ms", f"{detail}; 10 means less", at_most=100)


@contextmanager
def _longest(client: Redis, prefix: str, times: dict[str, float], label: str) -> Iterator[None]:
    last = max((entry["id"] for entry in client.slowlog_get(1)), default=-1)
    yield
    ours = (
        e for e in client.slowlog_get(128) if e["id"] > last and prefix.encode() in e["command"]
    )
    times[label] = max((entry["duration"] / 1000 for entry in ours), default=_LOGGED_MS)


def _large_name(material: Material, copies: int) -> tuple[Stored, Proposal]:
    """The name as it was streamed, and its first refit, which changes the most."""
    memory = InMemoryClusterer(make_method(DEFAULT_METHOD))
    for document in islice(material.streams.name(0, _SIZE), _SIZE):
        memory.apply(_NAME, extract(document))
    memory.recount()
    small, size = memory.names[_NAME].state.stored(), copies * _SIZE
    proposal = propose(_NAME, small, memory.method, memory.model)

    def repeated(values: Mapping[int, _Value]) -> Iterator[tuple[int, int, _Value]]:
        starts = range(0, size, _SIZE)
        return ((start, start + n, value) for start in starts for n, value in values.items())

    def shifted(decisions: Mapping[int, Decision]) -> Decisions:
        return Decisions.of(
            {
                n: made._replace(links=tuple(k._replace(other=k.other + by) for k in made.links))
                for by, n, made in repeated(dict(decisions))
            }
        )

    documents = {
        n: msgspec.structs.replace(each, id=f"{each.id}/{n}", url=f"{each.url}/{n}")
        for _, n, each in repeated(small.documents)
    }
    clusters = {n: f"{cluster}-{start}" for start, n, cluster in repeated(small.clusters)}
    head = small.head.replace(arrivals=size, revision=size)
    large = Stored(head, documents, clusters, shifted(small.decisions))
    return large, replace(proposal, revision=size, decisions=shifted(proposal.decisions))
