"""Moves and merges do exactly what was asked, whatever judgements there are, and can be undone."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namedis.clusters.inputs import Delete, Judgement
from namedis.errors import Rejected
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from stream.inspection.moves import plan_merge, plan_move
from stream.inspection.outline import Outline
from stream.inspection.plans import Step, plan, undoing
from tests.namedis.clusters.world import NAME, page

TOPICS = ["glacier"] * 4 + ["glacier cello"] + ["cello"] * 3 + ["pastry"] * 2 + ["rowing"]
FEATURES = [extract(page(f"p{n}", *topics.split())) for n, topics in enumerate(TOPICS)]
ids = st.sampled_from([features.id for features in FEATURES])
judgements = st.builds(Judgement, st.sampled_from(["same", "different"]), st.tuples(ids, ids))


def judged(earlier):
    memory = InMemoryClusterer(make_method("linked"))
    for each in (*FEATURES, *earlier):
        with suppress(Rejected):
            memory.apply(NAME, each)
    return memory, outline_of(memory)


def outline_of(memory):
    return Outline.of(memory.names[NAME], memory.method, memory.model)


def send(memory, steps):
    shown = plan(outline_of(memory), steps)
    for step in shown.steps:
        memory.apply(NAME, Judgement(step.verdict, step.ids, step.by or "me"))
    return shown


def undo(memory, shown):
    send(memory, undoing(outline_of(memory), shown.undo))


def groups(state):
    return {frozenset(map(state.ids.get, members)) for members in state.members.values()}


@settings(max_examples=60)
@given(st.lists(judgements, max_size=8), st.sets(ids, min_size=1), st.none() | ids, st.booleans())
def test_a_move_changes_only_what_was_asked_and_its_reverse_undoes_it(earlier, moved, to, whole):
    memory, outline = judged(earlier)
    state, before = outline.state, groups(outline.state)
    verdicts = {pair: judgement.verdict for pair, judgement in state.judgements.items()}
    into = state.cluster_of(to) if to else ""
    if whole and into:
        moved = next(group for group in before if min(moved) in group)
        found = plan_merge(outline, state.cluster_of(min(moved)), into)
    else:
        found = plan_move(outline, moved, into)
    shown = plan(outline, [Step(each.verdict, each.ids) for each in found])
    for judgement in found:
        memory.apply(NAME, judgement)
    joined = frozenset(moved).union(*(group for group in before if to in group))
    assert groups(state) == {joined, *(group - joined for group in before)} - {frozenset()}
    promised = sorted(sum(share.count for share in result) for result in shown.results)
    assert promised == sorted(map(len, groups(state) - before))
    undo(memory, shown)
    assert groups(state) == before
    assert {pair: judgement.verdict for pair, judgement in state.judgements.items()} == verdicts


def test_a_step_is_refused_if_a_colleague_has_judged_its_pair_meanwhile():
    _, outline = judged([Judgement("same", ("p0", "p9"), by="ana")])
    with pytest.raises(Rejected, match="ana has judged"):
        plan(outline, [Step("different", ("p9", "p0"), replaces="unsure")])


@pytest.mark.parametrize("gone", ["nothing", "p7", "p8"])
def test_undoing_a_move_after_new_pages_and_a_refit_gives_the_two_people_back(gone):
    memory, outline = judged([])
    state = outline.state
    memory.apply(NAME, extract(page("late", "pastry")))
    found = plan_move(outline_of(memory), ["p7"], state.cluster_of("p8"))
    shown = send(memory, [Step(each.verdict, each.ids) for each in found])
    memory.apply(NAME, extract(page("bridge", "cello", "pastry")))
    memory.apply(NAME, Delete(gone))
    memory.refit()
    bakers = state.cluster_of("p9")
    undo(memory, shown)
    assert state.cluster_of("p6") != state.cluster_of("p9") == bakers
    assert state.cluster_of("p7") in (state.cluster_of("p6"), None)


def test_an_undo_restores_a_colleagues_judgement_under_the_colleagues_name():
    memory, outline = judged([Judgement("same", ("p0", "p9"), by="ana")])
    undo(memory, send(memory, [Step("different", ("p0", "p9"))]))
    assert [(j.verdict, j.by) for j in outline.state.judgements.values()] == [("same", "ana")]
