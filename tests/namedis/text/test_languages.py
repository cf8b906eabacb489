import random
from itertools import accumulate, islice

import pytest

from namedis.pages.layout import lay_out
from namedis.pages.page import BLOCK, Page
from namedis.text import wordlists

GERMAN = "Sie leitet seit vielen Jahren die Klinik und hat dort ein neues Labor eröffnet."
ENGLISH = "She has run the clinic for many years, and has opened a new laboratory there."
RUSSIAN = "Она много лет руководит клиникой и открыла там новую лабораторию."


def languages(*blocks):
    return list(lay_out(Page("", "", BLOCK.join(blocks)), ("", "")).languages) or ["en"]


@pytest.mark.parametrize("language", [*wordlists.languages("small"), "sr", "th"])
def test_every_listed_language_is_told_from_the_others(language):
    bands = list(islice(wordlists.bands("small", language), 450))
    weights = accumulate(10 ** (-n / 100) for n, band in enumerate(bands) for _ in band)
    words = [word for band in bands for word in band]
    text = " ".join(random.Random(0).choices(words, cum_weights=list(weights), k=60))
    assert languages(text)[0] == language


@pytest.mark.parametrize(
    ("snippet", "language"),
    [
        ("Team der Kardiologie", "de"),
        ("Directrice de la clinique depuis 2014", "fr"),
        ("Od lat pracuje w szpitalu i to ona o tym decyduje", "pl"),
        ("Досье", "ru"),
        ("膵臓外科の教授", "ja"),
        ("José García, Pilar Cruz, Miguel Ángel Santos. Glacier Survey 2014", "en"),
        ("2014", "en"),
    ],
)
def test_a_few_words_tell_the_language_and_names_do_not(snippet, language):
    assert languages(snippet) == [language]


def test_each_part_of_a_mixed_page_has_its_language():
    assert languages(GERMAN, GERMAN, GERMAN, ENGLISH, ENGLISH, RUSSIAN) == ["de", "en", "ru"]


def test_a_menu_of_translations_loads_no_language():
    assert languages(*[ENGLISH] * 8, "Русский", "中文", "Ελληνικά", "Deutsch") == ["en"]
