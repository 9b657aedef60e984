"""The picker: a stored page in which each text is a link that makes a rule for it."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from newsbeat import extraction
from newsbeat.errors import ConflictError, UsageError
from newsbeat.records import Rule
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions._picking import Picking, checked_rule, picking_in, stories_to_pick_in
from newsbeat.web.actions._revisions import revision_of
from newsbeat.web.actions.rules._preview import Previewer
from newsbeat.web.actions.rules._report import rule_as_json
from newsbeat.web.actions.rules._site_rules import Draft, check_field, site_rules
from newsbeat.web.pages._formats import link
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.bench._page import drop_in, keys_in

_NO_VALUE = {"published": "No date can be read there. Click the date itself, or take one of the other rules."}
_NOTHING = "Nothing can be read there. Click another text, or take one of the other rules."

router = APIRouter()


@router.get("/bench/pick")
def pick(
    context: WithContext,
    request: Request,
    site: str = "",
    field: str = "",
    article: str = "",
    revision: int | None = None,
    text: int | None = None,
) -> Response:
    """`text` is the number of the text that was clicked."""
    check_field(field := field or "authors")
    if not (site or article):
        return RedirectResponse(link("/bench", field=field), 303)
    page, picking = _story_to_pick_in(context, site, field, article, revision)
    drop, keys = sorted(drop_in(request.query_params)), keys_in(request.query_params, field)
    if picking and text is not None:
        try:
            with _previewer(request).trial(visitor_of(request).is_owner) as trial:
                choice = picking.rule_for(text, trial)
        except (UsageError, ConflictError) as error:
            page["problem"] = str(error)
        else:
            keys = rule_as_json(choice.rule)
            if choice.value:
                story = {"site": page["site"], "field": field, "article": article}
                return RedirectResponse(link("/bench", **story, **_parameters(choice.rule), drop=drop), 303)
            page["problem"] = _NO_VALUE.get(field, _NOTHING)
    page |= _view(request, picking, Draft(field, keys)) if picking else {}
    in_hand = {key: "true" if value is True else value for key, value in keys.items()}
    fields = extraction.RULE_FIELDS
    return render(
        request, "bench/pick", **page, field=field, fields=fields, in_hand=in_hand, drop=drop, parameters=_parameters
    )


def _story_to_pick_in(
    context: Context, site: str, field: str, key: str, revision: int | None
) -> tuple[dict[str, object], Picking | None]:
    """With the template's values. A story without a page can still be stepped past."""
    with context.store() as store:
        story, latest = revision_of(key, revision, store) if key else (None, None)
        rules = site_rules((story and story.site) or site, context, store)
        stories = stories_to_pick_in(rules, field, store)
        story = story or next(iter(stories), None)
        ids = [each.id for each in stories]
        ids = ids if story is None or story.id in ids else [story.id, *ids]
        page: dict[str, object] = {"site": rules.site.name, "story": story, "ids": ids, "problem": None}
        page |= {"revision": revision if story is not latest else None, "pieces": [], "choices": []}
        try:
            picking = picking_in(story, field, stories, rules, store) if story else None
        except HTTPException as error:
            picking, page["problem"] = None, error.detail
    return page | {"others": picking.others if picking else 0}, picking


def _view(request: Request, picking: Picking, draft: Draft) -> dict[str, object]:
    """A rule in hand that is wrong or too slow leaves the page to pick in."""
    previewer, is_owner = _previewer(request), visitor_of(request).is_owner
    try:
        with previewer.trial(is_owner) as trial:
            pieces, choices = picking.view(checked_rule(draft, trial), trial)
        return {"pieces": pieces, "choices": choices}
    except UsageError as error:
        if "css" not in draft.keys:
            return {"problem": str(error)}
        return {"problem": str(error)} | _view(request, picking, Draft(draft.field, {}))


def _previewer(request: Request) -> Previewer:
    previewer: Previewer = request.app.state.previewer
    return previewer


def _parameters(rule: Rule) -> dict[str, object]:
    return {key: "true" if value is True else value for key, value in rule_as_json(rule).items()}
