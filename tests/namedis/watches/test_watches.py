"""Watches and documents with no name, in the library."""

import pytest
import zstandard

from namedis import Disambiguator, Document, Rejected

NAME, MAIDEN = "maria novak", "maria kovac"
DESCRIPTION = "glaciologist, Verna Institute"
GLACIER = "{} is a glaciologist at the Verna Institute. She surveys moraines and {}."
CELLO = "{} is a cellist in the Aurora Quartet. She plays sonatas and {}."


def article(id, template, who="Maria Novak", ending="", name=""):
    return Document(name, id=id, text=template.format(who, ending or id))


@pytest.fixture
def people():
    people = Disambiguator()
    people.watch("crm-17", ["Maria Novak", "Kovač, Maria"], DESCRIPTION)
    people.add(article("ice", GLACIER))
    people.add(article("music", CELLO))
    return people


def matched(people, watch="crm-17"):
    return sorted(
        id
        for name in people.names()
        for cluster in people.clusters(name)
        if any(each.id == watch and each.confidence >= 0.5 for each in cluster.watches)
        for id in cluster.documents
    )


def held(people):
    return {
        name: sorted(id for cluster in people.clusters(name) for id in cluster.documents)
        for name in people.names()
    }


def test_a_watch_joins_a_person_under_several_names_and_leaves_the_namesake_out(people):
    (update,) = people.add(article("thesis", GLACIER, "Dr Maria Kovac"))
    assert (update.name, [each.id for each in update.clusters[0].watches]) == (MAIDEN, ["crm-17"])
    assert matched(people) == ["ice", "thesis"]


def test_a_watch_is_announced_when_it_comes_and_goes_and_moves_no_document(people):
    before = [(cluster.id, cluster.documents) for cluster in people.clusters(NAME)]
    (came,) = people.watch("crm-18", "Maria Novak", "cellist, Aurora Quartet")
    assert people.watch("crm-18", "Maria Novak", "cellist, Aurora Quartet") == []
    assert (matched(people, "crm-18"), matched(people)) == (["music"], ["ice"])
    (went,) = people.unwatch("crm-18")
    for update, listed in ((came, ["crm-18"]), (went, [])):
        (change,) = update.message()["clusters"]
        assert (update.cause, change["added"], change["removed"]) == ("watch", (), ())
        assert [each.id for each in change["watches"]] == listed
    assert [(cluster.id, cluster.documents) for cluster in people.clusters(NAME)] == before


def test_a_watch_has_the_confidence_of_a_match(people):
    best = people.match(NAME, DESCRIPTION)[0]
    (cluster,) = (each for each in people.clusters(NAME) if each.id == best.cluster)
    assert (cluster.documents, cluster.watches[0].confidence) == (("ice",), best.confidence)


def test_a_watch_with_a_common_name_alone_routes_and_matches_nobody():
    people = Disambiguator()
    people.watch(7, "Maria Novak")
    people.add(article("ice", GLACIER))
    assert (held(people), matched(people, "7")) == ({NAME: ["ice"]}, [])


def test_a_judgement_on_a_watch_outlasts_new_pages_refits_and_a_new_description(people):
    people.different(NAME, "ice", watch="crm-17")
    people.same(NAME, "music", watch="crm-17")
    people.add(article("ice2", GLACIER))
    people.add(article("music2", CELLO))
    people.watch("crm-17", "Maria Novak", DESCRIPTION, born="1971")
    people.refit()
    assert matched(people) == ["music", "music2"]
    people.unsure(NAME, "ice", watch="crm-17")
    people.delete(NAME, "music")
    assert matched(people) == ["ice", "ice2", "music2"]


def test_a_judgement_needs_its_watch_and_its_document(people):
    for id, watch, reason in (("ice", "x", "unknown_watch"), ("x", "crm-17", "unknown_document")):
        with pytest.raises(Rejected) as raised:
            people.same(NAME, id, watch=watch)
        assert raised.value.reason == reason


