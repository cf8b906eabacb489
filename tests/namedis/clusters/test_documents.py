"""A name whose features are loaded when they are needed."""

from dataclasses import replace

from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Forget
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from tests.namedis.clusters.world import NAME, page

PAGES = [extract(page(f"{topic}{n}", topic)) for n in range(30) for topic in ("cello", "glacier")]


def without_features(lost=()):
    """The state, and a list that grows by each call of its feature loader."""
    memory, visits = InMemoryClusterer(make_method("linked")), []
    for features in PAGES:
        memory.apply(NAME, features)
    whole = memory.names[NAME].state

    def load_features(numbers):
        visits.append(numbers)
        return [(n, whole.documents[n]) for n in numbers if n not in lost]

    state = NameState(NAME, replace(whole.stored(), documents={}), load_features, whole.ids)
    return LiveName(state), visits


def test_once_a_name_is_indexed_a_repeat_reads_nothing_and_a_new_page_only_its_profile():
    live, visits = without_features()
    live.index(make_method("linked"), Model())
    assert not any(
        step(live, features, make_method("linked"), Model()).updates for features in PAGES
    )
    assert step(live, extract(page("new", "cello")), make_method("linked"), Model()).updates
    assert list(map(len, visits)) == [60, 8]


def test_a_name_that_has_lost_features_can_still_be_forgotten():
    live, _ = without_features(lost={7})
    assert step(live, Forget(), make_method("linked"), Model()).forgotten
