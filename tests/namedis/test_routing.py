"""Where a document with no name goes, and what reaches its copies afterwards."""

import pytest

from namedis import Disambiguator, Document, Rejected

ROBERT, BOB, WIFE = "robert quillane", "bob quillane", "ida quillane"
STORY = "Robert Quillane, a plumber of Tavistock, is bankrupt, said his wife Ida Quillane."
WALL = "Checking your browser before accessing the site. Please enable JavaScript and cookies."


def held(people):
    return {
        name: sorted(id for cluster in people.clusters(name) for id in cluster.documents)
        for name in people.names()
    }


@pytest.fixture
def people():
    people = Disambiguator()
    people.watch("robert", [ROBERT, BOB])
    people.watch("ida", [WIFE])
    people.add(Document(id="story", url="https://news.example/1", text=STORY))
    assert held(people) == {name: ["story"] for name in (ROBERT, BOB, WIFE)}
    return people


@pytest.mark.parametrize("name", [ROBERT, BOB])
@pytest.mark.parametrize("removal", ["person", "name", "document"])
def test_a_removal_reaches_every_copy_of_the_mention_and_nobody_else(people, name, removal):
    if removal == "document":
        updates = people.delete(name, "story")
    else:
        cluster = people.clusters(name)[0].id if removal == "person" else None
        updates = people.forget(name, cluster=cluster, refuse=True)
    assert {update.name for update in updates} == {ROBERT, BOB}
    assert held(people) == {WIFE: ["story"]}
    people.add(Document(id="story", text=STORY))
    assert held(people).keys() == ({ROBERT, BOB, WIFE} if removal == "document" else {WIFE})


def test_a_shared_initial_does_not_tie_two_people_together():
    people = Disambiguator()
    people.watch("both", ["Jan Novak", "Jana Novak"])
    people.add(Document(id="1", text="J. Novak signed. Jan Novak rows. Jana Novak skates."))
    people.forget("Jan Novak")
    assert held(people) == {"jana novak": ["1"]}


@pytest.mark.parametrize("unwatched", [["robert"], ["robert", "ida"]])
def test_a_document_outlasts_its_watch_until_it_no_longer_mentions_the_name(people, unwatched):
    before = held(people)
    for id in unwatched:
        people.unwatch(id)
    for text in (STORY, f"{STORY} The court sits in May."):
        people.add(Document(id="story", text=text))
        assert held(people) == before
    people.add(Document(id="story", text="Ida Quillane runs the firm."))
    assert held(people) == {WIFE: ["story"]}
    people.delete("", "story")
    assert held(people) == {}


@pytest.mark.parametrize("name", ["", ROBERT])
@pytest.mark.parametrize("title", ["Robert Quillane is bankrupt", "Local news"])
@pytest.mark.parametrize("body", [WALL, b"\x89PNG\r\n\x1a\n" + bytes(40)])
def test_a_page_that_cannot_be_read_replaces_none_that_could(people, name, title, body):
    people.same(ROBERT, "story", watch="robert")
    before = {each: people.clusters(each) for each in people.names()}
    with pytest.raises(Rejected, match="stored page stays"):
        people.add(Document(name, id="story", title=title, html=body))
    assert {each: people.clusters(each) for each in people.names()} == before


def test_a_page_that_can_be_read_replaces_one_that_could_not(people):
    for _ in range(2):
        people.add(Document(id="late", title="Ida Quillane speaks", text=WALL))
    assert held(people)[WIFE] == ["late", "story"]
    people.add(Document(id="late", text="Nobody whom we know speaks."))
    assert held(people)[WIFE] == ["story"]


def test_a_senders_own_names_need_no_setting_and_a_new_list_replaces_the_old():
    people = Disambiguator()
    people.add(Document(id="1", text=STORY, names=["Quillane, Robert", "Ida Quillane"]))
    assert held(people) == {ROBERT: ["1"], WIFE: ["1"]}
    people.add(Document(id="1", text=STORY, names="Ida Quillane"))
    assert held(people) == {WIFE: ["1"]}
    people.add(Document(id="1", text=STORY, names=[]))
    assert held(people) == {}
    with pytest.raises(Rejected, match="name is missing"):
        people.add(Document(id="1", text=STORY))


def test_discovery_gives_a_document_to_everybody_and_outlasts_a_save(tmp_path):
    Disambiguator(discover=True).save(tmp_path / "state")
    people = Disambiguator.load(tmp_path / "state")
    people.add(Document(id="1", text=STORY))
    assert held(people) == {ROBERT: ["1"], WIFE: ["1"]}
    people.add(Document(id="1", text="The firm is run by Ida Quillane, a plumber."))
    assert held(people) == {WIFE: ["1"]}


def test_with_discovery_a_new_watch_sees_the_past_in_any_spelling():
    people, job = Disambiguator(discover=True), "is a notary of Tavistock."
    written = {"en": "Sergey Kuzminov", "de": "Sergej Kusminow", "no": "Semyon Kuzminov"}
    for id, name in written.items():
        people.add(Document(id=id, text=f"The court heard that Mr {name} {job}"))
    people.add(Document(id="ru", text="Нотариус Сергей Кузьминов задержан в Тавистоке."))
    before = held(people)

    people.watch("crm", "Sergei Kuzminov", "notary, Tavistock")

    assert {alert.document for alert in people.alerts()} == {"en", "de", "ru"}
    people.add(Document(id="new", text=f"The court heard that Mr Sergey Kuzminov {job}"))
    assert held(people) == before | {"sergey kuzminov": ["en", "new"], "sergei kuzminov": ["new"]}
    people.unwatch("crm")
    assert people.alerts() == []
