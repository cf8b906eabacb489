"""`namedis rebuild`, watched by a consumer that lives through it."""

import time

import confluent_kafka
import orjson
import pytest

from stream.errors import Failure
from stream.recovery import epoch_change, epochs
from stream.recovery.epoch_change import EpochChange
from stream.recovery.rebuild.names import NameBuilder
from stream.store.model import ModelStore
from tests.stream.recovery.site import interrupt

HALF_AN_HOUR = 1_800_000


def test_a_rebuild_changes_the_method_and_the_partitions_and_loses_nothing(site):
    deployment = site.deployment
    site.crawl(80)
    site.work(method="spc-cos")
    assert site.run("perplexity", "Maria Novak", "--pin", "high").status == 0
    site.crawl(20)

    rebuilt = site.run("rebuild", "--method", "spc-nb", "--partitions", 5)
    assert rebuilt.status == 0, rebuilt.output
    del deployment.producer  # It knows the work topic as it was.
    site.crawl(20)
    site.work(method="spc-nb", partitions=5)

    site.assert_nothing_is_lost(epoch=2)
    model = ModelStore(deployment.redis, deployment.settings.prefix).load()
    assert model.census.pins == {"maria novak": 3}


def test_cluster_ids_outlast_a_rebuild_even_one_that_is_interrupted(site, monkeypatch):
    site.crawl(60)
    site.refit()
    before = site.clusters()
    for owner, method in ((NameBuilder, "build"), (EpochChange, "place_group")):
        untouched = site.dump()
        with monkeypatch.context() as patch:
            patch.setattr(owner, method, interrupt)
            assert site.run("rebuild").status == 130
        assert (site.dump() == untouched) == (owner is NameBuilder)
    assert site.run("rebuild").status == 0
    site.work()
    assert site.clusters() == before
    site.assert_nothing_is_lost(epoch=3)


@pytest.mark.parametrize("killed", [False, True])
def test_a_rebuild_that_fails_just_before_it_begins_leaves_no_name_behind(
    site, monkeypatch, killed
):
    site.page("Ada Quill", "1")
    site.work()
    before = site.dump()
    with monkeypatch.context() as patch:
        patch.setattr(epochs, "record_epoch", interrupt)
        if killed:
            patch.setattr(epoch_change, "clear_spent_notes", interrupt)
        assert site.run("rebuild").status == 130
    assert (site.dump() != before) == killed
    site.deployment.send([{"op": "forget", "name": "Ada Quill"}])
    site.work()
    assert "quill" not in repr(site.dump())


def test_the_epoch_rises_although_redis_and_all_updates_are_lost(site):
    site.crawl(40)
    assert site.run("rebuild", "--method", "spc-cos").status == 0
    site.work()
    site.deployment.empty_redis()
    site.expire("clusters")

    no_method, used = site.run("rebuild"), site.run("rebuild", "--method", "plsa", "--epoch", 2)
    assert no_method.status == 2 and "give --method" in no_method.output
    assert used.status == 2 and "must be above 2" in used.output
    assert not site.dump()

    assert site.run("rebuild", "--method", "spc-cos").status == 0
    site.work()
    site.assert_nothing_is_lost(epoch=3)


def test_with_nothing_to_tell_the_order_a_removal_holds_whatever_the_clocks_say(site):
    now = int(time.time() * 1000)
    # Enough to take the pool of processes too.
    pages = [{"name": "Ada Filler", "id": str(n % 9), "text": "Bees."} for n in range(300)]
    pages.append({"name": "Gone Forgood", "id": "secret", "text": "Gone Forgood skates."})
    pages += [{"name": "Kept Inpart", "id": id, "text": f"Kept Inpart {id}."} for id in "abc"]
    commands = [
        {"op": "forget", "name": "Gone Forgood"},
        {"op": "same", "name": "Kept Inpart", "ids": ["a", "b"]},
        {"op": "delete", "name": "Kept Inpart", "id": "c"},
    ]
    site.send_to(1, pages, timestamp_ms=now + HALF_AN_HOUR)
    site.send_to(0, commands, timestamp_ms=now)

    assert "307 messages (0 rejected)" in site.run("rebuild", "--method", "spc-cos").output
    site.work()

    held = site.consumer.clusters()
    assert held.keys() == {"ada filler", "kept inpart"}
    assert held["kept inpart"].keys() == {"a", "b"} and len(set(held["kept inpart"].values())) == 1
    assert "secret" not in site.published(epoch=2)
    assert not any(b"secret" in record.value for record in site.deployment.records("work"))


