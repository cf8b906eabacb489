import random
from dataclasses import replace

import pytest

from namedis import Document
from namedis.methods.linked import LinkedSettings
from namedis.methods.linked.prior import Prior
from tests.namedis.methods.linked.crowd import NAME, clustered, crowd, page, partition, words

both_stages = pytest.mark.parametrize("refit", [False, True], ids=["online", "refit"])
RARE = "Ilka Brandvold"


def numbered(name, texts):
    return [Document(name, id=str(id), text=text) for id, text in enumerate(texts)]


def persons(people):
    """Each cluster's people, without the pages that are about several."""
    return sorted(sorted({id.split("-")[0] for id in ids} - {"list"}) for ids in partition(people))


@both_stages
def test_a_name_too_large_to_scan_is_still_told_apart(refit):
    assert persons(clustered(crowd(30, 8), refit)) == sorted([str(n)] for n in range(30))


@both_stages
@pytest.mark.parametrize("place", [0, 4, 9])
def test_a_directory_lives_with_one_namesake_and_joins_none(refit, place):
    text = "\n".join(f"{NAME}, {words(person, 12, 0)}" for person in range(3))
    documents = crowd(3, 3)
    documents.insert(place, Document(NAME, id="list-0", text=text))
    people = clustered(documents, refit)
    assert persons(people) == [["0"], ["1"], ["2"]]
    if refit or place == 9:
        reasons = people.why(NAME, "list-0").reasons
        assert sum(reason.verdict == "also" for reason in reasons) == 2
    if place == 0:
        assert len(persons(clustered(documents, refit, LinkedSettings(lists=False)))) < 3


@both_stages
def test_one_page_of_prose_about_two_people_does_not_join_them(refit):
    text = f"One {NAME} does {words(0, 12, 0)}, and another {NAME} does {words(1, 12, 0)}."
    documents = [*crowd(2, 3), Document(NAME, id="list-0", text=text), page(0, 3), page(1, 3)]
    assert persons(clustered(documents, refit)) == [["0"], ["1"]]
    assert len(persons(clustered(documents, refit, LinkedSettings(chaining=True)))) == 1


@both_stages
def test_what_a_site_repeats_is_no_evidence_but_a_mirror_is(refit):
    shared = {"extra": f"\n\n{words('footer', 20, 0)}", "title": f"{NAME} | Quillfeather Gazette"}
    documents = [page(person, 0, url=f"https://a.org/{person}", **shared) for person in range(2)]
    mirror = Document(NAME, id="0-copy", url="https://b.org/", text=documents[0].text)
    assert partition(clustered(documents, refit)) == [["0-0"], ["1-0"]]
    assert len(partition(clustered(documents, refit, LinkedSettings(boilerplate=False)))) == 1
    assert partition(clustered([documents[0], mirror], refit)) == [["0-0", "0-copy"]]


@both_stages
def test_different_middle_initials_keep_like_pages_apart(refit):
    texts = {initial: f"Maria {initial}. Novak, {words(0, 12, 0)}" for initial in "JK"}
    people = clustered([Document(NAME, id=id, text=text) for id, text in texts.items()], refit)
    why = people.why(NAME, "J", "K")
    assert [reason.verdict for reason in why.reasons] == ["middle name"]
    assert "middle initials" in why.comparison.veto


def test_a_middle_initial_that_two_pages_add_to_the_name_doubles_their_score():
    def score(name, written):
        texts = [f"{written}, {words(0, 3, 0)} {words(own, 12, 0)}" for own in (1, 2)]
        return clustered(numbered(name, texts), False).why(name, "0", "1").comparison.score

    plain = score(NAME, NAME)
    assert score(NAME, "Maria J. Novak") == pytest.approx(2 * plain, rel=0.1)
    assert score("Maria J. Novak", "Maria J. Novak") == pytest.approx(plain, rel=0.1)


def test_the_first_long_pages_of_a_common_name_are_placed_as_if_more_had_come():
    def rise(prior):
        return prior.foreseen().threshold(LinkedSettings()) / prior.threshold(LinkedSettings())

    news = Prior(log_bearers=9, documents=2, concentration=0.3, length=1, trust=1)
    others = (news._replace(log_bearers=2), news._replace(by_initial=True))
    assert rise(news) > 2 * max(map(rise, others)) > 2


@both_stages
def test_a_recorded_link_is_the_real_comparison(refit):
    why = clustered(crowd(2, 2), refit).why(NAME, "0-0", "0-1")
    (reason,) = why.reasons
    # The refit also weighs the link against the others that its target has.
    assert reason.score == pytest.approx(why.comparison.score, rel=0.02 if refit else 1e-3)
    assert reason.score > reason.threshold
    assert not refit or reason.threshold == why.comparison.threshold
    assert reason.evidence[0].startswith("q0z")


