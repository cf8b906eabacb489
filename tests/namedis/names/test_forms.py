import pytest

from namedis.names.finder import find_mentions
from namedis.names.forms import conflict
from namedis.pages.layout import lay_out
from namedis.pages.page import Page


def form(name, text):
    return find_mentions(lay_out(Page("", "", text), ("", "")), name).form


@pytest.mark.parametrize(
    ("name", "one", "other", "part"),
    [
        ("tomas ferreby", "Ferreby, Tomas K. Insulin", "Tomas Walter Ferreby", "middle"),
        ("tomas ferreby", "T. K. Ferreby", "Ferreby TW, Ruiz A", "middle"),
        ("иван петров", "Петров Иван Ильич", "Ивана Сергеевича Петрова", "middle"),
        ("tomas ferreby", "Tomas Ferreby, Sr. He", "Tomas Ferreby Jr", "suffixes"),
        ("tomas ferreby", "Tomas Ferreby III", "Ferreby, Tomas, Jr.", "suffixes"),
        ("tomas ferreby", "Ferreby, Jr., Tomas", "Tomas Ferreby Senior was", "suffixes"),
        ("иван петров", "Иван Петров-младший", "Ивана Петрова-старшего", "suffixes"),
        ("g. ferreby", "Gregor Ferreby", "Ferreby, Greta", "given"),
        ("d ferreby", "Daniel Ferreby", "Daniela Ferreby", "given"),
        ("chris ferreby", "Christopher Ferreby", "Christine Ferreby", "given"),
    ],
)
def test_forms_that_one_person_cannot_have_conflict(name, one, other, part):
    first, second = form(name, one), form(name, other)
    assert part in conflict(first, second) == conflict(second, first)


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("tomas ferreby", "Tomas K. Ferreby", "Tomas Ferreby"),
        ("tomas ferreby", "Tomas K. W. Ferreby", "Ferreby, Tomas Walter"),
        ("tomas ferreby", "Tomas K. Ferreby and Tomas W. Ferreby", "Tomas W. Ferreby"),
        ("tomas ferreby", "Tomas Ferreby, Sr. Engineer", "Tomas Ferreby Jr."),
        ("tomas ferreby", "Tomas Ferreby II", "Tomas Ferreby Jr."),
        ("tomas ferreby", "Tomas van Ferreby", "TOMAS K. FERREBY"),
        ("ian ferreby", "IAN Ferreby", "Ian K. Ferreby"),
        ("r. ferreby", "Robert Ferreby", "Rob Ferreby"),
        ("s. ferreby", "Sergei Ferreby", "Sergey Ferreby"),
        ("x. wu", "Xiao-Ming Wu", "Xiaoming Wu"),
        ("x. wu", "X.-M. Wu", "Xiao Ming Wu"),
        ("и. петров", "Иван Петров", "с Иваном Петровым"),
    ],
)
def test_forms_that_one_person_can_have_do_not(name, one, other):
    assert not conflict(form(name, one), form(name, other))


def test_a_middle_initial_from_version_1_is_a_form():
    assert conflict("k", form("tomas ferreby", "Tomas W. Ferreby Jr."))
    assert not conflict("k", form("tomas ferreby", "Tomas K. Ferreby Jr."))
