import pytest

from namedis import Document
from namedis.evidence.analysis import extract
from namedis.text.tokens import term_hash, tokenise


def features(text, name="Maria Novak"):
    return extract(Document(name, id="1", text=text))


def shared(one, other):
    """The words behind the telling cues that two pages have in common."""
    telling = [set(page.cues["term"][page.cues["idf"] > 60].tolist()) for page in (one, other)]
    return set(one.spell(telling[0] & telling[1]).values())


@pytest.mark.parametrize(
    ("one", "other", "word"),
    [
        ("Она изучает ледники", "Он работал на леднике", "ледники"),
        ("Sie hat die Gletscher vermessen", "Das ist der Rand des Gletschers", "gletscher"),
        ("Ona od lat bada lodowce", "Nie było go wtedy na lodowcu", "lodowce"),
        ("Вона вивчає льодовики, які є тут", "Він був біля льодовика, що є там", "льодовики"),
        ("هي تدرس البراكين في بلدها", "كان يعيش قرب براكين", "البراكين"),
        ("היא חוקרת את הקרחונים", "הוא ראה קרחון", "הקרחונים"),
        ("她在洛陽市工作", "他来自洛阳", "洛陽"),
        ("彼女は氷河を調べた", "氷河の上にいる", "氷河"),
        ("그녀는 빙하를 연구한다", "빙하가 있다", "빙하"),
        ("เธอศึกษาภูเขาไฟ", "ภูเขาไฟอยู่ที่นี่", "ภูเขาไฟ"),
    ],
)
def test_two_forms_of_a_word_are_one_cue_that_is_shown_as_written(one, other, word):
    assert shared(features(one), features(other)) == {word}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Der Gletscher schmilzt, sagte sie am Montag", "Das Cello ist alt, sagte er am Montag"),
        ("Ледник тает, сообщает РИА Новости", "Концерт отменён, сообщает РИА Новости"),
        ("记者获悉，冰川正在融化", "记者获悉，音乐会已经取消"),
    ],
)
def test_the_formulas_of_reporting_are_no_evidence(one, other):
    assert not shared(features(one), features(other))


def test_people_and_places_match_across_languages():
    german = features("Sie hat mit Anders Kowalke in Hannover das Eis vermessen.")
    english = features("She surveyed the ice with Kowalke in Hannover.")
    assert shared(english, german) == {"kowalke", "hannover"}


def test_a_vietnamese_name_is_evidence_although_its_syllables_are_common():
    assert "Chợ Rẫy" in features("Bác sĩ làm việc tại bệnh viện Chợ Rẫy của thành phố.").phrases


def test_a_profile_has_whole_words_as_written_and_no_stop_words():
    page = features("Sie untersuchte während der Jahre die Gletscherflüsse am Großglockner.")
    assert page.language == "de"
    assert {"gletscherflüsse", "großglockner", "untersuchte"} <= set(page.keywords)
    assert not {"sie", "während", "der"} & set(page.keywords)
    chinese = features("王建勋是哈尔滨的骨科医生", "王建勋")
    assert set(chinese.keywords) == {"哈尔滨", "骨科", "医生"}


@pytest.mark.parametrize("text", ["Она изучает ледники и морены", "她在研究冰川"])
def test_the_papers_text_is_not_stemmed_or_segmented(text):
    assert set(features(text).bag.terms.tolist()) == set(tokenise(text).terms.tolist())


def test_english_is_not_stemmed():
    assert term_hash("glaciers") in features("She surveys the glaciers.").cues["term"]
