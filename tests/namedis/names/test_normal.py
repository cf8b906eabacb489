import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from namedis import Rejected, normalise_name
from namedis.migrations import current_name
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
        ("ごとう　ケンジ", "ごとうケンジ"),
        ("김 민준", "김민준"),
        ("สมชาย ใจดี", "สมชาย ใจดี"),
        *((f"Orla O{mark}Dwenny", "orla o'dwenny") for mark in "’‘ʼ`´′"),
        *((f"Ana Ruiz{mark}Soler", "ana ruiz-soler") for mark in "‐‑–—−"),
        ("\ufeffIlka Brand\u00advold\u200e \u200b", "ilka brandvold"),
        ("IŞIL Kırdemir", "isil kirdemir"),
        ("Łucja Sæther Đurø", "lucja saether duro"),
        ("Brandvold, RN", "brandvold, rn"),
        ("Ilka Brandvold, R.N.", "ilka brandvold, r.n."),
        ("Ilka Brandvold, MA", "ilka brandvold, ma"),
        ("Brandvold, Ilka, CPA", "ilka brandvold, cpa"),
        ("Ferreby, Tomas Jr.", "tomas ferreby, jr."),
        ("Brandvold, R.N.", "r. n. brandvold"),
        ("van Elsbeek, JD", "jd van elsbeek"),
        ("Li, Peng", "peng li"),
        *((f"Vorneth, Ilka{end}", "ilka vorneth") for end in (", 1921-1990", ", author.", ".")),
        *((f"Vorneth, Ilka{end}", "ilka vorneth") for end in (" (1921-)", ", b. 1921, editor")),
        ("Vorneth, I. M. (Ilka Maria), approximately 1921-1990.", "ilka maria vorneth"),
        *((name, "i. m. vorneth") for name in ("I.M. Vorneth", "Vorneth, I.M.", "I.M.Vorneth")),
        ("Oleg K\u043erovaev", "oleg korovaev"),
        ("Dr. Ilka Brandvold", "dr. ilka brandvold"),
        ("김민준", "김민준"),
    ],
)
def test_a_name_has_one_stored_form(written, normal):
    assert normalise_name(written) == normal


PIECES = [*"ab É\u0301ß,.\"'“”’´张ł\u200b\u00ad–\0ǣ", "jr", "rn", "ma", " van ", ", "]
NAMES = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@seed(1)
@given(NAMES)
def test_the_normal_form_is_its_own_normal_form(name):
    assert normalise_name(normalise_name(name)) == normalise_name(name)


@seed(1)
@given(NAMES.map(normalise_name).filter(bool))
def test_a_migrated_name_is_in_normal_form(stored):
    for name in (current_name(stored, 1), current_name(stored, 2)):
        assert name == normalise_name(name)


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("Ilka Brandvold, RN", "rn ilka brandvold"),
        ("Brandvold, RN", "rn brandvold"),
        ("Ilka Brandvold, CRNP", "crnp ilka brandvold"),
        ("Brandvold, JRR", "jrr brandvold"),
        ("Ilka Brandvold, RN BSN, PhD", "rn bsn ilka brandvold, phd"),
        ("Ilka Brandvold, M.B.A.", "m.b.a. ilka brandvold"),
        ("Ferreby, Tomas Jr.", "tomas jr. ferreby"),
        ("Tomas Ferreby Jr. Esq.", "tomas ferreby jr. esq."),
        ("Orla O´Dwenny", "orla o \u0301dwenny"),
        ("Işıl Kırdemir\u200e", "isıl kırdemir\u200e"),
        ("霧島 冬馬", "霧島 冬馬"),
        ("Ilka Vorneth, 1921-1990", "1921-1990 ilka vorneth"),
        ("Ilka Vorneth, author.", "author. ilka vorneth"),
        ("Vorneth, Ilka (1921-1990)", "ilka (1921-1990) vorneth"),
        ("Md Abdul Karim", "md abdul karim"),
        ("Do Van Minh", "do van minh"),
        ("R.N. Brandvold", "r.n. brandvold"),
    ],
)
def test_a_name_of_version_1_moves_to_where_its_new_documents_go(written, stored):
    moved = current_name(stored, 1)
    assert moved == normalise_name(written) == current_name(moved, 1)


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("Vorneth, Ilka, 1921-1990", "vorneth, ilka, 1921-1990"),
        ("Vorneth, Ilka (1921-1990)", "ilka (1921-1990) vorneth"),
        ("Vorneth, I. M. (Ilka Maria)", "i. m. (ilka maria) vorneth"),
        ("Ilka Vorneth, author", "author ilka vorneth"),
        ("Ilka Vorneth, b. 1921", "b. 1921 ilka vorneth"),
        ("Vorneth, I.M.", "i.m. vorneth"),
        ("Ilka (Illy) Vorneth", "ilka (illy) vorneth"),
        ("Ilka Maria Vorneth", "ilka maria vorneth"),
    ],
)
def test_a_name_of_format_2_moves_to_where_its_new_documents_go(written, stored):
    assert current_name(stored) == normalise_name(written)


@pytest.mark.parametrize(
    ("name", "reason"),
    [(" ", "missing_name"), ('""', "missing_name"), ("a" * 201, "name_too_long")],
)
def test_an_unusable_name_is_rejected(name, reason):
    with pytest.raises(Rejected) as caught:
        checked_name(name)
    assert caught.value.reason == reason
