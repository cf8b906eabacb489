import argparse

import pytest

from stream.cli.options.servers import add_server_options, server_settings
from stream.errors import WrongUsage
from stream.settings import ServerSettings


def test_a_flag_wins_over_its_variable(monkeypatch):
    monkeypatch.setenv("NAMEDIS_PREFIX", "from-variable")
    monkeypatch.setenv("NAMEDIS_KAFKA", "one:1, [::1]:2")
    parser = argparse.ArgumentParser()
    add_server_options(parser)
    settings = server_settings(parser.parse_args(["--prefix", "from-flag"]))
    assert (settings.topic("work"), settings.brokers) == ("from-flag.work", ["one:1", "[::1]:2"])
    assert ServerSettings.from_environment(settings.environment()) == settings


def test_no_secret_is_shown():
    settings = ServerSettings(
        redis="rediss://user:hush@host:1/0?password=hush",
        redis_password="hush",
        kafka_sasl="PLAIN",
        kafka_username="user",
        kafka_password="hush",
    )
    assert settings.redis_address == "rediss://host:1/0"
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    "given",
    [
        {"redis": "redis://:hush/hush@host:1/0"},
        {"redis": "redis://user:12#hush@host:1/0"},
        {"redis": "redis://user:12?hush@host:1/0"},
        {"redis": "hush@host:6379"},
        {"kafka": "user:hush@host:9092"},
        {"kafka_password": "hush"},
        {"kafka_tls": "perhaps"},
        {"redis_ca": "authority.pem"},
        {"prefix": "a{b}"},
    ],
)
def test_a_setting_that_cannot_work_is_refused_without_being_quoted(given):
    with pytest.raises(WrongUsage) as refusal:
        ServerSettings.from_environment({}, **given)
    assert "hush" not in str(refusal.value)
