"""Which faults a run has, and in what order."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from tests.faults import failovers, faults
from tests.faults.launcher import MOMENTS, REFIT_STEPS, WORKER_STEPS
from tests.faults.rig import Rig
from tests.faults.servers import Breakable

FROZEN_AT = ["commit", "publish", "forward", "trim", "load"]


class Fault(NamedTuple):
    kind: str
    where: str
    strike: Callable[[], None]


def plan(rig: Rig, servers: Breakable, count: int) -> list[Fault]:
    """Each kind has its share, and at least one. A kind goes through its variants in turn."""
    random = Random(rig.shape.seed)

    def on_process(fault: Callable, variants: list[str]) -> dict[str, Callable[[], None]]:
        return {variant: partial(fault, rig, variant) for variant in variants}

    def on_server(fault: Callable, variants: list[str]) -> dict[str, Callable[[], None]]:
        return {variant: partial(fault, rig, servers, variant) for variant in variants}

    def places(steps: dict) -> list[str]:
        every = [f"{step}.{moment}" for step in steps for moment in MOMENTS]
        return random.sample(every, len(every))

    kinds = {
        "worker killed": (30, on_process(faults.kill_at, places(WORKER_STEPS))),
        "worker frozen": (8, on_process(faults.freeze_at, [f"{s}.before" for s in FROZEN_AT])),
        "worker joins, another leaves": (10, {"": partial(faults.join_and_leave, rig)}),
        "refit killed": (12, on_process(faults.kill_at, places(REFIT_STEPS))),
        "settings changed": (2, on_server(faults.configure, ["0.2", "0.3"])),
        "server stalled": (4, on_server(failovers.stall, ["Redis", "Kafka"])),
    }
    replicated = {
        "broker killed": (14, on_server(failovers.kill_broker, ["leader", "controller"])),
        "Redis failover": (20, on_server(failovers.fail_over, ["lost", "kept"])),
    }
    single = {
        "Kafka killed": (2, {"": partial(faults.kill_kafka, rig, servers)}),
        "Redis killed": (6, {"": partial(faults.kill_redis, rig, servers)}),
        "Redis out of memory": (6, {"": partial(faults.fill_redis, rig, servers)}),
        "Redis reply lost": (10, on_server(faults.cut_redis, ["commit", "trim"])),
        "Kafka reply lost": (10, on_server(faults.cut_kafka, ["work", "clusters", "rejected"])),
    }
    kinds |= replicated if servers.stack.sentinels else single
    chosen = [
        Fault(kind, where, variants[where])
        for kind, (percent, variants) in kinds.items()
        for where in islice(cycle(variants), -(-count * percent // 100))
    ]
    return random.sample(chosen, len(chosen))
