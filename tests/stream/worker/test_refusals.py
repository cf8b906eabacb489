"""What a worker refuses, and that it says why in one line."""

import socket

import orjson
import pytest

from stream.errors import Failure
from stream.store.keys import deployment_key
from tests.stream.deployment import wait_until
from tests.stream.pages import page


def refusal(deployment, *options, status=1):
    result = deployment.run("worker", *options, timeout=90)
    assert result.returncode == status, result.stderr
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


def last_words(worker):
    assert worker.wait(90) == 1
    assert "Traceback" not in worker.log
    return worker.log.splitlines()[-1]


@pytest.fixture
def worker(deployment):
    """The only worker of a deployment with one partition, which has applied two pages."""
    process = deployment.worker("--method", "spc-cos", "--partitions", 1)
    deployment.send([page(1), page(2)])
    deployment.settle()
    return process


@pytest.mark.parametrize(
    ("flag", "address", "words"),
    [
        ("--redis", "redis://:hush-hush@127.0.0.1:{}/0", "Cannot reach Redis"),
        ("--kafka", "127.0.0.1:{}", "Cannot reach Kafka"),
    ],
)
def test_a_server_that_cannot_be_reached_is_named(deployment, flag, address, words):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        line = refusal(deployment, flag, address.format(port))
    assert words in line
    assert str(port) in line
    assert "hush" not in line


def test_a_compacted_topic_is_refused(deployment):
    name = deployment.settings.topic("documents")
    wanted = {name: {"configs": {"cleanup.policy": "compact"}}}
    deployment.admin.create_topics(wanted, wait_for_metadata=True)
    assert f"{name} is compacted" in refusal(deployment)


def test_the_first_worker_fixes_what_later_ones_must_agree_with(deployment, tmp_path):
    deployment.work(method="spc-cos", partitions=1)
    assert "method is spc-cos, not plsa" in refusal(deployment, "--method", "plsa", status=2)
    settings = tmp_path / "settings.toml"
    settings.write_text("[spc]\ncosine_threshold = 0.987\n")
    assert "other settings" in refusal(deployment, "--settings", settings, status=2)

    prefix = deployment.settings.prefix
    deployment.redis.set(deployment_key(prefix), orjson.dumps({"format": 4, "novelty": True}))
    before = {key: deployment.redis.dump(key) for key in deployment.redis_keys()}
    assert "has format 4" in refusal(deployment)
    assert {key: deployment.redis.dump(key) for key in deployment.redis_keys()} == before


def test_a_work_topic_that_gains_partitions_is_refused(deployment):
    running = deployment.loop(partitions=1)
    deployment.admin.create_partitions({deployment.settings.topic("work"): 3})
    wait_until(lambda: deployment.topic("work").partitions == 3)
    with pytest.raises(Failure, match="now has 3 partitions, not 1"):
        running.monitor.check_agreement()
    assert "now has 3 partitions, not 1" in refusal(deployment)


def test_an_emptied_redis_is_named_even_by_an_idle_worker(deployment, worker):
    deployment.empty_redis()
    assert "Redis has been emptied" in last_words(worker)
    assert "Redis has been emptied" in refusal(deployment)


def test_a_redis_that_has_lost_writes_is_named(deployment, worker):
    redis = deployment.redis
    earlier = {key: redis.dump(key) for key in deployment.redis_keys()}
    deployment.send([page(3)])
    deployment.settle()
    for key, value in earlier.items():
        redis.restore(key, 0, value, replace=True)
    deployment.send([page(4)])
    assert "Redis has fallen behind Kafka" in last_words(worker)
    assert "up to offset 2, and Kafka is at 3" in refusal(deployment)
    assert deployment.store.directory.totals().documents == 2


def test_a_loss_that_the_committed_offsets_miss_is_named(deployment):
    deployment.send([page(1)])
    deployment.work(partitions=1)
    earlier = {key: deployment.redis.dump(key) for key in deployment.redis_keys()}
    deployment.send([page(2)])
    deployment.loop().catch_up(commit=False)
    for key, value in earlier.items():
        deployment.redis.restore(key, 0, value, replace=True)
    assert "lacks the published version 2" in refusal(deployment)
    for command in ("status", "check"):
        assert "Redis has lost writes" in deployment.run(command).stdout


def test_a_kafka_that_has_lost_messages_is_named(deployment):
    deployment.work(partitions=1)
    deployment.send([page(1), page(2)])
    progress = deployment.store.keys.of_partition(0, "progress")
    deployment.redis.hset(progress, "source:0", 6)
    assert "documents ends at offset 2, and was applied up to 7" in refusal(deployment)


def test_a_recreated_topic_is_named(deployment, worker):
    name = deployment.settings.topic("documents")
    deployment.admin.delete_topics([name])
    assert f"{name} has been deleted or recreated" in last_words(worker)
    result = deployment.run("worker", timeout=90)
    assert result.returncode == 1
    assert f"{name} has been deleted or recreated" in result.stderr
