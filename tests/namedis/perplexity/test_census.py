import pytest

from namedis import Document, normalise_name
from namedis.evidence.analysis import extract
from namedis.perplexity.census import Census
from namedis.perplexity.classes import classify
from tests.namedis.topics.planted import WORDS

RARE = "tavish wrenfield"
RELATIVES = [name for word in WORDS[:30] for name in (f"tavish {word}", f"{word} wrenfield")]


def share(names):
    texts = (
        f"They were met by {name.title()}, and {name.split()[1].title()} said hello."
        for name in names
    )
    return Census.share([extract(Document("ana lind", id="x", text=text)) for text in texts])


def test_a_cold_start_orders_names_by_how_common_they_are():
    names = [RARE, "greta novak", "maria brown", "john smith"]
    ranks = [Census().estimate(name).rank for name in names]
    assert ranks == sorted(set(ranks))
    assert (ranks[0], ranks[-1]) == (0, 4)


def test_pages_move_a_name_up_by_degrees():
    censuses = [Census().updated([], [share(RELATIVES[:n])]) for n in (0, 6, 20, 60)]
    estimates = [census.estimate(RARE) for census in censuses]
    bearers = [estimate.log_bearers for estimate in estimates]
    assert bearers == sorted(set(bearers))
    assert (estimates[0].rank, estimates[-1].rank) == (0, 2)
    assert [token.completions for token in estimates[-1].tokens] == [30, 30]


def test_seeing_the_name_itself_or_one_completion_again_does_not_make_it_common():
    census = Census().updated([], [share([RARE])] * 500)
    assert census.estimate(RARE).rank == 0
    assert [token.completions for token in census.estimate(RARE).tokens] == [1, 1]


def test_first_and_last_names_are_counted_apart():
    tokens = Census().with_names(RELATIVES).estimate("wrenfield tavish").tokens
    assert [token.completions for token in tokens] == [0, 0]


def test_own_counts_take_over_from_word_frequencies():
    others = (f"{first} {last}" for first in WORDS[:300] for last in WORDS[300:500])
    census = Census().with_names(others)
    assert census.estimate("john smith").rank < Census().estimate("john smith").rank
    cyrillic, cold = census.estimate("иван иванов"), Census().estimate("иван иванов")
    assert cyrillic.log_bearers == pytest.approx(cold.log_bearers)


def test_shares_come_and_go_in_any_order_without_a_trace():
    first, second = share(RELATIVES[:20]), share(RELATIVES[10:30])
    both = Census().updated([], [first, second])
    assert both == Census().updated([], [second]).updated([], [first]) != Census()
    assert both.updated([first], []) == Census().updated([], [second])
    assert both.updated([second, first], []).pack() == Census().pack()


def test_a_list_counts_as_the_same_names_in_pages_do_and_only_once():
    names = [*RELATIVES, "tavish q. élan"]
    paged = Census().updated([], [share(names)])
    listed = Census().with_names(map(normalise_name, names))
    assert listed.estimate(RARE) == paged.estimate(RARE)
    assert paged.with_names(RELATIVES).estimate(RARE) == paged.estimate(RARE)
    assert listed.with_names(RELATIVES) == listed


@pytest.mark.parametrize("rank", range(5))
def test_a_pin_sets_the_class_and_the_bearers_with_it(rank):
    census = Census().with_pin("maria novak", rank)
    estimate = census.estimate("maria novak")
    assert estimate.rank == classify(estimate.log_bearers, census.estimator.cuts) == rank
    assert census.with_pin("maria novak", None) == Census()


def test_everything_survives_packing_and_recounting():
    census = Census().with_names(RELATIVES).with_pin("王伟", 1).with_boundaries((1, 2, 2, 4.5))
    census = census.with_rule("paper").updated([], [share([RARE])])
    again = Census.unpack(census.pack())
    assert again == census
    assert (again.pins, again.boundaries, again.rule) == ({"王伟": 1}, (1, 2, 2, 4.5), "paper")
    assert again.estimate(RARE) == census.estimate(RARE)
    with pytest.raises(ValueError, match="format 9"):
        Census.unpack(b"\x09" + census.pack()[1:])


def test_forgetting_a_name_drops_its_pin_and_its_import():
    census = Census().with_names(RELATIVES)
    assert census.with_names([RARE]).with_pin(RARE, 3).without(RARE) == census
    assert census.without(RARE) is census


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("john q. smith", "very high"),
        ("john smith, jr.", "very high"),
        ("john peter smith", "very low"),
        ("john", "very high"),
        ("wrenfield", "very low"),
        ("j. s.", "high"),
        ("иван иванов", "high"),
        ("тавиш ренфилдов", "very low"),
        ("محمد علي", "very high"),
        ("王伟", "high"),
        ("山田太郎", "medium"),
        ("김민준", "medium"),
        ("สมชาย ใจดี", "medium"),
        ("-", "high"),
    ],
)
def test_names_of_every_shape_and_script_get_a_class(name, label):
    assert Census().estimate(name).label == label


@pytest.mark.parametrize("cuts", [(1, 2, 3), (2, 1, 3, 4), (1, 2, 3, float("nan"))])
def test_boundaries_must_rise(cuts):
    with pytest.raises(ValueError, match="rising"):
        Census().with_boundaries(cuts)
