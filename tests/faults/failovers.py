"""The faults of three brokers, and of Redis with a replica and Sentinels."""

import os
import signal
import time
from contextlib import closing

from redis import Redis

from stream.servers.redis import ERRORS
from tests.faults.faults import wait_for_progress
from tests.faults.rig import Rig
from tests.faults.servers import Breakable

_STALL_SECONDS = 8


def kill_broker(rig: Rig, servers: Breakable, role: str) -> None:
    """Kill the `leader` of a work partition, or the `controller`, and go on without it."""
    with servers.kafka_turn:
        admin = rig.deployment.admin
        if role == "leader":
            node = _partitions(rig)[0]["leader_id"]
        else:
            node = admin.describe_metadata_quorum()["topics"][0]["partitions"][0]["leader_id"]
        broker = servers.stack.brokers[node - 1]
        broker.kill()
        wait_for_progress(rig)
        broker.start()
        rig.wait(lambda: all(len(p["isr_nodes"]) == 3 for p in _partitions(rig)), "the replicas")


def fail_over(rig: Rig, servers: Breakable, writes: str) -> None:
    """Kill Redis's primary. The replica has `kept` the `writes` of its last second, or not."""
    with servers.redis_turn:
        primary, replica = _roles(servers)
        with closing(Redis.from_url(replica.url())) as client:
            if writes == "lost":
                client.client_pause(60_000, all=False)
                time.sleep(1)
            primary.kill()
            if writes == "lost":
                client.client_kill_filter(_type="master")
                client.client_unpause()
        rig.wait(lambda: _role(replica) == b"master", "the replica's promotion")
        wait_for_progress(rig)
        primary.start()
        _wait_for_replica(rig, servers)


def stall(rig: Rig, servers: Breakable, server: str) -> None:
    """To its clients, a stopped process is a network that holds every packet."""
    stack = servers.stack
    with servers.kafka_turn if server == "Kafka" else servers.redis_turn:
        pid = (stack.kafka if server == "Kafka" else _roles(servers)[0]).pid
        os.kill(pid, signal.SIGSTOP)
        try:
            time.sleep(_STALL_SECONDS if stack.sentinels else 1)
        finally:
            os.kill(pid, signal.SIGCONT)
        if stack.sentinels and server == "Redis":
            _wait_for_replica(rig, servers)
        elif stack.sentinels:
            rig.wait(lambda: all(len(p["isr_nodes"]) == 3 for p in _partitions(rig)), "replicas")


def _partitions(rig: Rig) -> list[dict]:
    deployment = rig.deployment
    return deployment.admin.describe_topics([deployment.settings.topic("work")])[0]["partitions"]


def _roles(servers: Breakable) -> list:
    """The primary, then the replica."""
    return sorted(servers.stack.redis_nodes, key=lambda node: _role(node) != b"master")


def _role(node) -> bytes:
    try:
        with closing(Redis.from_url(node.url())) as client:
            return client.role()[0]
    except ERRORS:
        return b""


def _wait_for_replica(rig: Rig, servers: Breakable) -> None:
    nodes, sentinels = servers.stack.redis_nodes, servers.stack.sentinels

    def in_step() -> bool:
        time.sleep(0.5)
        roles = sorted(map(_role, nodes))
        ready = all(n.is_in_step() for n in nodes) and all(s.can_fail_over() for s in sentinels)
        return roles == [b"master", b"slave"] and ready

    rig.wait(in_step, "a replica in step")
