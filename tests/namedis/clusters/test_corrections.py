import pytest

from namedis import Disambiguator, Rejected
from namedis.registry import METHODS
from tests.namedis.clusters.world import NAME, page, partition, wire


def two_people(method="linked"):
    people = Disambiguator(method)
    for id in ("g1", "c1", "g2", "c2", "g3"):
        people.add(page(id, "glacier" if id[0] == "g" else "cello"))
    return people


def together(people, first, second):
    return any({first, second} <= set(group) for group in partition(people))


@pytest.mark.parametrize("method", METHODS)
def test_judgements_hold_through_later_documents_and_refits(method):
    people = two_people(method)
    people.different(NAME, "g1", "g2")
    people.same(NAME, "c1", "g3")
    people.add(page("g4", "glacier"))
    people.add(page("c1", "pastry"))
    people.refit()
    assert not together(people, "g1", "g2")
    assert together(people, "c1", "g3")


def test_same_merges_under_the_larger_id_and_unsure_splits_again():
    people = two_people()
    large, small = people.clusters(NAME)
    (merge,) = map(wire, people.same(NAME, "g1", "c1"))
    assert merge["cause"] == "correction"
    assert [(c["id"], c["event"], c.get("into")) for c in merge["clusters"]] == [
        (large.id, "updated", None),
        (small.id, "merged", large.id),
    ]
    (split,) = map(wire, people.unsure(NAME, "c1", "g1"))
    new, old = split["clusters"]
    assert (new["event"], new["from"], new["added"]) == ("split", large.id, ["c1", "c2"])
    assert new["id"] != small.id
    assert (old["id"], old["size"]) == (large.id, 3)


def test_withdrawing_different_joins_what_the_links_join():
    people = two_people()
    before = partition(people)
    people.different(NAME, "g1", "g3")
    assert len(partition(people)) == 3
    people.unsure(NAME, "g1", "g3")
    assert partition(people) == before


def test_a_contradiction_is_rejected_with_its_chain():
    people = two_people()
    people.same(NAME, "g1", "g2")
    people.different(NAME, "g2", "c1")
    people.same(NAME, "c1", "c2")
    with pytest.raises(Rejected) as raised:
        people.same(NAME, "g1", "c2")
    assert raised.value.reason == "contradiction"
    chain = "'g1' is the same as 'g2'; 'g2' is different from 'c1'; 'c1' is the same as 'c2'"
    assert chain in raised.value.detail


def test_a_judgement_replaces_the_one_on_its_pair():
    people = two_people()
    people.same(NAME, "g1", "c1")
    people.different(NAME, "c1", "g1")
    assert partition(people) == [["c1", "c2"], ["g1", "g2", "g3"]]


@pytest.mark.parametrize(("second", "reason"), [("x", "unknown_document"), ("g1", "invalid_field")])
def test_a_judgement_needs_two_stored_documents(second, reason):
    with pytest.raises(Rejected) as raised:
        two_people().same(NAME, "g1", second)
    assert raised.value.reason == reason


@pytest.mark.parametrize("method", ["linked", "spc-cos"])
def test_deleting_a_bridge_splits_its_cluster(method):
    people = Disambiguator(method)
    people.add(page("other", "rowing"))
    people.add(page("g", "glacier"))
    people.add(page("bridge", "glacier", "cello"))
    people.add(page("c", "cello"))
    assert partition(people) == [["bridge", "c", "g"], ["other"]]
    (update,) = people.delete(NAME, "bridge")
    assert partition(people) == [["c"], ["g"], ["other"]]
    assert sorted(change.event for change in update.clusters) == ["split", "updated"]


def test_deleting_a_page_that_others_leaned_on_keeps_them_together():
    people = Disambiguator("spc-cos")
    people.add(page("other", "rowing"))
    for number in range(6):
        people.add(page(f"g{number}", "glacier"))
    (update,) = people.delete(NAME, "g0")
    assert [(change.removed, change.size) for change in update.clusters] == [(("g0",), 5)]


def test_forget_resets_and_the_version_goes_on_with_new_ids():
    people = Disambiguator()
    (first,) = people.add(page("a", "glacier"))
    (gone,) = people.forget(NAME)
    assert people.names() == []
    (again,) = people.add(page("a", "glacier"))
    assert (gone.version, gone.reset, gone.cause, gone.clusters) == (2, True, "forget", ())
    assert again.version == 3
    assert again.clusters[0].id != first.clusters[0].id


def test_removing_what_is_not_there_does_nothing():
    people = two_people()
    assert people.delete(NAME, "x") == people.forget("Nobody Known") == []
