"""Signs the owner's browser in and out, and keeps readers from what is for the owner alone."""

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import RedirectResponse

from newsbeat.web._requests import WithContext
from newsbeat.web.access._owner import SIGN_IN_LASTS
from newsbeat.web.access._refusals import Refusal, RefusedError
from newsbeat.web.access._visitor import Visitor, cookie_name, visitor_of

router = APIRouter()


async def _require_owner(request: Request) -> None:
    if not visitor_of(request).is_owner:
        raise RefusedError(Refusal.NOT_FOR_READERS)


# For a GET. The guard asks for the owner wherever the method is another.
OWNER_ONLY = [Depends(_require_owner)]


@router.get("/sign-in/{code}")
def sign_in(code: str, request: Request, context: WithContext) -> Response:
    # A browser that loads ahead of its user, or a checker of links, must not use the link up.
    if request.state.is_head or "prefetch" in request.headers.get("sec-purpose", ""):
        raise RefusedError(Refusal.BAD_LINK)
    cookie = context.owner.sign_in(code, context.clock.now())
    if not cookie and visitor_of(request) is not Visitor.SIGNED_IN:
        raise RefusedError(Refusal.BAD_LINK)
    response = RedirectResponse("/", 303, {"Cache-Control": "no-store"})
    if cookie:
        # "Lax", so that a link in an alert opens signed in. The guard refuses the changes that it lets through.
        seconds, secure = int(SIGN_IN_LASTS.total_seconds()), request.url.scheme == "https"
        response.set_cookie(cookie_name(context), cookie, seconds, secure=secure, httponly=True, samesite="lax")
    return response


@router.post("/sign-out")
def sign_out(request: Request, context: WithContext) -> Response:
    context.owner.sign_out(request.cookies.get(cookie_name(context), ""), context.clock.now())
    response = RedirectResponse("/", 303)
    response.delete_cookie(cookie_name(context))
    return response
