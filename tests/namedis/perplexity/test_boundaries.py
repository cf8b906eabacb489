from itertools import pairwise
from statistics import fmean

import numpy as np
import pytest

from namedis.perplexity.boundaries import fit_boundaries
from namedis.perplexity.census import Census
from namedis.perplexity.classes import NAME_SHARES
from tests.namedis.topics.planted import WORDS
from tests.register import read_register


def by_class(census, bearers):
    classes = [[] for _ in range(5)]
    for name, people in bearers.items():
        classes[census.estimate(name).rank].append(people)
    return classes


def rises(classes):
    return all(fmean(low) < fmean(high) for low, high in pairwise(classes))


@pytest.fixture(scope="module")
def invented():
    """200,000 people, whose first and last names are drawn from Zipf's law."""
    random, weights = np.random.default_rng(0), 1 / np.arange(3, 1003)
    pairs = random.choice(1000, (200_000, 2), p=weights / weights.sum())
    names, people = np.unique(pairs @ [1000, 1], return_counts=True)
    bearers = {
        f"{WORDS[name // 1000]} {WORDS[1000 + name % 1000]}": count
        for name, count in zip(names.tolist(), people.tolist(), strict=True)
    }
    listed = [*bearers.items()]
    chosen = [listed[place] for place in random.permutation(len(listed))[:12_000]]
    return Census().with_names(bearers), dict(chosen[:4000]), dict(chosen[4000:])


def test_fitted_classes_hold_on_names_that_the_fit_did_not_see(invented):
    census, sample, others = invented
    fit = fit_boundaries(census, sample)
    classes = by_class(census.with_boundaries(fit.cuts), others)
    assert rises(classes)
    for fitted, people in zip(fit.classes, classes, strict=True):
        most = fitted.most or np.inf
        assert fitted.share <= fmean(fitted.fewest <= n <= most for n in others.values()) + 0.01
        assert fitted.share_inside <= fmean(fitted.fewest <= n <= most for n in people) + 0.05
    assert fit.classes[0].share_inside > fit.classes[0].share > 0.6


def test_more_confidence_puts_fewer_names_in_the_low_classes(invented):
    census, sample, _ = invented
    small = dict([*sample.items()][:100])
    sure, unsure = (fit_boundaries(census, small, confidence=g).cuts for g in (0.99, 0.5))
    assert all(low < high for low, high in zip(sure, unsure, strict=True))


def test_pins_earlier_cuts_and_the_papers_rule_do_not_bend_a_fit(invented):
    census, sample, _ = invented
    small = dict([*sample.items()][:100])
    bent = census.with_pin(next(iter(small)), 4).with_boundaries((0, 1, 2, 3)).with_rule("paper")
    assert fit_boundaries(bent, small) == fit_boundaries(census, small)


def test_too_small_a_sample_is_refused():
    with pytest.raises(ValueError, match="needs 20 names of two tokens, and has 1"):
        fit_boundaries(Census(), {"maria novak": 3, "maria": 9, "ana maria novak": 1})


def test_bearers_rise_with_the_class_in_a_real_register(corpora):
    register = read_register(corpora / "people-per-name.tsv.xz")
    census = Census().with_names(register)
    some = dict([*register.items()][::12])
    counted = by_class(census, some)
    assert rises(counted)
    # A twelfth of the register has too few very high names to place a mean by word frequencies.
    assert rises(by_class(Census(), some)[:4])
    assert [len(people) / len(some) for people in counted] == pytest.approx(NAME_SHARES, abs=0.06)
    *paper, very_high = by_class(census.with_rule("paper"), some)
    assert fmean(paper[0]) < fmean(paper[3])
    assert len(paper[3]) > len(some) / 2
    assert not very_high
