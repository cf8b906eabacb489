import pytest

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Judgement
from namedis.clusters.records import Stored
from namedis.clusters.review import review_queue
from namedis.clusters.state import NameState
from namedis.evidence.analysis import extract
from namedis.methods.interface import WEAK, Decision, Link
from namedis.settings import Settings
from tests.namedis.clusters.world import NAME, page

CALIBRATION = Settings().confidence.linked


def named(clusters, links, *judgements):
    """Document n has the id "n" and the n-th letter as its cluster. The threshold is 0.1."""
    numbers = range(1, len(clusters) + 1)
    stored = Stored(
        documents={n: extract(page(str(n), "cello")) for n in numbers},
        clusters=dict(zip(numbers, clusters, strict=True)),
        decisions={n: Decision(0.1, tuple(links.get(n, ()))) for n in numbers},
        judgements={each.ids: each for each in judgements},
    )
    return LiveName(NameState(NAME, stored))


def chain(first, last):
    return {n: [Link(n - 1, 0.9)] for n in range(first + 1, last + 1)}


def queue(live):
    return [(call.reason.ids, call.documents) for call in review_queue(live, CALIBRATION, 99)]


def test_a_miss_between_two_large_clusters_comes_before_a_closer_one_between_lone_pages():
    misses = {5: [Link(1, 0.07, WEAK)], 10: [Link(9, 0.099, WEAK)]}
    calls = queue(named("aaaabbbbcd", chain(1, 4) | chain(5, 8) | misses))
    assert calls[:2] == [(("5", "1"), 4), (("10", "9"), 1)]


def test_the_weak_link_that_holds_two_groups_together_comes_first():
    calls = queue(named("aaaaaaa", chain(1, 4) | chain(5, 7) | {5: [Link(1, 0.11)]}))
    assert calls[0] == (("5", "1"), 3)


@pytest.mark.parametrize(
    ("judgement", "left"),
    [(Judgement("same", ("1", "2")), ("3", "1")), (Judgement("different", ("2", "3")), ("2", "1"))],
)
def test_a_call_that_a_judgement_settles_leaves_the_queue(judgement, left):
    links = {2: [Link(1, 0.11)], 3: [Link(1, 0.09, WEAK)]}
    assert len(queue(named("aab", links))) == 2
    assert queue(named("aab", links, judgement)) == [(left, 1)]
