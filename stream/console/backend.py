"""What the API's routes share: the connections, the parameters and the shape of an error."""

import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer

from stream.errors import Failure, WrongUsage
from stream.inspection import views
from stream.inspection.catalog import Catalog
from stream.inspection.health import Status, status
from stream.messages.decoding import Record
from stream.messages.sending import send_commands
from stream.servers.redis import connect_redis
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
        deployment = read_deployment(self._client, prefix)
        if deployment is None:
            raise Failure(
                f"There is no deployment with the prefix {prefix} yet. "
                "The first `namedis worker` creates it."
            )
        if known is None or known.store.deployment != deployment:
            known = self._catalog = Catalog(Store(self._client, prefix, deployment))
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


@dataclass(frozen=True)
class ErrorBody(views.View):
    """Why there is no answer."""

    detail: str
    suggestions: tuple[str, ...] = ()
    """For an unknown name, those that are like it."""
    document_gone: bool = False
    """What is unknown is a document."""
    judgements: tuple[views.AnyJudged, ...] = ()
    """For a contradiction, the judgements in the way."""
    forestalled: bool = False
    """A colleague has spoken since the sender looked. Without `replaces` it would be overruled."""


def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


def _catalog(request: Request) -> Catalog:
    return _backend(request).catalog()


def problems(**meanings: str) -> dict[int | str, dict[str, Any]]:
    """Describe error statuses, given as `_404="meaning"`."""
    return {code[1:]: {"model": ErrorBody, "description": text} for code, text in meanings.items()}


Servers = Annotated[Backend, Depends(_backend)]
Names = Annotated[Catalog, Depends(_catalog)]
Name = Annotated[str, Query(description="In any spelling that has the same normal form.")]
Limit = Annotated[int, Query(ge=0, le=200)]
Offset = Annotated[int, Query(ge=0, le=10**9)]


def api_router() -> APIRouter:
    return APIRouter(
        prefix="/api",
        # This only describes the token. The guard checks it, before a request gets here.
        dependencies=[Depends(HTTPBearer(auto_error=False, description="NAMEDIS_CONSOLE_TOKEN"))],
        responses=problems(
            _401="The token is missing or wrong.",
            _403="The request is for another host, or from another site.",
            _404="There is no such name, cluster or document.",
            _422="A parameter is missing or invalid.",
            _503="Redis or Kafka cannot be reached, or there is no deployment.",
        ),
    )
