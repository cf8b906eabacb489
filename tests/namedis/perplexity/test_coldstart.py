import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
import wordfreq

from namedis.perplexity.coldstart import bearers, name_share
from namedis.perplexity.tables import word_share

PROJECT = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("token", "language", "size"),
    [("the", "en", "large"), ("novak", "en", "large"), ("иван", "ru", "small")],
)
def test_the_frequencies_are_wordfreqs_own(token, language, size):
    assert word_share(token) == 100 * wordfreq.get_frequency_dict(language, size)[token]


def test_a_double_name_is_as_rare_as_its_rarer_part():
    double, rare, common = (name_share(n, "last") for n in ("smith-qzxvanek", "qzxvanek", "smith"))
    assert double == rare < common


@pytest.mark.parametrize(("frequent", "common"), [("internet", "hernandez"), ("кремль", "морозов")])
def test_a_token_that_is_frequent_in_text_need_not_be_a_common_name(frequent, common):
    assert word_share(frequent) > word_share(common)
    assert name_share(frequent, "last") < name_share(common, "last") / 10


@pytest.mark.parametrize(
    ("common", "rare", "country"),
    [
        ("john smith", "john quarrendon", "GB"),
        ("sergey kuznetsov", "sergey zhukhrin", "RU"),
        ("jan novak", "jan vorneth", "CZ"),
        ("wang wei", "ouyang zhenhai", "CN"),
        ("王伟", "欧阳震海", "CN"),
        ("hassan", "hassan dherkani", "KE"),
        ("m. novak", "ilka novak", "SI"),
    ],
)
def test_a_common_name_has_many_times_the_bearers_of_a_rare_one(common, rare, country):
    assert bearers(common, [country]) > 10 * bearers(rare, [country])


@pytest.mark.parametrize(
    "name",
    ["димитър петров", "piotr nowak", "mehmet yilmaz", "georgios papadopoulos", "amit patel"],
)
def test_a_name_that_is_common_at_home_is_common_with_no_country_given(name):
    assert bearers(name) > 200


@pytest.mark.parametrize(
    ("common", "rare", "country"),
    [
        ("rajesh kumar", "rajesh zhukhrin", "IN"),
        ("ali rezaei", "ali vornethi", "IR"),
        ("mamadou diallo", "mamadou quarrendon", "SN"),
        ("kwame mensah", "kwame taskel", "GH"),
    ],
)
def test_a_name_need_not_be_frequent_in_english_text_to_be_common(common, rare, country):
    assert bearers(common, [country]) > 200 > 20 > bearers(rare, [country])


def test_a_short_form_has_a_share_of_its_long_forms_bearers():
    assert 0.2 < bearers("bill thompson", ["US"]) / bearers("william thompson", ["US"]) < 1


def test_a_name_has_about_as_many_bearers_in_either_script():
    assert 0.5 < bearers("dmitriy smirnov", ["RU"]) / bearers("дмитрий смирнов", ["RU"]) < 2


def test_the_packages_that_decide_results_are_the_pinned_ones():
    pinned = dict(each.split("==") for each in PROJECT["dependencies"] if "==" in each)
    assert {"faker", "wordfreq", "nicknames"} <= pinned.keys()
    assert {package: version(package) for package in pinned} == pinned
