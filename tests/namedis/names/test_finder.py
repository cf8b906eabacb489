import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from namedis import normalise_name
from namedis.names.finder import find_mentions
from namedis.names.watchlist import Watchlist
from namedis.pages.layout import lay_out
from namedis.pages.page import BLOCK, Page

POLISH = "Wczoraj w Warszawie odbyło się spotkanie, na którym nie było {}, ale to nie jest ważne."
CZECH = "Včera se v Praze konala schůze, na které jsme mluvili o {}, ale to není důležité."
FINNISH = "Eilen oli kokous, jossa ei ollut ketään, mutta se on {} mukaan hyvä asia."
GERMAN = "Das ist nicht die Meinung, die wir aus {} Rede kennen, aber auch sie ist wichtig."
FILLER = "The Council met in the Hall, and it was the first time that they did. " * 5

FOUND = {
    "Maria Novak": [
        *("by MARÍA NOVÁK.", "Novak, Maria", "NOVAK Maria", "Novak, Maria J.", "maria novak"),
        *("Maria J. Novak", "Maria M. J. Novak", "Maria Elena Sofia Novak", 'Maria "Mia" Novak'),
        *("Prof. Dr. Maria Novak, PhD", "Maria Novak's", "Maria Novak-Ruiz", "Maria\nNovak"),
        *("M. Novak", "M.J. Novak", "Novak, M.", "Ruiz A, Novak MJ, Berg T.", "maria.novak@a.org"),
        *("Novak, Jr., Maria", f"Ruiz{BLOCK}Novak{BLOCK}Maria{BLOCK}1971", "Chair Novak, Maria"),
        CZECH.format("Marii Novákové"),
        GERMAN.format("Maria Novaks"),
    ],
    "Dr. Maria J. Novak, RN": ["Maria Novak", "Novak, Maria"],
    "Dipl.-Ing. Maria Novak, CRNP": ["Novak, Dr. Maria", "Maria (née Ruiz) Novak"],
    "Kim Min-jun": ["Min-jun Kim", "Kim Minjun"],
    "John Smith": ["Contact john smith today"],
    "M. Novak": ["Maria Novak", "M Novak", "Novak, Milan", "Novak M."],
    "J. Edgar Ferreby": ["Edgar Ferreby", "John E. Ferreby"],
    "Jean-Luc Roy": ["Roy, Jean-Luc", "Jean Luc Roy"],
    "Jean-Luc Ferreby": ["J.-L. Ferreby"],
    "Xiaoming Wu": ["Xiao-Ming Wu", "Wu Xiaoming", "Xiao Ming Wu"],
    "Joris van Elsbeek": ["van Elsbeek, Joris", "Elsbeek, Joris van", "Joris VanElsbeek"],
    "Ana Ruiz Soler": ["Ana Ruiz-Soler", "Ruiz Soler, Ana", "Ana Ruiz said"],
    "Ana Ruiz-Soler": ["Ana Ruiz Soler", "Ana María Ruiz-Soler", "Ana Ruiz,"],
    "Orla O’Dwenny": ["Orla O'Dwenny", "Orla ODwenny", "O'Dwenny, Orla"],
    "Omar al-Haddad": ["Omar Haddad", "Omar Al Haddad", "Omar Alhaddad", "Omar El-Haddad"],
    "Peggy Harkless": ["Margaret Harkless", "Harkless, Margaret"],
    "William Harkless": ["Bill Harkless"],
    "Jörg Brückwald": ["Joerg Brueckwald", "Jorg Bruckwald"],
    "Soeren Oesterby": ["Søren Østerby"],
    "Åse Ærø": ["Aase Aero", "Åse Ærø"],
    "Işıl Kırdemir": ["IŞIL KIRDEMİR", "Işıl Kırdemir'in"],
    "Marek Wiśnicki": [POLISH.format("Marka Wiśnickiego"), "z Markiem Wiśnickim"],
    "Tony Ferreby": [POLISH.format("Tony’ego Ferreby’ego")],
    "Aino Virtanen": [FINNISH.format("Aino Virtasen")],
    "Иван Петров": [
        "с Иваном Петровым",
        "Петров Иван Ильич",
        "И. И. Петрова",
        "Ивана Ильича Петрова",
    ],
    "Петров Павел Ильич": ["Павла Петрова"],
    "Анна Вишневская": ["с Анной Вишневской"],
    "Νίκος Παππάς": ["του Νίκου Παππά", "ΝΙΚΟΣ ΠΑΠΠΑΣ"],
    "محمد حداد": ["قال ومحمد حداد", "لمحمد الحداد", "محمد بن راشد حداد"],
    "عبد الله حداد": ["عبدالله حداد"],
    "דוד לוין": ["ולדוד לוין"],
    "李明": ["记者李明报道", "李明说", "李 明", "李明和王伟", "教授李明国际"],
    "张伟": ["張偉表示"],
    "霧島 冬馬": ["教授の霧島冬馬は", "霧島　冬馬氏"],
    "김민준": ["김민준은", "김 민준"],
    "สมชาย ใจดี": ["นายสมชาย ใจดีกล่าว"],
    "Sukarno": ["under Sukarno"],
}
NOT_FOUND = {
    "Maria Novak": [
        *("Ivo Novak", "Maria Smith met Peter Novak", "Ivo Novak, Maria Ruiz", "Ivo M. Novak"),
        *("Maria And Ivo Novak", "Maria Ruiz Ivo Novak", "Mario Novak"),
        *("Maria Ruiz, Ivo Novak", "Ruiz, Maria; Novak, Ivo", "I. Novak, M. Ruiz", "Dr Novak"),
        *("We saw Maria. Novak left.", "Maria Novakova", "J. M. Novak"),
        *("thanks to Novak, Maria Ruiz won", f"I met Maria{BLOCK}Novak left"),
        "Ruiz, Maria\nNovak, Ivo",
    ],
    "Ian Novak": ["Novak, I think"],
    "John Smith": ["J. Smith"],
    "Mark Price": ["See the mark price"],
    "Paul Martin": ["Paula Martini"],
    "Robert Harkless": ["Bill Harkless"],
    "Jean-Luc Roy": ["Jean Roy, and later on, Luc"],
    "Ana Ruiz Soler": ["Ana Ruiz Gómez"],
    "Mary Ann Harkless": ["Mary Ann said"],
    "Petr Novák": [CZECH.format("Petře Novákové"), CZECH.format("Petra Nováková")],
    "Александр Петров": ["с Александрой Петровой"],
    "李明": ["李明华说", "行李明天到"],
    "山田太": ["山田太郎は"],
    "김민": ["김민준은"],
}


