"""The record of a deployment: what its first worker has fixed, and `configure` has changed."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from redis import Redis

from stream.errors import Failure
from stream.store.keys import Keys, deployment_key

FORMAT = 3


@dataclass(frozen=True, slots=True)
class Deployment:
    """A stored format: a new field needs a default."""

    method: str
    settings: str
    """The methods' settings, as TOML."""
    extractor: int
    """The version of the extractor when the record was made."""
    partitions: int
    topic_ids: dict[str, str] = field(default_factory=dict)
    """By kind of topic."""
    epoch: int = 1
    format: int = FORMAT
    recovering: str = ""
    """`restore`, `rebuild` or `upgrade` while one is under way. No worker starts then."""
    refit_from: int = 0
    """A refit under an earlier model than this used other settings, and is done again."""
    keep: int = 0
    """The seconds after which a document that has not been sent again expires. 0 for never."""
    discover: bool = False
    """Whether a document with no name goes to everybody whom it names."""
    has_discovered: bool = False
    """Whether discovery has been on before."""

    @property
    def unfinished(self) -> str:
        """The command that must be run to its end before the state is used, if any."""
        return self.recovering or ("upgrade" if self.format < FORMAT else "")


def read_deployment(client: Redis, prefix: str) -> Deployment | None:
    """The record, if there is one. A newer format is refused before anything else is read."""
    packed: Any = client.get(deployment_key(prefix))
    if packed is None:
        return None
    record = msgspec.json.decode(packed)
    if record["format"] > FORMAT:
        raise Failure(
            f"The state under the prefix {prefix} has format {record['format']}, and this version "
            f"reads up to format {FORMAT}. Nothing was changed. Upgrade namedis."
        )
    return msgspec.convert(record, Deployment)


def create_deployment(client: Redis, prefix: str, wanted: Deployment) -> Deployment:
    """Write the record unless another process has, and return the one that holds."""
    keys = Keys(prefix, wanted.partitions)
    # The record comes last: with it, a partition that has no progress has been lost.
    for partition in range(wanted.partitions):
        client.hsetnx(keys.of_partition(partition, "progress"), "epoch", str(wanted.epoch))
    client.set(deployment_key(prefix), msgspec.json.encode(wanted), nx=True)
    return read_deployment(client, prefix) or wanted


def write_deployment(client: Redis, prefix: str, deployment: Deployment) -> None:
    client.set(deployment_key(prefix), msgspec.json.encode(deployment))
