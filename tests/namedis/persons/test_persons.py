"""One person under several names, in the library."""

import random

import pytest

from namedis import Disambiguator, Document, Rejected
from namedis.persons.ftm import entities
from tests.namedis.persons.cast import (
    ICE,
    ICE_RU,
    MESSAGES,
    MUSIC,
    ORCID,
    PERSONS,
    grouped,
    message,
)

LATIN, CYRILLIC = "Ilka Vorneth", "Илка Ворнет"
SMITHS = ["John Smith", "Джон Смит"]


def fed(messages, refit_each=False):
    people = Disambiguator()
    for each in messages:
        people.add(Document(**each))
        if refit_each:
            people.refit()
    people.refit()
    return people


def persons(people):
    clusters = (cluster for name in people.names() for cluster in people.clusters(name))
    return {id: cluster.person for cluster in clusters for id in cluster.documents}


@pytest.fixture
def people():
    return fed(MESSAGES)


@pytest.mark.parametrize("seed", range(4))
def test_the_persons_do_not_depend_on_the_order_of_arrival(seed):
    shuffled = random.Random(seed).sample(MESSAGES, len(MESSAGES))
    assert grouped(persons(fed(shuffled, refit_each=seed % 2))) == PERSONS


def test_a_person_has_all_their_names_facts_associates_and_documents_by_date(people):
    person = people.person(persons(people)["paper"])
    assert (person.name, person.names[0], len(person.names)) == (LATIN, "ilka vorneth", 4)
    assert [each.id for each in person.documents] == ["ice2", "ice1", "ice-ru", "paper", "wed"]
    assert person.facts["identifier"][0].documents == 3
    assert person.associates[0].value == "Pavo Drenk"
    assert len(person.joins) == 3
    with pytest.raises(Rejected, match="no person"):
        people.person("p-nobody")


def test_the_larger_cluster_keeps_its_id_through_a_join_and_a_split_and_the_other_is_told():
    people = fed(MESSAGES[:2])
    kept = persons(people)["ice1"]
    (created,) = people.add(Document(**MESSAGES[3]))
    (told,) = (update for update in people.refit() if update.cause == "person")
    assert created.clusters[0].person != kept
    (entry,) = told.message()["clusters"]
    assert (told.name, entry["person"], entry["added"], entry["size"]) == (
        "илка ворнет",
        kept,
        (),
        1,
    )
    assert people.refit() == []
    people.different([LATIN, CYRILLIC], "ice1", "ice-ru")
    assert persons(people) == {"ice1": kept, "ice2": kept, "ice-ru": created.clusters[0].person}


def test_an_id_outlasts_the_cluster_that_founded_it_and_a_lost_bridge_parts_the_rest(people):
    before = persons(people)
    people.forget(LATIN)
    people.refit()
    after = persons(people)
    assert after["paper"] == after["wed"] == before["paper"]
    assert people.person(after["paper"]).names[0] != "ilka vorneth"
    assert after["music-ru"] != after["ice-ru"]


@pytest.mark.parametrize(
    ("facts", "joined"), [({}, True), ({"born": "1971"}, True), ({"born": "1990"}, False)]
)
def test_a_conflicting_fact_forbids_a_join(facts, joined):
    first = message("Robert Quillfeather", "a", ICE, facts={"born": "1971"})
    people = fed([first, message("Bob Quillfeather", "b", ICE, facts=facts)])
    why = people.why(["Robert Quillfeather", "Bob Quillfeather"], "a", "b")
    assert (len(grouped(persons(people))) == 1) == why.joins[0].joined == joined
    assert ("1971 and in 1990" in why.summary) != joined


def test_an_initial_does_not_make_one_person_of_two_given_names():
    names = {"a": "John Quillfeather", "b": "James Quillfeather", "c": "J. Quillfeather"}
    found = persons(fed([message(name, id, ICE) for id, name in names.items()]))
    assert found["a"] != found["b"]
    assert found["c"] in (found["a"], found["b"])


