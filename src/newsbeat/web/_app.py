"""Puts the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from starlette.types import ASGIApp

from newsbeat._version import __version__
from newsbeat.web import _api, _feed, _healthz, _metrics, pages
from newsbeat.web._aliases import Aliases
from newsbeat.web._context import Context
from newsbeat.web._errors import explain_errors
from newsbeat.web._guard import Guard

_MOST_THREADS = 6  # they share the interpreter with the collector, so further requests wait


class _GuardedApp(FastAPI):
    def build_middleware_stack(self) -> ASGIApp:
        """Middleware that is added in the usual way would not see the answer to a fault."""
        context = self.state.context
        return Guard(Aliases(super().build_middleware_stack(), context), context.listening)


def create_app(context: Context) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    app = _GuardedApp(
        title="newsbeat",
        summary="Reads the archive. Nothing here changes it.",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_with_few_threads,
    )
    app.state.context, app.state.metrics = context, _metrics.Metrics(context)
    app.state.pages = pages.Shared()
    # This only describes the token. The guard asks for it.
    token = [Depends(HTTPBearer(auto_error=False))] if context.listening.token else []
    for router in (_api.router, _feed.router, _metrics.router):
        app.include_router(router, dependencies=token)
    app.include_router(_healthz.router)
    app.include_router(pages.router, include_in_schema=False)
    explain_errors(app)
    return app


@asynccontextmanager
async def _with_few_threads(_: FastAPI) -> AsyncIterator[None]:
    current_default_thread_limiter().total_tokens = _MOST_THREADS
    yield
