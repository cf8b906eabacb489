"""The name of every Redis key.

A name's keys carry its work partition as a hash tag, so that one script can write a whole batch
on Redis Cluster too. The name comes last, where no character of it can mean anything.
"""

import hashlib
import zlib
from dataclasses import dataclass

from namedis.names.normal import name_hash
from namedis.urls import canonical_url

NAME_PARTS = (
    "head",
    "ids",
    "clusters",
    "decisions",
    "judgements",
    "topics",
    "documents",
    "models",
    "merged",
    "history",
    "origins",
    "touched",
    "marks",
    "levels",
    "proposal",
    "ties",
)
"""All that is kept of one name while it has documents."""

LASTING_PARTS = ("watches", "refusals")
"""What a name can have without any."""

WATCH_PARTS = ("inbox", "inbox_index")
"""What is kept of one watch, in the partition of its id."""

PARTITION_PARTS = (
    "progress",
    "outbox",
    "counters",
    "names",
    "largest",
    "latest",
    "due",
    "urls",
    "terms",
    "watched_terms",
    "versions",
    "forgotten",
    "uncounted",
    "persons",
    "unsettled",
    "judged",
    "sent",
    "watched",
    "watch_list",
    "watch_ids",
    "tallies",
    "alerts",
    "open_watches",
    "reached",
    "reached_urls",
)
"""All that is kept of one work partition besides its names."""

MODEL_PARTS = ("current", "shares", "counted", "cycle", "lease", "persons_lease")
"""All that is kept of the background model."""

RECOVERY_PARTS = ("names", "rebuild", "inboxes", "upgrade")
"""What a restore, rebuild or upgrade keeps until it has finished."""


@dataclass(frozen=True, slots=True)
class Keys:
    """The keys of a deployment with this many work partitions."""

    prefix: str
    partitions: int

    def partition(self, name: str) -> int:
        """The work partition of a normalised name, or of an id. Part of the stored format."""
        return zlib.crc32(name.encode()) % self.partitions

    def of_partition(self, partition: int, part: str) -> str:
        """One of `PARTITION_PARTS`."""
        return f"{self.prefix}:{{{partition}}}:{part}"

    def beside(self, name: str, part: str) -> str:
        """One of `PARTITION_PARTS`, in the partition of a name or an id."""
        return self.of_partition(self.partition(name), part)

    def of_all(self, part: str) -> list[str]:
        """One of `PARTITION_PARTS`, in every partition."""
        return [self.of_partition(partition, part) for partition in range(self.partitions)]

    def of_name(self, name: str, part: str) -> str:
        """One of `NAME_PARTS` or `LASTING_PARTS`, or `lease`.

        Refusal and lease keys use the name's hash, so a forgotten name cannot be read from them.
        """
        suffix = name_hash(name) if part in ("refusals", "lease") else name
        return f"{self.prefix}:{{{self.partition(name)}}}:{part}:{suffix}"

    def of_watch(self, id: str, part: str) -> str:
        """One of `WATCH_PARTS`."""
        return self.beside(id, f"{part}:{id}")

    def proposal(self, name: str) -> str:
        return self.of_name(name, "proposal")


def model_key(prefix: str, part: str) -> str:
    """One of `MODEL_PARTS`."""
    return f"{prefix}:{{model}}:{part}"


def deployment_key(prefix: str) -> str:
    return f"{prefix}:deployment"


def workers_key(prefix: str) -> str:
    return f"{prefix}:workers"


def routing_key(prefix: str) -> str:
    return f"{prefix}:routing"


def upgrade_lease_key(prefix: str) -> str:
    return f"{prefix}:upgrading"


def losses_key(prefix: str) -> str:
    return f"{prefix}:losses"


def recovery_key(prefix: str, part: str) -> str:
    """One of `RECOVERY_PARTS`."""
    return f"{prefix}:recovery:{part}"


def url_hash(url: str) -> str:
    """What stands for a URL in the lookup, however it is written."""
    return hashlib.sha256(canonical_url(url).encode()).hexdigest()[:20]
