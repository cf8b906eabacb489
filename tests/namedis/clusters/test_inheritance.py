"""A judgement is about people, so it outlasts the pages on which it was made."""

from dataclasses import replace

import pytest

from namedis import Disambiguator
from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Judgement, WatchJudgement
from namedis.clusters.judgements import Contradiction
from namedis.clusters.refit import propose
from namedis.methods.interface import Decision, Link
from tests.namedis.clusters.world import NAME, page, partition

TOPICS = {"g": "glacier", "c": "cello", "p": "pastry"}
APART = [["c1", "c2", "c3"], ["g1", "g2", "g3"], ["p1", "p2", "p3"]]


@pytest.fixture
def people():
    people = Disambiguator()
    for id in (f"{letter}{number}" for number in (1, 2, 3) for letter in TOPICS):
        people.add(page(id, TOPICS[id[0]]))
    return people


def state_of(people):
    return people._memory.names[NAME].state


def refit_to(people, links):
    """Apply a refit that finds just these links, given as `{"a b": score}`."""
    state = state_of(people)
    decided = {number: [] for number in state.ids}
    for pair, score in links.items():
        first, second = map(state.numbers.get, pair.split())
        decided[first].append(Link(second, score))
    decisions = Decisions.of({n: Decision(0.1, tuple(each), True) for n, each in decided.items()})
    memory = people._memory
    proposal = propose(NAME, state.stored(), memory.method, memory.model)
    memory.apply(NAME, replace(proposal, decisions=decisions))


@pytest.mark.parametrize("gone", [["g1"], ["c1"], ["g1", "c1", "g2", "c3"]])
def test_a_merge_outlasts_its_pages_and_a_refit_and_can_still_be_withdrawn(people, gone):
    people.same(NAME, "g1", "c1", by="ana")
    for id in gone:
        people.delete(NAME, id)
    people.refit()
    cellist, glaciologist, baker = ([id for id in ids if id not in gone] for ids in APART)
    assert partition(people) == [cellist + glaciologist, baker]
    assert {each.by for each in state_of(people).judgements.values()} == {"ana"}
    people.unsure(NAME, "g1", "c1")
    assert partition(people) == [cellist, glaciologist, baker]


def test_a_judgement_ends_when_one_side_has_no_page_left(people):
    people.same(NAME, "g1", "c1")
    for id in APART[0]:
        people.delete(NAME, id)
    assert not state_of(people).judgements
    people.add(page("c1", "cello"))
    assert partition(people) == [["c1"], *APART[1:]]


@pytest.mark.parametrize("gone", ["g1", "c1", "both"])
def test_a_moved_page_never_bridges_its_two_people_when_a_judged_page_goes(people, gone):
    people.different(NAME, "g1", "c1")
    people.add(page("both", "glacier", "cello"))
    people.same(NAME, "c1", "both")
    people.delete(NAME, gone)
    people.add(page("later", "glacier", "cello"))
    people.refit()
    state = state_of(people)
    assert state.cluster_of("g2") == state.cluster_of("g3") != state.cluster_of("c2")


def test_a_page_that_is_now_about_somebody_else_leaves_its_judgement_behind(people):
    people.same(NAME, "g1", "c1")
    people.add(page("c1", "pastry"))
    assert partition(people) == [["c1", "p1", "p2", "p3"], ["c2", "c3", "g1", "g2", "g3"]]


def test_a_page_that_changes_a_little_keeps_its_judgement_to_itself(people):
    people.same(NAME, "g1", "c1")
    people.add(page("c1", "cello", title="Recital"))
    assert list(state_of(people).judgements) == [("c1", "g1")]


def test_a_merge_holds_when_a_refit_parts_the_judged_page_from_its_person(people):
    people.same(NAME, "g1", "c1")
    refit_to(people, {"g2 g3": 0.9, "c1 c2": 0.9, "c2 c3": 0.9})
    assert [*APART[0], *APART[1]] in partition(people)


def test_two_people_stay_apart_when_a_refit_links_them_closer_than_their_judged_pages(people):
    people.different(NAME, "g1", "c1")
    refit_to(people, {"g1 g2": 0.2, "g2 g3": 0.9, "g3 c3": 0.5, "c1 c2": 0.9, "c2 c3": 0.9})
    assert partition(people)[:2] == APART[:2]


def test_a_confirmed_and_a_dismissed_page_stay_apart_and_pass_their_judgements_on(people):
    people.watch("w", NAME)
    people.same(NAME, "g1", watch="w", by="ana")
    people.different(NAME, "c1", watch="w", by="ben")
    with pytest.raises(Contradiction) as raised:
        people.same(NAME, "g1", "c1")
    assert [(each.document, each.by) for each in raised.value.judgements] == [
        ("g1", "ana"),
        ("c1", "ben"),
    ]
    people.add(page("both", "glacier", "cello"))
    people.delete(NAME, "g1")
    people.delete(NAME, "c1")
    people.refit()
    (watched,) = (
        each for each in people.clusters(NAME) if each.watches and each.watches[0].confidence == 1
    )
    assert set(watched.documents) - {"both"} == {"g2", "g3"}


def test_a_judgement_on_a_watch_is_refused_if_it_contradicts_a_merge(people):
    people.watch("w", NAME)
    people.same(NAME, "g1", "c1")
    people.same(NAME, "g1", watch="w")
    with pytest.raises(Contradiction) as raised:
        people.different(NAME, "c1", watch="w")
    assert list(map(type, raised.value.judgements)) == [Judgement, WatchJudgement]


def test_dismissing_one_page_does_not_take_the_rest_of_a_confirmed_person(people):
    refit_to(people, {"g1 g2": 0.2, "g2 g3": 0.9, "g3 c1": 0.9, "c1 c2": 0.9, "c2 c3": 0.8})
    people.watch("w", NAME)
    people.same(NAME, "g1", watch="w")
    people.different(NAME, "c3", watch="w")
    assert partition(people)[:2] == [["c1", "c2", "g1", "g2", "g3"], ["c3"]]
    people.unwatch("w")
    assert partition(people)[0] == [*APART[0], *APART[1]]
