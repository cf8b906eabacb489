import random
from collections import Counter
from math import hypot, log

import pytest

from namedis import Document
from namedis.background.model import Model
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.methods.interface import LINKED, WEAK, Context
from namedis.methods.plsa import Plsa, PlsaSettings
from namedis.methods.spc import SpcBayes, SpcCosine, SpcSettings
from namedis.perplexity.census import Census
from tests.namedis.topics.planted import NAME, WORDS, document, pages

CONTEXT = Context(NAME, Model(), None)


def counts(features):
    return Counter(
        dict(zip(features.bag.terms.tolist(), features.bag.counts.tolist(), strict=True))
    )


def cosine(bag, cluster, everything, unseen=0):
    frequencies = Counter(term for one in everything for term in one)
    idf = {term: log((len(everything) + unseen) / df) for term, df in frequencies.items()}
    norms = [hypot(*(n * idf[term] for term, n in one.items())) for one in (bag, cluster)]
    return sum(n * cluster[term] * idf[term] ** 2 for term, n in bag.items()) / norms[0] / norms[1]


def log_odds(bag, cluster, everything, unseen=0):
    background = sum(everything, Counter())
    general = {term: n / background.total() for term, n in background.items()}
    return sum(
        n * log((0.5 * cluster[term] / cluster.total() + 0.5 * general[term]) / general[term])
        for term, n in bag.items()
    )


def clustered(method, documents, refit=False, model=None):
    memory = InMemoryClusterer(method, model)
    for one in documents:
        memory.apply(NAME, extract(one))
    if refit:
        list(memory.refit_names())
    state = memory.names[NAME].state
    return sorted(sorted(int(state.documents[n].id) for n in ns) for ns in state.members.values())


@pytest.mark.parametrize("online", [True, False], ids=["online", "refit"])
@pytest.mark.parametrize(("method", "formula"), [(SpcCosine(), cosine), (SpcBayes(), log_odds)])
def test_every_score_is_the_papers_formula(method, formula, online):
    documents = pages(3, each=5)
    bags = {number: counts(features) for number, features in documents.items()}
    index, refitted = method.index(CONTEXT, {}, {}), method.refit(CONTEXT, documents)
    homes = {}
    for number, features in documents.items():
        decision = index.match(features) if online else refitted[number]
        index.insert(number, features)
        seen = [bags[n] for n in documents if n <= number or not online]
        models = {
            h: sum((bags[n] for n in homes if homes[n] == h), Counter()) for h in homes.values()
        }
        scores = {h: formula(bags[number], model, seen, online) for h, model in models.items()}
        for link in decision.links:
            assert link.score == pytest.approx(scores[homes[link.other]], abs=1e-5)
        best = max(scores, key=scores.get, default=None)
        joined = [homes[link.other] for link in decision.links if link.verdict == LINKED]
        assert joined == ([best] if scores and scores[best] > 0.1 else [])
        homes[number] = joined[0] if joined else str(number)
        if online:
            index.move(number, homes[number])
    assert len(set(homes.values())) == 3


@pytest.mark.parametrize("method", [SpcCosine(), SpcBayes(), Plsa(PlsaSettings(starts=1))])
def test_an_index_decides_the_same_however_it_was_built(method):
    chance, everything = random.Random(0), pages(5, each=12)
    context = Context(NAME, Model(), method.fit_topics(CONTEXT, everything))
    grown, documents, clusters = method.index(context, {}, {}), {}, {}
    for number, features in everything.items():
        expected = method.index(context, documents.items(), clusters).match(features)
        grown.match(next(iter(documents.values()), features))
        assert grown.match(features) == expected
        grown.insert(number, features)
        documents[number] = features
        for moved in (number, chance.choice(list(documents))):
            clusters[moved] = f"c{chance.randrange(8)}"
            grown.move(moved, clusters[moved])
        if number % 3 == 2:
            grown.remove(gone := chance.choice(list(documents)))
            del documents[gone], clusters[gone]


