"""A deployment's health: what stops it (problems), and what deserves a look (warnings)."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from redis import Redis, exceptions

from namedis.evidence.features import EXTRACTOR_VERSION
from stream.deployment.agreement import describe_losses, lost_updates, survey
from stream.deployment.joining import emptied
from stream.errors import Failure
from stream.inspection.views import View
from stream.servers.clients import Admin
from stream.servers.kafka import connect_admin, kafka_failures
from stream.servers.redis import primaries, redis_failures, server_info
from stream.servers.topics import KafkaTopic, describe_topic, end_offsets
from stream.settings import ServerSettings
from stream.store.deployment import FORMAT
from stream.store.directory import Totals
from stream.store.heartbeats import live_workers
from stream.store.losses import Losses
from stream.store.reader import Store

_NEARLY_FULL = 0.9


@dataclass(frozen=True)
class RedisStatus(View):
    """Of a cluster: the sums over its primaries, and what is wrong with any of them."""

    memory: int
    """Bytes in use."""
    memory_limit: int
    """0 for none."""
    nearly_full: bool
    unsafe: tuple[str, ...]


def redis_status(client: Redis) -> RedisStatus:
    nodes = primaries(client)
    infos = [server_info(node) for node in nodes]
    sizes = [(info.get("used_memory", 0), info.get("maxmemory", 0)) for info in infos]
    unsafe = (text for node, info in zip(nodes, infos, strict=True) for text in _unsafe(node, info))
    return RedisStatus(
        memory=sum(used for used, _ in sizes),
        memory_limit=sum(limit for _, limit in sizes) if all(limit for _, limit in sizes) else 0,
        nearly_full=any(limit and used > _NEARLY_FULL * limit for used, limit in sizes)
        or any(map(_is_full, nodes)),
        unsafe=tuple(dict.fromkeys(unsafe)),
    )


def _is_full(node: Redis) -> bool:
    """Also where INFO does not tell: a full Redis refuses any script that might write."""
    try:
        node.eval("#!lua\nreturn 0", 0)
    except exceptions.ResponseError as error:
        return isinstance(error, exceptions.OutOfMemoryError)
    return False


def _unsafe(node: Redis, info: dict[str, Any]) -> Iterator[str]:
    if not info:
        yield "This user may not call INFO, so Redis's memory and settings are not checked."
        return
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        yield f"Redis has maxmemory-policy {policy}, so it may drop state. Set noeviction."
    if not info.get("aof_enabled"):
        yield "Redis has appendonly no, so a crash loses writes. Set it to yes."
        return
    try:
        config: Any = node.config_get("appendfsync")
    except exceptions.ResponseError:
        config = {}  # Hosted services often withhold CONFIG.
    if "appendfsync" not in config:
        yield "Redis does not tell its appendfsync. Make sure that it is always."
    elif (sync := config["appendfsync"]) != "always":
        yield f"Redis has appendfsync {sync}, so a power cut loses writes. Set it to always."


_PATIENCE_MS = 5_000


@dataclass(frozen=True)
class WorkerStatus(View):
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
    workers: tuple[WorkerStatus, ...] = ()
    model: ModelVersion | None = None
    last_refit: int | None = None
    """When the last cycle of the periodic worker ended."""
    redis: RedisStatus | None = None
    old_documents: int | None = None
    """How many were read by an earlier version of the extractor."""
    watches: int | None = None
    keep: int | None = None
    """The seconds after which a document expires, or 0."""
    alerts: dict[str, int] | None = None
    """Those in force, by decision. `open_matches` counts the open ones from 0.5."""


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


def _topic_warnings(topics: Mapping[str, KafkaTopic], partitions: int) -> Iterator[str]:
    documents = topics["documents"]
    if lone := [topic.name for topic in topics.values() if topic.replicas == 1]:
        yield f"One replica, so the loss of a broker loses messages: {', '.join(lone)}."
    if documents.expires:
        yield f"Retention removes messages from {documents.name}, which rules out a full rebuild."
    if documents.partitions == 1 < partitions:
        yield f"{documents.name} has one partition, so one worker reads every page. Add more."


def _stored(settings: ServerSettings, store: Store, totals: Totals) -> Status:
    workers = tuple(
        WorkerStatus(each.worker, each.role, each.partitions, each.model, each.problem)
        for each in live_workers(store.client, settings.prefix)
    )
    model = store.models.status()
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
        alerts=store.alerts.totals(),
    )


def _problems(workers: tuple[WorkerStatus, ...], partitions: int) -> Iterator[str]:
    orphans = set(range(partitions)).difference(*(each.partitions for each in workers))
    if not any(each.role == "worker" for each in workers):
        yield "No worker is running. Start one with `namedis worker`."
    elif orphans:
        yield f"No worker holds {len(orphans)} of the {partitions} work partitions."
    yield from (f"{each.id}: {each.problem}" for each in workers if each.problem)


def _milliseconds(seconds: float) -> int | None:
    return round(1000 * seconds) or None
