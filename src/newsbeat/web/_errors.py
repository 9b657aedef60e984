"""Turns each failure into an answer that names its cause: JSON for programs, a page for people."""

import logging

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from newsbeat.errors import NewsbeatError, NoArticleError, StoreError, UsageError
from newsbeat.urls.redaction import redacted
from newsbeat.web import pages
from newsbeat.web._json import Json

_FOR_PROGRAMS = ("/api/", "/openapi.json", "/feed.atom", "/metrics", "/healthz")


def explain_errors(app: FastAPI) -> None:
    for kind in (NewsbeatError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    status, message = _explained(request, error)
    message = redacted(message)
    if request.url.path.startswith(_FOR_PROGRAMS):
        return Json({"error": message}, status)
    return pages.error_page(request, status, message)


def _explained(request: Request, error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException(status_code=404, detail="Not Found"):
            hint = " The API is described at /openapi.json." * request.url.path.startswith(("/api", "/docs"))
            return 404, f"There is nothing at this address.{hint}"
        case HTTPException():
            return error.status_code, error.detail
        case RequestValidationError():
            return 400, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors())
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
