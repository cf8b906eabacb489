"""How the name's rarity, a page's own words and its cluster's add up. The people are invented."""

import random
from dataclasses import replace

import pytest

from namedis import Disambiguator, Document
from namedis.clusters.caches import LiveName
from namedis.clusters.records import Stored
from namedis.clusters.state import NameState
from namedis.commands import checked_watch
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.perplexity.classes import HIGH
from namedis.registry import make_method
from namedis.watches.clues import trace
from namedis.watches.descriptions import Description, described_claims
from namedis.watches.dossier import Dossier
from namedis.watches.explanation import Match

COMMON, RARE = "Peter Wilson", "Orvin Taskel"
POLITICS = "The minister {name} told parliament that the government would win the election {n}."
DENTIST = "{name}, a dentist at Quayside Dental Clinic in Exeter, was fined on Monday."
ARREST = "{name} was arrested on Monday and charged with fraud, the police told the court."


def page(name, id, text, **fields):
    return extract(Document(name, id=id, text=text.format(name=name, n=id), **fields))


def one_cluster(name, *texts):
    """A name whose pages are all in the cluster "c", whatever a method would say."""
    pages = {n: page(name, str(n), text, published="2026") for n, text in enumerate(texts, 1)}
    stored = Stored(documents=pages, clusters=dict.fromkeys(pages, "c"))
    return LiveName(NameState(name.lower(), stored))


def watch(name, description="", **facts):
    return checked_watch({"id": "w", "names": [name], "description": description, "facts": facts})


def assess(live, number, wanted):
    sure = live.screening.document_confidence(number, wanted)
    return Match("c", sure, *live.screening.evidence(number, wanted))


def assessed(name, text, description="", **facts):
    return assess(one_cluster(name, text), 1, watch(name, description, **facts))


def test_a_rare_name_alone_is_a_match_and_a_common_one_is_not():
    rare, common = assessed(RARE, ARREST), assessed("John Smith", ARREST)
    assert rare.confidence > 0.8 > 0.1 > common.confidence
    assert [(each.kind, each.found) for each in rare.agreeing] == [("name", "very few bearers")]
    told = "not enough alone, with about 30,000 bearers"
    assert ([each.found for each in common.agreeing], common.conflicting) == ([told], ())


def test_a_name_is_counted_in_the_customers_country():
    small, large = (assessed(COMMON, ARREST, country=code).confidence for code in ("NZ", "US"))
    assert small > large


@pytest.mark.parametrize(
    ("name", "where", "is_match"),
    [
        ("Peter Bolton", "New Zealand police in Auckland", True),
        ("Peter Bolton", "American police in Chicago", False),
        (RARE, "American police in Chicago", True),
    ],
)
def test_abroad_a_name_must_be_rare_there_too(name, where, is_match):
    live = one_cluster(name, *[f"{{name}} was questioned by {where} on day {{n}}."] * 4)
    found = assess(live, 1, watch(name, country="NZ"))
    assert (found.confidence >= 0.5) == is_match
    assert [each.kind for each in found.conflicting] == ["country"] * ("Chicago" in where)


def test_the_country_alone_does_not_single_out_a_common_name():
    live = one_cluster("David Brown", *["British police questioned {name} in London {n}."] * 9)
    assert 0.1 < assess(live, 1, watch("David Brown", country="GB")).confidence < 0.5


@pytest.mark.parametrize(
    ("text", "fitting", "unfit"),
    [(POLITICS, "1965", "1996"), ("Striker {name} scored twice in match {n}.", "2000", "1965")],
)
def test_a_career_may_not_fit_the_date_of_birth(text, fitting, unfit):
    live = one_cluster("Keith Marsden", *[text] * 9)
    likely, unlikely = (assess(live, 1, watch("Keith Marsden", born=b)) for b in (fitting, unfit))
    assert likely.confidence > 0.5 > unlikely.confidence
    assert {each.given for each in unlikely.conflicting} == {f"born {unfit}"}


@pytest.mark.parametrize(
    ("text", "job"),
    [(POLITICS, "minister"), ("{name}, a plumber, said his firm's sales rose {n}%.", "plumber")],
)
def test_a_page_that_says_nothing_is_likelier_the_best_known_bearers(text, job):
    pages = {n: page(RARE, str(n), text if n > 1 else ARREST) for n in range(1, 7)}
    stored = Stored(documents=pages, clusters={n: f"c{n > 1}" for n in pages})
    live = LiveName(NameState(RARE.lower(), stored))
    dentist, known = (assess(live, 1, watch(RARE, each)) for each in ("dentist", job))
    assert 0.1 < dentist.confidence < 0.5 < known.confidence


