"""The one check that Kafka and Redis agree on the stream. Workers, `status` and `check` run it.

Offsets only rise, so whichever of two must be the lower is read first.
"""

import logging
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace

import msgspec
from kafka.errors import TopicAuthorizationFailedError

from stream.errors import Failure
from stream.servers.clients import Admin
from stream.servers.kafka import connect_consumer
from stream.servers.reading import decoded, read_range, retained
from stream.servers.sentinels import follow_sentinels
from stream.servers.topics import (
    KINDS,
    Commit,
    KafkaTopic,
    commits,
    committed_offsets,
    describe_topic,
    end_offsets,
    first_offsets,
)
from stream.settings import ServerSettings
from stream.store.damage import Finding
from stream.store.losses import Gap, Losses
from stream.store.progress import RECOVERY, Progress, read_progress
from stream.store.reader import Store

_LAST_UPDATES = 16
_SECOND_LOOK_SECONDS = 1
log = logging.getLogger(__name__)


@dataclass(slots=True)
class Survey:
    """One look at both servers. The counts are complete only if there are no findings."""

    topics: dict[str, KafkaTopic] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unread: int = 0
    unapplied: int = 0
    gaps: list[Gap] = field(default_factory=list)
    """What retention has removed from the documents topic ahead of the workers."""


def survey(
    store: Store, admin: Admin, servers: ServerSettings, may_have_grown: bool = False
) -> Survey:
    """With `may_have_grown`, partitions that were added to the work topic are passed over."""
    found = Survey()
    for kind in KINDS:
        if topic := describe_topic(admin, name := servers.topic(kind)):
            if kind == "work" and may_have_grown:
                topic = replace(topic, partitions=min(topic.partitions, store.keys.partitions))
            found.topics[kind] = topic
        details = _topic_faults(store, kind, servers.topic(kind), topic)
        found.findings += (Finding("topic", name, detail) for detail in details)
    if not found.findings:
        _compare_offsets(found, store, admin, servers)
    return found


def require_agreement(store: Store, admin: Admin, servers: ServerSettings) -> None:
    """Raise `Failure` if a worker must not go on, and put unread losses on record."""
    found = survey(store, admin, servers)
    if found.findings:
        # A broker that has just started, or just become a leader, can give a stale answer.
        time.sleep(_SECOND_LOOK_SECONDS)
        # So does a primary that has been replaced, for as long as it is asked.
        follow_sentinels(store.client)
        found = survey(store, admin, servers)
    if found.findings:
        raise Failure(found.findings[0].detail)
    losses = Losses(store.client, servers.prefix)
    if found.gaps and (lost := losses.count(found.gaps)) != losses.count():
        losses.record(found.gaps)
        log.warning(describe_losses(lost, servers))


def describe_losses(lost: Mapping[int, int], servers: ServerSettings) -> str:
    return (
        f"Retention has removed up to {sum(lost.values()):,} unread messages from "
        f"{servers.topic('documents')} (partitions {', '.join(map(str, lost))}). Have them sent "
        "again, then run `namedis check --accept-loss`."
    )


def _topic_faults(store: Store, kind: str, name: str, topic: KafkaTopic | None) -> Iterator[str]:
    deployment = store.deployment
    if kind not in ("documents", "work"):
        if topic is None:
            yield f"The topic {name} is missing. A worker creates it as it starts."
    elif topic is None or deployment.topic_ids.get(kind, topic.id) != topic.id:
        yield f"The topic {name} has been deleted or recreated. {RECOVERY}"
    elif topic.compacted:
        yield f"The topic {name} is compacted. Set its cleanup.policy to delete."
    elif kind == "work" and topic.partitions != deployment.partitions:
        yield (
            f"The topic {name} now has {topic.partitions} partitions, not "
            f"{deployment.partitions}. Stop the workers and run `namedis rebuild --partitions "
            f"{topic.partitions}`."
        )


