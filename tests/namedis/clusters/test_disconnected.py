import random
from dataclasses import dataclass

import pytest

from namedis.clusters.caches import LiveName
from namedis.clusters.graph import components, disconnected
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.methods.interface import Decision, Link


@dataclass
class Page:
    id: str
    url: str = ""
    rank: int = 0
    digest: int = 0
    nbytes: int = 0
    packed_facts: bytes = b""
    extractor: int = 2


@pytest.mark.parametrize("seed", range(20))
def test_the_disconnected_are_all_parts_of_the_cluster_but_one(seed):
    chance, numbers = random.Random(seed), range(1, 60)
    earlier = {n: chance.choices(range(1, n), k=chance.choice([1, 1, 2])) for n in numbers[1:]}
    decisions = {n: Decision(0, tuple(Link(o, 1) for o in earlier.get(n, ()))) for n in numbers}
    documents = {number: Page(str(number)) for number in numbers}
    for lost in numbers:
        state = NameState(
            "",
            Stored(documents=documents, clusters=dict.fromkeys(numbers, "c"), decisions=decisions),
        )
        live = LiveName(state)
        seeds = live.neighbours(lost)
        live.move(lost, None)
        live.release(lost)
        kept = sorted(state.documents.keys() - disconnected(live.neighbours, seeds))
        groups = components(live.links, [], state.numbers)
        assert kept == [number for number in sorted(groups) if groups[number] == groups[kept[0]]]
