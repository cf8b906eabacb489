"""Facts, dates and addresses as senders write them."""

import pytest

from namedis.claims import read_facts
from namedis.dates import day_comes_first, iso_time, possible_dates
from namedis.urls import canonical_url


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        ("25/7/1971", "1971-07-25"),
        ("7/25/1971 12:00:00 AM", "1971-07-25"),
        ("Monday, Feb 1st, 1971", "1971-02-01"),
        ("1 февраля 1971 г.", "1971-02-01"),
        ("01-Okt-1971", "1971-10-01"),
        ("19710201", "1971-02-01"),
        ("1971-02-01T00:00:00Z", "1971-02-01"),
        ("1971.0", "1971"),
        ("00/00/1971", "1971"),
        ("dd/mm/1971", "1971"),
        ("03/04/1971", "1971-04-03 1971-03-04"),
        ("1971, 1973", "1971 1973"),
        ("28 Jul 1963; c. 1970", "1963-07-28 1967/1973"),
        ("1968-1972", "1968/1972"),
        ("1968-05-01/1972-02", "1968-05-01/1972-02"),
        ("01 Jan 1960 to 31 Dec 1962", "1960-01-01/1962-12-31"),
        ("1971-02-30", ""),
        ("1972/1968", ""),
        ("1/2/71", ""),
        ("not 1971", ""),
    ],
)
def test_a_birth_gives_every_date_that_it_may_be(written, dates):
    assert possible_dates(written) == tuple(dates.split())


def test_a_column_settles_the_order_of_day_and_month():
    assert possible_dates("03/04/1971", day_comes_first(["7/25/1980", ""])) == ("1971-03-04",)
    assert day_comes_first(["7/25/1980", "25/7/1980"]) is None


@pytest.mark.parametrize("written", ["2026/11/05", "5 November 2026", "Nov. 5, 2026 at 8:30 pm"])
def test_a_date_of_publication_is_read_as_it_is_printed(written):
    assert iso_time(written) == "2026-11-05"


def test_one_cell_may_hold_several_values():
    given = read_facts(
        {
            "Associate": "Pavo Drenk, Ana Ruiz and Vorneth, Ilka",
            "country": "si;Korea, Republic of|NA, Deutschland",
            "identifier": ["0000-0002-1825-0097", 7004212771, "ilka@verna.example"],
            "born": "03/04/1971",
        }
    )
    assert given.usable["associate"] == ("Pavo Drenk", "Ana Ruiz", "Vorneth, Ilka")
    assert given.usable["country"] == ("SI", "KR", "NA", "DE")
    assert [claim.kind for claim in given.claims[7:10]] == ["identifier", "identifier", "email"]
    assert read_facts(given.usable) == given
    assert not given.unusable


@pytest.mark.parametrize(
    ("key", "value"),
    [("born", "2999"), ("country", "Atlantis"), ("place", {"a": 1}), ("topic", "x" * 201)],
)
def test_an_unusable_value_is_left_out_and_named(key, value):
    given = read_facts({key: value, "occupation": "notary", "died": None})
    assert (given.usable, given.unusable) == ({"occupation": ("notary",)}, (f"facts.{key}",))


def test_spellings_of_an_address_have_one_form_and_other_pages_another():
    same = ["https://Example.org/é?a=1&b=2#x", "example.org/%c3%a9/?b=2&fbclid=7&a=1"]
    others = ["https://example.org/É?a=1&b=2", "https://example.org/é?a=2&b=2"]
    assert len(set(map(canonical_url, same))) == 1
    assert len(set(map(canonical_url, same + others))) == 3