def test_a_link_to_very_alike_pages_counts_for_less_in_the_refit():
    texts = [f"{words('star', 10, 0)} {words(n, 10, 0)}" for n in range(8)]
    texts += [f"{words(n, 20, 0)}" for n in range(8, 60)]
    texts += [f"{words(8, 10, 0)} {words('guest', 20, 0)}"]
    people = clustered(numbered(NAME, texts), True)
    among_many, alone = people.why(NAME, "0", "1"), people.why(NAME, "8", "60")
    assert among_many.reasons[0].score < among_many.comparison.score
    assert alone.reasons[0].score > alone.comparison.score


@both_stages
@pytest.mark.parametrize("kind", ["associate", "affiliation"])
def test_a_shared_associate_or_affiliation_strengthens_a_link(refit, kind):
    def score(**sent):
        pages = [
            Document(NAME, id=str(n), text=f"{words('both', 2, 0)} {words(n, 20, 0)}", **sent)
            for n in range(2)
        ]
        return clustered(pages, refit).why(NAME, "0", "1").comparison.score

    assert score(facts={kind: "Pavo Drenk"}) > 1.5 * score(facts={"topic": "Pavo Drenk"})


def threshold(log_bearers, documents):
    """For a name whose pages are long, and as alike as is usual."""
    return Prior(log_bearers, documents, 0.35, 1, 1).threshold(LinkedSettings())


def test_a_common_name_and_a_deep_crawl_need_more_evidence():
    assert threshold(0, 10) < threshold(0, 300) < threshold(0, 3000) < threshold(9, 3000)
    assert threshold(0, 10) < threshold(9, 10)


def test_a_crowd_does_not_run_together_under_a_name_that_looks_rare():
    def text(number):
        topics = random.Random(number).sample(range(80), 4)
        shared = [f"t{topic}z{word}" for topic in topics for word in range(14)]
        own = [f"p{number // 2}z{word}" for word in range(104)]
        return " ".join([RARE, *random.Random(number).sample(own + shared, 160)])

    people = clustered(numbered(RARE, map(text, range(600))), refit=True)
    assert {len(cluster.documents) for cluster in people.clusters(RARE)} == {2}
    assert "suggests many more bearers" in people.why(RARE, "0", "1").threshold_reason


def test_a_crowd_of_thousands_needs_more_evidence_as_it_grows_and_one_person_does_not():
    def rise(concentration):
        small, large = (Prior(0, pages, concentration, 1, 1) for pages in (2000, 8000))
        return large.threshold(LinkedSettings()) / small.threshold(LinkedSettings())

    assert rise(0.1) == pytest.approx(1.25**2, rel=0.03)
    assert rise(0.7) == pytest.approx(1, rel=0.02)


def test_hundreds_of_like_pages_leave_a_rare_name_its_low_threshold():
    def threshold(log_bearers, concentration):
        return Prior(log_bearers, 3000, concentration, 1, 0).threshold(LinkedSettings())

    assert threshold(0, 0.2) == pytest.approx(threshold(10, 0.2), rel=0.03)
    assert threshold(0, 0.65) < threshold(10, 0.65) / 2


@both_stages
def test_a_stock_phrase_joins_no_strangers_under_a_name_that_no_list_knows(refit):
    name = "Zorbu Quellamarintho"
    texts = (f"{name} is known for {words(person, 10, n)}" for person in range(3) for n in range(2))
    assert len(clustered(numbered(name, texts), refit).clusters(name)) == 3
    assert threshold(-9, 10) == threshold(0, 10)


@both_stages
def test_a_name_whose_pages_are_alike_needs_less_evidence_and_why_says_so(refit):
    def why(people):
        texts = (f"{RARE} {words(n % people, 12, n)} r{n}z" for n in range(150))
        return clustered(numbered(RARE, texts), refit).why(RARE, "0", "1")

    one, many = why(1), why(75)
    assert 1.5 * one.comparison.threshold < many.comparison.threshold
    assert "150 distinct pages, and two of them are usually more alike" in one.threshold_reason
    assert "seldom" in many.threshold_reason


@both_stages
def test_one_everyday_word_does_not_join_two_short_pages(refit):
    texts = [f"{RARE} works on {words(person, 6, 0)}." for person in range(2)]
    assert len(clustered(numbered(RARE, texts), refit).clusters(RARE)) == 2


@both_stages
def test_a_town_or_a_job_does_not_join_short_reports_under_a_common_name(refit):
    reports = [
        "Emily Brown, a nurse at Rivermead Hospital in Leeds, has won an award for her care.",
        "Emily Brown, of Leeds, was jailed for two years on Monday for stealing from a shop.",
        "Nurse Emily Brown was struck off on Friday after a hearing in Cardiff.",
        "Rivermead Hospital nurse Emily Brown is to retire after thirty years on the wards.",
    ]
    dated = [replace(each, published="2026-03-01") for each in numbered("Emily Brown", reports)]
    clusters = clustered(dated, refit).clusters("Emily Brown")
    assert [len(cluster.documents) for cluster in clusters] == [2, 1, 1]


