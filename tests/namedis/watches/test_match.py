import pytest

from namedis.clusters.inputs import Delete
from namedis.documents import Document
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from namedis.watches.descriptions import Description

NAME = "ilka brandvold"
ORCID = "https://orcid.org/0000-0002-9999-0002"
PAGES = {
    "politician": "Ilka Brandvold, a politician in Ljubljana, opposes the tram budget.",
    "doctor": "Ilka Brandvold (born 3 May 1971) is a physician at Kestrel Hospital in Bergen.",
    "cellist": "Ilka Brandvold plays the cello in the Aurora string quartet.",
    "scientist": f"Ilka Brandvold is a glaciologist at the Verna Polar Institute. {ORCID}"
    " Write to ibrandvold@verna.example.",
    "broker": "Ilka Brandvold, a real estate broker in Celje, sells cottages.",
    "partner": "Ilka Brandvold, a partner in Tromsø, defends clients in court litigation"
    " and appeals.",
    "engineer": "Ilka Brandvold, a database engineer, maintains quillstore.",
    "novelist": "Ilka Brandvold is a novelist. Her crime stories sell well.",
    "nurse": "Ilka Brandvold, RN, of Graz, breeds spaniels.",
    "russian": "Илка много лет изучает ледники Камчатки и гейзеры, рассказала Ilka Brandvold.",
}


def clustered(pages):
    memory = InMemoryClusterer(make_method("linked"))
    for id, text in pages.items():
        add(memory, id, text)
    return memory


def add(memory, id, text):
    memory.apply(NAME, extract(Document(NAME, id=id, text=text)))


def results(memory, *description):
    return memory.names[NAME].screening.match(Description(*description))


def matched(memory, *description):
    state = memory.names[NAME].state
    found = [result for result in results(memory, *description) if result.confidence >= 0.5]
    return [state.ids[min(state.members[result.cluster])] for result in found]


@pytest.fixture(scope="module")
def people():
    return clustered(PAGES)


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        (("a politician in Ljubljana",), "politician"),
        (("doctor, Bergen",), "doctor"),
        (("a polar scientist",), "scientist"),
        (("realtor, Celje",), "broker"),
        (("a lawyer in Tromsø",), "partner"),
        (("programmer",), "engineer"),
        (("crime writer",), "novelist"),
        (("nurse, Graz",), "nurse"),
        (("works at kestrel hospital",), "doctor"),
        (("from Bergen", "1971-05-03"), "doctor"),
        (("cellist, Aurora Quartet",), "cellist"),
        (("plays cello in a string quartet",), "cellist"),
        (("glaciologist, Verna Institute, Ljubljana",), "scientist"),
        (("researcher at VPI",), "scientist"),
        (("", "", ("0000-0002-9999-0002",)), "scientist"),
        (("", "", ("IBrandvold@verna.example",)), "scientist"),
        (("изучение ледников и гейзеров на Камчатке",), "russian"),
    ],
)
def test_a_description_finds_its_person_and_nobody_else(people, description, expected):
    assert matched(people, *description) == [expected]


@pytest.mark.parametrize(
    "description",
    [
        ("a dentist in Ljubljana",),
        ("a lawyer in Celje",),
        ("a pilot in Tromsø",),
        ("Ljubljana",),
        ("budget",),
        ("Ilka Brandvold",),
        ("physician in Bergen", "1940"),
        ("physician in Bergen, born 1940",),
        ("glaciologist, Verna Polar Institute", "", ("0000-0002-1111-2222",)),
        ("",),
        ("\ud800 ((( \f 9999999999 @",),
    ],
)
def test_a_town_or_a_common_word_is_not_enough_and_a_conflict_counts_against(people, description):
    assert matched(people, *description) == []


def test_a_result_says_what_agrees_and_what_conflicts_and_on_which_page(people):
    found = results(people, "a dentist in Ljubljana")
    result = next(each for each in found if each.agreeing and each.agreeing[0].kind == "place")
    cited = [
        [(each.kind, each.given, each.found, each.source) for each in evidence if each.source]
        for evidence in (result.agreeing, result.conflicting)
    ]
    assert cited[0] == [("place", "Ljubljana", "Ljubljana", "politician")]
    assert cited[1][0] == ("occupation", "dentist", "politician", "politician")


def test_an_address_is_not_given_back(people):
    assert "@" not in str(results(people, "ibrandvold@verna.example"))


def test_among_many_clusters_match_follows_changes():
    memory = clustered({f"{n}": f"Ilka Brandvold: zork{n} quux{n} blen{n}" for n in range(70)})
    add(memory, "doctor", PAGES["doctor"])
    assert matched(memory, "doctor in Bergen") == ["doctor"]
    add(memory, "cellist", PAGES["cellist"])
    assert results(memory, "cellist, Aurora Quartet")[0].agreeing[0].source == "cellist"
    memory.apply(NAME, Delete("doctor"))
    assert matched(memory, "doctor in Bergen") == []
    add(memory, "born", "Ilka Brandvold (born 9 June 1980) keeps bees.")
    assert matched(memory, "", "1980-06-09") == ["born"]
