import orjson

from namedis import Disambiguator, Document
from namedis.background.model import Model
from namedis.clusters.inputs import Delete, Forget, Judgement, Republish
from namedis.clusters.publishing import snapshot
from namedis.clusters.refit import propose
from namedis.clusters.step import step
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import make_method
from tests.namedis.clusters.world import NAME, VOCABULARY, Consumer, page, partition, wire


def remembering(*documents):
    memory = InMemoryClusterer(make_method("linked"))
    updates = [update for one in documents for update in memory.apply(NAME, extract(one))]
    return memory, updates


def test_an_update_names_the_document_and_profiles_its_person():
    people = Disambiguator()
    url = "https://ice.example.org/novak"
    (message,) = map(wire, people.add(page("", "glacier", name="Novak, Maria", url=url)))
    (cluster,) = message.pop("clusters")
    profile = cluster.pop("profile")
    assert message == {"schema": 1, "name": NAME, "epoch": 1, "version": 1, "cause": "documents"}
    assert cluster.pop("id").startswith("c-")
    assert cluster.pop("person").startswith("p-")
    assert cluster == {
        "event": "created",
        "added": [url],
        "removed": [],
        "size": 1,
        "confidence": {url: None},
    }
    assert set(profile["terms"]) <= set(VOCABULARY["glacier"].split())
    assert profile["label"].startswith("“")
    assert profile["representative"]["url"] == url


def test_the_same_content_changes_nothing_whatever_its_rank():
    people = Disambiguator()
    people.add(page("a", "glacier", rank=1))
    assert people.add(page("a", "glacier", rank=9)) == []


def test_new_content_replaces_the_old():
    people = Disambiguator()
    for id, topic in [("a", "glacier"), ("b", "glacier"), ("c", "cello")]:
        people.add(page(id, topic))
    people.add(page("b", "cello"))
    assert partition(people) == [["a"], ["b", "c"]]
    (update,) = people.add(page("a", "pastry"))
    (change,) = update.clusters
    assert (change.event, change.added, change.removed) == ("updated", (), ())
    assert set(change.profile.terms) <= set(VOCABULARY["pastry"].split())


def test_delete_by_url_finds_a_document_with_another_id():
    memory, _ = remembering(page("a", "glacier", url="https://example.org/a"))
    (update,) = memory.apply(NAME, Delete(url="https://example.org/a"))
    assert [(change.event, change.removed) for change in update.clusters] == [("retired", ("a",))]


def test_a_second_refit_publishes_nothing():
    people = Disambiguator()
    for id in "abc":
        people.add(Document(NAME, id=id, text=f"Maria Novak and the {id * 5} society"))
    people.refit()
    assert people.refit() == []


def test_a_refit_keeps_what_came_and_went_meanwhile():
    memory, _ = remembering(page("a", "glacier"), page("b", "glacier"), page("c", "cello"))
    state = memory.names[NAME].state
    proposal = propose(NAME, state.stored(), memory.method, memory.model)
    memory.apply(NAME, Delete("a"))
    memory.apply(NAME, extract(page("d", "cello")))
    assert memory.apply(NAME, proposal) == ()
    assert state.head.fitted_revision == 3 < state.head.revision
    assert state.cluster_of("c") == state.cluster_of("d") != state.cluster_of("b")


def test_a_proposal_is_dropped_after_a_newer_one_or_a_forget():
    memory, _ = remembering(page("a", "glacier"))
    state = memory.names[NAME].state
    old = propose(NAME, state.stored(), memory.method, memory.model)
    memory.apply(NAME, extract(page("b", "cello")))
    memory.refit()
    memory.apply(NAME, old)
    assert state.head.fitted_revision == 2
    memory.apply(NAME, Forget())
    memory.apply(NAME, extract(page("a", "pastry")))
    memory.apply(NAME, old)
    state = memory.names[NAME].state
    assert (state.head.fitted_revision, state.topics) == (0, None)


def test_a_large_change_goes_out_in_parts_under_a_megabyte():
    ids = [f"{number:04}" + '"' * 2000 for number in range(300)]
    memory, updates = remembering(
        *(page(id, "cello" if number % 2 else "glacier") for number, id in enumerate(ids))
    )
    consumer = Consumer()
    consumer.apply(updates)
    merge = memory.apply(NAME, Judgement("same", (ids[0], ids[1])))
    whole = step(memory.names[NAME], Republish(), memory.method, Model(), epoch=2).updates
    for parts in (merge, whole):
        assert [part.more for part in parts] == [True] * (len(parts) - 1) + [False]
        assert len(parts) > 1
        assert max(len(orjson.dumps(part.message())) for part in parts) < 1_000_000
        consumer.apply(parts)
        assert list(consumer.clusters.values()) == [set(ids)]
    again = snapshot(memory.names[NAME], memory.method.calibration)
    assert [(part.version, part.reset) for part in again] == [
        (each.version, each.reset) for each in whole
    ]
