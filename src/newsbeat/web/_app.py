"""Puts the routes together, and turns each failure into an answer: JSON for programs, a page for people."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.routing import Match
from starlette.types import ASGIApp, Scope

from newsbeat._version import __version__
from newsbeat.errors import (
    ConflictError,
    IndexNotReadyError,
    NewsbeatError,
    NoArticleError,
    SettingsError,
    StoreError,
    UsageError,
)
from newsbeat.urls.redaction import redacted
from newsbeat.web import _feed, _monitoring, pages
from newsbeat.web._context import Context
from newsbeat.web._requests import Json, is_for_programs
from newsbeat.web.access import _signing_in
from newsbeat.web.access._aliases import Aliases
from newsbeat.web.access._guard import Guard
from newsbeat.web.access._refusals import RefusedError, refusal_response
from newsbeat.web.actions._downloads import Downloads
from newsbeat.web.api import (
    _adding,
    _archive,
    _channels,
    _coverage,
    _export,
    _imports,
    _picking,
    _rules,
    _sites,
    _tasks,
    _watch_actions,
    _watches,
)

_MOST_THREADS = 6  # they share the interpreter with the collector, so further requests wait


class _GuardedApp(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Middleware that is added in the usual way would not see the answer to a fault."""
        context = self.state.context
        return Guard(Aliases(super().build_middleware_stack(), context), context, self._has_route)

    def _has_route(self, scope: Scope) -> bool:
        return any(route.matches(dict(scope))[0] is Match.FULL for route in self.router.routes)


def create_app(context: Context) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    app = _GuardedApp(
        title="newsbeat",
        summary="Any GET reads. Any other method changes something, and needs the owner's key as its bearer token.",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_with_few_threads,
    )
    app.state.context, app.state.metrics = context, _monitoring.Metrics(context)
    app.state.owners_downloads, app.state.readers_downloads = Downloads(), Downloads()
    # This only describes the token. The guard asks for it.
    token = [Depends(HTTPBearer(auto_error=False))] if context.listening.token else []
    for router in (
        _archive.router,
        _sites.router,
        _adding.router,
        _coverage.router,
        _export.router,
        _feed.router,
        _watches.router,
        _rules.router,
        _imports.router,
        _watch_actions.router,
        _channels.router,
        _picking.router,
        _tasks.router,
        _monitoring.metrics_router,
    ):
        app.include_router(router, dependencies=token)
    app.include_router(_monitoring.health_router)
    app.include_router(_signing_in.router, include_in_schema=False)
    pages.add_pages(app)
    _explain_errors(app)
    return app


@asynccontextmanager
async def _with_few_threads(_: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = _MOST_THREADS
    yield


def _explain_errors(app: FastAPI) -> None:
    for kind in (NewsbeatError, RefusedError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, RefusedError):
        return refusal_response(request, error.refusal)
    status, message = _status_and_message(request, error)
    message = redacted(message)
    response = (
        Json({"error": message}, status) if is_for_programs(request) else pages.error_page(request, status, message)
    )
    if isinstance(error, IndexNotReadyError):
        response.headers["Retry-After"] = "10"
    return response


def _status_and_message(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            hint = " The API is described at /openapi.json." * request.url.path.startswith(("/api", "/docs"))
            return 404, f"There is nothing at this address.{hint}"
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 400, " ".join(f"{_field_at(each['loc'])}: {each['msg']}." for each in error.errors())
        case ConflictError():
            return 409, str(error)
        case SettingsError():  # a file is broken or read-only. A program that only reads should try again.
            return 503 if request.method == "GET" and is_for_programs(request) else 409, str(error)
        case NoArticleError():
            return 404, str(error)
        case StoreError():
            return 503, str(error)
        case UsageError():
            return 400, str(error)
        case NewsbeatError():
            return 500, str(error)
    logging.getLogger(__name__).error("A request for %r failed.", request.url.path, exc_info=error)
    return 500, "This is a fault in newsbeat. Its log has the details."


def _field_at(location: Sequence[int | str]) -> str:
    """The innermost name. A position in a list would not tell which list."""
    return next(step for step in reversed(location) if isinstance(step, str))
