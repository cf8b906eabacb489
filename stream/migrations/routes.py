"""Rewrite format 2's routes, which were enciphered with an id and listed by its hash."""

import hashlib
from collections.abc import Iterable
from typing import Any

import orjson
from more_itertools import chunked
from msgspec.structs import replace

from namedis.evidence.features import Features
from namedis.migrations import current_name, current_route
from namedis.names.normal import name_hash
from namedis.routing import Route
from stream.store.reader import Store
from stream.store.recovery.records import RoutingRecord
from stream.store.recovery.writing import Writer

_PIECE = 1000


def convert_routes(store: Store, on_their_way: Iterable[Features]) -> None:
    """Only an id opens its route, so try the id of each document that is stored or relayed."""
    old_keys = store.keys.of_all("routes")
    if not store.client.exists(*old_keys):
        return
    writer = Writer(store.client, store.keys, store.deployment.epoch)

    def convert(documents: Iterable[Features]) -> None:
        for piece in chunked(documents, _PIECE):
            pipeline: Any = store.client.pipeline(transaction=False)
            for each in piece:
                pipeline.hget(old_keys[store.keys.partition(each.id)], name_hash(each.id))
            found = zip(piece, pipeline.execute(), strict=True)
            writer.routing(
                RoutingRecord(reached={d.id: _route(d, text) for d, text in found if text})
            )

    for name in store.directory.names():
        numbers = list(store.load_light(name).ids)
        convert(features for _, features in store.loader.features(name, numbers))
    convert(on_their_way)
    writer.flush()
    for key in old_keys:
        store.client.unlink(key)


def _route(document: Features, text: bytes) -> Route:
    stream = hashlib.shake_256(document.id.encode()).digest(len(text))
    old = orjson.loads((int.from_bytes(text) ^ int.from_bytes(stream)).to_bytes(len(text)))
    sequences = {current_name(name): sequence for name, sequence in old.items()}
    copies = current_route(old).copies
    numbered = {name: replace(copy, sequence=sequences[name]) for name, copy in copies.items()}
    return Route(numbered, "" if document.url == document.id[:2048] else document.url)
