"""A batch is written once, whole or not at all."""

import orjson
import pytest
from redis.exceptions import ResponseError

from namedis.clusters.inputs import Delete, Forget, Judgement
from namedis.names.normal import name_hash
from tests.namedis.clusters.world import NAME, page
from tests.stream.store.writing import Writer


def contents(deployment):
    redis = deployment.redis
    readers = {
        b"string": redis.get,
        b"hash": redis.hgetall,
        b"set": redis.smembers,
        b"list": lambda key: redis.lrange(key, 0, -1),
        b"zset": lambda key: redis.zrange(key, 0, -1, withscores=True),
    }
    return {key: readers[redis.type(key)](key) for key in deployment.redis_keys()}


def test_a_batch_that_is_sent_twice_is_written_once(deployment, writer):
    batch = writer.batch(NAME, page("a", "cello"), page("b", "cello"))
    assert writer.commit(batch) == 2
    once = contents(deployment)
    assert writer.commit(batch) == 2
    assert contents(deployment) == once


def test_a_former_owner_writes_nothing(deployment, writer):
    late = writer.batch(NAME, page("a", "cello"))
    Writer(deployment.redis, deployment.settings.prefix).write(NAME, page("a", "cello"))
    before = contents(deployment)
    assert writer.commit(late) is None
    assert contents(deployment) == before


def test_an_owner_from_an_earlier_epoch_writes_nothing(deployment, writer):
    late = writer.batch(NAME, page("a", "cello"))
    deployment.redis.hset(writer.store.keys.of_partition(0, "progress"), "epoch", 2)
    assert writer.commit(late) is None
    assert writer.store.head(NAME).version == 0


def test_a_key_of_the_wrong_type_stops_the_batch_before_its_first_write(deployment, writer):
    deployment.redis.set(writer.store.keys.of_partition(0, "counters"), "in the way")
    before = contents(deployment)
    with pytest.raises(ResponseError, match="counters is a string"):
        writer.commit(writer.batch(NAME, page("a", "cello")))
    assert contents(deployment) == before


def test_a_late_or_repeated_trim_keeps_what_is_undelivered(writer):
    first = writer.commit(writer.batch(NAME, page("a", "cello"), page("b", "cello")))
    writer.commit(writer.batch(NAME, page("c", "cello")))
    for delivered in (first, first, first - 1):
        writer.trim(delivered)
    (message,), last = writer.committer.outbox.read(0)
    assert (message.key, orjson.loads(message.value)["version"], last) == (NAME.encode(), 3, 3)


@pytest.mark.parametrize(("waiting", "left"), [(b"read", None), (b"newer", b"newer")])
def test_only_the_proposal_that_was_read_is_removed(deployment, writer, waiting, left):
    key = writer.store.keys.proposal(NAME)
    deployment.redis.set(key, waiting)
    batch = writer.batch(NAME)
    batch.consume_proposal(NAME, b"read")
    writer.commit(batch)
    assert deployment.redis.get(key) == left


def test_forget_leaves_only_a_version_under_a_hash(deployment, writer):
    keys = writer.store.keys
    pages = [page(f"leaf-{n}", "cello", url=f"http://leaf/{n}") for n in range(20)]
    writer.write(NAME, *pages, page("leaf", "rowing"), Judgement("same", ("leaf", "leaf-1")))
    deployment.redis.set(keys.proposal(NAME), b"leaf")
    deployment.redis.sadd(keys.of_partition(0, "uncounted"), NAME)
    writer.write(NAME, page("leaf-late", "cello"), Forget())

    left = contents(deployment)
    parts = {key.decode().rpartition(":")[2] for key in left}
    assert parts == {"deployment", "progress", "counters", "versions", "forgotten"}
    assert left[keys.of_partition(0, "versions").encode()] == {name_hash(NAME).encode(): b"1 24 24"}
    assert "novak" not in repr(left)
    assert writer.store.directory.totals().documents == 0

    writer.names.clear()
    writer.write(NAME, page("again", "cello"))
    assert writer.store.head(NAME).version == 25
    assert not deployment.redis.exists(keys.of_partition(0, "versions"))


def test_delete_leaves_nothing_of_the_document(deployment, writer):
    secret = page("quillwort", "cello", url="http://quillwort/", title="Quillwort")
    writer.write(NAME, secret, *(page(str(n), "cello") for n in range(16)))
    assert len(writer.store.load_light(NAME).segments) == 1
    writer.write(NAME, Delete(id="quillwort"))
    assert "quillwort" not in repr(contents(deployment)).lower()
    assert writer.store.directory.holders("http://quillwort/") == []
    assert writer.store.load_light(NAME).segments == (tuple(range(2, 18)),)


def test_commands_for_an_unknown_name_store_nothing(deployment, writer):
    writer.write(NAME, Delete(id="a"), Forget())
    assert {key.rpartition(b":")[2] for key in deployment.redis_keys()} == {
        b"deployment",
        b"progress",
    }
