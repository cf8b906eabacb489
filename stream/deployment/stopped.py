"""Make sure that no worker runs, before the state is changed behind the workers' backs."""

from redis import Redis

from stream.errors import Failure
from stream.servers.clients import Admin
from stream.servers.topics import committed_offsets
from stream.settings import ServerSettings
from stream.store.heartbeats import SILENCE_SECONDS, live_workers


def has_members(admin: Admin, servers: ServerSettings) -> bool:
    """Whether Kafka counts any worker in the consumer group."""
    # Unlike the next question, this one waits until a broker that has just started is ready.
    committed_offsets(admin, servers, "work")
    return bool(admin.describe_groups([servers.group])[servers.group]["members"])


def require_stopped(client: Redis, admin: Admin, servers: ServerSettings) -> None:
    if has_members(admin, servers) or live_workers(client, servers.prefix):
        raise Failure(
            "Workers are running. Stop every `namedis worker` and `namedis refit` first. "
            f"One that was killed counts as running for {SILENCE_SECONDS} s."
        )
