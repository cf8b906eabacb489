import pytest

from namedis import Disambiguator, Document, Rejected
from tests.namedis.clusters.world import NAME, VOCABULARY, page

PAGES = [
    page("g", "glacier"),
    page("both", "glacier", "cello"),
    page("c", "cello"),
    page("p", "pastry"),
]


@pytest.fixture
def people():
    people = Disambiguator()
    for document in PAGES:
        people.add(document)
    return people


def test_why_gives_the_chain_between_two_documents_of_a_cluster(people):
    told = people.why(NAME, "g", "c")
    assert [set(reason.ids) for reason in told.reasons] == [{"g", "both"}, {"both", "c"}]
    assert all(reason.score > reason.threshold for reason in told.reasons)
    assert set(" ".join(told.reasons[0].evidence).split()) & set(VOCABULARY["glacier"].split())
    assert told.comparison.score < told.comparison.threshold


def test_why_says_that_a_document_stands_alone(people):
    told = people.why(NAME, "p")
    assert "alone" in told.summary
    assert all(reason.verdict != "linked" for reason in told.reasons)


def test_why_names_the_judgement_that_overrules_a_link(people):
    people.different(NAME, "g", "both", by="ada")
    told = people.why(NAME, "g", "both")
    assert [judgement.by for judgement in told.judgements] == ["ada"]
    assert told.reasons[0].verdict == "overruled"


def test_why_says_when_the_refit_decided(people):
    people.add(page("p2", "pastry"))
    assert people.why(NAME, "p", "p2").reasons[0].stage == "online"
    people.refit()
    assert people.why(NAME, "p", "p2").reasons[0].stage == "refit"


def test_why_refuses_an_unknown_document(people):
    with pytest.raises(Rejected, match="no document 'x'"):
        people.why(NAME, "x")


def test_why_gives_the_reason_for_a_lone_document_whose_link_passes_the_threshold():
    people = Disambiguator()
    for initial in "JK":
        text = f"{NAME.replace(' ', f' {initial}. ')}: {VOCABULARY['glacier']}"
        people.add(Document(NAME, id=initial, text=text))
    assert people.why(NAME, "K").summary.endswith("they give the name different middle initials.")
