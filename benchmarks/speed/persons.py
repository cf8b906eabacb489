"""What it costs to form the persons of one changed name, among few names and among many."""

import time
from collections.abc import Iterator
from itertools import islice
from random import Random

from faker.providers.person import de_DE, en_US, es_ES, pl_PL, ru_RU
from more_itertools import unique_everseen

from benchmarks.speed.rows import Material, Row
from benchmarks.speed.streams import word
from namedis import Document, normalise_name
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.evidence.analysis import extract
from namedis.persons.index import MemoryIndex, name_entries
from namedis.persons.resolver import Resolver

_CHANGED = 300


def persons(material: Material) -> Iterator[Row]:
    """Names are drawn from real given names and surnames, so their keys crowd as real ones do."""
    names, index, costs = _names(), MemoryIndex(), []
    sizes = material.size(10_000), material.size(100_000)
    for count in (sizes[0], sizes[1] - sizes[0]):
        for name in (added := list(islice(names, count))):
            index.put(name, name_entries(name))
        costs.append(_cost(index, added[-_CHANGED:]))
    (few, few_read), (many, many_read) = costs
    yield Row(
        f"The persons of a changed name among {sizes[1]:,}, against {sizes[0]:,}",
        many / few,
        "×",
        f"{many:.1f} ms against {few:.1f}; {many_read:.1f} names read against {few_read:.1f}",
        at_most=4,
    )


def _names() -> Iterator[str]:
    chance, locales = Random(0), (en_US, en_US, de_DE, es_ES, pl_PL, ru_RU)
    lists = [(list(each.Provider.first_names), list(each.Provider.last_names)) for each in locales]
    drawn = iter(lambda: " ".join(map(chance.choice, chance.choice(lists))), None)
    return unique_everseen(map(normalise_name, drawn))


def _cost(index: MemoryIndex, changed: list[str]) -> tuple[float, float]:
    """Milliseconds, and names read, for each changed name. Making up their pages is left out."""
    making: list[float] = []

    def load(name: str) -> NameState:
        started, chance = time.process_time(), Random(name)
        words = " ".join(word(chance.randrange(10**6)) for _ in range(30))
        page = extract(Document(name, id=name, text=f"{name.title()} is known for {words}."))
        making.append(time.process_time() - started)
        return NameState(name, Stored(documents={1: page}, clusters={1: f"c-{word(len(making))}"}))

    list(Resolver(index, load).settle(changed[:20]))
    making.clear()
    started = time.process_time()
    for name in changed[20:]:
        list(Resolver(index, load).settle([name]))
    spent, count = time.process_time() - started - sum(making), len(changed) - 20
    return 1000 * spent / count, len(making) / count
