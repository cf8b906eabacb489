"""Faults of Kafka and Redis. Each returns once it has struck and the server is whole again."""

import signal
import time
from contextlib import closing

from redis import Redis

from tests.faults.rig import Rig
from tests.faults.servers import Breakable, role_of

_STALL_SECONDS = 8
"""Longer than the brokers and the Sentinels wait before they replace a server."""


def kill_kafka(rig: Rig, servers: Breakable) -> None:
    """Every broker at once."""
    with servers.kafka_turn:
        for action in ("kill", "launch", "wait"):
            for broker in servers.stack.brokers:
                getattr(broker, action)()
        _wait_for_brokers(rig, servers)


def kill_broker(rig: Rig, servers: Breakable, role: str) -> None:
    """Kill a work partition's `leader`, the group's `coordinator` or the `controller`.

    The workers must go on without it.
    """
    with servers.kafka_turn:
        broker = _broker(rig, servers, role)
        broker.kill()
        rig.wait_for_progress()
        broker.start()
        _wait_for_brokers(rig, servers)


def kill_redis(rig: Rig, servers: Breakable) -> None:
    """It is back before the Sentinels, if any, are sure to have replaced it."""
    with servers.redis_turn:
        _wait_for_replica(rig, servers)
        primary = servers.redis_roles()[0]
        primary.kill()
        time.sleep(1)
        primary.start()
        _wait_for_replica(rig, servers)


def fail_over(rig: Rig, servers: Breakable, writes: str) -> None:
    """Kill Redis's primary. The replica has `kept` the `writes` of its last second, or not."""
    with servers.redis_turn:
        _wait_for_replica(rig, servers)
        primary, replica = servers.redis_roles()
        with closing(Redis.from_url(replica.url())) as client:
            if writes == "lost":
                client.client_pause(60_000, all=False)
                time.sleep(1)
            primary.kill()
            if writes == "lost":
                client.client_kill_filter(_type="master")
                client.client_unpause()
        rig.wait(lambda: role_of(replica) == b"master", "the replica's promotion")
        rig.wait_for_progress()
        primary.start()
        _wait_for_replica(rig, servers)


def fill_redis(rig: Rig, servers: Breakable) -> None:
    """Lower the memory limit until Redis has refused a script."""

    def refuses() -> bool:
        # On a busy machine the Sentinels may replace the primary unasked, so it is sought anew.
        _wait_for_replica(rig, servers)
        with closing(Redis.from_url(servers.redis_roles()[0].url())) as redis:
            redis.config_resetstat()
            redis.config_set("maxmemory", 1)
            time.sleep(2)
            scripts = redis.info("commandstats").get("cmdstat_evalsha", {})
            redis.config_set("maxmemory", 0)
        return scripts.get("rejected_calls", 0) > 0

    with servers.redis_turn:
        rig.wait(refuses, "Redis to refuse a script")


def freeze_server(rig: Rig, servers: Breakable, server: str) -> None:
    """Stop a leader or the primary. It wakes up believing that it still is one."""
    is_kafka = server == "Kafka"
    with servers.kafka_turn if is_kafka else servers.redis_turn:
        victim = _broker(rig, servers, "leader") if is_kafka else servers.redis_roles()[0]
        victim.send(signal.SIGSTOP)
        try:
            time.sleep(_STALL_SECONDS)
        finally:
            victim.send(signal.SIGCONT)
        (_wait_for_brokers if is_kafka else _wait_for_replica)(rig, servers)


def _broker(rig: Rig, servers: Breakable, role: str):
    def leader() -> int:
        if role == "controller":
            quorum = rig.deployment.admin.describe_metadata_quorum()
            return quorum["topics"][0]["partitions"][0]["leader_id"]
        topic = "__consumer_offsets" if role == "coordinator" else ""
        return _partitions(rig, topic)[0]["leader_id"]

    return servers.stack.brokers[rig.wait(lambda: max(leader(), 0), f"a {role}") - 1]


def _partitions(rig: Rig, topic: str = "") -> list[dict]:
    """Those of the work topic, unless another is named."""
    deployment = rig.deployment
    (found,) = deployment.admin.describe_topics([topic or deployment.settings.topic("work")])
    return found["partitions"]


def _wait_for_brokers(rig: Rig, servers: Breakable) -> None:
    def in_step() -> bool:
        time.sleep(0.3)
        replicas = {len(partition["isr_nodes"]) for partition in _partitions(rig)}
        return replicas == {len(servers.stack.brokers)}

    rig.wait(in_step, "every broker to be in step")


def _wait_for_replica(rig: Rig, servers: Breakable) -> None:
    nodes, sentinels = servers.stack.redis_nodes, servers.stack.sentinels

    def in_step() -> bool:
        time.sleep(0.2)
        roles = sorted(map(role_of, nodes))
        ready = all(n.is_in_step() for n in nodes) and all(s.can_fail_over() for s in sentinels)
        return roles == [b"master", b"slave"] and ready

    if sentinels:
        rig.wait(in_step, "a replica in step")