def test_new_content_and_a_delete_reach_every_name_that_a_document_reached(people):
    people.add(article("both", GLACIER, ending="firn, with Maria Kovac"))
    assert held(people) == {MAIDEN: ["both"], NAME: ["both", "ice", "music"]}
    people.add(article("both", GLACIER, "Maria Kovac"))
    assert held(people) == {MAIDEN: ["both"], NAME: ["ice", "music"]}
    people.delete("", "both")
    assert people.add(article("ice", GLACIER, "Ivo Brezar"))[0].cause == "delete"
    assert held(people) == {NAME: ["music"]}


def test_a_name_stops_routing_with_its_last_watch(people):
    people.watch("crm-18", "Maria Novak")
    people.watch("crm-17", "Ana Ruiz", DESCRIPTION)
    assert matched(people) == []
    assert people.add(article("thesis", GLACIER, "Maria Kovac")) == []
    assert people.add(article("ice2", GLACIER)) != []


def test_with_no_watches_a_document_needs_a_name(people):
    people.unwatch("crm-17")
    with pytest.raises(Rejected) as raised:
        people.add(article("ice2", GLACIER))
    assert raised.value.reason == "missing_name"


def test_a_watch_outlasts_its_names_documents(people):
    people.forget(NAME)
    people.add(article("ice", GLACIER))
    assert matched(people) == ["ice"]


def test_a_page_that_its_names_forget_or_refuse_leaves_no_id_in_a_saved_state(people, tmp_path):
    people.add(article("glacier-both", GLACIER, ending="firn, with Maria Kovac"))
    people.add(article("glacier-own", GLACIER))
    people.forget(NAME, refuse=True)
    people.add(article("glacier-refused", GLACIER))
    people.delete("", "glacier-both")
    assert held(people) == {}
    people.save(tmp_path / "state")
    _, _, packed = (tmp_path / "state").read_bytes().partition(b"\n")
    assert b"glacier-" not in zstandard.decompress(packed)


def test_a_forgotten_name_is_not_in_a_saved_state_but_its_versions_go_on(people, tmp_path):
    people.add(article("gone", CELLO, "Ana Ruiz", name="Ana Ruiz"))
    people.refit()
    (last,) = people.forget("Ana Ruiz")
    people.save(tmp_path / "state")
    _, _, packed = (tmp_path / "state").read_bytes().partition(b"\n")
    assert b"ruiz" not in zstandard.decompress(packed).lower()
    loaded = Disambiguator.load(tmp_path / "state")
    (update,) = loaded.add(article("back", CELLO, "Ana Ruiz", name="Ana Ruiz"))
    assert update.version == last.version + 1


def test_a_loaded_state_goes_on_as_the_saved_one_does(people, tmp_path):
    people.add(article("ice2", GLACIER))
    people.add(article("gone", CELLO, "Ana Ruiz", name="Ana Ruiz"))
    people.forget("Ana Ruiz", refuse=True)
    people.different(NAME, "ice", "ice2", by="ada")
    people.same(NAME, "music", watch="crm-17")
    people.refit()
    people.save(tmp_path / "state")
    loaded = Disambiguator.load(tmp_path / "state")

    def go_on(each):
        with pytest.raises(Rejected, match="refused"):
            each.add(article("gone", CELLO, name="Ana Ruiz"))
        updates = each.refit() + each.add(article("ice3", GLACIER)) + each.delete("", "ice")
        return updates + each.refit(), each.clusters(NAME)

    assert go_on(loaded) == go_on(people)


@pytest.mark.parametrize(
    ("damage", "told"),
    [
        (lambda saved: saved[:-9], "damaged or cut short"),
        (lambda saved: b"id,name\n", "not a file that"),
        (lambda saved: saved.replace(b"state 2", b"state 3", 1), "has format 3"),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(people, tmp_path, damage, told):
    people.save(path := tmp_path / "state")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=told):
        Disambiguator.load(path)
