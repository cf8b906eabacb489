"""`python -m benchmarks.speed.matching`: the CPU time of a match, by the size of the name.

People are invented, with five pages each, and put in their clusters without a method.
"""

import random
import statistics
import time

import msgspec

from namedis.clusters.caches import LiveName
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.documents import Document
from namedis.evidence.analysis import extract
from namedis.evidence.facts.lexicon import lexicon
from namedis.watches.descriptions import Description

NAME = "ilka brandvold"
SIZES = (1_000, 20_000)
_PAGES_EACH, _ASKED = 5, 50


def measure(size: int) -> tuple[float, float, float]:
    """Milliseconds for the first match and for the median later one, and the share found first."""
    live, people = _invented(size)
    times, found = [], 0
    for cluster in random.Random(0).sample(sorted(people), _ASKED):
        start = time.process_time()
        results = live.screening.match(Description(people[cluster]))
        times.append(1000 * (time.process_time() - start))
        found += results[0].cluster == cluster
    return times[0], statistics.median(times[1:]), found / _ASKED


def _invented(size: int) -> tuple[LiveName, dict[str, str]]:
    chance = random.Random(size)
    jobs = [word for word, name in lexicon().classes.items() if name == "job"][:300]
    words = ["".join(chance.choices("bdeiklmnoprstuv", k=8)) for _ in range(20_000)]
    documents, clusters, people = {}, {}, {}
    for person in range(size // _PAGES_EACH):
        employer, town = chance.choice(words).title(), chance.choice(words[:200]).title()
        said = people[f"c{person}"] = f"a {chance.choice(jobs)} at {employer} Institute in {town}"
        text = f"Ilka Brandvold is {said}. {' '.join(chance.choices(words, k=160))}"
        page = extract(Document(NAME, id="0", text=text))
        for number in range(len(documents) + 1, len(documents) + 1 + _PAGES_EACH):
            documents[number] = msgspec.structs.replace(page, id=str(number))
            clusters[number] = f"c{person}"
    return LiveName(NameState(NAME, Stored(documents=documents, clusters=clusters))), people


def main() -> None:
    print("| Documents | First match | Later matches | Person ranked first |")
    for size in SIZES:
        first, later, found = measure(size)
        print(f"| {size:,} | {first:,.0f} ms | {later:.1f} ms | {found:.0%} |", flush=True)


if __name__ == "__main__":
    main()
