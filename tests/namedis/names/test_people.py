import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedis import Document
from namedis.claims import ASSOCIATE, unpack_claims
from namedis.evidence.analysis import Analysis
from namedis.names.base_forms import base_forms
from namedis.text.tokens import term_hash


def analysed(text):
    return Analysis(Document(id="1", text=text))


def names(text):
    return [person.name for person in analysed(text).people]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr Samira Tarabishy of Velmora Shipping said that Oleg Petrovich Brezhatov was fined "
            "by Leeds Crown Court. Lord Quenby and Siobhán O'Rourkey agreed in New York.",
            "Samira Tarabishy; Oleg Petrovich Brezhatov; Siobhán O'Rourkey",
        ),
        (
            "Die Gletscherforscherin Ilka Vorneth hat am Montag in Berlin mit der Regierung "
            "gesprochen. Der Angeklagte Gernot von Brückwald (54) muss drei Jahre Haft absitzen.",
            "Ilka Vorneth; Gernot von Brückwald",
        ),
        (
            "La directrice Aurélie Vaudrenne a reçu lundi le maire, Jean-Luc Dorimont, à "
            "l'Assemblée Nationale. M. Dorimont a répondu que la Société Générale avait tort.",
            "Aurélie Vaudrenne; Jean-Luc Dorimont",
        ),
        (
            "Según la alcaldesa, María del Carmen Olabarría, la Guardia Civil detuvo a Ramiro "
            "Quesada Llorente en la puerta del Banco Central.",
            "María del Carmen Olabarría; Ramiro Quesada Llorente",
        ),
        (
            "Суд приговорил Олега Брежатова к штрафу. Об этом сообщил адвокат Брежатова Павел "
            "Дренков. Истец, Ковалёва Анна Ильинична, и судья Тарасюк М. В. с этим согласны.",
            "Олег Брежатов; Павел Дренков; Анна Ильинична Ковалёва; М. В. Тарасюк",
        ),
        (
            "Policie v pondělí obvinila Janu Vornetovou, která se podle soudu setkala s Petrem "
            "Drenkem. Evropská unie se k tomu nevyjádřila.",
            "Jana Vornetová; Petr Drenk",
        ),
        ("Прокурор Дагния Калнберга подписала это и ушла.", "Дагния Калнберга"),
        (
            "Der Aletsch-Gletscher ist in diesem Jahr kleiner geworden. Das sagte die Geologin "
            "Ilka Brandvold am Montag.",
            "Ilka Brandvold",
        ),
        (
            "Der Gletscher hat in diesem Sommer zwei Meter Eis verloren. Das sagte die Glaziologin "
            "Ilka Vorneth vom Institut.",
            "Ilka Vorneth",
        ),
        ("Ian Pellow left Dalton Harriers and now plays for Calder Rovers.", "Ian Pellow"),
        ("MARIA NOVAK was named on Monday.", "Maria Novak"),
        ("Home | About Us | Contact Us\n\nPrivacy Policy\n\nAnnual Report", ""),
        ("张伟是医生。", ""),
    ],
)
def test_people_are_found_in_their_base_form_and_without_titles(text, expected):
    assert "; ".join(names(text)) == expected


@pytest.mark.parametrize(
    ("language", "written", "base"),
    [
        ("ru", "Сергеем Дренковским", "Сергей Дренковский"),
        ("ru", "Анну Брежатову", "Анна Брежатова"),
        ("uk", "Володимира Дренківського", "Володимир Дренківський"),
        ("pl", "Martą Drenkowską", "Marta Drenkowska"),
        ("pl", "Marta Budzyńska", "Marta Budzyńska"),
        ("sl", "Janezom Brezovnikom", "Janez Brezovnik"),
        ("el", "Γιώργου Δρενκόπουλου", "Γιώργος Δρενκόπουλος"),
        ("fi", "Matti Virtasen", "Matti Virtanen"),
        ("de", "Ilka Williams", "Ilka Williams"),
        ("bg", "Ивана Иванова", "Ивана Иванова"),
    ],
)
def test_a_names_words_agree_in_case_and_gender(language, written, base):
    assert base_forms([written], language) == [base]


def test_later_mentions_belong_to_the_bearer_who_was_last_named():
    text = (
        "Maria J. Novak sang, said Novak. Then Peter Novak came, and Novak left. Maria Novak won."
    )
    maria, peter = analysed(text).people
    assert (maria.name, maria.mention, maria.places) == (
        "Maria Novak",
        "Maria J. Novak",
        [2, 5, 14],
    )
    assert (peter.spans, peter.places) == ([(7, 9)], [8, 11])


def test_a_page_keeps_the_others_nearest_first_and_counts_everybody():
    text = (
        "Peter Drenk wrote the piece long ago, in a cold winter. It was sung last night by "
        "Maria Novak and Anders Lindqvist."
    )
    page = analysed(text).describe("Maria Novak")
    others = [one.value for one in unpack_claims(page.packed_facts) if one.kind == ASSOCIATE]
    assert others == ["Anders Lindqvist", "Peter Drenk"]
    assert len(page.people) == 3
    assert term_hash("peter") << 32 | term_hash("drenk") in page.people.tolist()


PIECES = ["Maria ", "Novak", "M.", " ", "-", "'", "de ", "Dr ", "\f", "İ", "ß", "Ивана ", "Ильич"]


@given(st.lists(st.sampled_from([*PIECES, "张", "II", "Jr", "ová ", " и не ", "ﷺ"]), max_size=14))
def test_any_text_gives_names_of_two_words_or_more(pieces):
    analysis = analysed("x " + "".join(pieces))
    assert all(len(person.name.split()) > 1 for person in analysis.people)
    assert analysis.describe("Maria Novak").id == "1"


def test_a_person_is_found_after_more_capitals_than_are_scored_at_a_time():
    text = "See the Annual Report. " * 10_001 + "It was signed by Maria Novak."
    assert names(text) == ["Maria Novak"]
