"""The page of a site's settings, from which it is also renamed and its older stories are fetched."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from fastapi import APIRouter, Depends, Form, Request, Response

from newsbeat.errors import ConflictError, UsageError
from newsbeat.sites import WrongSettingsError
from newsbeat.urls.redaction import redacted
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions import _rounds, _site_tasks, _sites
from newsbeat.web.api._tasks import known_task
from newsbeat.web.pages._formats import counted, hyphenated, site_path
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.sites import _settings_form as form
from newsbeat.web.pages.sites._actions import QUICK, following
from newsbeat.web.pages.sites._suggestions import suggestions_for

router = APIRouter(dependencies=OWNER_ONLY)


async def _texts_sent(request: Request) -> dict[str, str]:
    async with request.form() as sent:
        return {name: value for name, value in sent.items() if isinstance(value, str)}


@router.get("/sites/{name}/settings")
def settings_page(name: str, context: WithContext, request: Request, suggested: bool = False) -> Response:
    typed = {}
    if suggested:
        texts = form.texts_of(_sites.settings_of(context, name))
        with context.store() as store:
            record = store.sites.get(name)
        for key, suggestion in suggestions_for(record, context.roster.sites.get(name)).items():
            typed[key] = "\n".join(suggestion.applied_to(form.lines_of(texts[key])))
    return _page(request, context, name, typed, suggested=list(typed))


@router.post("/sites/{name}/settings")
def save_settings(
    name: str, context: WithContext, request: Request, sent: Annotated[dict[str, str], Depends(_texts_sent)]
) -> Response:
    typed, before = {key: sent[key] for key in form.NAMES if key in sent}, context.roster.sites.get(name)
    address = following(context, name)
    try:
        settings = _sites.settings_of(context, name)
        if not (typed := form.edited_texts(sent, form.texts_of(settings))):
            return see_other(request, site_path(name), "Nothing was changed.")
        notes = _sites.change(context, name, form.values_of(typed, settings), sent.get("version") or settings.version)
    except UsageError as error:
        return _page(request, context, name, typed, error, "settings")
    site = context.roster.sites.get(name)
    # The scheduler begins a round for such a change in any case. This makes sure that the next page shows it.
    is_tried = (
        site and not isinstance(site.every, str) and (not before or before.link_rules_hash != site.link_rules_hash)
    )
    if is_tried:
        with suppress(UsageError):  # it is paused, or there is no collector
            _rounds.collect_now(context, name)
    # A page that follows a round is loaded again at its end, and the notes would be gone before they were read.
    return see_other(request, address if is_tried and not notes else site_path(name), " ".join(["Saved.", *notes]))


@router.post("/sites/{name}/comment-out")
def comment_out(name: str, context: WithContext, request: Request, version: Annotated[str, Form()] = "") -> Response:
    try:
        numbers = _sites.comment_out(context, name, version or None)
    except ConflictError as error:
        return _page(request, context, name, {}, error, "comment-out")
    return see_other(request, site_path(name), f"Switched off {counted(len(numbers), 'line')} of its file.")


@router.post("/sites/{name}/backfill")
def backfill(name: str, context: WithContext, request: Request, since: Annotated[str, Form()] = "") -> Response:
    address = following(context, name)
    try:
        _rounds.start_backfill(context, name, since[:100])
    except UsageError as error:
        return _page(request, context, name, {"since": since}, error, "backfill")
    return see_other(request, address)


@router.post("/sites/{name}/rename")
def rename(
    name: str,
    context: WithContext,
    request: Request,
    new: Annotated[str, Form(alias="name")] = "",
    join: Annotated[bool, Form()] = False,
) -> Response:
    try:
        context.tasks.wait(task := _site_tasks.start_renaming(context, name, hyphenated(new[:1000]), join=join), QUICK)
    except UsageError as error:
        return _page(request, context, name, {"name": new, "join": "on" * join}, error, "rename")
    return renaming(task.id, context, request) if task.result else see_other(request, f"/renaming/{task.id}")


@router.get("/renaming/{task_id}")
def renaming(task_id: str, context: WithContext, request: Request) -> Response:
    """Not under the site's address, which is about to change."""
    task = known_task(task_id, context)
    if task.kind != _site_tasks.RENAMING:
        raise UsageError("That task renames nothing.")
    if not (result := task.result):
        return render(request, "sites/renaming", task=task)
    assert isinstance(result["articles"], int) and isinstance(result["notes"], list)
    told = f"Renamed to {result['name']}, with {counted(result['articles'], 'article')}."
    return see_other(request, site_path(str(result["name"])), "\n".join([told, *result["notes"]]))


def _page(
    request: Request,
    context: Context,
    name: str,
    typed: Mapping[str, str],
    error: UsageError | None = None,
    refused: str = "",
    suggested: list[str] | None = None,
) -> Response:
    """What was `typed` is laid over what the file says now, so that saving again undoes no other change."""
    if not (refused == "settings" and typed):  # even if the site is gone, nothing that was typed is lost
        _sites.require_site(context, name)
    settings, unreadable, site = None, None, context.roster.sites.get(name)
    try:
        settings = _sites.settings_of(context, name) if context.file_of(name) else None
    except ConflictError as why:
        unreadable = redacted(str(why))
    faulty = None
    if unreadable or name in context.faults.files:
        with suppress(ConflictError):
            faulty = _sites.faults_of(context, name)
    inherited = {key: form.as_text(key, value) for key, value in settings.inherited.items()} if settings else {}
    present = form.texts_of(settings) if settings else {}
    return render(
        request,
        "sites/settings",
        200 if error is None else 409 if isinstance(error, ConflictError) else 400,
        name=name,
        has_file=context.file_of(name) is not None,
        can_collect=bool(context.collector and site and not site.paused),
        settings=settings,
        fault=unreadable or redacted(context.faults.files.get(name, "")),
        faulty=faulty,
        present=present,
        texts=present | dict(typed),
        inherited=inherited,
        usual=form.USUAL,
        choices=form.CHOICES,
        zones=_zones(),
        suggested=suggested or [],
        problems=error.problems if isinstance(error, WrongSettingsError) else {},
        refusals={refused: redacted(str(error))} if error else {},
    )


@cache
def _zones() -> list[str]:
    return sorted(each for each in available_timezones() if each == "UTC" or ("/" in each and "Etc/" not in each))