def test_a_pin_sets_the_names_bearers_from_the_next_refit():
    memory = InMemoryClusterer(make_method("linked"))
    memory.apply("", watch(RARE))
    memory.apply(RARE.lower(), page(RARE, "1", ARREST))
    for rank, is_match in ((None, True), (HIGH, False), (None, True)):
        census = memory.model.census.with_pin(RARE.lower(), rank)
        memory.model = replace(memory.model, census=census)
        memory.refit()
        assert [each.is_match for each in memory.inboxes.alerts()] == [is_match]


def test_a_story_of_an_arrest_says_nothing_against_a_calling():
    assert assessed(RARE, ARREST, "dentist, Quayside Dental Clinic, Exeter").confidence > 0.5


@pytest.mark.parametrize(
    "text",
    [
        "{name} told parliament that the government would win the election and keep its majority.",
        "{name} заявил в парламенте, что правительство и его партия выиграют выборы.",
        "{name} powiedział w Sejmie, że rząd i jego partia wygrają wybory, a opozycja przegra.",
        "{name} sagte im Bundestag, die Regierung und seine Partei würden die Wahl gewinnen.",
        "{name} mecliste hükümetin ve partisinin seçimi kazanacağını söyledi, muhalefet kızdı.",
        "{name} 在国会表示，政府和执政党将赢得选举，首相和外交部长也出席了会议。",
    ],
)
def test_the_subject_tells_the_field_of_work_in_any_language(text):
    plumber, senator = (assessed(RARE, text, occupation=job) for job in ("plumber", "senator"))
    assert senator.confidence > 0.9 > 0.7 > plumber.confidence
    (subject,) = (each for each in plumber.conflicting if each.kind == "subject")
    assert all(word.lower() in text.lower() for word in subject.found.split(" … "))


def test_a_rare_job_counts_for_more_than_a_common_one():
    jobs = ("glaciologist", "teacher", "manager")
    sure = [assessed(COMMON, f"{{name}}, a {job}, was fined.", job).confidence for job in jobs]
    assert sure == sorted(set(sure), reverse=True)


@pytest.mark.parametrize(
    ("text", "is_match"),
    [
        ("British nurse {name} was struck off.", False),
        ("{name}, a nurse from Rostock, was struck off.", False),
        ("{name}, a nurse from Swindon, was struck off.", True),
        ("Ashgrove Hospital has suspended {name}.", True),
        ("{name}, a patient at Ashgrove Hospital, has died.", False),
        ("{name} robbed a branch of Ashgrove Hospital.", False),
        ("{name}, whose son works at Ashgrove Hospital, has complained.", False),
        ("A nurse at Ashgrove Hospital stole drugs, said Detective Sergeant {name}.", False),
        ("{name} hat einen Krankenpfleger im Ashgrove Hospital geschlagen und ist in Haft.", False),
        ("Por {name}\n\nUna enfermera de Swindon ha sido detenida por una estafa.", False),
    ],
)
def test_a_common_name_with_an_everyday_job_needs_a_town_or_an_employer_of_its_own(text, is_match):
    found = assessed(COMMON, text, "nurse, Ashgrove Hospital, Swindon", country="GB")
    assert (found.confidence >= 0.5) == is_match


@pytest.mark.parametrize(
    ("town", "text"),
    [
        ("Kassel", "Der Kasseler Zahnarzt {name} steht wegen Betrugs vor Gericht."),
        ("Radom", "Dentysta z Radomia {name} usłyszał zarzuty korupcji."),
    ],
)
def test_a_town_is_found_in_its_other_cases_and_its_adjective(town, text):
    assert town in [each.given for each in assessed(COMMON, text, place=town).agreeing]


def test_a_job_in_another_field_outweighs_a_rare_name_and_a_shared_town():
    text = "{name}, a cardiologist in Hull, has won a prize."
    assert 0.1 < assessed(RARE, text, "plumber, Hull", country="GB").confidence < 0.5


