"""`python -m benchmarks.speed.screening`: what a name's watches add to the CPU time of a document.

The pages are those of one name in `english-renamed`. The watched people are invented.
"""

import lzma
import os
import random
import time
from pathlib import Path

import orjson

from namedis import Disambiguator, Document
from namedis.evidence.facts.lexicon import lexicon

NAME = "James Miller"
COUNTS = (0, 1, 1_000)
_TOWNS = ("London", "Leeds", "Cardiff", "Boston", "Denver", "Perth", "Dublin", "Toronto")
_ROUNDS = 3


def measure(documents: list[Document], watches: int) -> tuple[float, int]:
    """Milliseconds a document after the first, which compiles the watches, and the alerts."""
    people, chance = Disambiguator(), random.Random(0)
    jobs = [word for word, name in lexicon().classes.items() if name == "job"][:400]
    for n in range(watches):
        facts = {
            "occupation": chance.choice(jobs),
            "affiliation": "".join(chance.choices("bdeiklmnoprstuv", k=8)).title() + " Ltd",
            "place": chance.choice(_TOWNS),
            "born": str(chance.randrange(1940, 1990)),
        }
        people.watch(f"w{n}", NAME, facts=facts)
    people.add(documents[0])
    start = time.process_time()
    for document in documents[1:]:
        people.add(document)
    return 1000 * (time.process_time() - start) / (len(documents) - 1), len(people.alerts())


def main() -> None:
    with lzma.open(Path(os.environ["NAMEDIS_CORPORA"]) / "english-renamed.jsonl.xz") as lines:
        rows = [row for row in map(orjson.loads, lines) if row["name"] == NAME]
    documents = [Document(NAME, id=row["id"], text=row["text"], published="2005") for row in rows]
    print("| Watches | A document | Alerts |")
    for count in COUNTS:
        cost, alerts = min(measure(documents, count) for _ in range(_ROUNDS))
        print(f"| {count:,} | {cost:.1f} ms | {alerts:,} |", flush=True)


if __name__ == "__main__":
    main()
