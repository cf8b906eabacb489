"""Watches, and documents with no name, on their way through the partition of their id."""

import pytest

from namedis.clusters.inputs import Watch
from stream.messages import work
from stream.messages.work import Work
from stream.store import watches
from stream.worker import audience, relaying
from tests.namedis.clusters.world import VOCABULARY
from tests.stream.deployment import follow
from tests.stream.pages import NAME, command, page
from tests.stream.recovery.site import run
from tests.stream.store.test_batch import contents

OTHER, THIRD = "david okafor", "ingrid sollberg"


def watch(id, *names):
    return {"op": "watch", "id": id, "names": names}


def article(id, *names):
    return {"id": id, "text": f"{' met '.join(map(str.title, names))}. {VOCABULARY['glacier']}"}


@pytest.fixture
def apply(deployment):
    """Send messages, and return which documents each name then has."""
    worker = deployment.loop()

    def apply(*messages):
        deployment.send(messages)
        worker.catch_up()
        names = worker.store.directory.names()
        return {name: sorted(worker.store.load_light(name).ids.values()) for name in names}

    return apply


def test_an_article_is_in_just_the_watched_names_that_it_mentions(deployment, apply):
    assert apply(article("early", NAME)) == {}
    apply(watch("w1", NAME, OTHER), watch("w2", THIRD))
    both = apply(article("a", NAME, OTHER, "ana ruiz"), article("b", "ana ruiz"))
    assert both == {NAME: ["a"], OTHER: ["a"]}
    assert apply(article("a", OTHER, THIRD), page("own")) == {
        NAME: ["own"],
        OTHER: ["a"],
        THIRD: ["a"],
    }
    assert apply({"op": "delete", "id": "a"}) == {NAME: ["own"]}
    totals = deployment.store.directory.totals()
    assert (totals.unmatched, totals.rejections) == (1, {"missing_name": 1})
    assert follow(deployment.updates()) == deployment.export()


@pytest.mark.parametrize("names_a_call", [1, 5000])
def test_routing_follows_watches_that_come_change_and_go(apply, monkeypatch, names_a_call):
    for module in (watches, audience):
        monkeypatch.setattr(module, "NAMES_A_CALL", names_a_call)
    monkeypatch.setattr(audience, "_QUICK_CHANGES", names_a_call)
    everybody = [f"{first} {last}" for first in ("ana", "ivo") for last in ("ruiz", "lind", "moss")]
    apply(watch("w1", *everybody[:3]), watch("w2", everybody[0]))
    assert apply(article("a", *everybody)).keys() == set(everybody[:3])
    apply({"op": "delete", "id": "a"}, watch("w1", *everybody[3:]))
    assert apply(article("b", *everybody)).keys() == {everybody[0], *everybody[3:]}


def test_a_judgement_sent_right_after_its_watch_does_not_overtake_it(deployment, apply):
    apply(page(1))
    judgement = command("same", ids=["1"], watch="w")
    deployment.send([watch("w", NAME), judgement], key=b"one partition")
    apply()
    store = deployment.store
    assert [each.document for each in store.load(NAME).watches["w"].judgements] == ["1"]
    stored, changed = Watch("w", (NAME,)), Watch("w", (NAME, OTHER))
    assert (list(store.watches), store.watches.ids("", 5)) == ([stored], ["w"])
    assert store.watches.pending([stored, changed]) == [changed]


def test_a_watchs_unusable_fact_is_left_out_and_counted(deployment, apply):
    apply(watch("w", NAME, OTHER) | {"facts": {"born": "soon", "place": "Leeds"}})
    assert [each.facts for each in deployment.store.watches] == [{"place": ("Leeds",)}]
    assert deployment.store.directory.totals().unusable == {"facts.born": 1}


def test_unwatch_and_forget_leave_no_name_and_no_id(deployment, apply):
    apply(watch("quillwort", NAME, OTHER))
    apply(article("stonecrop", NAME, OTHER))
    apply({"op": "unwatch", "id": "quillwort"}, command("forget"))
    assert apply(command("delete", OTHER, id="stonecrop")) == {}
    left = repr(contents(deployment)).lower()
    assert [word for word in ("novak", "okafor", "quillwort", "stonecrop") if word in left] == []
    assert "reached" not in left


def test_a_page_that_its_name_refuses_leaves_no_route(deployment, apply):
    apply(watch("w", NAME, OTHER), command("forget", refuse=True))
    assert apply(article("a", NAME, OTHER)) == {OTHER: ["a"]}
    assert [list(route.copies) for route in deployment.store.routes.get(["a"])] == [[OTHER]]


def test_a_page_on_its_way_to_a_name_that_is_forgotten_keeps_its_route(deployment, apply):
    apply(watch("w", NAME))
    apply(article("a", NAME))
    # The forget takes one hop and the page two, so the page comes last.
    deployment.send([command("forget"), article("a", NAME)], key=b"one partition")
    assert apply() == {NAME: ["a"]}
    assert apply({"op": "delete", "id": "a"}) == {}