def pairs(table):
    return [(name, text) for name, texts in table.items() for text in texts]


def mentions(name, text):
    return find_mentions(lay_out(Page("", "", text), ("", "")), normalise_name(name))


def watched(name, text):
    return Watchlist([normalise_name(name)]).mentioned(lay_out(Page("", "", text)))


@pytest.mark.parametrize(("name", "text"), pairs(FOUND))
def test_a_name_is_found_as_people_write_it(name, text):
    assert mentions(name, text).named
    assert watched(name, text) == [normalise_name(name)]
    assert watched(name, f"{FILLER}{BLOCK}{text}" if text.isascii() else text)


@pytest.mark.parametrize(("name", "text"), pairs(NOT_FOUND))
def test_other_names_and_parts_of_them_are_no_mention(name, text):
    assert not mentions(name, text).named
    assert not watched(name, text)


def test_the_surname_alone_is_a_mention_unless_it_is_a_relatives():
    found = mentions("Maria Novak", "Ivo Novak bakes. Dr Novak sings, said Novak. Maria Novak")
    assert (found.places.tolist(), found.full.tolist()) == ([4, 7, 9], [9])
    assert found.spans.tolist() == [[3, 5], [7, 8], [8, 10]]
    assert found.written == ("Maria Novak",)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Peggy Harkless", "Dr. Margaret Harkless, Ph.D., RN skis. Margaret"),
        ("Peggy Harkless, CPA", "Harkless skis. CPA Peggy"),
        ("G. Harkless", "Gregor Harkless Jr. skis. Gregor"),
        ("Иван Петров", "Иваном Петровым skis. Петрову"),
    ],
)
def test_every_word_of_a_form_is_the_names_own(name, text):
    layout = lay_out(Page("", "", text), ("", ""))
    others = ~find_mentions(layout, normalise_name(name)).own
    assert layout.lengths[others].tolist() == [len("skis")]


def test_a_watchlist_forgets_only_the_name_that_is_removed():
    names = ["maria novak", "maria j. novak", "李明", "李明华"]
    watchlist, page = Watchlist(names * 2), Page("", "", "Maria Novak, 李明说, 李明华说")
    assert (len(watchlist), watchlist.mentioned(lay_out(page))) == (4, sorted(names))
    for name in ("maria novak", "李明", "ivo novak"):
        watchlist.remove(name)
    assert (len(watchlist), watchlist.mentioned(lay_out(page))) == (2, ["maria j. novak", "李明华"])


WORDS = "Maria maria Mary M J Novak novak Nováka van Dr Jr O Luc Ivo and 李 明 华 김 Ивана ومحمد 7"
MARKS = [" ", " ", " ", ", ", ". ", "-", "'", BLOCK, "", "\u0301", "("]
TEXTS = st.lists(st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(MARKS)).map("".join))
NAMES = [
    "Maria Novak",
    "M. Novak",
    "Maria van Novak-Luc",
    "Mary O'Novak",
    "Novak",
    "李明",
    "Иван 7",
]


@seed(1)
@settings(max_examples=150)
@given(st.sampled_from(NAMES) | TEXTS.map("".join), TEXTS.map("".join))
def test_a_page_that_a_watchlist_picks_has_the_name_in_its_features(name, text):
    found = mentions(name, text)
    assert found.named or not watched(name, text)
    assert set(found.full) <= set(found.places)
    assert found.own[found.places].all()
    assert ((found.spans[:, 0] <= found.places) & (found.places < found.spans[:, 1])).all()