def test_a_report_of_a_trial_is_no_sign_of_a_lawyer():
    lawyer, baker = (assessed(COMMON, ARREST, job).confidence for job in ("lawyer", "baker"))
    assert lawyer < 1.2 * baker


@pytest.mark.parametrize(
    ("job", "is_match"),
    [("health minister", True), ("education secretary", True), ("church minister", False)],
)
def test_a_ministers_portfolio_is_not_their_field_of_work(job, is_match):
    assert (assessed(RARE, POLITICS, occupation=job).confidence > 0.95) == is_match


def test_a_rare_name_still_matches_when_its_stories_fall_into_many_clusters():
    pages = {n: page(RARE, str(n), ARREST, published="2026") for n in range(1, 17)}
    stored = Stored(documents=pages, clusters={n: f"c{n}" for n in pages})
    live = LiveName(NameState(RARE.lower(), stored))
    assert assess(live, 1, watch(RARE, "dentist, Exeter")).confidence > 0.5


def test_an_english_word_that_begins_like_the_employer_is_no_evidence():
    found = assessed(COMMON, "{name} repairs a microscope.", affiliation="Microsoft")
    assert [each.kind for each in found.agreeing] == ["name"]


@pytest.mark.parametrize(
    ("employer", "text"),
    [
        ("Велмора", "{name}, a director of Velmora, has resigned."),
        ("Quaysides", "{name}, a manager at Quayside's, has resigned."),
        ("Velmora Technology", "{name}, a director of Velmora Technologies, has resigned."),
        ("Velmorex", "Szef Velmorexu {name} zatrzymany"),
    ],
)
def test_an_employer_is_found_with_another_ending_or_in_another_script(employer, text):
    assert assessed(COMMON, text, affiliation=employer).confidence > 0.5


@pytest.mark.parametrize("town", ["Baltimore, MD", "Baltimore, md.", "Natal, RN"])
def test_a_credential_in_a_description_stands_for_its_job_and_a_state_does_not(town):
    said = described_claims(Description(f"D.D.S., {town}"))
    assert [claim.value for claim in said if claim.kind == "occupation"] == ["dentist"]


@pytest.mark.parametrize(
    ("name", "length", "published", "counts"),
    [
        (COMMON, 200, "", True),
        (COMMON, 200, "2026", False),
        (COMMON, 5, "", False),
        (RARE, 200, "", False),
    ],
)
def test_a_town_that_goes_unsaid_counts_only_on_a_long_web_page_under_a_common_name(
    name, length, published, counts
):
    text = "{name} is a dentist. " + " ".join(f"q{n}z" for n in range(length))
    stored = Stored(documents={1: page(name, "1", text, published=published)}, clusters={1: "c"})
    live = LiveName(NameState(name.lower(), stored))
    found = assess(live, 1, watch(name, occupation="dentist", place="Exeter"))
    assert [each.given for each in found.conflicting] == ["Exeter"] * counts


def test_a_broader_word_for_a_job_agrees_with_it():
    found = assessed(RARE, "{name}, the author, was fined.", "novelist")
    assert (found.agreeing[0].found, found.conflicting) == ("author", ())


@pytest.mark.parametrize("age", [", who has died aged 93,", ", âgé de 93 ans,"])
def test_an_age_that_differs_rules_a_rare_name_out(age):
    assert assessed(RARE, f"{{name}}{age} was a pilot.", born="1988").confidence < 0.1


def test_evidence_has_only_the_words_that_the_page_has():
    text = "{name} left Quenby Harbour on Monday."
    found = assessed(COMMON, text, affiliation="Quenby Harbour Swimming Club")
    assert [(e.found, e.source) for e in found.agreeing if e.source] == [("Quenby Harbour", "1")]
    assert found.confidence < 0.5


def test_a_page_in_a_famous_namesakes_cluster_is_judged_on_its_own():
    live = one_cluster(COMMON, DENTIST, *[POLITICS] * 40)
    dentist = watch(COMMON, "dentist, Quayside Dental Clinic, Exeter")
    minister = watch(COMMON, "minister", country="GB")
    sure = [assess(live, n, w).confidence for w in (dentist, minister) for n in (1, 2)]
    assert [each >= 0.5 for each in sure] == [True, False, False, True]


