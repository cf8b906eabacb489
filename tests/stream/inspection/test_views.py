"""The views of a name in memory, large ones included."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial

import orjson
import pytest

from namedis.clusters.decisions import pack_decision
from namedis.clusters.explain import explain
from namedis.evidence.analysis import extract
from namedis.evidence.features import total
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import Decision, Link
from namedis.registry import METHODS, make_method
from namedis.topics.model import Topic, Topics
from stream.inspection import links, people
from stream.inspection.outline import Changed, Outline, lazy_name
from tests.namedis.clusters.world import NAME, VOCABULARY, page


def clustered(method="linked", **sizes):
    memory = InMemoryClusterer(make_method(method))
    for topic, size in sizes.items():
        for n in range(size):
            memory.apply(NAME, extract(page(f"{topic}{n}", topic)))
    return memory, memory.names[NAME].state


def outline_of(memory):
    return Outline.of(memory.names[NAME], memory.method, memory.model)


def watched(memory, read):
    """An outline that notes which documents it reads."""
    state = memory.names[NAME].state

    def fetch(numbers):
        read.update(numbers)
        return [(n, state.documents[n]) for n in numbers if n in state.documents]

    live = lazy_name(NAME, replace(state.stored(), documents={}), dict(state.ids), fetch)
    return Outline(live, memory.method, memory.model, lambda *_: total([]))


@pytest.mark.parametrize("method", METHODS)
def test_why_gives_the_librarys_explanation(method):
    memory, state = clustered(method, glacier=3, cello=2)
    memory.refit()
    for ids in (["glacier1"], ["glacier0", "glacier2"], ["glacier0", "cello1"]):
        real = explain(state, memory.names[NAME].index(memory.method, memory.model), *ids)
        shown = links.why(outline_of(memory), *ids)
        assert shown.summary == real.summary
        assert shown.threshold_reason == real.threshold_reason
        assert [(link.ids, link.score, link.evidence) for link in shown.links] == [
            (reason.ids, reason.score, reason.evidence) for reason in real.reasons
        ]
        assert {page.id for page in shown.documents} >= set(ids)
        assert orjson.loads(orjson.dumps(shown))["sampled"] is False


def test_clusters_are_paged_largest_first_with_their_published_profiles():
    memory, _ = clustered(pastry=1, glacier=3, cello=2)
    view = partial(people.name_view, outline_of(memory), limit=2, terms=20)
    first, second = view(), view(offset=2)
    assert [[each.size for each in part.clusters] for part in (first, second)] == [[3, 2], [1]]
    assert (first.document_count, first.cluster_count) == (6, 3)
    assert all(each.profile == memory.names[NAME].profiles.of(each.id) for each in first.clusters)
    counts = {term.word: term.count for term in first.clusters[0].terms}
    assert {counts[word] for word in VOCABULARY["glacier"].split()} == {3}


def test_a_documents_confidence_is_the_one_that_its_update_gave():
    memory, _ = clustered(glacier=3, cello=1)
    (update,) = memory.apply(NAME, extract(page("late", "glacier", "rowing")))
    crowd, loner = people.name_view(outline_of(memory), 2).clusters
    assert update.clusters[0].confidence == {"late": crowd.documents[-1].confidence}
    assert (loner.confidence, loner.documents[0].confidence) == (None, None)


def test_a_large_name_is_explained_from_a_sample_with_its_true_size(monkeypatch):
    monkeypatch.setattr("stream.inspection.outline.SAMPLE", 20)
    monkeypatch.setattr("stream.inspection.links.SAMPLE", 20)
    memory, _ = clustered(glacier=200, cello=100)
    read = set()
    outline = watched(memory, read)
    outline.live.profiles.draw(outline.ranked)
    read.clear()
    why = links.why(outline, "glacier199")
    assert why.sampled
    assert "cluster of 200" in why.summary
    assert why.links[0].evidence
    assert len(read) <= 20 + len(why.documents)


def test_the_picture_of_a_large_name_is_capped_and_keeps_its_small_clusters():
    memory, _ = clustered(glacier=500, cello=100, pastry=2)
    read = set()
    graph = links.graph(watched(memory, read))
    drawn = Counter(page.id.rstrip("0123456789") for page in graph.documents)
    assert graph.document_count == 602
    assert len(read) == drawn.total() <= links.GRAPH_DOCUMENTS
    assert drawn["glacier"] > drawn["cello"] > drawn["pastry"] == 2
    assert {id for link in graph.links for id in link.ids} <= {page.id for page in graph.documents}


def test_a_document_that_goes_while_it_is_read_is_noticed():
    memory, state = clustered(glacier=2)
    outline = watched(memory, set())
    state.documents.remove(1)
    with pytest.raises(Changed):
        links.graph(outline)


def test_topics_leave_out_numbers_and_the_names_own_words():
    memory, state = clustered(glacier=1)
    state.topics = Topics((Topic(1.0, ("1963", "Novák", "serac", "35th", "f", "b52")),))
    assert people.name_view(outline_of(memory), 0).topics[0].words == ("serac", "b52")


def test_an_infinite_score_is_null():
    memory, state = clustered(glacier=2)
    state.decisions.packed[2] = pack_decision(Decision(0.1, (Link(1, math.inf),)))
    (link,) = orjson.loads(orjson.dumps(links.graph(outline_of(memory))))["links"]
    assert link["score"] is None


def test_review_offers_a_page_once_however_many_copies_it_has():
    memory, state = clustered(glacier=1)
    for id in ("story", "reprint", "mirror"):
        memory.apply(NAME, extract(page(id, *VOCABULARY, "glacier", "glacier")))
    assert state.original(state.numbers["mirror"])
    (call,) = links.calls(outline_of(memory), 10)
    assert "glacier0" in call.link.ids
