import unicodedata

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from namedis.text.folding import nfkc
from namedis.text.lexicon import FURNITURE, STOP, UNLISTED, rarity
from namedis.text.tokens import term_hash, tokenise


@given(st.lists(st.text("abcéжق7", min_size=1, max_size=9), max_size=20))
def test_a_word_has_one_hash_wherever_it_stands(words):
    assert tokenise(", ".join(words)).terms.tolist() == [term_hash(word) for word in words]


def test_case_accents_ligatures_and_soft_hyphens_do_not_change_a_word():
    written = "NOVÁK Nova\u0301k Strauß ﬁrn gla\u00adcier Łódź مُحَمَّد"
    plain = "novak novak strauss firn glacier lodz محمد"
    assert tokenise(written).terms.tolist() == tokenise(plain).terms.tolist()


def test_a_long_run_of_combining_marks_is_never_normalised_whole(monkeypatch):
    lengths, normalize = [], unicodedata.normalize

    def noting(form, text):
        lengths.append(len(text))
        return normalize(form, text)

    monkeypatch.setattr(unicodedata, "normalize", noting)
    marks = "\u0301\u0316\u0f73\uff9e" * 2_000
    assert tokenise(f"a{marks} glacier").terms[-1] == term_hash("glacier")
    assert 0 < max(lengths) < 300


def test_normalising_in_pieces_changes_no_real_text():
    text = unicodedata.normalize("NFD", "Nguyễn Thị 한국어 がぎぐげご" * 200 + "がぎぐ" * 900)
    assert nfkc(text) == unicodedata.normalize("NFKC", text)


def test_different_words_have_different_hashes():
    words = [f"{a}{b}{c}" for a in "abcdefghij" for b in "abcdefghij" for c in range(20)]
    assert len(set(tokenise(" ".join(words)).terms.tolist())) == len(words)


def test_hashes_are_part_of_the_stored_format():
    assert term_hash("glacier") == 1457220257


def test_common_words_of_any_language_are_not_rare():
    terms = tokenise("the login und что water glacier zzyqx").terms
    the, login, german, russian, water, glacier, invented = rarity(terms).tolist()
    assert (the, login, invented) == (STOP, FURNITURE, UNLISTED)
    assert np.max([german, russian]) < water < glacier < invented
