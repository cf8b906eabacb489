"""The flags that say where the servers are."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from stream.servers.redis import ERRORS, redis_failure
from stream.settings import MECHANISMS, ServerSettings
from stream.store.reader import Store

# Passwords have no flag, because any user of a host can read a command line.
_OPTIONS = {
    "kafka": ("HOSTS", "bootstrap servers, separated by commas; default localhost:9092"),
    "redis": (
        "URL",
        "rediss:// for TLS; a cluster's node, or Sentinels and ?sentinel=SERVICE; "
        "default redis://localhost:6379/0",
    ),
    "prefix": ("PREFIX", "prefix of every topic, group and key; default namedis"),
    "documents_topic": ("TOPIC", "a crawler's own topic, in place of PREFIX.documents"),
    "kafka_sasl": ("MECHANISM", f"log in to Kafka by {', '.join(MECHANISMS)}"),
    "kafka_username": ("USER", "the SASL user, whose password is in NAMEDIS_KAFKA_PASSWORD"),
    "kafka_ca": ("FILE", "authorities to trust for Kafka; turns TLS on"),
    "kafka_cert": ("FILE", "client certificate and key for Kafka; turns TLS on"),
    "redis_ca": ("FILE", "authorities to trust for a rediss:// URL"),
}


def add_server_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `server_settings` reads."""
    group = parser.add_argument_group("servers", "Each is also a variable: --kafka, NAMEDIS_KAFKA.")
    for name, (metavar, meaning) in _OPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=meaning)
    group.add_argument("--kafka-tls", action="store_true", default=None, help="use TLS for Kafka")
    parser.set_defaults(failures=_redis_failures)


def server_settings(arguments: argparse.Namespace) -> ServerSettings:
    """The flags, and the variables for the rest."""
    given = {name: getattr(arguments, name) for name in (*_OPTIONS, "kafka_tls")}
    return ServerSettings.from_environment(**{k: v for k, v in given.items() if v is not None})


def open_store(arguments: argparse.Namespace) -> Store:
    return Store.open(server_settings(arguments))


@contextmanager
def _redis_failures(arguments: argparse.Namespace) -> Iterator[None]:
    try:
        yield
    except ERRORS as error:
        raise redis_failure(server_settings(arguments), error) from None


def add_view_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_server_options(parser)
