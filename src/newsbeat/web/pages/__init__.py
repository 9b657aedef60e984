"""The dashboard's pages."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

__all__ = ["error_page", "router"]

router = APIRouter()


def error_page(request: Request, status: int, message: str) -> Response:
    return PlainTextResponse(message, status)
