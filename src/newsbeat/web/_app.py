"""Puts the routes together."""

from fastapi import FastAPI

from newsbeat._version import __version__
from newsbeat.web import pages
from newsbeat.web._context import Context
from newsbeat.web._errors import explain_errors


def create_app(context: Context) -> FastAPI:
    # FastAPI's own pages of documentation load their scripts from elsewhere.
    app = FastAPI(title="newsbeat", version=__version__, docs_url=None, redoc_url=None)
    app.state.context = context
    app.include_router(pages.router, include_in_schema=False)
    explain_errors(app)
    return app
