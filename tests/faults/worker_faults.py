"""Faults of workers and refit workers. Each returns once it is seen to have struck."""

import signal
import time

from stream.store.heartbeats import live_workers
from tests.faults.rig import Rig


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
    rig.wait_for_progress()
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
    rig.wait_for_progress()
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
    rig.wait_for_progress(partitions)
    rig.fleet.resize("worker", +1)
    return time.monotonic() - began


def _retire(rig: Rig) -> None:
    member = rig.wait(lambda: rig.fleet.claim("worker"), "a worker to stop")
    rig.fleet.resize("worker", -1)
    member.signal(signal.SIGTERM)
