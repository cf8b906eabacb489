"""A deployment's health: what stops it (problems), and what deserves a look (warnings)."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from namedis.evidence.extract import EXTRACTOR_VERSION
from stream.deployment.agreement import describe_losses, survey
from stream.deployment.joining import emptied
from stream.deployment.published import lost_updates
from stream.errors import Failure
from stream.inspection.redis_status import RedisStatus, redis_status
from stream.inspection.views import View
from stream.servers.clients import Admin
from stream.servers.kafka import connect_admin, kafka_failures
from stream.servers.redis import redis_failures
from stream.servers.topics import Topic, describe_topic, end_offsets
from stream.settings import ServerSettings
from stream.store.deployment import FORMAT
from stream.store.directory import Totals
from stream.store.heartbeats import live_workers
from stream.store.model import ModelStore
from stream.store.reader import Store
from stream.store.recovery.losses import Losses

_PATIENCE_MS = 5_000


@dataclass(frozen=True)
class Worker(View):
    """A process that has been heard from lately."""

    id: str
    role: str
    """`worker` or `refit`."""
    partitions: tuple[int, ...]
    model: int
    problem: str


@dataclass(frozen=True)
class Lag(View):
    """Messages that wait at each stage."""

    read: int
    """In the documents topic."""
    assign: int
    """In the work topic."""
    publish: int
    """In the outboxes, stored but not yet known to be on Kafka."""


@dataclass(frozen=True)
class ModelVersion(View):
    """The shared model. Version 0 is the cold start."""

    version: int
    published: int | None


@dataclass(frozen=True)
class Status(View):
    """What could not be read is null, and a problem says why."""

    healthy: bool
    problems: tuple[str, ...]
    warnings: tuple[str, ...]
    prefix: str
    method: str | None = None
    epoch: int | None = None
    totals: Totals | None = None
    lag: Lag | None = None
    workers: tuple[Worker, ...] = ()
    model: ModelVersion | None = None
    last_refit: int | None = None
    """When the last cycle of the periodic worker ended."""
    redis: RedisStatus | None = None
    old_documents: int | None = None
    """How many were read by an earlier version of the extractor."""
    watches: int | None = None
    keep: int | None = None
    """The seconds after which a document expires, or 0."""


def status(settings: ServerSettings, open_store: Callable[[], Store]) -> Status:
    """Look at Redis and Kafka. Trouble with either is reported, not raised."""
    found = Status(False, (), (), settings.prefix)
    try:
        with redis_failures(settings):
            store = _opened(settings, open_store)
            totals = store.directory.totals()
            found = _stored(settings, store, totals)
            with _admin(settings) as admin:
                kafka = survey(store, admin, settings)
                if not found.healthy:
                    kafka.findings += lost_updates(store, admin, settings)
            lost = Losses(store.client, settings.prefix).count(kafka.gaps)
        if kafka.findings:
            raise Failure(kafka.findings[0].detail)
    except Failure as failure:
        if failure.status != Failure.status:
            raise
        return replace(found, healthy=False, problems=(str(failure), *found.problems))
    warnings = [describe_losses(lost, settings)] if lost else []
    warnings += _topic_warnings(kafka.topics, store.keys.partitions)
    lag = Lag(kafka.unread, kafka.unapplied, totals.outbox)
    return replace(found, lag=lag, warnings=(*found.warnings, *warnings))


@contextmanager
def _admin(settings: ServerSettings) -> Iterator[Admin]:
    options = {"bootstrap_timeout_ms": _PATIENCE_MS, "request_timeout_ms": 2 * _PATIENCE_MS}
    with closing(connect_admin(settings, **options)) as admin, kafka_failures(settings):
        yield admin


def _opened(settings: ServerSettings, open_store: Callable[[], Store]) -> Store:
    """Where Redis has no deployment, tell a new one from one that has been emptied."""
    try:
        return open_store()
    except Failure as failure:
        if "no deployment" in str(failure):
            with _admin(settings) as admin:
                work = describe_topic(admin, settings.topic("work"))
                if work and any(end_offsets(admin, work).values()):
                    raise emptied(settings) from None
        raise


def _topic_warnings(topics: Mapping[str, Topic], partitions: int) -> Iterator[str]:
    documents = topics["documents"]
    if lone := [topic.name for topic in topics.values() if topic.replicas == 1]:
        yield f"One replica, so the loss of a broker loses messages: {', '.join(lone)}."
    if documents.expires:
        yield f"Retention removes messages from {documents.name}, which rules out a full rebuild."
    if documents.partitions == 1 < partitions:
        yield f"{documents.name} has one partition, so one worker reads every page. Add more."


def _stored(settings: ServerSettings, store: Store, totals: Totals) -> Status:
    workers = tuple(
        Worker(each.worker, each.role, each.partitions, each.model, each.problem)
        for each in live_workers(store.client, settings.prefix)
    )
    model = ModelStore(store.client, settings.prefix).status()
    redis = redis_status(store.client)
    problems = list(_problems(workers, store.keys.partitions))
    if redis.nearly_full:
        # A full Redis refuses heartbeats too, so silence then says nothing about the workers.
        problems = [each for each in problems if not each.startswith("No worker")]
    if recovery := store.deployment.recovering:
        problems.insert(0, f"`namedis {recovery}` has not finished, and no worker can start.")
    if store.deployment.format < FORMAT:
        problems.append("The state has an earlier format. Run `namedis upgrade`.")
    if redis.nearly_full:
        problems.append("Redis has used over 90% of its maxmemory. When it is full, workers wait.")
    warnings = list(redis.unsafe)
    if totals.due and not any(each.role == "refit" for each in workers):
        warnings.append("Names are due for a refit, and no `namedis refit` is running.")
    return Status(
        healthy=not problems,
        problems=tuple(problems),
        warnings=tuple(warnings),
        prefix=settings.prefix,
        method=store.deployment.method,
        epoch=store.deployment.epoch,
        totals=totals,
        workers=workers,
        model=ModelVersion(model.version, _milliseconds(model.published)),
        last_refit=_milliseconds(model.last_cycle),
        redis=redis,
        old_documents=totals.documents - totals.extractors.get(EXTRACTOR_VERSION, 0),
        watches=store.watches.count(),
        keep=store.deployment.keep,
    )


def _problems(workers: tuple[Worker, ...], partitions: int) -> Iterator[str]:
    orphans = set(range(partitions)).difference(*(each.partitions for each in workers))
    if not any(each.role == "worker" for each in workers):
        yield "No worker is running. Start one with `namedis worker`."
    elif orphans:
        yield f"No worker holds {len(orphans)} of the {partitions} work partitions."
    yield from (f"{each.id}: {each.problem}" for each in workers if each.problem)


def _milliseconds(seconds: float) -> int | None:
    return round(1000 * seconds) or None
