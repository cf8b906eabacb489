"""Join a deployment or create it, and refuse one that cannot be trusted."""

import logging
import time
from dataclasses import dataclass, replace

from redis import Redis

from namedis.evidence.features import EXTRACTOR_VERSION
from namedis.registry import DEFAULT_METHOD
from namedis.settings import Settings
from stream.deployment.agreement import lost_updates, require_agreement
from stream.deployment.workers import has_members
from stream.errors import Failure, WrongUsage
from stream.migrations.upgrade import current_settings, needs_upgrade, upgrade
from stream.servers.clients import Admin
from stream.servers.topics import (
    DEFAULT_PARTITIONS,
    KafkaTopic,
    end_offsets,
    ensure_topics,
    first_offsets,
)
from stream.settings import ServerSettings
from stream.store.deployment import (
    FORMAT,
    Deployment,
    create_deployment,
    read_deployment,
    write_deployment,
)
from stream.store.heartbeats import SILENCE_SECONDS
from stream.store.losses import Losses
from stream.store.progress import RECOVERY
from stream.store.reader import Store
from stream.store.recovery.notes import clear_spent_notes

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class RequestedSettings:
    """What a worker was started with. None takes the deployment's, or the default in a new one."""

    method: str | None = None
    settings: Settings | None = None
    partitions: int | None = None


def join(
    servers: ServerSettings, client: Redis, admin: Admin, requested: RequestedSettings
) -> tuple[Store, dict[str, KafkaTopic]]:
    """The deployment's store and topics, once Redis and Kafka are seen to agree."""
    deployment = read_deployment(client, servers.prefix)
    if deployment:
        _check_requested(deployment, requested)
    if deployment and needs_upgrade(deployment):
        deployment = _upgraded(Store(client, servers.prefix, deployment), admin, servers, requested)
    partitions = deployment.partitions if deployment else requested.partitions or DEFAULT_PARTITIONS
    topics = ensure_topics(admin, servers, partitions=partitions)
    if deployment is None:
        deployment = _create(servers, client, admin, topics, requested)
        _check_requested(deployment, requested)
    store = Store(client, servers.prefix, deployment)
    require_agreement(store, admin, servers)
    if lost := next(lost_updates(store, admin, servers), None):
        raise Failure(lost.detail)
    # A recovery that was killed just before it began, or as it finished, has left some.
    clear_spent_notes(client, servers.prefix)
    for kind, topic in topics.items():
        if deployment.topic_ids.get(kind, topic.id) != topic.id:
            log.warning(
                f"The topic {topic.name} was recreated. Consumers may have missed messages."
            )
    return store, topics


def emptied(servers: ServerSettings) -> Failure:
    """For a Redis with no deployment, beside a work topic that has been used."""
    return Failure(
        f"Redis has been emptied, or {servers.redis_address} is the wrong one: it holds no "
        f"deployment, though the topic {servers.topic('work')} has been used. {RECOVERY}"
    )


def _upgraded(
    store: Store, admin: Admin, servers: ServerSettings, requested: RequestedSettings
) -> Deployment:
    """Upgrade the state, if no name must move and the earlier release's workers have left."""
    deadline = time.monotonic() + SILENCE_SECONDS
    while store.deployment.format < FORMAT and has_members(admin, servers):
        if time.monotonic() > deadline:
            raise Failure("Workers of an earlier release are running. Stop them all first.")
        time.sleep(0.5)
        # The members may be new workers, of which one has been quicker.
        store = _reopened(store)
    upgrade(store, admin, servers, move=False)
    deployment = _reopened(store).deployment
    if requested.settings:
        deployment = replace(deployment, settings=requested.settings.to_toml())
        write_deployment(store.client, servers.prefix, deployment)
    log.info(f"Upgraded the state to format {FORMAT}.")
    return deployment


def _reopened(store: Store) -> Store:
    client, prefix = store.client, store.keys.prefix
    return Store(client, prefix, read_deployment(client, prefix) or store.deployment)


def _create(
    servers: ServerSettings,
    client: Redis,
    admin: Admin,
    topics: dict[str, KafkaTopic],
    requested: RequestedSettings,
) -> Deployment:
    used = any(end_offsets(admin, topics["work"]).values())
    # Read again: another new worker may have begun since the first look.
    if used and read_deployment(client, servers.prefix) is None:
        raise emptied(servers)
    wanted = Deployment(
        method=requested.method or DEFAULT_METHOD,
        settings=(requested.settings or Settings()).to_toml(),
        extractor=EXTRACTOR_VERSION,
        partitions=topics["work"].partitions,
        topic_ids={kind: topic.id for kind, topic in topics.items()},
    )
    if servers.documents_topic:
        # What a crawler's own topic has lost before namedis came was never meant for it.
        Losses(client, servers.prefix).accept(first_offsets(admin, topics["documents"]))
    return create_deployment(client, servers.prefix, wanted)


def _check_requested(deployment: Deployment, requested: RequestedSettings) -> None:
    if deployment.recovering not in ("", "upgrade"):
        raise Failure(
            f"A `namedis {deployment.recovering}` is under way, or was interrupted. "
            "Let it finish, or run it again, before starting workers."
        )
    change = "Leave the option out, or change it with `namedis rebuild`."
    if requested.method not in (None, deployment.method):
        raise WrongUsage(
            f"This deployment's method is {deployment.method}, not {requested.method}. {change}"
        )
    stored = (Settings.from_toml(deployment.settings), current_settings(deployment))
    if requested.settings not in (None, *stored):
        raise WrongUsage(
            "This deployment has other settings. Leave the option out, or change them with "
            "`namedis configure`."
        )
    if requested.partitions not in (None, deployment.partitions):
        raise WrongUsage(
            f"This deployment has {deployment.partitions} work partitions, not "
            f"{requested.partitions}. {change}"
        )
