"""The vectorised grouping agrees with the plain rule that it stands for."""

import random

import pytest

from namedis.clusters.decisions import Decisions
from namedis.clusters.graph import LinkTable, components
from namedis.clusters.inputs import Judgement
from namedis.methods.interface import WEAK, Decision, Link


def plain_groups(numbers, same, links, apart):
    group = {number: {number} for number in numbers}
    for first, second in [*same, *(pair for _, *pair in sorted(links, reverse=True))]:
        joined = group[first] | group[second]
        if not any({one, other} <= joined for one, other in apart):
            group.update(dict.fromkeys(joined, joined))
    return {frozenset(members) for members in group.values()}


def as_sets(labels):
    return {frozenset(n for n in labels if labels[n] == label) for label in labels.values()}


@pytest.mark.parametrize("seed", range(40))
def test_links_join_from_the_strongest_down_unless_a_judgement_forbids_it(seed):
    draw = random.Random(seed)
    numbers = draw.sample(range(1, 200), 40)
    scores = iter(draw.sample(range(-500, 500), 200))
    own = {
        n: [Link(other, next(scores) / 8) for other in draw.sample(numbers, draw.randrange(3))]
        for n in numbers
    }
    decisions = {n: Decision(0, (*own[n], Link(numbers[0], 99, WEAK))) for n in numbers}
    same, apart = ([draw.sample(numbers, 2) for _ in range(draw.randrange(6))] for _ in "ab")
    judgements = [
        Judgement(verdict, tuple(map(str, pair)))
        for verdict, pairs in (("same", same), ("different", apart))
        for pair in pairs
    ]
    table = LinkTable(Decisions.of(decisions), {n: str(n) for n in numbers})
    links = [(link.score, n, link.other) for n in numbers for link in own[n]]
    by_id = {str(n): n for n in numbers}

    expected = plain_groups(numbers, same, links, apart)
    assert as_sets(components(table, judgements, by_id)) == expected
    (tied,) = (part for part in plain_groups(numbers, same, links, []) if numbers[1] in part)
    around = components(table, judgements, by_id, [str(numbers[1])])
    assert as_sets(around) == {group for group in expected if group <= tied}
    starts = {numbers[1], *(number for pair in (*same, *apart) for number in pair)}
    whole = [n for part in plain_groups(numbers, [], links, []) if part & starts for n in part]
    for near in (whole, starts):
        assert as_sets(components(table, judgements, by_id, [str(numbers[1])], near)) == as_sets(
            around
        )
