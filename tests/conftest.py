"""What every test may ask for: real servers, and the labelled corpora."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import Servers, provide_servers

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure(config: pytest.Config) -> None:
    """Keep the settings of a developer's own deployment away from the commands under test.

    Processes that run tests side by side get one pair of servers, as even an idle broker is busy.
    """
    for variable in list(os.environ):
        for_tests = variable.startswith(("NAMEDIS_TEST_", "NAMEDIS_CORPORA"))
        if variable.startswith("NAMEDIS_") and not for_tests:
            del os.environ[variable]
    if config.getoption("numprocesses", None):
        config.add_cleanup((stack := ExitStack()).close)
        shared = stack.enter_context(provide_servers())
        os.environ.update(NAMEDIS_TEST_KAFKA=shared.kafka, NAMEDIS_TEST_REDIS=shared.redis)


@pytest.fixture(scope="session")
def servers() -> Iterator[Servers]:
    """A Kafka and a Redis that all tests share, each under a prefix of its own."""
    with provide_servers() as running:
        yield running


@pytest.fixture(scope="session")
def corpora() -> Path:
    """The folder of labelled corpora, which are about real people and so are not bundled."""
    folder = os.environ.get("NAMEDIS_CORPORA")
    if not folder:
        pytest.skip("needs the labelled corpora: set NAMEDIS_CORPORA to their folder")
    if not Path(folder).is_dir():
        pytest.fail(f"NAMEDIS_CORPORA is {folder}, which is not a folder")
    return Path(folder)
