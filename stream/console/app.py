"""The web application: the page, its files, the API, and one shape for every error."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from namedis.errors import Rejected
from namedis.text.folding import well_formed
from stream.console import api, correcting, deciding, watching
from stream.console.backend import Backend, ErrorBody
from stream.console.guard import Guard
from stream.errors import Failure, WrongUsage
from stream.inspection.catalog import DocumentGone, InTheWay, NotFound
from stream.servers.redis import ERRORS, redis_failure

_STATIC = Path(__file__).with_name("static")


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The core's `Reason` is called `Link` here, and JSON has null for an infinite number."""
        described = orjson.dumps(super().openapi()).replace(b'/Reason"', b'/Link"')
        schema: dict[str, Any] = orjson.loads(described)
        shapes = schema["components"]["schemas"]
        shapes["Link"] = shapes.pop("Reason") | {"title": "Link"}
        for shape in (shapes["Link"], shapes["Comparison"]):
            shape["required"] = list(shape["properties"])
            for field in map(shape["properties"].get, ("score", "threshold")):
                field["anyOf"] = [{"type": field.pop("type")}, {"type": "null"}]
        return schema


def create_app(backend: Backend, token: str) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = _Application(
        title="namedis console",
        version=version("namedis"),
        description="Times are milliseconds since 1970.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    app.middleware("http")(Guard(token))
    for routes in (api, correcting, deciding, watching):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in (Failure, Rejected, RequestValidationError, *ERRORS):
        app.add_exception_handler(kind, _explain)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/healthz")
    async def alive() -> str:
        """For probes: the console serves. It says nothing of the deployment."""
        return "ok"

    return app


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, ERRORS):
        error = redis_failure(request.app.state.backend.settings, error)
    status, body = 503, ErrorBody(str(error))
    if isinstance(error, NotFound):
        is_gone = isinstance(error, DocumentGone)
        status, body = 404, ErrorBody(error.message, error.suggestions, is_gone)
    elif isinstance(error, InTheWay):
        status = 409
        body = replace(body, judgements=error.judgements, forestalled=error.forestalled)
    elif isinstance(error, Rejected):
        status = 409
    elif isinstance(error, WrongUsage):
        status = 422
    elif isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        status, body = 422, ErrorBody(" ".join(faults))
    text = orjson.dumps(replace(body, detail=well_formed(body.detail)))
    return Response(text, status, media_type="application/json")
