"""Pages that are long lists of names."""

import random

from namedis import Document
from namedis.evidence.analysis import Analysis
from namedis.names import keyed_page
from namedis.names.watchlist import Watchlist

WORDS = {"Shcherbakov": "Щербакову", "Yevtushenko": "Євтушенком", "Abramovich": "Абрамовича"}
WORDS |= {"Khodorkovsky": "Ходорковского", "Хатчинсон": "Hutchinsona", "Уильямс": "Williamsem"}


def test_the_start_of_a_word_never_rules_out_its_name():
    page = keyed_page.KeyedPage(Analysis(Document(id="1", text=" ".join(WORDS.values()))).layout)
    for place, surname in enumerate(WORDS):
        assert page.spots_like(surname.lower(), romanised=False) == [place]


def test_a_name_is_found_in_a_register_without_keying_most_of_it():
    chance = random.Random(0)
    stems = ("".join(chance.choices("абвгдеиклмнопрст", k=6)).title() for _ in range(500))
    text = " ".join(f"у Ивана {stem}ова и" for stem in stems) + " у Романа Рудницкого"
    keyed_page.page_keys.cache_clear()
    assert Analysis(Document(id="1", text=text)).mentions("Roman Rudnitsky").first
    assert keyed_page.page_keys.cache_info().misses < 250


def test_past_the_limit_a_chinese_name_is_found_only_in_its_own_script(monkeypatch):
    monkeypatch.setattr(keyed_page, "_MOST_PAIRS", 10)
    layout = Analysis(Document(id="1", text="王小明，" * 20 + "赵志伟。")).layout
    watched = Watchlist(["wang xiaoming", "zhao zhiwei", "赵志伟"])
    assert watched.mentioned(layout) == ["wang xiaoming", "赵志伟"]
