import math

import pytest

from namedis.clusters.caches import LiveName
from namedis.clusters.confidence import confidence
from namedis.clusters.inputs import Delete, Judgement
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import COPY, WEAK, Link
from namedis.registry import METHODS, make_method
from namedis.settings import Settings
from tests.namedis.clusters.test_review import CALIBRATION, chain, named
from tests.namedis.clusters.world import NAME, page


def of_second(clusters, *links):
    return confidence(named(clusters, {2: links}), 2, CALIBRATION)


def test_a_document_that_stands_alone_has_none():
    assert of_second("ab", Link(1, 0.09, WEAK)) is None


def test_only_a_judgement_makes_it_certain():
    live = named("aaa", {3: [Link(1, math.inf)]}, Judgement("same", ("1", "2")))
    first, second, third = (confidence(live, number, CALIBRATION) for number in (1, 2, 3))
    assert first == second == 1 > third > 0


def test_it_rises_with_the_link_and_falls_with_a_close_runner_up():
    weak, strong = of_second("aab", Link(1, 0.11)), of_second("aab", Link(1, 0.6))
    assert of_second("aab", Link(1, 0.11), Link(3, 0.1, WEAK)) < weak < strong


def test_a_copy_is_sure_whatever_its_score():
    assert of_second("aa", Link(1, 0.05, COPY)) > 0.95


def test_the_first_document_of_a_cluster_rests_on_the_links_to_it():
    weak, strong = (named("aa", {2: [Link(1, score)]}) for score in (0.11, 0.6))
    assert confidence(weak, 1, CALIBRATION) < confidence(strong, 1, CALIBRATION)


def test_a_large_cluster_costs_no_more_decisions_than_a_small_one():
    class Counting(dict):
        reads = 0

        def __getitem__(self, number):
            self.reads += 1
            return super().__getitem__(number)

    reads = []
    for size in (5, 60):
        live = named("a" * size, chain(1, size))
        live.state.decisions.packed = packed = Counting(live.state.decisions.packed)
        confidence(live, size, CALIBRATION)
        reads.append(packed.reads)
    assert 0 < reads[0] == reads[1]


@pytest.mark.parametrize("refit", [False, True])
@pytest.mark.parametrize("name", METHODS)
def test_a_reloaded_name_gives_the_same_values_without_its_features(name, refit):
    memory = InMemoryClusterer(make_method(name))
    topics = [["glacier"], ["cello"], ["glacier", "rowing"], ["pastry"], ["cello", "pastry"]]
    for number in range(12):
        memory.apply(NAME, extract(page(str(number), *topics[number % 5])))
    if refit:
        memory.refit()
    memory.apply(NAME, Delete("0"))
    live, calibration = memory.names[NAME], Settings().confidence.of(name)
    state = live.state
    backwards = {number: state.decisions[number] for number in sorted(state.ids, reverse=True)}
    stored = Stored(state.head, clusters=dict(state.clusters), decisions=backwards)
    reloaded = LiveName(NameState(NAME, stored, pytest.fail, state.ids))
    values = [confidence(live, number, calibration) for number in state.ids]
    assert values == [confidence(reloaded, number, calibration) for number in state.ids]
    assert any(values)
