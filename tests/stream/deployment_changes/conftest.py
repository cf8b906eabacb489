from tests.stream.recovery.conftest import site

__all__ = ["site"]
