"""`namedis rebuild`, watched by a consumer that lives through it."""

import time

import orjson

from stream.recovery.epoch_change import EpochChange
from stream.store.model import ModelStore


def test_a_rebuild_changes_the_method_and_the_partitions_and_loses_nothing(site):
    deployment = site.deployment
    site.crawl(200)
    site.work("--method", "spc-cos")
    assert site.run("perplexity", "Maria Novak", "--pin", "high").status == 0
    site.crawl(20)

    rebuilt = site.run("rebuild", "--method", "spc-nb", "--partitions", 5)
    assert rebuilt.status == 0, rebuilt.output
    site.crawl(20)
    site.work("--method", "spc-nb", "--partitions", "5")

    site.assert_nothing_is_lost(epoch=2)
    model = ModelStore(deployment.redis, deployment.settings.prefix).load()
    assert model.census.pins == {"maria novak": 3}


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


def test_a_removal_in_another_partition_does_not_overtake_its_documents(site):
    deployment, now = site.deployment, int(time.time() * 1000)
    # Enough to take the pool of processes too.
    pages = [{"name": "Ada Filler", "id": str(n % 9), "text": "Bees."} for n in range(2400)]
    pages.append({"name": "Gone Forgood", "id": "secret", "text": "Gone Forgood skates."})
    pages.append({"name": "Kept Inpart", "id": "stays", "text": "Kept Inpart sails."})
    pages.append({"name": "Kept Inpart", "id": "goes", "text": "Kept Inpart rows."})
    removals = [
        {"op": "forget", "name": "Gone Forgood"},
        {"op": "delete", "name": "Kept Inpart", "id": "goes"},
    ]
    for partition, messages in ((1, pages), (0, removals)):
        for message in messages:
            topic, value = deployment.settings.topic("documents"), orjson.dumps(message)
            deployment.producer.send(
                topic, value, partition=partition, timestamp_ms=now - partition
            )
    deployment.producer.flush()

    assert "2,405 messages (0 rejected)" in site.run("rebuild", "--method", "spc-cos").output
    site.work()

    held = site.consumer.clusters()
    assert "gone forgood" not in held and held["kept inpart"].keys() == {"stays"}
    assert sum(map(len, held.values())) == 10
    assert "secret" not in site.published(epoch=2)
    assert not any(b"secret" in record.value for record in deployment.records("work"))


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
        patch.setattr(EpochChange, "finish", _interrupt)
        assert site.run("rebuild", "--accept-loss").status == 130
    worker = site.deployment.run("worker")
    assert worker.returncode == 1 and "was interrupted" in worker.stderr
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
    redis.set(site.deployment.store.keys.of_name(next(iter(site.ledgers)), "documents"), "noise")

    assert (rebuilt := site.run("rebuild")).status == 0, rebuilt.output
    assert site.run("check").status == 0


def _interrupt(*_):
    raise KeyboardInterrupt
