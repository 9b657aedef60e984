"""The forms that apply, undo and re-extract, and the page on which that is followed."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Request, Response
from starlette.datastructures import ImmutableMultiDict

from newsbeat.errors import ConflictError, UsageError
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web._tasks import Task
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions.rules._changes import apply_rule, reextract_site, undo_learnt, undo_rule
from newsbeat.web.actions.rules._site_rules import KIND, Draft, site_rules
from newsbeat.web.api._tasks import known_task
from newsbeat.web.pages._formats import link, site_path
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.bench._page import Given, bench_page, drop_in, keys_in

_QUICK = 1.0  # seconds; work that takes less is answered with its result

router = APIRouter(prefix="/sites/{name}")

_Flag = Annotated[bool, Form()]
_Count = Annotated[int, Form(ge=0)]
_Moment = Annotated[datetime | None, Form()]


async def _texts_sent(request: Request) -> list[tuple[str, str]]:
    return [(key, value) for key, value in (await request.form()).multi_items() if isinstance(value, str)]


@router.get("/reextract")
def reextraction_page(name: str, context: WithContext, request: Request, task: str = "") -> Response:
    """Of the task that the address names, else of the site's latest."""
    named, latest = context.tasks.get(task), context.tasks.latest(KIND, name)
    shown = named if named and (named.kind, named.subject) == (KIND, name) else latest
    state = shown.to_dict() if shown and visitor_of(request).is_owner else None
    with context.store() as store:
        rules = site_rules(name, context, store)
    return render(
        request, "bench/reextract", rules=rules, task=state, is_latest=shown is latest, now=context.clock.now()
    )


@router.post("/reextract")
def reextract_form(
    name: str, context: WithContext, request: Request, may_lose: _Count = 0, dry_run: _Flag = False
) -> Response:
    return _follow(reextract_site(context, name, may_lose=may_lose, dry_run=dry_run), context, request)


@router.post("/reextract/stop")
def stop_form(name: str, task: Annotated[str, Form()], context: WithContext, request: Request) -> Response:
    if not (found := known_task(task, context)).ended:
        found.stopping.set()
    return _follow(found, context, request)


@router.post("/rules/{field}")
def apply_form(
    name: str,
    field: str,
    sent: Annotated[list[tuple[str, str]], Depends(_texts_sent)],
    context: WithContext,
    request: Request,
    may_lose: _Count = 0,
    dry_run: _Flag = False,
) -> Response:
    given: Given = ImmutableMultiDict([("css", ""), *sent, ("site", name), ("field", field)])
    try:
        draft = Draft(field, keys_in(given, field), drop_in(given))
        task = apply_rule(context, name, draft, version=given.get("version"), may_lose=may_lose, dry_run=dry_run)
    except UsageError as error:
        return bench_page(request, context, given, str(error), 409 if isinstance(error, ConflictError) else 400)
    return _follow(task, context, request)


@router.post("/rules/{field}/undo")
def undo_form(name: str, field: str, context: WithContext, request: Request, applied: _Moment = None) -> Response:
    return _follow(undo_rule(context, name, field, applied), context, request)


@router.post("/rules/{field}/undo-learnt")
def undo_learnt_form(name: str, field: str, context: WithContext, request: Request, since: _Moment = None) -> Response:
    return _follow(undo_learnt(context, name, field, since), context, request)


def _follow(task: Task, context: Context, request: Request) -> Response:
    context.tasks.wait(task, _QUICK)
    return see_other(request, link(f"{site_path(task.subject)}/reextract", task=task.id))
