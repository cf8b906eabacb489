"""Inject faults into a long stream, and check that nothing is lost: `make soak`."""

import argparse
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from namedis.registry import DEFAULT_METHOD, METHODS
from stream.servers.topics import end_offsets
from stream.worker.transport.consumer import SESSION_SECONDS
from tests.faults import checker, operations
from tests.faults.alerts import alert_problems
from tests.faults.plan import Fault, plan
from tests.faults.rig import Rig, Shape
from tests.faults.servers import breakable_servers
from tests.faults.worker_faults import timed_kill
from tests.servers import Servers
from tests.stream.deployment import Deployment

MOVE_SECONDS = 15
_WORKERS = 3
_BY_KIND = ("worker killed", "worker frozen", "refit killed", "settings changed")
"""Their variants take the same time to recover from, and are reported together."""


@dataclass(frozen=True)
class Result:
    faults: Counter[str]
    figures: dict[str, int]
    moves: list[float]
    problems: list[str]
    standstills: dict[str, list[float]]
    """By kind of fault, the longest that any partition stood still during each, in seconds."""


def soak(folder: Path, shape: Shape, documents: int, faults: int, timed: int) -> Result:
    with (
        breakable_servers(shape.replicated) as servers,
        Deployment(Servers.of(servers.stack), folder) as deployment,
        Rig(deployment, shape, servers.network.routes()) as rig,
    ):
        if shape.upgrade:
            operations.upgrade(rig, servers)
        rig.start(_WORKERS)
        rig.feeder.open_watches(deployment.settle)
        rig.fleet.resize("refit", 1)
        planned = plan(rig, servers, faults)
        with rig.streaming():
            standstills = _inject(rig, planned, documents)
        rig.fleet.stop("refit")
        rig.wait(lambda: deployment.settle(timeout=1800) or True, "Kafka")
        with rig.streaming():
            moves = [timed_kill(rig) for _ in range(timed)]
        problems, figures = _verdict(rig)
    kinds = Counter(fault.kind for fault in planned)
    kinds += Counter({"worker killed": timed, "upgrade": shape.upgrade})
    return Result(kinds, figures, moves, problems, standstills)


def _inject(rig: Rig, planned: list[Fault], documents: int) -> dict[str, list[float]]:
    began, standstills = time.monotonic(), defaultdict(list)
    # Else faults can follow each other so closely that hardly a message goes through them.
    backlog = 300 + 8 * documents // len(planned)

    def strike(number: int, fault: Fault) -> None:
        rig.wait_for_workers(documents * number // len(planned), backlog)
        start = time.monotonic() - began
        with rig.timing_standstills() as longest:
            fault.strike()
            rig.wait_for_progress()
        standstills[fault.kind if fault.kind in _BY_KIND else f"{fault.kind} {fault.where}"].append(
            max(longest)
        )
        span = f"{start:4.0f} to {time.monotonic() - began:4.0f} s"
        sys.stderr.write(f"{number:4} {span}  {fault.kind} {fault.where}\n")

    with ThreadPoolExecutor(rig.shape.at_once) as lanes:
        try:
            list(lanes.map(strike, range(1, len(planned) + 1), planned))
        except BaseException:
            rig.abandon()
            raise
    return standstills


def _verdict(rig: Rig) -> tuple[list[str], dict[str, int]]:
    deployment, feeder, ledgers = rig.deployment, rig.feeder, rig.feeder.workload.ledgers
    refit = deployment.run("refit", "--once", "--timeout", 1800, timeout=1900)
    deployment.settle()
    consumer = checker.consume(deployment, ledgers)
    check = deployment.run("check", timeout=900)
    problems = [
        *rig.fleet.problems,
        *checker.delivery_problems(deployment, feeder, consumer),
        *checker.state_problems(deployment.store, ledgers, consumer),
        *alert_problems(deployment, feeder.workload),
        *(f"{run.args[3]}: {run.stdout}{run.stderr}" for run in (refit, check) if run.returncode),
    ]
    figures = {
        "documents": feeder.workload.documents,
        "articles with no name": feeder.workload.articles,
        "messages": feeder.sent,
        "names": len(ledgers),
        "alerts": sum(end_offsets(deployment.admin, deployment.topic("alerts")).values()),
        "rejections": len(feeder.rejections),
        "updates": sum(end_offsets(deployment.admin, deployment.topic("clusters")).values()),
        "repeated updates": consumer.repeats,
        "updates from refits": consumer.causes["refit"],
    }
    return problems, figures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--faults", type=int, default=200)
    parser.add_argument("--timed-kills", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
    parser.add_argument("--single", action="store_true", help="one broker, and one Redis")
    parser.add_argument("--no-upgrade", action="store_true", help="do without the git history")
    parser.add_argument("--at-once", type=int, default=4, help="1 times each fault by itself")
    parser.add_argument("--partitions", type=int, default=8)
    parser.add_argument(
        "--session", type=int, default=SESSION_SECONDS, help="seconds until a dead worker is missed"
    )
    given = parser.parse_args()
    # The servers would outlive a process that ends without unwinding.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    folder, began = Path(tempfile.mkdtemp(prefix="namedis-soak-")), time.monotonic()
    print(f"The logs are in {folder}, and stay there if the run fails.", file=sys.stderr)
    shape = Shape(
        given.seed,
        names=max(given.documents // 100, 400),
        partitions=given.partitions,
        method=given.method,
        session=given.session,
        replicated=not given.single,
        upgrade=not given.no_upgrade,
        at_once=given.at_once,
    )
    result = soak(folder, shape, given.documents, given.faults, given.timed_kills)
    for what, count in [*result.faults.most_common(), *result.figures.items()]:
        print(f"{count:9,}  {what}")
    for kind, seconds in sorted(result.standstills.items()):
        times = f"{median(seconds):.1f} s, at most {max(seconds):.1f} s"
        print(f"{kind} ({len(seconds)}): standstill {times}")
    print("Names moved after", ", ".join(f"{seconds:.1f} s" for seconds in result.moves))
    slow = [f"slow move: {seconds:.1f} s" for seconds in result.moves if seconds > MOVE_SECONDS]
    problems = [*result.problems, *slow]
    print(*problems[:50], sep="\n")
    minutes = (time.monotonic() - began) / 60
    print(f"{len(problems)} problems after {result.faults.total()} faults in {minutes:.1f} minutes")
    if not problems:
        shutil.rmtree(folder)
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