@pytest.mark.parametrize(
    ("names", "count"),
    [
        (("Ilka Quay", "Ilka Quayová"), 1),
        (("Ilka Vorneta", "Ilka Vornetová"), 1),
        (("Petr Quay", "Petra Quayová"), 2),
        (("P. Quay", "P. Quayová"), 2),
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_the_czech_form_of_a_womans_surname_is_hers_and_not_her_husbands(names, count, step):
    messages = [message(name, id, ICE) for id, name in zip("ab", names, strict=True)]
    assert len(grouped(persons(fed(messages[::step], refit_each=True)))) == count


def test_different_middle_names_are_different_people():
    names = ["David Keith Quillfeather", "David James Quillfeather", "David Quillfeather"]
    found = persons(fed([message(name, name[6], ICE) for name in names]))
    assert found["K"] != found["J"]


@pytest.mark.parametrize(("pages", "joined"), [(3, False), (25, True)])
def test_one_page_among_many_does_not_give_its_cluster_a_middle_name(pages, joined):
    plain = [message("David Quillfeather", f"d{n}", f"{ICE} on day {n}") for n in range(pages)]
    stray = {**message("David K. Quillfeather", "k", ICE), "name": "David Quillfeather"}
    found = persons(fed([*plain, stray, message("David J. Quillfeather", "j", ICE)]))
    assert found["k"] == found["d0"]
    assert (found["j"] == found["d0"]) == joined


def test_a_page_of_both_names_that_gives_one_as_the_others_joins_them():
    alias = message(LATIN, "page", ICE, facts={"name": "Mira Solenne"})
    people = fed([{**alias, "name": "Mira Solenne", "facts": None}, alias])
    assert len({people.clusters(name)[0].person for name in people.names()}) == 1


def test_an_identifier_that_one_page_gives_to_two_of_its_people_joins_nobody():
    names = (LATIN, "Pavo Drenk")
    people = fed([message(name, "page", ICE, facts={"identifier": ORCID}) for name in names])
    assert len({people.clusters(name)[0].person for name in names}) == 2


@pytest.mark.parametrize("withdrawn_on", ["ice1", "ice2"])
def test_judgements_across_names_outlast_their_pages_and_a_saved_file(
    people, tmp_path, withdrawn_on
):
    people.same(SMITHS, "smith", "smith-ru", by="ana")
    people.different([CYRILLIC, LATIN], "ice-ru", "ice1", by="ben")
    people.delete(LATIN, "ice1")
    people.add(Document(**message(CYRILLIC, "ice-ru2", f"{ICE_RU} давно")))
    people.save(tmp_path / "state")
    people = Disambiguator.load(tmp_path / "state")
    people.refit()
    found = persons(people)
    assert found["smith"] == found["smith-ru"]
    assert found["ice2"] != found["ice-ru"] == found["ice-ru2"]
    assert "ben judged them different" in people.why([LATIN, CYRILLIC], "ice2", "ice-ru2").summary
    people.unsure([LATIN, CYRILLIC], withdrawn_on, "ice-ru")
    people.unsure(SMITHS, "smith", "smith-ru")
    found = persons(people)
    assert (found["ice2"], found["smith"] != found["smith-ru"]) == (found["ice-ru"], True)


def test_a_judgement_across_names_is_refused_if_it_contradicts_others(people):
    people.different(LATIN, "ice1", "music1")
    people.same([LATIN, CYRILLIC], "ice1", "ice-ru")
    for judge, id in ((people.same, "music1"), (people.different, "ice2"), (people.same, "x")):
        with pytest.raises(Rejected) as raised:
            judge([LATIN, CYRILLIC], id, "ice-ru")
        assert raised.value.reason == ("unknown_document" if id == "x" else "contradiction")


def test_forgetting_a_person_reaches_all_their_names_and_no_namesake(people):
    people.forget(CYRILLIC, cluster=people.why(CYRILLIC, "ice-ru").clusters[0], refuse=True)
    assert grouped(persons(people)) == PERSONS[1:]
    with pytest.raises(Rejected, match="refused"):
        people.add(Document(**MESSAGES[5]))
    people.add(Document(**message(LATIN, "music2", f"{MUSIC} tonight")))


def test_a_person_becomes_linked_followthemoney_entities(people):
    person = people.person(persons(people)["ice1"])
    first, *others = entities([person])
    assert (first["id"], first["properties"]["website"]) == (person.id, [ORCID])
    assert {CYRILLIC, "Ilka Brandvold"} <= set(first["properties"]["alias"])
    links = [each["properties"] for each in others if each["schema"] == "Documentation"]
    articles = [[each["id"]] for each in others if each["schema"] == "Article"]
    assert [link["document"] for link in links] == articles
    assert [link["entity"] for link in links] == [[person.id]] * 5


def test_words_that_share_only_a_key_of_their_sound_are_no_evidence():
    names = ["Bob Hale", "Robert Hale"]
    people = fed(
        [message(names[0], "a", "plays a scherzo"), message(names[1], "b", "finds a source")]
    )
    (join,) = people.why(names, "a", "b").joins
    assert not join.joined and not [each for each in join.evidence if each.startswith("Both")]


@pytest.mark.parametrize("settled", [True, False])
def test_pages_judged_different_do_not_meet_again_under_a_name_that_has_both_too(settled):
    people = Disambiguator()
    people.watch("w", ["Robert Ternquist", "Bob Ternquist"])
    for id in ("his", "namesake"):
        people.add(Document("", id=id, text=f"Robert Ternquist {ICE}, says the {id} page."))
    people.refit()
    people.different("Robert Ternquist", "his", "namesake")
    if settled:
        people.refit()
    (his,) = (each for each in people.clusters("Robert Ternquist") if "his" in each.documents)
    assert not settled or [each.id for each in people.person(his.person).documents] == ["his"]
    people.forget("Robert Ternquist", cluster=his.id)
    left = [each.documents for name in people.names() for each in people.clusters(name)]
    assert left == [("namesake",)] * 2