def test_a_page_links_to_the_closest_member_and_records_its_near_miss():
    spans = [(0, 20), (10, 30), (100, 140), (18, 32)]
    texts = [" ".join(WORDS[start:end]) for start, end in spans]
    texts[3] += " " + WORDS[100]
    index = SpcCosine().index(CONTEXT, {}, {})
    for number, (text, cluster) in enumerate(zip(texts, "aaba", strict=True)):
        features = extract(Document(NAME, id=str(number), text=text))
        decision = index.match(features)
        index.insert(number, features)
        index.move(number, cluster)
    assert [(link.other, link.verdict) for link in decision.links] == [(1, LINKED), (2, WEAK)]
    comparison = index.compare(2, 3, tuple)
    assert comparison.score == pytest.approx(decision.links[1].score)
    shared = extract(Document(NAME, id="3", text=texts[3])).spell(comparison.evidence)
    assert list(shared.values()) == [WORDS[100]]


@pytest.mark.parametrize("method", [SpcCosine, SpcBayes])
@pytest.mark.parametrize("refit", [False, True])
def test_at_the_limit_the_last_cluster_takes_the_leftovers(method, refit):
    documents = [document(number, topic) for number, topic in enumerate([0, 1, 2, 3, 0])]
    assert clustered(method(), documents, refit) == [[0, 4], [1], [2], [3]]
    assert clustered(method(SpcSettings(max_clusters=2)), documents, refit) == [[0, 4], [1, 2, 3]]


def test_the_refit_goes_by_rank_then_arrival_with_the_unranked_last():
    documents = [document(n, n, rank=rank) for n, rank in enumerate([None, 7, 0, 0])]
    method = SpcCosine(SpcSettings(max_clusters=3))
    assert clustered(method, documents, refit=True) == [[0, 1], [2], [3]]


def pinned(rank):
    return Model(1, census=Census().with_pin(NAME, rank))


def test_the_class_moves_the_threshold_only_when_asked():
    documents = [document(0, 0), document(1, 0)]
    asked = SpcCosine(SpcSettings(cosine_step=2))
    assert clustered(SpcCosine(), documents, model=pinned(4)) == [[0, 1]]
    assert clustered(asked, documents, model=pinned(4)) == [[0], [1]]
    assert clustered(asked, documents, model=pinned(0)) == [[0, 1]]


def test_a_common_name_is_linked_only_by_what_stands_near_it():
    far = " ".join(WORDS[:60] * 3)
    texts = [f"Maria Novak {' '.join(WORDS[n : n + 200])}. {far}." for n in (300, 600)]
    documents = [Document(NAME, id=str(n), text=text) for n, text in enumerate(texts)]
    asked = SpcCosine(SpcSettings(context="perplexity"))
    assert clustered(SpcCosine(), documents, model=pinned(4)) == [[0, 1]]
    assert clustered(asked, documents, model=pinned(0)) == [[0, 1]]
    assert clustered(asked, documents, model=pinned(4)) == [[0], [1]]
    index = asked.index(Context(NAME, pinned(0), None), {}, {})
    assert index.adopt(Context(NAME, pinned(1), None))
    assert not index.adopt(Context(NAME, pinned(4), None))


@pytest.mark.parametrize("method", [SpcCosine(), SpcBayes(), Plsa()])
@pytest.mark.parametrize("refit", [False, True])
def test_pages_of_stop_words_stand_alone(method, refit):
    documents = [Document(NAME, id=str(n), text="the and of") for n in range(3)]
    assert clustered(method, documents, refit) == [[0], [1], [2]]


@pytest.mark.parametrize(
    "wrong", [{"cosine_threshold": 2}, {"smoothing": 1}, {"max_clusters": -1}, {"context": "page"}]
)
def test_a_setting_out_of_range_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        SpcSettings(**wrong)
