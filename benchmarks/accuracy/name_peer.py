"""Score nomenklatura's matcher on the name pairs, as a peer for docs/names.md.

It needs PyICU, so run this file in an environment of its own, such as conda-forge's `pyicu` with
`pip install nomenklatura`: `python benchmarks/accuracy/name_peer.py`.
"""

import json
import lzma
import os
from collections import Counter, defaultdict
from pathlib import Path

from followthemoney import ValueEntity
from nomenklatura.matching import LogicV2

THRESHOLD = 0.7


def person(name: str) -> ValueEntity:
    return ValueEntity.from_dict({"id": name, "schema": "Person", "properties": {"name": [name]}})


def main(folder: Path) -> None:
    config, counts = LogicV2.default_config(), defaultdict(Counter)
    with lzma.open(folder / "name-pairs.jsonl.xz") as lines:
        for row in map(json.loads, lines):
            score = LogicV2.compare(person(row["a"]), person(row["b"]), config).score
            label = row["set"] if row["set"] == "nomenklatura" else row["script"]
            counts[label][row["same"], score >= THRESHOLD] += 1
    for label, count in counts.items():
        shares = (count[s, True] / (count[s, True] + count[s, False]) for s in (True, False))
        print("{}: found {:.2f}, look-alikes {:.2f}".format(label, *shares))


if __name__ == "__main__":
    main(Path(os.environ["NAMEDIS_CORPORA"]))
