"""Withdrawing a judgement undoes it, and a preview tells what a judgement will move."""

import random
from contextlib import suppress

import pytest

from namedis import Disambiguator, Rejected
from namedis.background.model import Model
from namedis.clusters.correcting import preview
from namedis.clusters.inputs import Judgement
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from tests.namedis.clusters.world import NAME, VOCABULARY, page, partition

IDS = [f"{topic}{number}" for number in range(4) for topic in VOCABULARY]


def crowd():
    people = Disambiguator()
    for id in IDS:
        people.add(page(id, id[:-1]))
    return people


def cluster_of(people, id):
    return next(cluster.id for cluster in people.clusters(NAME) if id in cluster.documents)


def random_judgements(draw, count):
    verdicts = draw.choices(["same", "different"], k=count)
    return [Judgement(verdict, tuple(draw.sample(IDS[:10], 2))) for verdict in verdicts]


def judge(people, judgement):
    getattr(people, judgement.verdict)(NAME, *judgement.ids)


@pytest.mark.parametrize("seed", range(12))
def test_withdrawing_in_any_order_gives_the_clusters_without_those_judgements(seed):
    draw, people, standing = random.Random(seed), crowd(), {}
    for judgement in random_judgements(draw, 8):
        with suppress(Rejected):
            judge(people, judgement)
            standing[frozenset(judgement.ids)] = judgement
    for pair in draw.sample(list(standing), len(standing)):
        people.unsure(NAME, *standing.pop(pair).ids)
        afresh = crowd()
        for judgement in standing.values():
            judge(afresh, judgement)
        assert partition(people) == partition(afresh)


def test_withdrawing_same_across_a_different_restores_both_people():
    people = crowd()
    before = partition(people)
    people.different(NAME, "cello0", "glacier0")
    people.same(NAME, "cello1", "glacier1")
    assert partition(people) != before
    people.unsure(NAME, "cello1", "glacier1")
    assert partition(people) == before


@pytest.mark.parametrize("pair", [("cello0", "rowing0"), ("rowing0", "cello0")])
@pytest.mark.parametrize("grown", ["cello", "rowing"])
def test_undoing_a_merge_never_gives_one_persons_id_to_the_other(pair, grown):
    people = crowd()
    before = {id: cluster_of(people, id) for id in pair}
    people.same(NAME, *pair)
    survivor = cluster_of(people, pair[0])
    for number in range(4, 8):
        people.add(page(f"{grown}{number}", grown))
    people.unsure(NAME, *pair)
    for id in pair:
        own_id_survived = before[id] == survivor
        assert (cluster_of(people, id) == before[id]) == own_id_survived
        assert (cluster_of(people, id) in before.values()) == own_id_survived


@pytest.mark.parametrize("seed", range(12))
def test_a_preview_names_the_moves_that_the_judgement_then_makes(seed):
    memory = InMemoryClusterer(make_method("linked"), Model())
    for id in IDS:
        memory.apply(NAME, extract(page(id, id[:-1])))
    live, judgements = memory.names[NAME], random_judgements(random.Random(seed), 8)
    for judgement in [*judgements, *(Judgement("unsure", each.ids) for each in judgements)]:
        before = {id: live.state.cluster_of(id) for id in IDS}
        with suppress(Rejected):
            moves = preview(live, [judgement])
            assert before == {id: live.state.cluster_of(id) for id in IDS}
            memory.apply(NAME, judgement)
            known = {cluster: cluster for cluster in before.values()}
            assert {id: move.target for move in moves for id in move.ids} == {
                id: known.get(now) for id in IDS if (now := live.state.cluster_of(id)) != before[id]
            }
