"""The manual lists every key with its type, and its redis-cli lines work."""

import re
import shlex
import subprocess
from pathlib import Path

from stream.store.keys import LASTING_PARTS, MODEL_PARTS, NAME_PARTS, PARTITION_PARTS
from tests.stream.pages import NAME, command, page

MANUAL = (Path(__file__).parents[3] / "docs" / "redis.md").read_text()
TYPES = dict(re.findall(r"^- `(\w+)` \((\w+)\)", MANUAL, re.MULTILINE))


def test_the_manual_describes_every_key(deployment):
    assert {*NAME_PARTS, *LASTING_PARTS, *PARTITION_PARTS, *MODEL_PARTS} <= TYPES.keys()
    deployment.worker()
    pages = [page(n, url=f"http://x/{n}") for n in range(17)]
    deployment.send([*pages, page("other", "cello"), command("same", ids=["0", "other"])])
    deployment.send([{"op": "watch", "id": "w", "names": [NAME]}])
    assert deployment.run("refit", "--once").returncode == 0
    deployment.send([page(1, name="ana ruiz"), command("forget", "ana ruiz", refuse=True)])
    deployment.settle()

    found = {
        re.match(r"[^:]+:(?:\{\w+\}:)?(\w+)", key.decode())[1]: deployment.redis.type(key).decode()
        for key in deployment.redis_keys()
    }
    assert len(found) > 25
    assert found.items() <= TYPES.items()
    for line in re.findall(r"^redis-cli (.+)", MANUAL, re.MULTILINE):
        words = shlex.split(line.replace("namedis", deployment.settings.prefix, 1))
        words = ["redis-cli", "-c", "-e", "-u", deployment.settings.redis, *words]
        printed = subprocess.run(words, capture_output=True, text=True, check=True).stdout
        assert printed.strip() not in ("", "0"), line
