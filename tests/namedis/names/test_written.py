from pathlib import Path

import pytest

from namedis import Document, normalise_name
from namedis.evidence.analysis import Analysis
from namedis.names.forms import confirms, differs
from namedis.names.watchlist import Watchlist


def rows():
    _, *entries = Path(__file__).with_name("written.txt").read_text("utf-8").split("\n\n")
    for entry in entries:
        head, *texts = entry.splitlines()
        for text in texts:
            yield head[2:], text.replace("\\n", "\n").replace("\\r", "\r"), head[0] == "+"


def analysed(text):
    return Analysis(Document(id="1", text=text))


@pytest.mark.parametrize(("name", "text", "meant"), list(rows()))
def test_the_watchlist_and_the_finder_agree_on_whom_a_text_names(name, text, meant):
    name, analysis = normalise_name(name), analysed(text)
    mentions = analysis.mentions(name)
    assert bool(Watchlist([name]).mentioned(analysis.layout)) == mentions.named
    assert (mentions.named and not differs(name, mentions.form)) == meant


def test_features_say_how_closely_the_page_spells_the_name():
    texts = ("Sergey Volnukhin", "Sergei Volnukhin", "S. Volnukhin", "Sergey Volnukhin Road")
    exact, other, initial, absent = (analysed(t).describe(texts[0]).closeness for t in texts)
    assert exact == 1 > other > initial > absent == 0


@pytest.mark.parametrize(
    ("text", "differing", "confirmed"),
    [
        ("Суд арестовал Андрея Петровича Лыткарева.", False, "middle name"),
        ("Суд арестовал Андрея Павловича Лыткарева.", True, ""),
        ("Andrei P. Lytkarev was held.", False, "middle initial"),
        ("Andrei Lytkarev was held.", False, ""),
    ],
)
def test_a_patronymic_counts_in_any_script(text, differing, confirmed):
    name = "andrey petrovich lytkarev"
    features = analysed(text).describe(name)
    assert features.closeness
    assert bool(differs(name, features.form)) == differing
    assert confirms(name, features.form) == confirmed


@pytest.mark.parametrize(
    ("name", "filler", "last"),
    [
        (
            "samira tarabishy",
            "قال الوزير إن الاجتماع سيعقد في الأسبوع المقبل. " * 3_000,
            "سميرة طرابيشي",
        ),
        (
            "ilka vorneth",
            "".join(f"Ivo K. Vorneth, Ulm {n}\n" for n in range(6_000)),
            "Ilka Vorneth",
        ),
    ],
    ids=["arabic", "register"],
)
def test_a_name_at_the_end_of_a_long_text_is_found(name, filler, last):
    analysis = analysed(filler + last)
    assert Watchlist([name]).mentioned(analysis.layout) == [name]
    assert analysis.describe(name).mention == last


def test_a_watchlist_finds_what_is_left_after_many_changes():
    letters = "bdfgklmnprst"
    names = [f"william {a}a{b}o{c}ley" for a in letters for b in letters for c in letters]
    watchlist, layout = Watchlist(names), analysed("Bill Bafoley met Bill Tatotley.").layout
    assert watchlist.mentioned(layout) == ["william tatotley"]
    for name in names[:-1]:
        watchlist.remove(name)
    watchlist.add("bill bafoley")
    assert watchlist.mentioned(layout) == ["bill bafoley", "william tatotley"]
