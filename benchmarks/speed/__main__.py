"""Print the table of docs/performance.md: `python -m benchmarks.speed [PART...]`."""

import argparse
import os
import subprocess
import sys

from benchmarks.speed import discovery, embedded, floor, persons, scripts, streamed
from benchmarks.speed.rows import Material

PARTS = {
    part.__name__: part
    for part in (
        floor.floor,
        embedded.peer,
        discovery.discovery,
        embedded.plsa,
        embedded.startup,
        embedded.growth,
        streamed.workers,
        embedded.judgement,
        streamed.latency,
        streamed.cache,
        streamed.watches,
        streamed.names,
        persons.persons,
        scripts.scripts,
        streamed.huge,
    )
}
TABLES = ("matching", "screening", "watchlist", "languages")
"""Parts with a table of their own. Each runs in a new process, as it measures first uses."""
ALL = [*PARTS, *TABLES]

parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(ALL)}; default all")
parser.add_argument("--scale", type=float, default=1, help="shrink the streams and the times")
parser.add_argument("--check", action="store_true", help="fail if a row is past its bound")
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(ALL):
    parser.error(f"no such part: {', '.join(sorted(unknown))}")
if "NAMEDIS_CORPORA" not in os.environ:
    parser.error("set NAMEDIS_CORPORA to the folder that holds weps1-train.tar.xz")

material = Material(arguments.scale)
wanted, regressions = arguments.parts or ALL, []
if parts := [name for name in wanted if name in PARTS]:
    print("| Measure | Measured | Detail |\n|---|---|---|")
for name in parts:
    for row in PARTS[name](material):
        print(row, flush=True)
        regressions += [] if row.is_within_bounds else [row.measure]
for name in filter(TABLES.__contains__, wanted):
    print(flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.speed.{name}"], check=True)
if arguments.check and regressions:
    sys.exit(f"Past their bounds: {'; '.join(regressions)}")
