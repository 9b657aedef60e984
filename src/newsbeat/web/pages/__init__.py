"""The dashboard's pages."""

from fastapi import APIRouter

from newsbeat.web.pages import _article, _bench, _overview, _search, _site, _static
from newsbeat.web.pages._rendering import error_page
from newsbeat.web.pages._shared import Shared

__all__ = ["Shared", "error_page", "router"]

router = APIRouter()
for _page in (_overview, _site, _search, _article, _bench, _static):
    router.include_router(_page.router)
