"""Moves and merges do exactly what was asked, whatever judgements there are, and can be undone."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from namedis.clusters.inputs import Judgement
from namedis.errors import Rejected
from namedis.evidence.extract import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from stream.inspection.moves import plan_merge, plan_move
from stream.inspection.outline import Outline
from stream.inspection.plans import Step, plan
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
    return memory, Outline.of(memory.names[NAME], memory.method, memory.model)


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
    for step in reversed(shown.steps):
        memory.apply(NAME, Judgement(step.replaces, step.ids))
    assert groups(state) == before
    assert {pair: judgement.verdict for pair, judgement in state.judgements.items()} == verdicts


def test_a_step_is_refused_if_a_colleague_has_judged_its_pair_meanwhile():
    _, outline = judged([Judgement("same", ("p0", "p9"), by="ana")])
    with pytest.raises(Rejected, match="ana has judged"):
        plan(outline, [Step("different", ("p9", "p0"), replaces="unsure")])