def test_a_page_that_says_nothing_takes_its_clusters_word_and_cites_it():
    live = one_cluster(COMMON, DENTIST, DENTIST + " He paid.", ARREST)
    found = assess(live, 3, watch(COMMON, "dentist, Quayside Dental Clinic"))
    assert found.confidence > 0.5 > assessed(COMMON, ARREST, "dentist").confidence
    assert {each.source for each in found.agreeing if each.kind != "name"} == {"1"}


def test_a_page_that_gives_the_job_to_somebody_else_does_not_take_its_clusters_word():
    live = one_cluster(COMMON, DENTIST, "{name} punched a dentist at Quayside Dental Clinic.")
    found = assess(live, 2, watch(COMMON, "dentist, Quayside Dental Clinic"))
    assert 0.1 < found.confidence < 0.5
    assert [(each.kind, each.source) for each in found.conflicting] == [("others", "2")]


def test_a_match_stays_however_many_pages_that_say_nothing_sort_before_it():
    wanted = watch(COMMON, "dentist, Quayside Dental Clinic")
    live = one_cluster(COMMON, *["{name} won the village's marrow show of {n}."] * 50, DENTIST)
    assert live.screening.cluster_confidence("c", wanted) > 0.5


def test_a_list_of_namesakes_is_no_evidence():
    listing = "\n\n".join([DENTIST, POLITICS, "{name}, a baker in Perth, makes fine bread."])
    assert not any(each.source for each in assessed(COMMON, listing, "dentist, Exeter").agreeing)


def test_any_of_several_dates_of_birth_will_do():
    text = "{name} (born 3 May 1973) was fined."
    one_of, neither = (assessed(COMMON, text, born=b) for b in (["1968", "1973"], "1960/1968"))
    assert [(e.given, e.found) for e in one_of.agreeing[:-1]] == [("1968, 1973", "1973-05-03")]
    assert one_of.confidence > 0.1 > 0.01 > neither.confidence


def test_a_dossier_is_the_same_in_whatever_order_its_pages_came_and_went():
    traces = [trace(page(COMMON, str(n), t)) for n, t in enumerate([DENTIST, POLITICS, ARREST] * 3)]
    dossier = Dossier(random.Random(0).sample(traces, len(traces)))
    dossier.change([], traces[2:])
    fresh = Dossier(traces[:2])
    assert dossier.nbytes == fresh.nbytes
    for each in traces:
        assert dossier.strength(each.keys).tolist() == fresh.strength(each.keys).tolist()


def test_of_a_thousand_watches_on_a_name_each_finds_its_own_page_and_no_other():
    people, chance = Disambiguator(), random.Random(0)
    firms = ["".join(chance.choices("bdgklmnprstv", k=8)).title() for _ in range(1_000)]
    for firm in firms:
        people.watch(firm, RARE, facts={"occupation": "pilot", "affiliation": f"{firm} Airways"})
    people.add(Document("", id="a", text=f"{RARE}, a pilot at {firms[-1]} Airways, was fined."))
    assert [each.watch for each in people.alerts(least=0.5)] == [firms[-1]]


@pytest.mark.parametrize(
    ("facts", "claims"),
    [
        ({"occupation": "CEO, Velmora"}, [("occupation", "CEO"), ("affiliation", "Velmora")]),
        (
            {"occupation": "Director of Norvale Shipping"},
            [("occupation", "Director"), ("affiliation", "Norvale Shipping")],
        ),
        ({"occupation": "Member of Parliament"}, [("occupation", "Member of Parliament")]),
        ({"place": "12 High St, Leeds, UK"}, [("place", "Leeds"), ("country", "GB")]),
    ],
)
def test_a_cell_that_holds_several_facts_is_taken_apart(facts, claims):
    assert [claim[:2] for claim in described_claims(Description(facts=facts))] == claims


def test_when_a_name_proves_crowded_the_updates_bring_every_clusters_lower_confidence():
    people, published = Disambiguator(), {}
    people.watch("w", RARE)
    for n, trade in enumerate(("glaciologist", "cellist")):
        (update,) = people.add(Document(RARE, id=str(n), text=f"{RARE} is a {trade}."))
        before, published = published, published | {c.id: c.watches for c in update.clusters}
    assert published == {cluster.id: cluster.watches for cluster in people.clusters(RARE)}
    assert all(published[id][0].confidence < before[id][0].confidence for id in before)
