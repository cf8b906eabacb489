"""Make the state again from the documents topic, with any method and partition count."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from namedis.background.model import Model
from namedis.features.extract import EXTRACTOR_VERSION
from namedis.perplexity.census import Census
from namedis.settings import Settings
from stream.deployment.joining import RequestedSettings
from stream.errors import Failure, WrongUsage
from stream.messages.mapping import FieldMapping
from stream.messages.routing import Converter
from stream.recovery.archive import Partition
from stream.recovery.damage import DAMAGE
from stream.recovery.epoch_change import EpochChange
from stream.recovery.forgetting import forgets_in_documents, without_forgotten
from stream.recovery.model import operator_choices, without_pins_of_forgotten
from stream.recovery.replay import Forward, replay
from stream.recovery.writing import Writer
from stream.servers.reading import retained
from stream.servers.topics import DEFAULT_PARTITIONS, Topic, end_offsets
from stream.store.deployment import Deployment
from stream.store.keys import Keys
from stream.store.model import ModelStore, model_key

_UNCONFIRMED = 2000

Tracker = Callable[[Iterable[Forward], int], Iterable[Forward]]
"""Passes on items, given how many there are, for a progress bar."""


@dataclass(frozen=True, slots=True)
class Rebuilt:
    epoch: int
    messages: int
    rejected: int


def wanted_deployment(epoch_change: EpochChange, requested: RequestedSettings) -> Deployment:
    """What is asked for, and for the rest what the deployment had."""
    old, work = epoch_change.old, epoch_change.topic("work")
    method = requested.method or (old and old.method)
    if not method:
        raise WrongUsage(
            "Redis holds no deployment, so give --method, and --settings if there were any."
        )
    settings = requested.settings or (Settings.from_toml(old.settings) if old else Settings())
    former = old or work
    partitions = requested.partitions or (former.partitions if former else DEFAULT_PARTITIONS)
    ids = old.topic_ids if old else {}
    return Deployment(method, settings.to_toml(), EXTRACTOR_VERSION, partitions, ids)


def losses(epoch_change: EpochChange) -> Iterator[str]:
    """What the documents topic no longer has."""
    documents, old = epoch_change.topic("documents"), epoch_change.old
    if documents is None:
        yield f"there is no topic {epoch_change.servers.topic('documents')}"
        return
    if old and old.topic_ids.get("documents", documents.id) != documents.id:
        yield f"{documents.name} has been deleted and recreated"
    if gone := sum(stretch.start for stretch in retained(epoch_change.admin, documents)):
        yield f"retention has removed {gone} messages from {documents.name}"


def rebuild(
    epoch_change: EpochChange, wanted: Deployment, mapping: FieldMapping | None, track: Tracker
) -> Rebuilt:
    """Empty Redis, and queue the work of every message that the topic holds."""
    documents = epoch_change.topic("documents")
    stretches = retained(epoch_change.admin, documents) if documents else []
    forgets = forgets_in_documents(epoch_change.consumer, stretches, mapping)
    deployment, topics = _begin(epoch_change, wanted)
    keys, work = Keys(epoch_change.servers.prefix, deployment.partitions), topics["work"]
    starts = _skip_old_work(epoch_change, work, Writer(epoch_change.client, keys, deployment.epoch))
    converter = Converter(keys, work.max_message_bytes, mapping)
    forwards = without_forgotten(replay(epoch_change.consumer, stretches, converter), forgets)
    total = sum(stretch.end - stretch.start for stretch in stretches)
    messages, rejected = _forward(epoch_change.producer, work, track(forwards, total))
    if sum(end_offsets(epoch_change.admin, work).values()) != sum(starts.values()) + messages:
        raise Failure(f"A worker has written to {work.name} meanwhile. Stop it, and rebuild again.")
    epoch_change.place_group(topics["documents"], {each.partition: each.end for each in stretches})
    epoch_change.finish(deployment)
    return Rebuilt(deployment.epoch, messages, rejected)


def _begin(epoch_change: EpochChange, wanted: Deployment) -> tuple[Deployment, dict[str, Topic]]:
    """Of the model only the operator's choices stay. At no moment is Redis without them."""
    prefix = epoch_change.servers.prefix
    models = ModelStore(epoch_change.client, prefix)
    try:
        model = models.load()
    except DAMAGE:
        print("namedis: the model is damaged, so its pins and imports are lost.", file=sys.stderr)
        model = Model()
    choices = operator_choices(model.census)
    if epoch_change.old:
        choices = without_pins_of_forgotten(
            choices, epoch_change.client, Keys(prefix, epoch_change.old.partitions)
        )
    if choices == Census():
        return epoch_change.begin("rebuild", wanted)
    begun = epoch_change.begin("rebuild", wanted, keep=[model_key(prefix, "current")])
    models.publish(model, Model(model.version + 1, census=choices), 0, {})
    return begun


def _skip_old_work(epoch_change: EpochChange, work: Topic, writer: Writer) -> dict[int, int]:
    starts = end_offsets(epoch_change.admin, work)
    epoch_change.place_group(work, starts)
    for number, offset in starts.items():
        writer.partition(Partition(number, offset, {}, {}, []))
    writer.flush()
    return starts


def _forward(producer: Any, work: Topic, forwards: Iterable[Forward]) -> tuple[int, int]:
    pending: deque[Any] = deque()
    messages = rejected = 0
    for partition, (key, value) in forwards:
        pending.append(producer.send(work.name, value, key, partition=partition))
        messages += 1
        rejected += key is None
        if len(pending) > _UNCONFIRMED:
            pending.popleft().get(timeout=120)
    for future in pending:
        future.get(timeout=120)
    return messages, rejected
