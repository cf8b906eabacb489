"""The faults. Each returns once it is seen to have struck and, for a server, has been undone."""

import signal
import time
from collections.abc import Collection
from contextlib import closing

from redis import Redis

from stream.store.heartbeats import live_workers
from tests.faults.rig import Rig
from tests.faults.servers import Breakable

_PRODUCE_REQUEST = b"\0\0"


def kill_at(rig: Rig, place: str) -> None:
    # A partition is opened only after a rebalance, so cause one.
    bait = (lambda: join_and_leave(rig)) if place.startswith("open") else None
    rig.trap(place, signal.SIGKILL, bait)


def freeze_at(rig: Rig, place: str) -> None:
    """Wake the worker when its session is over and others have worked on in its place."""
    pid = rig.trap(place, signal.SIGSTOP)
    member = rig.fleet.claim("worker", pid)
    rig.fleet.resize("worker", +1)
    time.sleep(rig.shape.session + 1)
    wait_for_progress(rig)
    if member:
        member.signal(signal.SIGCONT)
        member.busy = False
        time.sleep(2)
    _retire(rig)


def join_and_leave(rig: Rig) -> None:
    rig.fleet.resize("worker", +1)
    time.sleep(2)
    _retire(rig)


def timed_kill(rig: Rig) -> float:
    """Seconds from `kill -9` in a calm group until each partition of the victim has moved on."""
    rig.wait_for_calm()
    wait_for_progress(rig)
    member = rig.fleet.claim("worker")

    def owned() -> tuple[int, ...]:
        beats = live_workers(rig.deployment.redis, rig.deployment.settings.prefix)
        mine = [beat for beat in beats if beat.worker.endswith(f":{member.process.pid}")]
        return mine[0].partitions if mine else ()

    time.sleep(2)  # For a heartbeat that knows of the last rebalance.
    partitions = rig.wait(owned, "the victim's heartbeat")
    rig.fleet.resize("worker", -1)
    member.signal(signal.SIGKILL)
    began = time.monotonic()
    time.sleep(1)  # For a last write that was already on its way.
    wait_for_progress(rig, partitions)
    rig.fleet.resize("worker", +1)
    return time.monotonic() - began


def kill_kafka(_: Rig, servers: Breakable) -> None:
    with servers.kafka_turn:
        servers.stack.kafka.kill()
        servers.stack.kafka.start()


def kill_redis(_: Rig, servers: Breakable) -> None:
    with servers.redis_turn:
        servers.stack.redis.kill()
        time.sleep(1)
        servers.stack.redis.start()


def fill_redis(rig: Rig, servers: Breakable) -> None:
    """Lower the memory limit until Redis has refused a script."""
    with servers.redis_turn, closing(Redis.from_url(servers.stack.redis.url())) as redis:
        redis.config_resetstat()
        redis.config_set("maxmemory", 1)

        def refused() -> bool:
            scripts = redis.info("commandstats").get("cmdstat_evalsha", {})
            return scripts.get("rejected_calls", 0) >= rig.shape.partitions

        rig.wait(refused, "Redis to refuse a script")
        redis.config_set("maxmemory", 0)


def configure(rig: Rig, servers: Breakable, threshold: str) -> None:
    """Change a setting under the running workers."""
    path = rig.deployment.folder / f"settings-{threshold}.toml"
    path.write_text(f"[spc]\ncosine_threshold = {threshold}\n")
    with servers.kafka_turn, servers.redis_turn:
        result = rig.deployment.run("configure", "--settings", path)
    assert result.returncode == 0, result.stderr


def cut_redis(rig: Rig, servers: Breakable, step: str) -> None:
    """Lose the reply to a `commit` or a `trim`."""

    def matches(request: bytes) -> bool:
        if b"EVALSHA" not in request[:30] or b":outbox" not in request[:400]:
            return False
        # Three scripts name the outbox, and the number of their arguments tells them apart.
        words = int(request[1 : request.index(b"\r")])
        return step == {6: "read", 7: "trim"}.get(words, "commit")

    rig.wait(servers.redis_proxy.cut(matches).is_set, f"a {step} to cut")


def cut_kafka(rig: Rig, servers: Breakable, kind: str) -> None:
    """Lose the reply to a write to this kind of topic."""
    topic = rig.deployment.settings.topic(kind).encode()
    cut = servers.kafka_proxy.cut(lambda sent: sent[4:6] == _PRODUCE_REQUEST and topic in sent[:99])
    rig.wait(cut.is_set, f"a write to {kind} to cut")


def _retire(rig: Rig) -> None:
    member = rig.wait(lambda: rig.fleet.claim("worker"), "a worker to stop")
    rig.fleet.resize("worker", -1)
    member.signal(signal.SIGTERM)


def wait_for_progress(rig: Rig, partitions: Collection[int] = ()) -> None:
    """Until these partitions, or else all, have moved on."""
    partitions = partitions or range(rig.shape.partitions)
    first = rig.wait(rig.progress, "Redis")

    def moved() -> bool:
        now = rig.progress() or first
        return all(now[p].offset > first[p].offset for p in partitions)

    rig.wait(moved, f"partitions {list(partitions)} to move on")