def test_a_command_with_no_header_follows_the_nameless_pages_in_its_partition(deployment, apply):
    apply(watch("w", NAME, OTHER))
    messages = [article("kept", NAME), article("judged", NAME)]
    messages.append(command("same", ids=["judged"], watch="w"))
    for id in "abc":
        messages += [article(id, NAME, OTHER), command("delete", id=id)]
    messages += [article("listed") | {"names": [THIRD]}, command("forget", THIRD)]
    deployment.send([*messages, command("forget", OTHER)], key=b"one partition")
    assert apply() == {NAME: ["judged", "kept"]}
    assert deployment.rejections() == []


def test_nothing_overtakes_a_judgement_that_goes_by_way_of_its_watch(deployment, apply):
    apply(watch("w", NAME), page(1), page(2, "cello"))
    judgements = [command("same", ids=["1"], watch="w"), command("different", ids=["2"], watch="w")]
    later = [command("same", ids=["1", "2"]), command("delete", id="1")]
    deployment.send([*judgements, *later], key=b"one partition")
    apply()
    assert [each["reason"] for each in deployment.rejections()] == ["contradiction"]


def test_a_new_worker_holds_a_command_for_pages_that_the_last_one_forwarded(deployment, apply):
    apply(watch("w", NAME))
    first = deployment.loop()
    deployment.send([article("a", NAME)], key=b"one partition")
    while not any(Work.unpack(each.value).kind == "routed" for each in deployment.records("work")):
        first.loop.poll()
        first.loop.publish(first.loop._reader.read())
    first.loop.ack()
    first.commit(0)
    deployment.send([command("forget")], key=b"one partition")
    deployment.work()
    assert deployment.export() == {}


def test_a_delete_by_url_needs_neither_name_nor_id_nor_a_watch_that_stands(deployment, apply):
    urls = {
        "a": "http://x/1",
        "b": "http://x/1",
        "c": "http://x/1#more",
        "http://x/2": "http://x/2",
    }
    apply(watch("w", NAME, OTHER))
    apply(*(article(id, NAME, OTHER) | {"url": url} for id, url in urls.items()))
    apply({"op": "unwatch", "id": "w"})
    deletes = [{"op": "delete", "url": f"http://x/{n}"} for n in (1, 2)]
    assert apply(*deletes) == {NAME: ["c"], OTHER: ["c"]}
    assert apply({"op": "delete", "id": "c"}) == {}
    assert deployment.rejections() == []
    assert "reached" not in repr(contents(deployment))


def test_a_recrawl_takes_nothing_from_a_name_that_is_no_longer_watched(deployment, apply):
    apply(watch("w1", NAME), watch("w2", OTHER))
    before = apply(article("a", NAME, OTHER))
    apply({"op": "unwatch", "id": "w1"})
    assert apply(article("a", NAME, OTHER), article("a", OTHER, NAME)) == before
    wall = {"id": "a", "title": "Glaciers", "text": "Access denied. Please verify you are a human."}
    assert apply(wall) == before
    assert [each["reason"] for each in deployment.rejections()] == ["no_content"]
    assert apply(article("a", OTHER)) == {OTHER: ["a"]}


def test_discovery_takes_effect_at_once_and_what_it_stored_outlasts_it(deployment, apply):
    assert run(deployment, "configure", "--discover", "on").status == 0
    found = apply(article("a", NAME, OTHER), article("b", NAME, OTHER) | {"names": [THIRD]})
    assert found == {NAME: ["a"], OTHER: ["a"], THIRD: ["b"]}
    assert run(deployment, "configure", "--discover", "off").status == 0
    assert apply(article("a", NAME, OTHER), article("c", NAME)) == found
    assert [each["reason"] for each in deployment.rejections()] == ["missing_name"]


def test_more_relays_than_one_record_can_number_all_arrive(apply, monkeypatch):
    monkeypatch.setattr(relaying, "MAX_RELAYED", 2)
    monkeypatch.setattr(work, "MAX_RELAYED", 2)
    names = [f"{first} lind" for first in ("ana", "ivo", "eva", "uwe")]
    assert apply(article("a") | {"names": names}).keys() == set(names)


def test_a_refusal_outlasts_a_restart_and_names_nobody(deployment):
    deployment.send([page(1), command("forget", refuse=True)])
    deployment.work()
    deployment.send([page(2)])
    deployment.work()
    assert [each["reason"] for each in deployment.rejections()] == ["refused"]
    assert "novak" not in repr(contents(deployment))
    deployment.send([command("allow"), page(3)])
    deployment.work()
    assert deployment.export().keys() == {(NAME, "3")}
