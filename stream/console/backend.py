"""The console's connections: it reads from Redis, and sends commands to Kafka."""

import threading
import time
from collections.abc import Sequence

import orjson

from stream.errors import Failure, WrongUsage
from stream.inspection.catalog import Catalog
from stream.inspection.health import Status, status
from stream.messages.decoding import Record
from stream.messages.sending import send_commands
from stream.servers.redis import connect_redis, redis_failures
from stream.settings import ServerSettings
from stream.store.deployment import read_deployment
from stream.store.reader import Store

_STATUS_SECONDS = 2
_REDIS_SECONDS = 4
_SENDING_SECONDS = 15


class Backend:
    """Outlasts outages, and may start before the first worker or run through a rebuild."""

    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self._client = connect_redis(settings, timeout=_REDIS_SECONDS)
        self._catalog: Catalog | None = None
        self._status: tuple[float, Status] | None = None
        self._status_lock = threading.Lock()

    def catalog(self) -> Catalog:
        """The names of the deployment as it is now."""
        prefix, known = self.settings.prefix, self._catalog
        with redis_failures(self.settings):
            deployment = read_deployment(self._client, prefix)
        if deployment is None:
            raise Failure(
                f"There is no deployment with the prefix {prefix} yet. "
                "The first `namedis worker` creates it."
            )
        if known is None or known.store.deployment != deployment:
            known = self._catalog = Catalog(self.settings, Store(self._client, prefix, deployment))
        return known

    def status(self) -> Status:
        """However many pages are open, Kafka is asked once in a while."""
        with self._status_lock:
            if self._status is None or time.monotonic() > self._status[0]:
                found = status(self.settings, lambda: self.catalog().store)
                self._status = (time.monotonic() + _STATUS_SECONDS, found)
            return self._status[1]

    def send(self, commands: Sequence[Record]) -> None:
        """Return when Kafka has the commands, in order."""
        try:
            orjson.dumps(commands)
        except orjson.JSONEncodeError:
            raise WrongUsage("The text holds half of a surrogate pair.") from None
        send_commands(self.settings, commands, _SENDING_SECONDS)
