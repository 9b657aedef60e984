"""The form for addresses and a list, and the review of what they would add."""

import re
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from starlette.datastructures import FormData, UploadFile

from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.sites.lists import with_keys_masked
from newsbeat.urls.redaction import MASK
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._refusals import MOST_BODY
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions._adding import add_sites, tags_to_gain
from newsbeat.web.actions._site_lists import (
    MOST_PASTED,
    MOST_UPLOADED,
    Remark,
    checked_tags,
    extend_site_list,
    read_site_list,
)
from newsbeat.web.actions._site_previews import Preview, opening_of, start_previews
from newsbeat.web.pages._formats import hyphenated, link
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._paging import ON_A_PAGE, Paging
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.adding._drafts import Draft, drafts_of

_PREVIEWED_UNASKED = 5
_USERINFO = re.compile(r"(?<=:/)(/*+)[^\s/:@]*+(?::[^@\n]{0,200}+)?@|(?<![^\s,;])()[^\s/:@,;]++:(?!/)[^\s@]{0,200}+@")
_WORD = re.compile(r"\S{1,2000}")

router = APIRouter()


async def _form_of(request: Request) -> AsyncIterator[FormData]:
    """Starlette's own limit on a field is less than a long list."""
    async with request.form(max_files=1, max_part_size=MOST_BODY) as form:
        yield form


_Form = Annotated[FormData, Depends(_form_of)]


@router.get("/add")
def add_form(request: Request, url: str = "") -> Response:
    return render(request, "adding/form", addresses=url, tags="", problem=None, remarks=[])


@router.post("/add")
def read_addresses(context: WithContext, request: Request, form: _Form) -> Response:
    pasted, tags = _text(form, "addresses"), _text(form, "tags")
    try:
        listed = read_site_list(context, pasted, _upload(form))
    except UsageError as error:
        return _refused(request, pasted, tags, str(error))
    if not listed.new and not listed.known:
        return _refused(request, pasted, tags, "No web address was found.", listed.remarks)
    drafts_of(request).keep(draft := Draft(listed, tags))
    if "add" in form and listed.new:
        return _add(context, request, draft)
    _preview_unasked(context, draft, 0)
    return see_other(request, draft.path)


@router.get("/add/{draft_id}", dependencies=OWNER_ONLY)
def review(context: WithContext, request: Request, draft_id: str, page: int = 1) -> Response:
    draft = drafts_of(request).get(draft_id)
    return see_other(request, f"{draft.path}/round") if draft.addition else _review(context, request, draft, page)


@router.post("/add/{draft_id}")
def change_draft(context: WithContext, request: Request, draft_id: str, form: _Form, page: int = 1) -> Response:
    """Every button of the review keeps what was ticked and typed."""
    draft = drafts_of(request).get(draft_id)
    with draft.lock:
        if draft.addition:
            return see_other(request, f"{draft.path}/round")
        _take_edits(draft, form)
        place, first_added = _number(form, "preview"), len(draft.listed.new)
        try:
            if more := _text(form, "more").strip():
                extend_site_list(context, draft.listed, more)
            if "add" in form:
                return _add(context, request, draft, page)
            _preview_unasked(context, draft, first_added)
            if place is not None and place < first_added:
                _preview(context, draft, [place])
        except UsageError as error:
            return _review(context, request, draft, page, error)
    if place is None and len(draft.listed.new) > first_added:
        place, page = first_added, first_added // ON_A_PAGE + 1
    page = _number(form, "page") or page
    return see_other(request, link(draft.path, page=page * (page > 1)) + f"#site-{place}" * (place is not None))


def _text(form: FormData, name: str) -> str:
    return value if isinstance(value := form.get(name), str) else ""


def _number(form: FormData, name: str) -> int | None:
    return int(text) if (text := _text(form, name)).isdecimal() and len(text) < 10 else None


def _upload(form: FormData) -> bytes | None:
    """A browser sends a file with no name if none was chosen."""
    file = form.get("file")
    return file.file.read(MOST_UPLOADED + 1) if isinstance(file, UploadFile) and (file.filename or file.size) else None


def _refused(request: Request, pasted: str, tags: str, problem: str, remarks: Sequence[Remark] = ()) -> Response:
    shown = _without_secrets(pasted) if len(pasted) <= MOST_PASTED else ""
    if shown and shown != pasted:
        problem += f" Keys and passwords are not shown again: type them in place of {MASK}."
    return render(request, "adding/form", 400, addresses=shown, tags=tags, problem=problem, remarks=remarks)


def _without_secrets(text: str) -> str:
    return _WORD.sub(lambda word: with_keys_masked(word[0]), _USERINFO.sub(rf"\1{MASK}@", text))


def _take_edits(draft: Draft, form: FormData) -> None:
    draft.tags = _text(form, "tags") if "tags" in form else draft.tags
    for place, site in enumerate(draft.listed.new):
        if f"name-{place}" in form:
            name = hyphenated(_text(form, f"name-{place}")) or site.offered_name
            site.is_chosen = f"site-{place}" in form
            site.problem = site.problem if site.is_chosen and name == site.name else None
            site.name = name
        if "tick" in form:
            site.is_chosen = _text(form, "tick") == "all"


def _preview_unasked(context: Context, draft: Draft, first: int) -> None:
    with suppress(ConflictError):  # each has a button, which says why
        _preview(context, draft, range(first, len(draft.listed.new))[:_PREVIEWED_UNASKED])


def _preview(context: Context, draft: Draft, places: Sequence[int]) -> None:
    idle = [each for each in places if each not in draft.previews or draft.previews[each][1].ended]
    if previews := {place: Preview(draft.listed.new[place]) for place in idle}:
        task = start_previews(context, list(previews.values()), f"{draft.id}-{idle[0]}")
        draft.previews |= {place: (preview, task) for place, preview in previews.items()}


def _add(context: Context, request: Request, draft: Draft, page: int = 1) -> Response:
    sites = draft.listed.new
    try:
        tags = checked_tags([draft.tags])
        if not any(each.is_chosen for each in sites) and not tags_to_gain(context, draft.listed, tags):
            raise UsageError("Tick at least one site." if sites else "Give a tag that these sites do not have yet.")
        draft.addition = add_sites(context, draft.listed, tags)
    except (UsageError, SettingsError) as error:
        at_fault = next((place for place, each in enumerate(sites) if each.problem and each.is_chosen), None)
        return _review(context, request, draft, page if at_fault is None else at_fault // ON_A_PAGE + 1, error)
    for _, task in draft.previews.values():
        if not task.ended:
            task.stopping.set()
    return see_other(request, f"{draft.path}/round")


def _review(context: Context, request: Request, draft: Draft, page: int, error: Exception | None = None) -> Response:
    sites, gains = draft.listed.new, {}
    paging = Paging.of(len(sites), page)
    with suppress(UsageError):
        gains = tags_to_gain(context, draft.listed, checked_tags([draft.tags]))
    return render(
        request,
        "adding/review",
        200 if error is None else 400 if type(error) is UsageError else 409,
        draft=draft,
        shown=list(enumerate(sites))[paging.start : paging.stop],
        chosen=sum(each.is_chosen for each in sites),
        gains=gains,
        page=paging.number,
        pages=paging.pages,
        problem=error and str(error),
        collecting=context.collector is not None,
        opening_of=opening_of,
    )
