"""Create and inspect the deployment's topics, and read their offsets."""

import logging
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from kafka import IsolationLevel, OffsetAndMetadata, OffsetSpec, errors
from kafka.admin import ConfigResource

from stream.errors import Failure
from stream.servers.clients import Admin, TopicPartition
from stream.servers.kafka import MAX_REQUEST_BYTES
from stream.settings import ServerSettings

KINDS = ("documents", "work", "clusters", "alerts", "rejected")
DEFAULT_PARTITIONS = 8

_NEEDS = {"documents": (8 << 20, "8 MiB")}
_CONFIG = ["cleanup.policy", "max.message.bytes", "retention.ms", "retention.bytes"]
_REFUSED_CONFIG = (errors.PolicyViolationError, errors.InvalidConfigurationError)
_Answer = TypeVar("_Answer")
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class KafkaTopic:
    """A topic as the brokers describe it. The defaults stand in where its config is withheld."""

    name: str
    id: str
    """Changes when the topic is deleted and made again. Empty before Kafka 2.8."""
    partitions: int
    compacted: bool = False
    max_message_bytes: int = MAX_REQUEST_BYTES
    replicas: int = 1
    expires: bool = False
    """Whether retention removes messages."""


def ensure_topics(
    admin: Admin,
    settings: ServerSettings,
    kinds: Iterable[str] = KINDS,
    partitions: int = DEFAULT_PARTITIONS,
) -> dict[str, KafkaTopic]:
    """Create the topics that are missing, and refuse those that cannot be used. Keyed by kind."""
    topics, found = {}, {kind: describe_topic(admin, settings.topic(kind)) for kind in kinds}
    for kind in (kind for kind in found if not found[kind]):
        _ask_for_kind(admin, settings.topic(kind), kind, partitions)
    for kind in found:
        name = settings.topic(kind)
        topic = topics[kind] = found[kind] or _once_listed(admin, name)
        if topic.compacted:
            raise Failure(
                f"The topic {name} is compacted, which would drop all but a name's last message. "
                "Set its cleanup.policy to delete."
            )
        needed, words = _NEEDS.get(kind, (1_000_000, "1 MB"))
        if topic.max_message_bytes < needed:
            log.warning(
                f"The topic {name} takes messages of {topic.max_message_bytes:,} bytes, less than "
                f"the limit of {words}. Set its max.message.bytes to {MAX_REQUEST_BYTES}."
            )
    return topics


def describe_topic(admin: Admin, name: str) -> KafkaTopic | None:
    """The topic, if it exists."""
    (found,) = admin.describe_topics([name])
    error = errors.for_code(found["error_code"])
    if error is errors.UnknownTopicOrPartitionError:
        return None
    if error is not errors.NoError:
        raise error(name)
    # Without the DescribeConfigs ACL the answer is empty.
    answer = admin.describe_configs([ConfigResource("TOPIC", name, _CONFIG)], config_filter="all")
    config = {key: entry["value"] for key, entry in answer.get("topic", {}).get(name, {}).items()}
    return KafkaTopic(
        name=name,
        id=str(found.get("topic_id") or ""),
        partitions=len(found["partitions"]),
        compacted="compact" in config.get("cleanup.policy", ""),
        max_message_bytes=int(config.get("max.message.bytes", MAX_REQUEST_BYTES)),
        replicas=min((len(each["replica_nodes"]) for each in found["partitions"]), default=1),
        expires=any(int(config.get(f"retention.{unit}", -1)) >= 0 for unit in ("ms", "bytes")),
    )


def existing_topic(admin: Admin, settings: ServerSettings, kind: str) -> KafkaTopic:
    if topic := describe_topic(admin, settings.topic(kind)):
        return topic
    raise Failure(
        f"There is no topic {settings.topic(kind)}. The first `namedis worker` creates it."
    )


def create_topic(
    admin: Admin, name: str, partitions: int, config: Mapping[str, object]
) -> KafkaTopic:
    """Create a topic with up to three replicas, unless another process was quicker."""
    _ask_for(admin, name, partitions, config)
    return _once_listed(admin, name)


