"""Removing one person, and refusing what was removed."""

import pytest

from namedis import Document, Fact, Rejected
from namedis.clusters.inputs import Allow, Delete, Forget, ForgetPerson
from namedis.clusters.refit import propose
from namedis.clusters.step import step
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from namedis.results import clusters
from tests.namedis.clusters.world import NAME, page

LONG_URL = "https://example.org/" + "x" * 3000


@pytest.fixture
def memory():
    memory = InMemoryClusterer(make_method("linked"))
    for id in ("cello0", "cello1", "rowing0", "rowing1"):
        add(memory, id, url=f"https://{id}.example/")
    return memory


def add(memory, id, **fields):
    return memory.apply(NAME, extract(page(id, id[:-1], **fields)))


def held(memory):
    return sorted(memory.names[NAME].state.numbers)


def reason_for(memory, id, **fields):
    with pytest.raises(Rejected) as raised:
        add(memory, id, **fields)
    return raised.value.reason


def test_forgetting_a_cluster_leaves_the_namesakes_and_refuses_only_that_persons_pages(memory):
    cluster = memory.names[NAME].state.cluster_of("cello0")
    (update,) = memory.apply(NAME, ForgetPerson(cluster, refuse=True))
    assert [(change.id, change.event) for change in update.clusters] == [(cluster, "retired")]
    assert reason_for(memory, "cello0") == "refused"
    assert reason_for(memory, "cello7", url="https://cello1.example/") == "refused"
    add(memory, "rowing2")
    assert held(memory) == ["rowing0", "rowing1", "rowing2"]


STORY = (
    "The court in Verna has declared Maria Novak bankrupt after her bakery on Mill Lane closed. "
    "Creditors were told on Monday that the ovens and the delivery van will be sold by auction. "
    "The receiver said that suppliers of flour and butter can expect a fifth of what they are owed."
)


@pytest.mark.parametrize("text", [STORY, "Maria Novak, baker of Verna, is bankrupt."])
def test_a_refusal_knows_the_text_at_another_url_and_the_url_in_another_spelling(memory, text):
    def send(id, url, text=text, **fields):
        return memory.apply(NAME, extract(Document(NAME, id=id, url=url, text=text, **fields)))

    send("x", "https://news.example/bankrupt")
    memory.apply(NAME, ForgetPerson("", ("x",), refuse=True))
    again = [
        {"url": "https://mirror.example/7"},
        {"url": "http://www.news.example/bankrupt/?utm_source=rss", "text": "Maria Novak: new."},
        {"url": "https://mirror.example/8", "text": STORY, "title": "Bakery fails"},
    ]
    for fields in again[: 3 if text == STORY else 2]:
        with pytest.raises(Rejected, match="refused"):
            send("y", **fields)
    assert send("z", "https://news.example/other", "Maria Novak, soprano of Mardle, sings Tosca.")


def test_a_refused_page_that_says_nothing_does_not_refuse_a_namesakes(memory):
    first, second = (Document(NAME, url=f"https://who.example/{n}", title=NAME) for n in (1, 2))
    memory.apply(NAME, extract(first))
    memory.apply(NAME, ForgetPerson("", (first.id,), refuse=True))
    assert memory.apply(NAME, extract(second))


def test_two_identical_short_texts_with_no_url_are_copies(memory):
    for id in "ab":
        memory.apply(NAME, extract(Document(NAME, id=id, text="Maria Novak\nLocksmith in Verna.")))
    assert {"b": "a"} in [
        c.copy_of for c in clusters(memory.names[NAME], memory.method.calibration)
    ]


def test_the_senders_ids_identify_a_person_whose_cluster_id_is_gone(memory):
    with pytest.raises(Rejected) as raised:
        memory.apply(NAME, ForgetPerson("c-gone"))
    assert raised.value.reason == "unknown_cluster"
    memory.apply(NAME, ForgetPerson("c-gone", ("cello0", "cello1")))
    assert held(memory) == ["rowing0", "rowing1"]


def test_a_refused_name_takes_nothing_until_it_is_allowed(memory):
    memory.apply(NAME, Forget(refuse=True))
    memory.apply(NAME, Forget())
    assert reason_for(memory, "pastry0") == "refused"
    memory.apply(NAME, Allow())
    add(memory, "pastry0")
    assert held(memory) == ["pastry0"]


def test_a_url_is_deleted_whatever_its_length(memory):
    add(memory, "pastry0", url=LONG_URL)
    memory.apply(NAME, Delete(url=LONG_URL))
    assert "pastry0" not in held(memory)


def test_the_name_goes_with_its_last_document_and_its_versions_go_on(memory):
    *others, last = held(memory)
    for id in others:
        memory.apply(NAME, Delete(id))
    change = step(memory.names[NAME], Delete(last), memory.method, memory.model)
    assert (change.forgotten, change.head.born) == (True, 0)
    (update,) = add(memory, last)
    assert update.version == change.updates[-1].version + 1
    assert update.clusters[0].id != change.updates[-1].clusters[0].id


@pytest.mark.parametrize("loss", ["deleted", "replaced", "deleted during a refit"])
def test_when_an_original_goes_its_earliest_copy_takes_its_place_and_its_vote(memory, loss):
    text = "Maria Novak is a glaciologist at the Verna Institute. She surveys the moraines."
    for id in "abcd":
        url = f"https://ice.example/novak?utm_source={id}"
        memory.apply(NAME, extract(Document(NAME, id=id, url=url, text=text)))
    live = memory.names[NAME]
    proposal = propose(NAME, live.state.stored(), memory.method, memory.model)
    memory.apply(NAME, extract(page("a", "pastry")) if loss == "replaced" else Delete("a"))
    if "refit" in loss:
        memory.apply(NAME, proposal)
    (person,) = (
        each for each in clusters(live, memory.method.calibration) if "b" in each.documents
    )
    assert (person.documents, person.copy_of) == (("b", "c", "d"), {"c": "b", "d": "b"})
    assert person.profile.facts["occupation"] == (Fact("glaciologist", 1, "b"),)
