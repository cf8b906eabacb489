"""The course of a rebuild. The old state stays as it is until the new one is complete on disk."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from more_itertools import chunked

from namedis.background.model import Model
from namedis.evidence.features import EXTRACTOR_VERSION
from namedis.migrations import current_pins
from namedis.names.normal import name_hash
from namedis.registry import make_method
from namedis.routing import Departure
from namedis.settings import Settings
from stream.deployment.joining import RequestedSettings
from stream.errors import WrongUsage
from stream.messages.converting import Converter
from stream.messages.mapping import FieldMapping
from stream.messages.work import Work
from stream.migrations.upgrade import current_settings
from stream.processes import cores, map_in_order
from stream.recovery.epoch_change import EpochChange, install
from stream.recovery.rebuild import gathering
from stream.recovery.rebuild.inboxes import note_inboxes, rebuilt_inboxes
from stream.recovery.rebuild.names import NameBuilder
from stream.recovery.rebuild.previous import PreviousState
from stream.recovery.rebuild.routes import EverWatched, relay_all, settle_routes
from stream.recovery.rebuild.spool import History, Spool, open_spool
from stream.servers.clients import KafkaRecord
from stream.servers.reading import OffsetRange, read_range, retained
from stream.servers.topics import DEFAULT_PARTITIONS, committed_offsets, end_offsets, ensure_topics
from stream.store.damage import DAMAGE
from stream.store.deployment import Deployment
from stream.store.keys import Keys, model_key
from stream.store.model import ModelStore
from stream.store.recovery.model import operator_choices, without_pins_of_forgotten
from stream.store.recovery.records import NameRecord, PartitionRecord, RoutingRecord
from stream.store.recovery.writing import Writer

log = logging.getLogger(__name__)

Tracker = Callable[[Iterable[Any], str, int | None], Iterable[Any]]
"""Passes on items, given a description and how many there are, for a progress bar."""


@dataclass(frozen=True, slots=True)
class Rebuilt:
    epoch: int
    messages: int
    rejected: int


def wanted_deployment(
    change: EpochChange, requested: RequestedSettings, discover: bool
) -> Deployment:
    """What is asked for, and for the rest what the deployment had."""
    old, work = change.old, change.topic("work")
    if not (method := requested.method or (old and old.method)):
        raise WrongUsage(
            "Redis holds no deployment, so give --method, and --settings if there were any."
        )
    settings = requested.settings or (current_settings(old) if old else Settings())
    former = old or work
    return Deployment(
        method,
        settings.to_toml(),
        EXTRACTOR_VERSION,
        requested.partitions or (former.partitions if former else DEFAULT_PARTITIONS),
        old.topic_ids if old else {},
        change.next_epoch(),
        keep=old.keep if old else 0,
        discover=discover or bool(old and old.discover),
        has_discovered=bool(old and old.has_discovered),
    )


def losses(change: EpochChange) -> Iterator[str]:
    """What the documents topic no longer has."""
    documents, old = change.topic("documents"), change.old
    if documents is None:
        yield f"there is no topic {change.servers.topic('documents')}"
        return
    if old and old.topic_ids.get("documents", documents.id) != documents.id:
        yield f"{documents.name} has been deleted and recreated"
    if gone := sum(offsets.start for offsets in retained(change.admin, documents)):
        yield f"retention has removed {gone} messages from {documents.name}"


def rebuild(
    change: EpochChange, wanted: Deployment, mapping: FieldMapping | None, track: Tracker
) -> Rebuilt:
    with open_spool() as spool:
        state = gathering.gather_previous(change, spool)
        gathering.gather_positions(change, spool)
        topics = ensure_topics(change.admin, change.servers, partitions=wanted.partitions)
        keys, documents = Keys(change.servers.prefix, wanted.partitions), topics["documents"]
        ranges = retained(change.admin, documents)

        def records(description: str) -> Iterable[KafkaRecord]:
            read = (record for each in ranges for record in read_range(change.consumer, each))
            return track(read, description, sum(each.end - each.start for each in ranges))

        names = gathering.watched_names(records("Finding watches"), mapping)
        wanted_names = frozenset(chain(names, state.discovered, *state.watches.values()))
        watched = EverWatched(wanted_names, wanted.discover)
        converter = Converter(keys, topics["work"].max_message_bytes, mapping, watched)
        reader = gathering.MessageReader(converter, documents, state)
        messages = reader.gather(records("Reading"), spool)
        relay_all(spool, state, documents.name)
        model = _old_model(change)
        method = make_method(wanted.method, Settings.from_toml(wanted.settings))
        refusals = dict(each for record in state.refusals for each in record.refusals.items())
        builder = NameBuilder(method, model, wanted.epoch, documents.name, refusals, state.emptied)
        seen = _build_names(builder, track(spool.histories(state), "Clustering", None), spool)
        settle_routes(spool, state)
        gathering.note_previous(change, spool, state)
        note_inboxes(change)
        built = (builder.without(each, spool.removals(each.name)) for each in spool.names())
        unseen = _unseen(state, seen, keys)
        rejected = _replace_state(change, wanted, ranges, spool, model, built, unseen)
    return Rebuilt(wanted.epoch, messages, rejected)


def _old_model(change: EpochChange) -> Model:
    prefix, old = change.servers.prefix, change.old
    try:
        model = ModelStore(change.client, prefix).load()
        census = model.census
        if old:
            census = without_pins_of_forgotten(census, change.client, Keys(prefix, old.partitions))
    except DAMAGE:
        log.warning("The model is damaged, so its pins and imports are lost.")
        return Model()
    return replace(model, census=current_pins(census, old.format) if old else census)


def _build_names(builder: NameBuilder, histories: Iterable[History], spool: Spool) -> set[str]:
    """Returns the hashes of those names that had refusals in the old state."""
    seen = set()
    built = map_in_order(builder.build, histories, History.size, cores())
    for record, held, removed, rejections in built:
        seen |= builder.refusals.keys() & {name_hash(record.name)}
        for id in spool.routed_to(record.name):
            if id not in held:
                refuse = removed.get(id, False)
                spool.add_departures(Departure(record.name, (id,), id in removed, refuse))
        if record.documents or record.watches or record.refusals:
            spool.add_name(record)
        for message in rejections:
            spool.add_rejection(message)
    return seen


def _unseen(state: PreviousState, seen: set[str], keys: Keys) -> Iterator[RoutingRecord]:
    """The refusals of names that no message spells. A hash does not tell a new partition."""
    resized = len(state.source_offsets) != keys.partitions
    for record in state.refusals:
        if not seen & record.refusals.keys():
            for number in range(keys.partitions) if resized else [record.partition]:
                yield RoutingRecord(number, refusals=record.refusals)


def _replace_state(
    change: EpochChange,
    wanted: Deployment,
    read: list[OffsetRange],
    spool: Spool,
    model: Model,
    names: Iterable[NameRecord],
    refusals: Iterable[RoutingRecord],
) -> int:
    """Returns the number of rejections. Redis keeps the old model until the new one is counted."""
    prefix = change.servers.prefix
    keep = [model_key(prefix, "current")] if model.version else []
    done = committed_offsets(change.admin, change.servers, "documents")
    unread = sum(max(0, each.end - max(each.start, done.get(each.partition, 0))) for each in read)
    deployment, topics = change.begin("rebuild", wanted, keep, unread)
    starts = end_offsets(change.admin, topics["work"])
    change.place_group(topics["work"], starts)
    change.place_group(topics["documents"], {each.partition: each.end for each in read})
    sources = {each.partition: each.end - 1 for each in read if each.end}
    writer = Writer(change.client, Keys(prefix, deployment.partitions), deployment.epoch)
    for number, offset in starts.items():
        writer.partition(PartitionRecord(number, offset, sources))
    routes = (RoutingRecord(reached=dict(piece)) for piece in chunked(spool.routes(), 1000))
    records = chain(routes, refusals, _with_watches(names), rebuilt_inboxes(change, spool))
    install(change, writer, records, model.version, operator_choices(model.census))
    rejected = _queue_rejections(change, spool.rejections())
    change.finish(deployment)
    return rejected


def _with_watches(names: Iterable[NameRecord]) -> Iterator[NameRecord | RoutingRecord]:
    for record in names:
        yield record
        yield RoutingRecord(watches=[each.watch for each in record.watches])


def _queue_rejections(change: EpochChange, messages: Iterable[bytes]) -> int:
    """The workers count and publish them, as they do any other."""
    count, topic = 0, change.servers.topic("work")
    for piece in chunked(messages, 1000):
        records = (Work("rejection", "", message).pack() for message in piece)
        for delivery in [change.producer.send(topic, each) for each in records]:
            delivery.get(timeout=120)
        count += len(piece)
    return count
