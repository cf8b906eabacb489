"""What the API's routes share: their parameters, the token, and the shape of an error."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from fastapi.security import HTTPBearer

from stream.console.backend import Backend
from stream.inspection import views
from stream.inspection.catalog import Catalog


@dataclass(frozen=True)
class Problem(views.View):
    """Why there is no answer."""

    detail: str
    suggestions: tuple[str, ...] = ()
    """For an unknown name, those that are like it."""


def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


def _catalog(request: Request) -> Catalog:
    return _backend(request).catalog()


def problems(**meanings: str) -> dict[int | str, dict[str, Any]]:
    """Describe error statuses, given as `_404="meaning"`."""
    return {code[1:]: {"model": Problem, "description": text} for code, text in meanings.items()}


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
