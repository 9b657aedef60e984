"""The form that makes a watch of a search, and that edits one."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.archive import FILTER_NAMES
from newsbeat.errors import ConflictError, IndexNotReadyError, NewsbeatError, StoreError, UsageError
from newsbeat.search.language.parser import parse
from newsbeat.sites.config import TomlFile
from newsbeat.urls.redaction import redacted
from newsbeat.watches.digest_times import DAYS, DigestTime
from newsbeat.watches.watch_edits import WatchEdit, digest_time, written_filters, written_query
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext, by_name
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions._channels import Trial, saved_channels
from newsbeat.web.actions._watch_drafts import drafted, new_draft, preview, saved_watch, try_watch
from newsbeat.web.actions._watches import add_watch, edit_watch
from newsbeat.web.pages._formats import hyphenated, watch_path
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.articles._search import filter_form, reading_of
from newsbeat.web.pages.watches._typed_form import TypedForm, WithForm
from newsbeat.web.pages.watches._watch import local_zone, with_sentences

_OF_THE_LIST = ("order", "limit", "after", "at", "count", "notice")  # they choose no article
_NOT_A_WORD_OF_THE_NAME = re.compile(r"(?:\bNOT\s+|(?<!\w)-)\S+|\b(?:AND|OR|NEAR(?:/\d+)?)\b|\w+:")

router = APIRouter()


@router.get("/new-watch", dependencies=OWNER_ONLY)
def new_watch(context: WithContext, request: Request) -> Response:
    """It takes the parameters of /articles."""
    given = by_name(request.query_params.multi_items())
    query = " ".join(dict.fromkeys(given.get("q", ())))
    search = {name: given[name][: 1 if name in ("since", "until") else None] for name in FILTER_NAMES if name in given}
    form = TypedForm({**search, "q": [query], "name": [_name_for(query, context)]})
    return _page(request, context, form, None, not_kept=_not_kept(given))


@router.get("/watches/{name}/edit", dependencies=OWNER_ONLY)
def watch_form(name: str, context: WithContext, request: Request) -> Response:
    written, version = saved_watch(context, name)
    table, when = written.table, digest_time(written.table.get("when"))
    texts = {"q": written_query(table), "version": version, "timezone": str(table.get("timezone", ""))}
    texts |= {"when": when.kind, "time": when.time, "day": when.day, "cron": when.line}
    form = TypedForm({**written_filters(table), **{key: [text] for key, text in texts.items()}})
    return _page(request, context, form, name)


@router.post("/new-watch")
def submit_new_watch(form: WithForm, context: WithContext, request: Request) -> Response:
    return _submitted(request, context, form, None)


@router.post("/watches/{name}/edit")
def submit_watch(name: str, form: WithForm, context: WithContext, request: Request) -> Response:
    return _submitted(request, context, form, name)


def _submitted(request: Request, context: Context, form: TypedForm, name: str | None) -> Response:
    """Its action is "preview", "test" or "check", which write nothing, or else to save."""
    if (action := form["action"]) == "preview":
        return _page(request, context, form, name)
    try:
        written = saved_watch(context, name, form["version"])[0] if name else None
        edit, new_name = _edit_of(form, written), hyphenated(form["name"])
        if action == "test":
            trials = try_watch(context, drafted(context, edit, written, new_name))
            return _page(request, context, form, name, trials=trials)
        if not (name or new_name):
            raise UsageError("Give the watch a name.")
        if action == "check":
            drafted(context, edit, written) if name else new_draft(context, new_name, edit)
            return _page(request, context, form, name)
        said = _save_edit(context, name, edit, form, written) if name else _save_new(context, new_name, edit)
    except HTTPException:
        return _page(request, context, form, name, 409, problem="This watch was removed meanwhile.")
    except NewsbeatError as error:
        status = 409 if isinstance(error, ConflictError) else 503 if isinstance(error, StoreError) else 400
        return _page(request, context, form, name, status, problem=redacted(str(error)))
    return see_other(request, watch_path(name or new_name), said)


def _save_new(context: Context, name: str, edit: WatchEdit) -> str:
    add_watch(context, name, edit)
    if not (edit.channels.added or edit.webhook):
        return "Saved. It has no channel, so it tells nobody: read its matches here, or in a feed reader."
    if context.collector is None:
        return "Saved. Its new matches are sent when newsbeat next collects."
    return "Saved. You will be told of each match that is collected from now on."


def _save_edit(context: Context, name: str, edit: WatchEdit, form: TypedForm, before: TomlFile | None) -> str:
    if not edit_watch(context, name, edit, form["version"]):
        return "Nothing was changed."
    is_unsigned = before and "secret" in before.table and edit.webhook and not edit.secret
    return "Saved." + " The old signing secret went with the old address, so the webhook is unsigned." * bool(
        is_unsigned
    )


def _edit_of(form: TypedForm, written: TomlFile | None) -> WatchEdit:
    if parse(form["q"]).ambiguities:
        raise UsageError("The query could be read in more than one way. See the marks under it, and make it plain.")
    when = DigestTime(form["when"], form["time"], form["day"], form["cron"])
    if when.kind == "cron" and not when.line:
        raise UsageError('Give the cron line, such as "0 7 * * mon-fri".')
    return WatchEdit(
        query=form["q"],
        filters=_filters_of(form),
        when=when.as_written(),
        timezone=None if when.kind == "once" else form["timezone"],
        channels=form.channel_edit(),
        webhook=form["webhook"] or ("" if form["remove_webhook"] else None),
        secret=form["secret"] or ("" if form["remove_secret"] and written else None),
    )


def _filters_of(form: TypedForm) -> dict[str, list[str]]:
    return {name: form.given.get(name, []) for name in FILTER_NAMES}


def _page(
    request: Request,
    context: Context,
    form: TypedForm,
    name: str | None,
    status: int = 200,
    *,
    problem: str | None = None,
    trials: Sequence[Trial] = (),
    not_kept: Sequence[str] = (),
) -> Response:
    written, channels = None, []
    with suppress(HTTPException, NewsbeatError):  # `problem` tells of it
        written = saved_watch(context, name)[0] if name else None
        channels = saved_channels(written.table.get("notify")) if written else []
    return render(
        request,
        "watches/form",
        status,
        **form.for_page(request, context.clock.monotonic()),
        **filter_form(_filters_of(form), context),
        **_previewed(context, form, written),
        name=name,
        saved={"channels": channels, **{key: bool(written and key in written.table) for key in ("webhook", "secret")}},
        problem=problem,
        is_stale=status == 409 and written is not None,
        trials=trials,
        not_kept=not_kept,
        days=DAYS,
        zones=_zone_names(),
        local_zone=local_zone(context),
    )


def _previewed(context: Context, form: TypedForm, written: TomlFile | None) -> dict[str, Any]:
    nothing: dict[str, Any] = {"reading": None, "preview": None, "preview_problem": None}
    try:
        if reading := reading_of(parse(form["q"])):
            return nothing | {"reading": reading}
        if not (form["q"] or any(_filters_of(form).values())):
            return nothing
        found = preview(context, WatchEdit(query=form["q"], filters=_filters_of(form)), written)
    except (UsageError, StoreError, IndexNotReadyError) as error:
        return nothing | {"preview_problem": redacted(str(error))}
    return nothing | {"preview": found, "found": with_sentences(found.articles, form["q"])}


def _not_kept(given: Mapping[str, list[str]]) -> list[str]:
    notes = []
    for name, values in given.items():
        if name == "collapse":
            notes.append("“Show each story once” is not kept. A message gives a story’s copies as one entry anyway.")
        elif name in ("since", "until") and len(set(values)) > 1:
            notes.append(f"A watch takes one date under {name.capitalize()}, so only “{values[0]}” is kept.")
        elif name not in (*FILTER_NAMES, *_OF_THE_LIST, "q"):
            notes.append(f"A watch has no filter “{name}”, so that is not kept.")
    return notes


def _name_for(query: str, context: Context) -> str:
    """Of its first words."""
    name = "-".join(re.findall(r"[^\W_]+", _NOT_A_WORD_OF_THE_NAME.sub(" ", query[:300]))[:3]).lower()[:40]
    taken = {each.casefold() for each in context.watches.names} if name else set()
    names = (f"{name}-{number}" if number > 1 else name for number in range(1, len(taken) + 2))
    return next(each for each in names if each.casefold() not in taken)


@cache
def _zone_names() -> list[str]:
    from zoneinfo import available_timezones

    return ["UTC", *sorted(each for each in available_timezones() if "/" in each and not each.startswith("Etc/"))]
