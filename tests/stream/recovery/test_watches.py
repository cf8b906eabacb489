"""Watches, the routes of nameless documents, and refusals outlast a restore and a rebuild."""

from dataclasses import asdict

import pytest

from namedis import Document
from namedis.commands import checked_watch
from stream.client import Producer
from stream.messages.work import Work
from stream.store.alerts import AlertQuery

BOTH = "Ada Quill and Bo Tern opened the honey fair in Tavistock on Saturday."


@pytest.mark.parametrize("recovery", ["restore", "rebuild", "rebuild from Kafka alone"])
def test_they_are_all_still_in_force_afterwards(site, tmp_path, recovery):
    deployment, file = site.deployment, tmp_path / "state.backup"
    with Producer(**asdict(deployment.settings)) as producer:

        def work():
            producer.flush()
            deployment.work()

        producer.watch("crm-1", ["Ada Quill", "Bo Tern"], "beekeeper")
        producer.watch("crm-2", ["Di Vetch"])
        producer.watch("crm-3", ["Eli Rook"])
        producer.forget("Gone Forgood", refuse=True)
        work()
        for id in ("fair", "again"):
            producer.send(Document("", id=id, text=f"{BOTH} {id}"))
        producer.same("Ada Quill", "fair", watch="crm-1")
        producer.unwatch("crm-3")
        work()
        assert site.run("backup", file).status == 0
        producer.send(Document("", id="again", text="Ada Quill sells heather honey."))
        work()
        if recovery != "rebuild":
            deployment.empty_redis()

        words = ["restore", file] if recovery == "restore" else ["rebuild", "--method", "linked"]
        assert (outcome := site.run(*words)).status == 0, outcome.output
        work()
        held = {name: set(ids) for name, ids in site.clusters().items()}
        assert held == {"ada quill": {"fair", "again"}, "bo tern": {"fair"}}
        assert {watch.id for watch in deployment.store.watches} == {"crm-1", "crm-2"}
        (judgement,) = deployment.store.load("ada quill").watches["crm-1"].judgements
        assert judgement.document == "fair"

        producer.delete("", "fair")
        producer.send(Document("", id="new", text="Di Vetch met Eli Rook."))
        producer.send(Document("Gone Forgood", id="back", text="Gone Forgood skates."))
        work()
    held = {name: set(ids) for name, ids in site.clusters().items()}
    assert held == {"ada quill": {"again"}, "di vetch": {"new"}}
    assert deployment.store.directory.totals().rejections == {"refused": 1}
    site.follow()
    site.assert_consumer_is_right(epoch=2)


@pytest.mark.parametrize("has_expired", [False, True])
def test_a_rebuild_applies_what_was_still_on_its_second_hop(site, has_expired):
    deployment = site.deployment
    worker = deployment.loop()
    for messages in (
        [{"op": "watch", "id": id, "names": ["Ada Quill"]} for id in "ab"],
        [{"id": id, "text": f"{BOTH} {id}"} for id in ("goes", "stays", "gone")],
        [{"op": "delete", "name": "Ada Quill", "id": "gone"}],
    ):
        deployment.send(messages)
        worker.catch_up()
    late = [{"id": "new", "text": "Ada Quill rows."}, {"op": "delete", "id": "goes"}]
    site.send_to(0, [*late, {"op": "unwatch", "id": "b"}])
    while deployment.store.watches.count() == 2:
        worker.loop.tick()
    assert "b" in deployment.store.load("ada quill").watches
    for each in deployment.records("work"):
        if (work := Work.unpack(each.value)).relay and work.kind == "features":
            repeat = deployment.producer.send(each.topic, each.value, partition=each.partition)
            repeat.get(60)
    if has_expired:
        worker.loop.close()
        site.expire("work")

    assert site.run("rebuild").status == 0
    assert site.clusters()["ada quill"].keys() == {"new", "stays"}
    assert deployment.store.load("ada quill").watches.keys() == {"a"}
    assert not deployment.store.routes.get(["gone"])[0].copies


@pytest.mark.parametrize("recovery", ["none", "restore", "rebuild", "rebuild from Kafka alone"])
def test_removals_reach_every_copy_and_discovered_pages_stay(site, tmp_path, recovery):
    deployment, file = site.deployment, tmp_path / "state.backup"
    story = {"id": "story", "text": "Robert Tern, a plumber, is bankrupt, said Ada Quill."}
    site.work()
    assert site.run("configure", "--discover", "on").status == 0
    assert site.run("backup", file).status == 0
    for messages in (
        [{"op": "watch", "id": "w", "names": ["Bob Tern"]}],
        [story, {"id": "7", "url": "http://x/7", "text": "The judge was Ada Quill."}],
    ):
        site.send_to(0, messages)
        site.work()
    assert site.clusters().keys() == {"robert tern", "bob tern", "ada quill"}
    forget = {"op": "forget", "name": "Robert Tern", "ids": ["story"], "refuse": True}
    wall = {"id": "story", "title": "News", "text": "Access denied. Verify you are a human."}
    site.send_to(0, [forget, wall])
    assert site.run("delete", "", "--url", "http://x/7").status == 0
    site.work()
    if recovery in ("restore", "rebuild from Kafka alone"):
        deployment.empty_redis()
    if recovery != "none":
        rebuild = ["rebuild", "--method", "linked", "--discover"]
        outcome = site.run(*(["restore", file] if recovery == "restore" else rebuild))
        assert outcome.status == 0, outcome.output
    for again in ([], [story]):
        site.send_to(0, again)
        site.work()
        assert {name: set(ids) for name, ids in site.clusters().items()} == {"ada quill": {"story"}}
    assert deployment.store.directory.totals().rejections == {"no_content": 1, "refused": 2}
    assert [(id, [*route.copies]) for id, route in deployment.store.routes] == [
        ("story", ["ada quill"])
    ]


@pytest.mark.parametrize("recovery", ["restore", "rebuild"])
def test_a_new_watch_sees_what_discovery_stored_under_other_spellings(site, tmp_path, recovery):
    deployment, file = site.deployment, tmp_path / "state.backup"
    watch = {"op": "watch", "id": "w", "names": ["Sergei Kuzminov"], "description": "notary"}

    def send(*messages):
        deployment.send(messages)
        site.work()
        return {alert.document for alert in deployment.store.alerts.every(AlertQuery())}

    def story(id, name):
        return {"id": id, "text": f"The court heard that Mr {name}, a notary, has {id} debts."}

    site.work()
    assert site.run("configure", "--discover", "on").status == 0
    send(story("old", "Sergey Kuzminov"), story("other", "Semyon Kuzminov"))
    assert send(watch) == {"old"}
    assert deployment.store.watches.pending([checked_watch(watch)]) == []
    assert site.run("configure", "--discover", "off").status == 0
    assert site.run("backup", file).status == 0
    assert site.run(recovery, *[file][: recovery == "restore"]).status == 0
    site.work()

    assert send(watch, story("new", "Sergey Kuzminov")) == {"old", "new"}
    assert site.clusters()["sergey kuzminov"].keys() == {"old"}
    assert (check := site.run("check")).status == 0, check.output
