import pytest

from namedis.names.comparison import closeness, compatible, spelling_keys


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sergey Volnukhin", "Волнухин, Сергей Петрович"),
        ("Sergey Volnukhin", "Siergiej Wołnuchin"),
        ("Mohammed Tahrawi", "محمد الطهراوي"),
        ("Abdul Rahman Tarabishy", "Abdulrahman Tarabishi"),
        ("Stavros Kalogridis", "Σταύρος Καλογρίδης"),
        ("Park Ji-hoon", "박지훈"),
        ("Xiaoming Wang", "王小明"),
        ("Robert Harkless", "Bob Harkless"),
    ],
)
def test_spellings_of_one_name_share_a_key_and_are_close(one, other):
    assert spelling_keys(one) & spelling_keys(other)
    assert 0.75 < closeness(one, other) == closeness(other, one) < 1
    assert compatible(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sergey Volnukhin", "Semyon Volnukhin"),
        ("Maria Novak", "Mario Novak"),
        ("James Barry", "James Barrie"),
        ("Hasan Tahrawi", "Husain Tahrawi"),
        ("Иван Петров", "Ивана Петрова"),
        ("Wei Yang", "Wei Jang"),
    ],
)
def test_names_that_only_look_alike_are_not_close(one, other):
    assert closeness(one, other) == 0


def test_an_initial_is_compatible_and_another_generation_is_not():
    assert compatible("R. Tolbrook", "Raymond Tolbrook Jr.")
    assert not compatible("Raymond Tolbrook Sr.", "Raymond Tolbrook Jr.")
