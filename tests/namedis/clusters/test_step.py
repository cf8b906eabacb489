"""Random mixes of documents and commands, under every method."""

from dataclasses import asdict, replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from namedis import Rejected
from namedis.background.model import Model
from namedis.clusters.caches import LiveName
from namedis.clusters.decisions import Decisions
from namedis.clusters.explain import explain
from namedis.clusters.inputs import (
    Delete,
    Forget,
    ForgetPerson,
    Judgement,
    Republish,
    Unwatch,
    Watch,
    WatchJudgement,
)
from namedis.clusters.records import NameChange, Stored
from namedis.clusters.refit import propose
from namedis.clusters.state import NameState
from namedis.clusters.step import step
from namedis.clusters.watching import watch_matches
from namedis.evidence.analysis import extract
from namedis.registry import DEFAULT_METHOD, METHODS, make_method
from tests.namedis.clusters.world import NAME, VOCABULARY, Consumer, page

IDS = st.sampled_from("abcdefg")
TOPICS = st.lists(st.sampled_from(sorted(VOCABULARY)), min_size=1, max_size=2)
DOCUMENTS = st.builds(lambda id, topics: extract(page(id, *topics)), IDS, TOPICS)
VERDICTS = st.sampled_from(["same", "different", "different", "unsure"])
JUDGEMENTS = st.builds(Judgement, VERDICTS, st.tuples(IDS, IDS))
RARE = st.sampled_from(["propose", "accept"] * 4 + ["epoch", Forget(), Republish(), Unwatch("w")])
WATCHES = st.one_of(
    st.builds(lambda topics: Watch("w", (NAME,), VOCABULARY[topics[0]]), TOPICS),
    st.builds(WatchJudgement, VERDICTS, st.just("w"), IDS),
)
REMOVALS = st.builds(Delete, IDS) | st.builds(ForgetPerson, st.just("c-gone"), st.tuples(IDS, IDS))
KINDS = [DOCUMENTS] * 4 + [JUDGEMENTS] * 3 + [RARE] * 2 + [REMOVALS, WATCHES]
HISTORIES = st.lists(st.sampled_from(KINDS).flatmap(lambda kind: kind), min_size=25, max_size=45)


TABLES = ("documents", "clusters", "decisions", "judgements", "watches", "marks", "levels")


def written(stored, change):
    """What a store holds after writing a change."""
    if change.forgotten:
        stored, change = (
            Stored(watches=stored.watches),
            NameChange(change.head, watches=change.watches),
        )
    before = replace(stored, decisions=Decisions.of(stored.decisions).packed)
    tables = {
        table: {
            key: value
            for key, value in (getattr(before, table) | getattr(change, table)).items()
            if value is not None
        }
        for table in TABLES
    }
    tables["decisions"] = Decisions(tables["decisions"])
    topics = stored.topics if change.topics is None else change.topics
    return replace(stored, head=change.head, topics=topics, **tables)


def without_features(stored):
    """The name as a worker loads a large one: without its features."""
    ids = {number: features.id for number, features in stored.documents.items()}

    def load_features(numbers):
        return [(number, stored.documents[number]) for number in numbers]

    return NameState(NAME, replace(stored, documents={}), load_features, ids)


def expect(given, documents, judgements, state):
    """The plain meaning of an input that was accepted."""
    match given:
        case Forget():
            documents.clear()
        case Delete(id=id):
            documents.pop(id, None)
        case ForgetPerson(ids=ids):
            for id in ids:
                documents.pop(id, None)
        case Judgement(verdict=verdict, ids=ids):
            judgements[frozenset(ids)] = verdict
        case _ if hasattr(given, "digest"):
            documents[given.id] = given.digest
            # New content that links only to other people leaves the judgements to its heirs.
            if state.linked(state.numbers[given.id]):
                for pair in [pair for pair in judgements if given.id in pair]:
                    if tuple(sorted(pair)) not in state.judgements:
                        del judgements[pair]
    for pair, verdict in list(judgements.items()):
        if verdict == "unsure" or not pair <= documents.keys():
            del judgements[pair]


@pytest.mark.parametrize("name", METHODS)
def test_every_promise_holds_after_every_input(name):
    """The methods share the step, so the default one gets most of the histories."""
    size = settings(max_examples=40 if name == DEFAULT_METHOD else 12, phases=[Phase.generate])

    @size
    @given(HISTORIES)
    def holds(history):
        check_promises(name, history)

    holds()


def check_promises(name, history):
    method, model = make_method(name), Model()
    live, stored, consumer = LiveName(NameState(NAME)), Stored(), Consumer()
    documents, judgements, waiting, epoch = {}, {}, [], 1
    for item in history:
        if item == "epoch":
            epoch += 1
            continue
        if item == "propose":
            waiting.append(propose(NAME, stored, method, model))
            continue
        if item == "accept":
            item = waiting.pop() if waiting else Republish()
        try:
            change = step(live, item, method, model, epoch)
        except Rejected:
            assert live.state.stored() == stored
            continue
        state = live.state
        reloaded = step(LiveName(NameState(NAME, stored)), item, method, model, epoch)
        assert (reloaded.clusters, reloaded.updates) == (change.clusters, change.updates)
        assert step(LiveName(without_features(stored)), item, method, model, epoch) == reloaded
        stored = written(stored, change)
        assert stored == state.stored()
        consumer.apply(change.updates)
        assert consumer.clusters == {
            cluster: {state.documents[number].id for number in members}
            for cluster, members in state.members.items()
        }
        assert {cluster: consumer.watches[cluster] for cluster in state.members} == {
            cluster: list(map(asdict, watch_matches(live, cluster))) for cluster in state.members
        }
        expect(item, documents, judgements, state)
        assert {held.id: held.digest for held in state.documents.values()} == documents
        held = [(each.ids, each.verdict) for each in state.judgements.in_force()]
        for (first, second), verdict in (*judgements.items(), *held):
            assert (state.cluster_of(first) == state.cluster_of(second)) == (verdict == "same")
    for first, *others in map(sorted, consumer.clusters.values()):
        for other in others:
            told = explain(state, live.index(method, model), first, other)
            assert told.reasons or told.judgements