@pytest.mark.parametrize("witness", ["header", "work", "redis"])
def test_a_page_that_came_after_a_forget_in_another_partition_stays(site, witness):
    def page(partition, id):
        site.send_to(partition, [{"name": "Bo Tern", "id": id, "text": f"Bo Tern {id}."}])
        worker.catch_up()

    worker = site.deployment.loop()
    for partition in range(3):
        page(partition, f"before-{partition}")
    if witness == "header":
        assert site.run("forget", "Bo Tern").status == 0
    else:
        site.send_to(0, [{"op": "forget", "name": "Bo Tern"}])
    worker.catch_up()
    for partition in (1, 2):
        page(partition, f"after-{partition}")
    if witness != "work":
        site.expire("work")
    if witness != "redis":
        site.deployment.empty_redis()

    assert site.run("rebuild", "--method", "linked").status == 0
    assert site.clusters()["bo tern"].keys() == {"after-1", "after-2"}


def test_every_codec_an_oversized_batch_and_an_open_transaction_leave_a_rebuild_able(site):
    settings = site.deployment.settings

    def produce(id, text="Cy Marsh rows.", **options):
        options |= {"bootstrap.servers": settings.kafka, "message.max.bytes": 100 << 20}
        producer = confluent_kafka.Producer(options)
        if "transactional.id" in options:
            producer.init_transactions()
            producer.begin_transaction()
        page = orjson.dumps({"name": "Cy Marsh", "id": id, "text": text})
        producer.produce(settings.topic("documents"), page, partition=0)
        assert producer.flush(60) == 0
        return producer

    produce("bomb", "x" * (70 << 20), **{"compression.type": "zstd"})
    for codec in (codecs := {"gzip", "snappy", "lz4", "zstd"}):
        produce(codec, "Cy Marsh rows. " * 100, **{"compression.type": codec})
    crawler = produce("late", **{"transactional.id": settings.prefix})

    assert "5 messages (1 rejected)" in site.run("rebuild", "--method", "linked").output
    assert site.clusters()["cy marsh"].keys() == codecs
    crawler.commit_transaction()
    site.send_to(0, [{"name": "Cy Marsh", "id": "last", "text": "Cy Marsh sails."}])
    site.work()
    assert site.clusters()["cy marsh"].keys() == {*codecs, "late", "last"}
    assert [each["reason"] for each in site.deployment.rejections()] == ["too_large"]


def test_an_interrupted_rebuild_keeps_workers_out_and_can_be_run_again(site, monkeypatch):
    site.page("Long Ago", "1")
    site.work()
    for kind in ("documents", "clusters"):
        site.expire(kind)
    site.crawl(40)
    before = site.dump()
    refused = site.run("rebuild")
    assert refused.status == 1 and "retention has removed 1 " in refused.output
    assert site.dump() == before

    with monkeypatch.context() as patch:
        patch.setattr(EpochChange, "finish", interrupt)
        assert site.run("rebuild", "--accept-loss").status == 130
    with pytest.raises(Failure, match="was interrupted"):
        site.work()
    assert "recovering" in site.run("check").output

    # Twice: the second must not drop the resets that the first has only queued.
    for _ in range(2):
        assert site.run("rebuild", "--accept-loss").status == 0
    site.work()
    site.assert_nothing_is_lost(epoch=4)
    assert site.consumer.names["long ago"].position == (4, 1)


def test_a_rebuild_repairs_a_damaged_state(site):
    site.crawl(40)
    site.work()
    redis, prefix = site.deployment.redis, site.deployment.settings.prefix
    damage = {"version": 3, "published": 1, "terms": "noise", "census": "noise"}
    redis.hset(f"{prefix}:{{model}}:current", mapping=damage)
    for name, part in zip(site.ledgers, ("documents", "clusters", "head"), strict=False):
        redis.set(site.deployment.store.keys.of_name(name, part), "noise")

    assert (rebuilt := site.run("rebuild")).status == 0, rebuilt.output
    site.work()
    site.assert_nothing_is_lost(epoch=2)