def _ask_for(admin: Admin, name: str, partitions: int, config: Mapping[str, object]) -> None:
    wanted = {
        "num_partitions": partitions,
        "replication_factor": min(3, len(admin.describe_cluster()["brokers"])),
        "configs": {"cleanup.policy": "delete"} | {k: str(value) for k, value in config.items()},
    }
    try:
        admin.create_topics({name: wanted})
    except errors.TopicAlreadyExistsError:
        pass
    except (errors.TopicAuthorizationFailedError, errors.ClusterAuthorizationFailedError):
        raise Failure(f"The topic {name} is missing, and this user may not create it.") from None


def _once_listed(admin: Admin, name: str) -> KafkaTopic:
    """Brokers learn of a new topic one by one, and the next to be asked may not know it yet."""
    for _ in range(3000):
        if topic := _patiently(lambda: describe_topic(admin, name)):
            admin.wait_for_topics([name], timeout_ms=30_000)
            return topic
        time.sleep(0.01)
    raise Failure(f"The topic {name} was created, but the brokers do not list it.")


def end_offsets(admin: Admin, topic: KafkaTopic, readable: bool = False) -> dict[int, int]:
    """The offset of each partition's next message or, if `readable`, of an open transaction."""
    isolation = IsolationLevel.READ_COMMITTED if readable else IsolationLevel.READ_UNCOMMITTED
    return _offsets(admin, topic, OffsetSpec.LATEST, isolation)


def first_offsets(admin: Admin, topic: KafkaTopic) -> dict[int, int]:
    """The oldest offset that retention has left in each partition."""
    return _offsets(admin, topic, OffsetSpec.EARLIEST, IsolationLevel.READ_UNCOMMITTED)


class Commit(NamedTuple):
    """How far the workers have come in a partition."""

    offset: int = 0
    overtakes: int = 0
    """The commit's metadata: `Progress.overtakes`, which rises while the offset stands still."""


def commits(admin: Admin, settings: ServerSettings, kind: str) -> dict[int, Commit]:
    """A partition with no commit is left out."""
    found = _patiently(lambda: admin.list_group_offsets(settings.group)).get(settings.group, {})
    return {
        partition: Commit(
            each.offset, int(each.metadata) if (each.metadata or "").isdecimal() else 0
        )
        for (topic, partition), each in found.items()
        if topic == settings.topic(kind) and each.offset >= 0
    }


def committed_offsets(admin: Admin, settings: ServerSettings, kind: str) -> dict[int, int]:
    """Where the workers would resume."""
    return {partition: each.offset for partition, each in commits(admin, settings, kind).items()}


def _offsets(admin: Admin, topic: KafkaTopic, which: object, isolation: object) -> dict[int, int]:
    wanted = {TopicPartition(topic.name, number): which for number in range(topic.partitions)}
    found = _patiently(lambda: admin.list_partition_offsets(wanted, isolation))
    return {partition: answer.offset for (_, partition), answer in found.items()}


def _patiently(ask: Callable[[], _Answer]) -> _Answer:
    """A broker that has just started, or just made a topic, answers "not yet" for a while."""
    deadline = time.monotonic() + 30
    while True:
        try:
            return ask()
        except errors.BrokerResponseError as error:
            if not error.retriable or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def _ask_for_kind(admin: Admin, name: str, kind: str, partitions: int) -> None:
    if kind not in ("documents", "work"):
        _ask_for(admin, name, 1 if kind == "rejected" else partitions, {})
        return
    try:
        _ask_for(admin, name, partitions, {"max.message.bytes": MAX_REQUEST_BYTES})
    except _REFUSED_CONFIG:
        # The most that some hosted brokers allow.
        _ask_for(admin, name, partitions, {"max.message.bytes": 8 << 20})


def set_commits(
    admin: Admin, settings: ServerSettings, wanted: Iterable[tuple[tuple[str, int], Commit]]
) -> None:
    """Commit offsets, by topic and partition, for the group while it has no members."""
    offsets = {
        TopicPartition(*place): OffsetAndMetadata(commit.offset, str(commit.overtakes), -1)
        for place, commit in wanted
    }
    for error in admin.alter_group_offsets(settings.group, offsets).values() if offsets else ():
        if error is not errors.NoError:
            raise error(f"cannot set the offsets of {settings.group}")
