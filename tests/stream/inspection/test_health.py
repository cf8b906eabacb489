"""`status` on a Redis of its own, which can be made unsafe, full, forgetful and absent."""

import socket

import orjson
import pytest

from stream.cli.main import main
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment
from tests.stream.inspection.pages import namesakes

PASSWORD = "hush-hush-4711"


@pytest.fixture(scope="module")
def stopped(servers, tmp_path_factory):
    """A deployment whose worker has left, with six messages waiting."""
    with throwaway_stack() as stack:
        stack.redis.start()
        own = Servers(servers.kafka, stack.redis.url())
        with Deployment(own, tmp_path_factory.mktemp("logs")) as deployment:
            deployment.send(namesakes())
            deployment.work(method="spc-cos", partitions=1)
            deployment.send(namesakes("Wanda Waiting"))
            yield deployment


@pytest.fixture
def configure(stopped):
    """Changes a setting of Redis for one test."""
    before = {}

    def change(setting, value):
        before.update(stopped.redis.config_get(setting) | before)
        stopped.redis.config_set(setting, value)

    yield change
    for setting, value in before.items():
        stopped.redis.config_set(setting, value)


@pytest.fixture
def namedis(stopped, capsys, monkeypatch):
    for variable, value in stopped.settings.environment().items():
        monkeypatch.setenv(variable, value)
    return lambda *words: (main(words), "".join(capsys.readouterr()))


@pytest.fixture
def unhealthy(namedis):
    def look(*options):
        status, printed = namedis("status", "--json", *options)
        assert status == 1
        return orjson.loads(printed)

    return look


def test_without_a_worker_it_is_unhealthy_and_shows_what_waits(unhealthy):
    found = unhealthy()
    assert found["problems"] == ["No worker is running. Start one with `namedis worker`."]
    due, replicas, retention = found["warnings"]
    assert due == "Names are due for a refit, and no `namedis refit` is running."
    assert "One replica" in replicas and "rules out a full rebuild" in retention
    assert found["lag"] == {"read": 6, "assign": 0, "publish": 0}


@pytest.mark.parametrize(
    ("setting", "value"),
    [("maxmemory-policy", "allkeys-lru"), ("appendfsync", "everysec"), ("appendonly", "no")],
)
def test_an_unsafe_setting_is_named(unhealthy, configure, setting, value):
    configure(setting, value)
    (warning,) = unhealthy()["redis"]["unsafe"]
    assert f"{setting} {value}" in warning


def test_a_full_redis_is_a_problem_and_can_still_be_read(unhealthy, configure, namedis):
    configure("maxmemory", 1000)
    (problem,) = unhealthy()["problems"]
    assert "maxmemory" in problem
    assert namedis("show", "maria novak")[0] == 0


def test_a_redis_that_lost_writes_is_named(unhealthy, stopped):
    key = stopped.store.keys.of_partition(0, "progress")
    stopped.redis.hincrby(key, "offset", -1)
    found = unhealthy()
    stopped.redis.hincrby(key, "offset", 1)
    assert found["problems"][0].startswith("Redis has lost writes of work partition 0.")


def test_without_kafka_it_still_shows_what_redis_holds(unhealthy, monkeypatch):
    monkeypatch.setattr("stream.inspection.health._PATIENCE_MS", 300)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        found = unhealthy("--kafka", f"127.0.0.1:{deaf.getsockname()[1]}")
    assert "Kafka at 127.0.0.1" in found["problems"][0]
    assert (found["lag"], found["totals"]["documents"]) == (None, 6)


def test_an_emptied_redis_is_told_to_be_restored(unhealthy, stopped):
    (problem,) = unhealthy("--redis", stopped.settings.redis.replace("/0", "/1"))["problems"]
    assert "has been emptied" in problem and "namedis restore" in problem


def test_an_unknown_prefix_is_named(unhealthy):
    assert "no deployment with the prefix other" in unhealthy("--prefix", "other")["problems"][0]


def test_no_password_is_shown_whether_right_or_wrong(stopped, namedis):
    stopped.redis.execute_command("ACL SETUSER ana on ~* &* +@all -config", f">{PASSWORD}")
    for password, expected in ((PASSWORD, "does not tell"), (f"{PASSWORD}x", "refused the login")):
        url = stopped.settings.redis.replace("//", f"//ana:{password}@")
        for options in ([], ["--json"]):
            _, printed = namedis("status", "--redis", url, *options)
            assert expected in printed
            assert PASSWORD not in printed


def test_no_command_walks_the_store(stopped, namedis):
    stopped.redis.config_resetstat()
    namedis("status")
    for words in (["names"], ["names", "nov"], ["show", "maria novak"]):
        assert namedis(*words)[0] == 0
    assert namedis("why", "maria novak", "cello0")[0] == 0
    used = {name.removeprefix("cmdstat_") for name in stopped.redis.info("commandstats")}
    assert "hgetall" in used
    assert not used & {"keys", "scan", "zscan", "sscan"}
