import pytest
import wordfreq

from namedis.perplexity.coldstart import name_share, word_share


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
