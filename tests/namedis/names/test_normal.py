import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedis import Rejected, normalise_name
from namedis.names.normal import checked_name


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        ("  MARIA \t Novak\u00a0", "maria novak"),
        ("Ｍａｒｉａ Ｎｏｖａｋ", "maria novak"),
        ("“Novák, María”", "maria novak"),
        ("Nova\u0301k,Maria J.", "maria j. novak"),
        ("Novak, Jr.", "novak, jr."),
        ("Novak, Maria, Jr.", "maria novak, jr."),
        ("Jörg Strauß", "jorg strauss"),
        ("İpek Nguyễn", "ipek nguyen"),
        ("Seán O'Brien", "sean o'brien"),
        ('"Mia" Novak', '"mia" novak'),
        ("Йорданов, Андрей", "андрей йорданов"),
        ("ごとう ケンジ", "ごとう ケンジ"),
        ("김민준", "김민준"),
    ],
)
def test_a_name_has_one_stored_form(written, normal):
    assert normalise_name(written) == normal


@given(st.text("ab É\u0301ß,.\"'“”jr张", max_size=12))
def test_the_normal_form_is_its_own_normal_form(name):
    assert normalise_name(normalise_name(name)) == normalise_name(name)


@pytest.mark.parametrize(
    ("name", "reason"),
    [(" ", "missing_name"), ('""', "missing_name"), ("a" * 201, "name_too_long")],
)
def test_an_unusable_name_is_rejected(name, reason):
    with pytest.raises(Rejected) as caught:
        checked_name(name)
    assert caught.value.reason == reason
