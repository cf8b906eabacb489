"""What a watchlist adds to a page's CPU time: `python -m benchmarks.speed.watchlist [PAGES]`."""

import lzma
import os
import random
import sys
import time
import tracemalloc
from collections import Counter
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evaluation.weps import read_weps
from namedis.evidence.analysis import Analysis
from namedis.names.keyed_page import keyed_page
from namedis.names.normal import normalise_name
from namedis.names.watchlist import Watchlist

SIZES = (100, 10_000, 100_000)
_WARM_UP = 100


def register_names(folder: Path) -> list[str]:
    """Real names, which share their common words as a customer list's do."""
    with lzma.open(folder / "people-per-name.tsv.xz", "rt", encoding="utf-8") as lines:
        names = [" ".join(line.split("\t")[:2]) for line in lines][1:]
    return [normalise_name(name) for name in random.Random(1).sample(names, max(SIZES))]


def page_costs(documents: list[Document], lists: list[Watchlist]) -> tuple[Counter, Counter]:
    """Seconds for reading, describing and each list, taken in turn; and the names found."""
    seconds, found = Counter(), Counter()

    def timed(key, work, *arguments):
        start = time.process_time()
        result = work(*arguments)
        seconds[key] += time.process_time() - start
        return result

    for number, document in enumerate(documents):
        with suppress(Rejected):
            analysis = timed("read", Analysis, document)
            layout = timed("read", attrgetter("layout"), analysis)
            timed("describe", analysis.describe, document.name)
            # Whichever list comes first fills the caches of words for the others.
            for turn in range(number, number + len(lists)):
                index = turn % len(lists)
                keyed_page.cache_clear()  # Each list pays for keying the page.
                found[index] += len(timed(index, lists[index].mentioned, layout))
    return seconds, found


def main(folder: Path, pages: int) -> None:
    names = register_names(folder)
    corpus = read_weps(folder / "weps1-train.tar.xz")
    documents = [one for name in corpus.names for one in name.documents if one.html]
    documents = random.Random(1).sample(documents, min(pages, len(documents)))
    start = time.process_time()
    lists = [Watchlist(names[:size]) for size in SIZES]
    adding = (time.process_time() - start) / sum(SIZES)
    page_costs(documents[:_WARM_UP], lists)
    seconds, found = page_costs(documents[_WARM_UP:], lists)
    page = seconds["read"] + seconds["describe"]
    print("| Names | A page's cost, over that with no list | Throughput | Names found a page |")
    print("|---|---|---|---|")
    for index, size in enumerate(SIZES):
        share = (seconds["read"] + seconds[0]) / (seconds["read"] + seconds[index])
        cost, each = 1 + seconds[index] / page, found[index] / (len(documents) - _WARM_UP)
        print(f"| {size:,} | {cost:.2f} | {share:.2f} | {each:.2f} |")
    tracemalloc.start()
    kept = Watchlist(names)
    megabytes = tracemalloc.get_traced_memory()[0] / 1e6
    print(f"\nAdding a name takes {adding * 1e6:.0f} µs; {len(kept):,} take {megabytes:.0f} MB.")


if __name__ == "__main__":
    main(Path(os.environ["NAMEDIS_CORPORA"]), int(sys.argv[1]) if sys.argv[1:] else 2_566)