def test_several_shared_terms_count_for_more_than_their_sum():
    def score(shared):
        texts = (f"{words('both', shared, 0)} {words(n, 8 - shared, 0)}" for n in range(2))
        return clustered(numbered(NAME, texts), False).why(NAME, "0", "1").comparison.score

    assert score(4) > 1.2 * 4 * score(1) > 0


def test_the_refit_discounts_a_term_that_many_of_a_large_names_pages_share():
    texts = [f"qfieldz {words(n, 4, 0)}" for n in range(200)]
    texts += [f"qpairz {words(n, 4, 0)}" for n in (200, 201)]
    people = clustered(numbered(NAME, texts), True)
    assert (
        people.why(NAME, "0", "1").comparison.score
        > people.why(NAME, "0", "1").comparison.threshold
    )
    assert [len(cluster.documents) for cluster in people.clusters(NAME)] == [2] + [1] * 200


@pytest.mark.parametrize(("rival", "joined"), [(0, True), (1, False)])
def test_a_page_that_is_as_near_to_a_rival_needs_more_to_join_in_the_refit(rival, joined):
    texts = [f"{words(n // 3, 12, 0)} r{n}z" for n in range(6)]
    texts.append(f"{words(0, 1, 0)} {words(1 if rival else 2, 1, 0)} {words(3, 10, 0)}")
    why = clustered(numbered(NAME, texts), True).why(NAME, "6")
    # Scale the threshold to just under the page's affinity to the first cluster.
    scale = 0.85 * why.reasons[0].score / why.reasons[0].threshold
    settings = LinkedSettings(threshold=LinkedSettings().threshold * scale)
    assert (["6"] not in partition(clustered(numbered(NAME, texts), True, settings))) == joined


@pytest.mark.parametrize("size", [30, 220])
def test_the_refit_does_not_depend_on_the_order_of_arrival(size):
    """Pages that overlap a little at random make close calls, which arrival would decide."""
    chance = random.Random(size)
    texts = [" ".join(f"q{chance.randrange(size * 8)}z" for _ in range(3)) for _ in range(size)]
    documents = numbered(NAME, texts)
    orders = [chance.sample(documents, size) for _ in range(3)]
    online, refitted = [], []
    for order in orders:
        people = clustered(order, refit=False)
        online.append(partition(people))
        people.refit()
        refitted.append(partition(people))
    assert refitted[0] == refitted[1] == refitted[2]
    assert 1 < len(refitted[0]) < size
    assert size < 100 or online[0] != online[1]


LANGUAGES = {
    "Zoë Müller": [
        "Die Glaziologin Zoë Müller vermisst den Gletscher und das Schmelzwasser in den Alpen.",
        "Der Gletscher verliert Schmelzwasser, sagt die Glaziologin Zoe Muller in der Zeitung.",
        "Die Cellistin Zoë Müller spielt mit dem Streichquartett eine Sonate in der Stadt.",
        "Das Streichquartett und die Cellistin Zoë Müller haben die Sonate auf den Markt gebracht.",
    ],
    "Иван Петров": [
        "Гляциолог Иван Петров изучает ледники и морены, и это не в первый раз.",
        "Ледники отступают, а морены растут: разговор с Иваном Петровым, он гляциолог.",
        "Виолончелист Иван Петров и его квартет исполнят сонаты, и это не в первый раз.",
        "Квартет записал сонаты, и виолончелист Иван Петров рассказал, как это было.",
    ],
    "محمد حداد": [
        "الجراح محمد حداد يجري زراعة القلب في مستشفى الجامعة",
        "قال الجراح محمد حداد إن زراعة القلب نجحت في مستشفى الجامعة",
        "سجل المهاجم محمد حداد هدفين في مباراة الدوري",
        "غاب المهاجم محمد حداد عن مباراة الدوري بعد أن سجل هدفين",
    ],
    "张伟": [
        "冰川学家张伟在青藏高原钻取冰芯。",
        "张伟说，青藏高原的冰芯记录了冰川变化。",
        "大提琴家张伟在音乐厅演奏协奏曲。",
        "音乐厅今晚上演协奏曲，由张伟担任大提琴独奏。",
    ],
    "山田 太郎": [
        "山田太郎教授は南極観測隊で氷河を研究している。",
        "南極観測隊の山田太郎が氷河の後退を報告した。",
        "ピアニストの山田太郎は交響楽団と協奏曲を演奏した。",
        "交響楽団はピアニスト山田太郎を迎え、協奏曲を録音する。",
    ],
}


@both_stages
@pytest.mark.parametrize("name", LANGUAGES)
def test_other_scripts_cluster(name, refit):
    documents = numbered(name, LANGUAGES[name])
    assert partition(clustered(documents, refit), name) == [["0", "1"], ["2", "3"]]
