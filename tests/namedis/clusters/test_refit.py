"""A refit of a name that has barely changed does little, and comes to the same clusters."""

from dataclasses import replace

import pytest

from namedis import Document
from namedis.clusters.caches import LiveName
from namedis.clusters.decisions import Decisions
from namedis.clusters.inputs import Delete
from namedis.clusters.refit import propose
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Decision
from namedis.registry import make_method
from tests.namedis.clusters.world import NAME


def page(number):
    letters = "".join("bcdfghjklm"[int(digit)] for digit in f"{number // 4:02}")
    words = " ".join(f"{letters}{vowel}rn{end}" for vowel in "aeio" for end in ("ix", "ax"))
    return extract(Document(NAME, id=str(number), text=f"Maria Novak is known for {words}."))


@pytest.fixture(scope="module")
def refitted():
    memory = InMemoryClusterer(make_method("linked"))
    for number in range(121):
        memory.apply(NAME, page(number))
    memory.refit()
    memory.apply(NAME, page(121))
    memory.recount()
    return memory


def after(memory, *inputs):
    live = LiveName(NameState(NAME, memory.names[NAME].state.stored()))
    changes = [step(live, each, memory.method, memory.model) for each in inputs]
    return live.state, changes[-1]


@pytest.mark.parametrize("meanwhile", [[], [page(122)], [Delete("120"), Delete("0"), page(122)]])
def test_a_proposal_holds_only_what_changed(refitted, meanwhile):
    stored = refitted.names[NAME].state.stored()
    blank = replace(stored, decisions=Decisions.of(dict.fromkeys(stored.clusters, Decision(0))))
    short, whole = (
        propose(NAME, each, refitted.method, refitted.model) for each in (stored, blank)
    )
    state, change = after(refitted, *meanwhile, short)
    assert 0 < len(change.decisions) < 15
    assert len(whole.decisions) == 122
    assert state.clusters == after(refitted, *meanwhile, replace(whole, seen=None))[0].clusters


def test_a_newcomer_is_placed_again_only_if_the_refit_has_parted_its_neighbours(refitted):
    proposal = propose(NAME, refitted.names[NAME].state.stored(), refitted.method, refitted.model)
    alone = Decisions.of({121: Decision(1, refit=True), 122: Decision(1, refit=True)})
    parting = replace(proposal, decisions=alone)
    state, change = after(refitted, page(122), proposal)
    assert state.cluster_of("122") == state.cluster_of("121") == state.cluster_of("120")
    assert state.numbers["122"] not in change.clusters
    state, change = after(refitted, page(122), parting)
    assert state.numbers["122"] in change.clusters
    assert {state.clusters[each] for each in state.linked(123)} == {state.cluster_of("122")}


@pytest.mark.parametrize(
    ("since", "fitted"), [([page(122)], False), ([Delete("7")], True), (range(122, 150), True)]
)
def test_topics_are_fitted_again_after_growth_or_any_removal(refitted, since, fitted):
    state, _ = after(refitted, *(page(each) if isinstance(each, int) else each for each in since))
    proposal = propose(NAME, state.stored(), refitted.method, refitted.model)
    assert (proposal.topics is not None) == fitted
