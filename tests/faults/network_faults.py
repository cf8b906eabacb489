"""Faults between the workers and the servers. Each returns once it has struck and is undone."""

import time

from tests.faults.rig import Rig
from tests.faults.servers import Breakable

_PRODUCE_REQUEST = b"\0\0"
_CLIENT_TIMEOUT = 30
"""The longest that a worker waits for a reply, before it sends the request again."""


def stall_network(rig: Rig, servers: Breakable, to: str) -> None:
    """Hold a zone's packets until its workers have lost their session, and then deliver them."""
    _part(rig, servers, to, rig.shape.session + 3, deliver=True)


def stall_past_timeouts(rig: Rig, servers: Breakable, to: str) -> None:
    """Requests arrive after their sender has given them up and sent them again."""
    _part(rig, servers, to, _CLIENT_TIMEOUT + 3, deliver=True)


def cut_network(rig: Rig, servers: Breakable, to: str) -> None:
    """As a stall, but the packets are lost, and the connections with them."""
    _part(rig, servers, to, rig.shape.session + 3, deliver=False)


def lose_redis_reply(rig: Rig, servers: Breakable, step: str) -> None:
    """Lose the reply to a `commit` or a `trim`."""

    def matches(request: bytes) -> bool:
        if b"EVALSHA" not in request[:30] or b":outbox" not in request[:400]:
            return False
        # Three scripts name the outbox, and the number of their arguments tells them apart.
        words = int(request[1 : request.index(b"\r")])
        return step == {6: "read", 7: "trim"}.get(words, "commit")

    rig.wait(servers.network.lose_reply("Redis", matches).is_set, f"a {step} to cut")


def lose_kafka_reply(rig: Rig, servers: Breakable, kind: str) -> None:
    """Lose the reply to a write to this kind of topic."""
    topic = rig.deployment.settings.topic(kind).encode()

    def matches(request: bytes) -> bool:
        return request[4:6] == _PRODUCE_REQUEST and topic in request

    rig.wait(servers.network.lose_reply("Kafka", matches).is_set, f"a write to {kind} to cut")


def _part(rig: Rig, servers: Breakable, to: str, seconds: float, deliver: bool) -> None:
    """`to` is `Kafka`, `Redis` or `Kafka and Redis`."""
    with servers.network_turn:
        zones = servers.network.zones
        zone = rig.wait(
            lambda: next((each for each in zones if any(p.in_use for p in each["Kafka"])), None),
            "a zone with a worker",
        )
        proxies = [proxy for server in to.split(" and ") for proxy in zone[server]]
        for proxy in proxies:
            proxy.hold()
        try:
            rig.wait(lambda: any(proxy.held for proxy in proxies), "a packet to hold")
            time.sleep(seconds)
        finally:
            for proxy in proxies:
                proxy.release(deliver)
