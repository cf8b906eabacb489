"""A change of partitions loses nothing, and needs nothing that Kafka has let go."""

import pytest
from kafka.errors import ClusterAuthorizationFailedError

from stream.errors import Failure
from stream.recovery.epoch_change import EpochChange
from tests.stream.deployment import wait_until
from tests.stream.recovery.site import interrupt

STORY = {"id": "story", "url": "http://x/1", "text": "Ada Quill keeps bees in Tavistock."}


def test_all_is_kept_though_the_topics_have_expired_and_the_command_is_interrupted(
    site, monkeypatch
):
    deployment = site.deployment
    site.crawl(60)
    site.work()
    before = site.clusters()
    for kind in ("documents", "work", "clusters"):
        site.expire(kind)

    def refuse(*_):
        raise ClusterAuthorizationFailedError

    with monkeypatch.context() as patch:
        patch.setattr(EpochChange, "_recreate", refuse)
        assert site.run("rebuild", "--partitions", 5).status == 1
    site.work()
    with monkeypatch.context() as patch:
        patch.setattr(EpochChange, "place_group", interrupt)
        assert site.run("rebuild", "--partitions", 5).status == 130
    with pytest.raises(Failure, match="was interrupted"):
        site.work()
    assert (moved := site.run("rebuild", "--partitions", 5)).status == 0, moved.output

    assert site.clusters() == before
    assert deployment.topic("moving") is None
    del deployment.producer  # It knows the work topic as it was.
    site.crawl(30)
    site.work(partitions=5)
    site.assert_nothing_is_lost(epoch=deployment.store.deployment.epoch)


def test_what_a_killed_worker_left_half_done_is_applied_once(site):
    deployment = site.deployment
    site.crawl(20)
    site.work()
    site.expire("documents")
    site.crawl(40)
    worker, held = deployment.loop(), deployment.store.directory.totals().documents
    while deployment.store.directory.totals().documents == held:
        worker.loop.tick()
    site.crawl(10)
    deployment.admin.create_partitions({deployment.settings.topic("work"): 4})
    wait_until(lambda: deployment.topic("work").partitions == 4)

    assert "Moved" in site.run("rebuild", "--partitions", 4).output
    del deployment.producer
    site.work(partitions=4)
    site.assert_nothing_is_lost(epoch=2)


def test_watches_routes_and_refusals_find_their_new_partitions(site):
    deployment = site.deployment
    watch = {"op": "watch", "id": "w", "names": ["Ada Quill"]}
    for messages in ([watch, {"op": "forget", "name": "Bo Tern", "refuse": True}], [STORY]):
        deployment.send(messages)
        site.work()
    site.expire("documents")
    assert site.run("rebuild", "--partitions", 7).status == 0

    del deployment.producer
    site.page("Bo Tern", "back")
    deployment.send([{"op": "delete", "url": STORY["url"]}, {"id": "new", "text": STORY["text"]}])
    site.work()
    assert {name: set(ids) for name, ids in site.clusters().items()} == {"ada quill": {"new"}}
    site.assert_consumer_is_right(epoch=2)
