"""Which faults a run has, and in what order."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from tests.faults import network_faults, operations, server_faults, worker_faults
from tests.faults.launcher import MOMENTS, REFIT_STEPS, WORKER_STEPS
from tests.faults.rig import Rig
from tests.faults.servers import Breakable

FROZEN_AT = [f"{step}.before" for step in ("commit", "publish", "forward", "trim", "load")]
SERVERS = ["Kafka", "Redis"]
PARTED_FROM = [*SERVERS, "Kafka and Redis"]
BROKERS = ["leader", "coordinator", "controller"]
TOPICS = ["work", "clusters", "alerts", "rejected"]


class Fault(NamedTuple):
    kind: str
    where: str
    strike: Callable[[], None]


def plan(rig: Rig, servers: Breakable, count: int) -> list[Fault]:
    """Each kind has its share in percent, and at least one. It takes its variants in turn."""
    random = Random(rig.shape.seed)

    def of_workers(fault: Callable, variants: list[str]) -> dict[str, Callable[[], None]]:
        shuffled = random.sample(variants, len(variants))
        return {variant: partial(fault, rig, variant) for variant in shuffled}

    def of_servers(fault: Callable, variants: list[str]) -> dict[str, Callable[[], None]]:
        return of_workers(lambda _, variant: fault(rig, servers, variant), variants)

    def places(steps: dict) -> list[str]:
        return [f"{step}.{moment}" for step in steps for moment in MOMENTS]

    kinds = {
        "worker killed": (27, of_workers(worker_faults.kill_at, places(WORKER_STEPS))),
        "worker frozen": (5, of_workers(worker_faults.freeze_at, FROZEN_AT)),
        "worker joins, another leaves": (5, {"": partial(worker_faults.join_and_leave, rig)}),
        "refit killed": (8, of_workers(worker_faults.kill_at, places(REFIT_STEPS))),
        "settings changed": (2, of_servers(operations.configure, ["0.03", "0.06"])),
        "Kafka killed": (1, {"": partial(server_faults.kill_kafka, rig, servers)}),
        "Redis killed": (2, {"": partial(server_faults.kill_redis, rig, servers)}),
        "Redis full": (2, {"": partial(server_faults.fill_redis, rig, servers)}),
        "server frozen": (2, of_servers(server_faults.freeze_server, SERVERS)),
        "Redis reply lost": (13, of_servers(network_faults.lose_redis_reply, ["commit", "trim"])),
        "Kafka reply lost": (12, of_servers(network_faults.lose_kafka_reply, TOPICS)),
        "network stalled": (4, of_servers(network_faults.stall_network, PARTED_FROM)),
        "network cut": (6, of_servers(network_faults.cut_network, PARTED_FROM)),
    }
    if count >= 50:
        kinds["network stalled long"] = (1, of_servers(network_faults.stall_past_timeouts, SERVERS))
    if servers.stack.sentinels:
        kinds |= {
            "broker killed": (4, of_servers(server_faults.kill_broker, BROKERS)),
            "Redis failover": (6, of_servers(server_faults.fail_over, ["lost", "kept"])),
        }
    total = sum(share for share, _ in kinds.values())
    chosen = [
        Fault(kind, where, variants[where])
        for kind, (share, variants) in kinds.items()
        for where in islice(cycle(variants), -(-count * share // total))
    ]
    return random.sample(chosen, len(chosen))