def _compare_offsets(found: Survey, store: Store, admin: Admin, servers: ServerSettings) -> None:
    documents, work = found.topics["documents"], found.topics["work"]
    oldest, first = first_offsets(admin, documents), first_offsets(admin, work)
    acknowledged = commits(admin, servers, "work")
    progresses = [read_progress(store.client, store.keys, p) for p in range(work.partitions)]
    forwarded = committed_offsets(admin, servers, "documents")
    ends = {topic.name: end_offsets(admin, topic) for topic in (documents, work)}
    for number, progress in enumerate(progresses):
        acked = acknowledged.get(number, Commit())
        faults = list(_redis_faults(store, number, progress, acked, first))
        if progress:
            reached = [
                (documents.name, p, offset + 1) for p, offset in progress.source_offsets.items()
            ]
            faults += _kafka_faults([(work.name, number, progress.reached), *reached], ends)
            found.unapplied += max(0, ends[work.name][number] - progress.offset)
            # Offsets are committed only now and then, and what has been applied was surely read.
            forwarded |= {p: max(offset, forwarded.get(p, 0)) for _, p, offset in reached}
        subject = f"work partition {number}"
        found.findings += (Finding(code, subject, f"{text} {RECOVERY}") for code, text in faults)
    for number, end in ends[documents.name].items():
        resume = forwarded.get(number, 0)
        found.unread += max(0, end - max(resume, oldest[number]))
        if oldest[number] > resume:
            found.gaps.append((number, resume, oldest[number]))


def _redis_faults(
    store: Store, number: int, progress: Progress | None, acked: Commit, first: Mapping[int, int]
) -> Iterator[tuple[str, str]]:
    if progress is None:
        yield "progress", f"Redis has been emptied: it has no record of work partition {number}."
    elif progress.epoch != store.deployment.epoch:
        yield "progress", f"Work partition {number} is in another epoch, {progress.epoch}."
    elif progress.offset < first[number]:
        yield "retention", f"Retention has removed unapplied work from partition {number}."
    elif progress.offset < acked.offset:
        detail = (
            f"Redis has lost writes of work partition {number}. Redis has fallen behind Kafka: "
            f"it has applied up to offset {progress.offset}, and Kafka is at {acked.offset}."
        )
        yield "redis_behind", detail
    elif progress.overtakes < acked.overtakes:
        yield "redis_behind", f"Redis has lost writes of work partition {number}."


def _kafka_faults(
    applied: list[tuple[str, int, int]], ends: Mapping[str, Mapping[int, int]]
) -> Iterator[tuple[str, str]]:
    """New messages at offsets that have been applied would be taken for repeats."""
    for topic, partition, reached in applied:
        # A partition that was added during this look is not listed.
        if (end := ends[topic].get(partition, reached)) < reached:
            detail = (
                f"Kafka has fallen behind Redis: partition {partition} of {topic} ends at offset "
                f"{end}, and was applied up to {reached}."
            )
            yield "kafka_behind", detail


class _Version(msgspec.Struct):
    epoch: int
    version: int
    name: str = ""
    watch: str = ""


def lost_updates(store: Store, admin: Admin, servers: ServerSettings) -> Iterator[Finding]:
    epoch, versions = store.deployment.epoch, dict[tuple[str, str], int]()
    for kind in ("clusters", "alerts"):
        with suppress(TopicAuthorizationFailedError):
            for update in _last_updates(admin, servers, kind):
                key = ("watch", update.watch) if kind == "alerts" else ("name", update.name)
                if update.epoch == epoch and key[1]:
                    versions[key] = max(update.version, versions.get(key, 0))
    # A primary that has been replaced still answers, with what it had then.
    follow_sentinels(store.client)
    for (what, id), version in versions.items():
        head = store.head(id) if what == "name" else store.alerts.tallies([id])[0]
        if (head.epoch, head.version) < (epoch, version):
            lacks = f"it lacks the published version {version} of a {what}"
            yield Finding("redis_behind", id, f"Redis has lost writes: {lacks}. {RECOVERY}")


def _last_updates(admin: Admin, servers: ServerSettings, kind: str) -> Iterator[_Version]:
    topic = describe_topic(admin, servers.topic(kind))
    if not (used := [each for each in (retained(admin, topic) if topic else ()) if each.end]):
        return
    with closing(connect_consumer(servers, fetch_max_wait_ms=10)) as consumer:
        records = (one for each in used for one in read_range(consumer, each.last(_LAST_UPDATES)))
        yield from filter(None, (decoded(record, _Version) for record in records))
