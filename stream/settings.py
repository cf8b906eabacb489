"""Where the servers are, and how to log in to them."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self
from urllib.parse import urlsplit

from stream.errors import WrongUsage

MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512")


@dataclass(frozen=True, slots=True)
class ServerSettings:
    """Each field is also the variable NAMEDIS_<FIELD>."""

    kafka: str = "localhost:9092"
    redis: str = field(default="redis://localhost:6379/0", repr=False)
    prefix: str = "namedis"
    documents_topic: str = ""
    kafka_sasl: str = ""
    kafka_username: str = ""
    kafka_password: str = field(default="", repr=False)
    kafka_tls: bool = False
    kafka_ca: str = ""
    kafka_cert: str = ""
    redis_password: str = field(default="", repr=False)
    redis_ca: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9._-]{1,200}", self.prefix):
            raise WrongUsage("The prefix takes up to 200 letters, digits, '.', '_' and '-'.")
        if not re.fullmatch(r"[A-Za-z0-9._-]{0,249}", self.documents_topic):
            raise WrongUsage("A topic's name takes up to 249 letters, digits, '.', '_' and '-'.")
        if not all(re.fullmatch(r"([\w.-]+|\[[\w:.]+\])(:\d+)?", host) for host in self.brokers):
            raise WrongUsage("NAMEDIS_KAFKA (--kafka) must look like host:9092,other:9092.")
        if self.kafka_sasl and self.kafka_sasl not in MECHANISMS:
            raise WrongUsage(f"The SASL mechanism must be one of {', '.join(MECHANISMS)}.")
        login = (self.kafka_sasl, self.kafka_username, self.kafka_password)
        if any(login) and not all(login):
            raise WrongUsage(
                "To log in to Kafka, set all of NAMEDIS_KAFKA_SASL, NAMEDIS_KAFKA_USERNAME "
                "and NAMEDIS_KAFKA_PASSWORD."
            )
        _check_redis_url(self.redis)
        if self.redis_ca and not self.redis.startswith("rediss:"):
            raise WrongUsage("NAMEDIS_REDIS_CA (--redis-ca) needs a rediss:// URL.")

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ, **given: Any) -> Self:
        """Read the variables. What is `given` wins."""
        found = {each.name: environment.get(_variable(each.name)) for each in fields(cls)}
        values: dict[str, Any] = {name: value for name, value in found.items() if value} | given
        values["kafka_tls"] = switch("NAMEDIS_KAFKA_TLS", str(values.get("kafka_tls", "")))
        values["kafka_sasl"] = values.get("kafka_sasl", "").upper()
        return cls(**values)

    def environment(self) -> dict[str, str]:
        """The variables that give another process these settings, secrets included."""
        return {_variable(each.name): str(getattr(self, each.name)) for each in fields(self)}

    @property
    def brokers(self) -> list[str]:
        return [host.strip() for host in self.kafka.split(",")]

    @property
    def redis_address(self) -> str:
        """The Redis URL without user, password or query: safe to show."""
        url = urlsplit(self.redis)
        return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"

    @property
    def group(self) -> str:
        """The workers' consumer group."""
        return f"{self.prefix}.workers"

    def topic(self, kind: str) -> str:
        """The full name of `documents`, `work`, `clusters` or `rejected`."""
        return (kind == "documents" and self.documents_topic) or f"{self.prefix}.{kind}"


def switch(variable: str, text: str) -> bool:
    """Read a variable that is on or off."""
    if text.lower() in ("1", "true", "yes", "on"):
        return True
    if text.lower() in ("", "0", "false", "no", "off"):
        return False
    raise WrongUsage(f"{variable} must be true or false.")


def _variable(name: str) -> str:
    return f"NAMEDIS_{name.upper()}"


def _check_redis_url(text: str) -> None:
    # An unescaped password spills into the port or the path, so the message quotes nothing.
    wrong = WrongUsage(
        "NAMEDIS_REDIS (--redis) must look like redis://host:6379/0 or rediss://host:6379/0. "
        "Percent-encode a password in it, or put it in NAMEDIS_REDIS_PASSWORD."
    )
    try:
        url = urlsplit(text)
        hosts = url.netloc.rpartition("@")[2]
        for host in hosts.split(",") if "sentinel=" in url.query else [hosts]:
            _ = urlsplit(f"//{host}").port
    except ValueError:
        raise wrong from None
    over_tcp = url.scheme in ("redis", "rediss") and re.fullmatch(r"(/\d*)?", url.path)
    if not (over_tcp or url.scheme == "unix") or "@" in url.query + url.fragment:
        raise wrong
