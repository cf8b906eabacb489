"""Pages that are long lists of names."""

import random

import pytest

from namedis import Document
from namedis.evidence.analysis import Analysis
from namedis.names import keyed_page
from namedis.names.inflection import SAME, base_forms
from namedis.names.sounds import far_keys, key_openings, near_key
from namedis.names.watchlist import Watchlist

WORDS = "Щербакову Євтушенком Абрамовича Ходорковского Hutchinsona Williamsem Jacquesa Wiśnickiego"


@pytest.mark.parametrize("word", WORDS.split())
def test_the_start_of_a_word_tells_how_all_its_keys_open(word):
    for far, keys_of in ((False, near_key), (True, far_keys)):
        openings = key_openings(word, far)
        letters = {key[:1] for form in base_forms(word, SAME) for key in keys_of(form)}
        assert not openings or letters <= set(openings)


def test_a_name_is_found_in_a_register_without_keying_most_of_it():
    chance = random.Random(0)
    stems = ("".join(chance.choices("абвгдеиклмнопрст", k=6)).title() for _ in range(500))
    text = " ".join(f"у Ивана {stem}ова и" for stem in stems) + " у Романа Рудницкого"
    keyed_page._page_hashes.cache_clear()
    assert Analysis(Document(id="1", text=text)).mentions("Roman Rudnitsky").first
    assert keyed_page._page_hashes.cache_info().misses < 250


def test_past_the_limit_a_chinese_name_is_found_only_in_its_own_script(monkeypatch):
    monkeypatch.setattr(keyed_page, "_MOST_PAIRS", 10)
    layout = Analysis(Document(id="1", text="王小明，" * 20 + "赵志伟。")).layout
    watched = Watchlist(["wang xiaoming", "zhao zhiwei", "赵志伟"])
    assert watched.mentioned(layout) == ["wang xiaoming", "赵志伟"]
