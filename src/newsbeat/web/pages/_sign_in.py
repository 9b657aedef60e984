"""The page that tells a reader how the owner signs in."""

from fastapi import APIRouter, Request, Response

from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render

router = APIRouter()


@router.get("/sign-in")
def how_to_sign_in(request: Request) -> Response:
    if visitor_of(request).is_owner:
        return see_other(request, "/", "You are signed in as the owner.")
    return render(request, "sign_in", origin=str(request.base_url))
