"""Whether newsbeat itself works. A site in trouble is no reason to fail: a restart would not help it."""

import asyncio

from fastapi import APIRouter, Request, Response

from newsbeat.errors import NewsbeatError
from newsbeat.web._admission import has_token
from newsbeat.web._context import Context
from newsbeat.web._json import Json
from newsbeat.web._requests import WithContext
from newsbeat.web._schema import Health

_PATIENCE = 5.0

router = APIRouter()


@router.get("/healthz", response_model=Health, responses={503: {"model": Health, "description": "It does not work"}})
async def check_health(request: Request, context: WithContext) -> Response:
    """Fails when the schedule has stalled or the store cannot be read. It needs no token."""
    outage = context.schedule.outage if context.schedule else None
    unwritable = outage.cause if outage and outage.lasting else None
    problems = [each for each in (context.stall, await _store_problem(context) or unwritable) if each]
    told = problems if has_token(request, context.listening) else []
    return Json({"status": "failing" if problems else "ok", "problems": told}, 503 if problems else 200)


async def _store_problem(context: Context) -> str | None:
    def read() -> None:
        with context.store() as store:
            store.articles.get("")

    try:
        # Not in the threads of the other routes, where it would wait behind slow searches.
        await asyncio.wait_for(asyncio.to_thread(read), _PATIENCE)
    except TimeoutError:
        return f"The store has not answered within {_PATIENCE:g} seconds."
    except NewsbeatError as error:
        return str(error)
    return None
