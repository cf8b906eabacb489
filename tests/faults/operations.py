"""What an operator does to a deployment in mid-stream."""

import io
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

from tests.faults.rig import Rig
from tests.faults.servers import Breakable

_FORMAT_1 = "a68d3be"
_BURST = 600


def configure(rig: Rig, servers: Breakable, threshold: str) -> None:
    """Change a setting under the running workers."""
    path = rig.deployment.folder / f"settings-{threshold}.toml"
    path.write_text(f"linked.threshold = {threshold}\nspc.cosine_threshold = {threshold}\n")
    with servers.kafka_turn, servers.redis_turn:
        result = rig.deployment.run("configure", "--settings", path)
    assert result.returncode == 0, result.stderr


def upgrade(rig: Rig, servers: Breakable) -> None:
    """Kill the first release's workers in a backlog, and upgrade while pages keep coming."""
    rig.feeder.workload.for_first_release = True
    with rig.streaming():
        _run_and_kill_the_release(rig, servers)
        rig.wait(lambda: _try_upgrade(rig), "the upgrade")
    rig.feeder.workload.for_first_release = False


def _run_and_kill_the_release(rig: Rig, servers: Breakable) -> None:
    deployment = rig.deployment
    source = _check_out(_FORMAT_1, deployment.folder / "release")
    # That release knows no Sentinel.
    primary = f"NAMEDIS_REDIS={servers.redis_roles()[0].url()}"
    release = ("env", primary, f"PYTHONPATH={source}", sys.executable, "-P", "-m", "stream")
    old = [deployment.worker("--method", rig.shape.method, launcher=release) for _ in range(2)]
    old.append(deployment.start("refit", "--interval", "2", launcher=release))
    old[-1].wait_for("Cycle done", times=2)
    rig.quota = rig.feeder.workload.documents + _BURST
    rig.wait(lambda: rig.feeder.workload.documents > rig.quota - _BURST // 4, "a burst")
    rig.wait_for_progress()
    for process in old:
        assert process.poll() is None, process.log
        process.kill()


def _try_upgrade(rig: Rig) -> bool:
    """It is refused until the killed workers' sessions have run out."""
    time.sleep(0.5)
    result = rig.deployment.run("upgrade")
    assert "Upgraded" in result.stdout or "Workers are running" in result.stderr, result
    return not result.returncode


def _check_out(commit: str, folder: Path) -> Path:
    command = ["git", "archive", "--format=zip", commit, "namedis", "stream"]
    packed = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    with ZipFile(io.BytesIO(packed)) as archive:
        archive.extractall(folder)
    return folder
