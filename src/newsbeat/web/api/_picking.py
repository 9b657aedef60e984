"""The picker in the API: rules for a text of a stored page."""

from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from newsbeat.errors import UsageError
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions._picking import checked_rule, picking_in, stories_to_pick_in
from newsbeat.web.actions._revisions import revision_of
from newsbeat.web.actions.rules._report import rule_as_json
from newsbeat.web.actions.rules._site_rules import Draft, check_field, site_rules
from newsbeat.web.api._schema import ERRORS, QueryParameters

router = APIRouter(responses=ERRORS)


class Pick(QueryParameters):
    field: str = Field(description="title, authors, published, topics or body")
    text: str = Field("", description="the words to click: the first text that is just these, else that holds them")
    css: str = Field("", description="in place of `text`, a selector to begin from")
    revision: int | None = Field(None, description="the default is the latest")


class PickedRule(BaseModel):
    kind: Literal["chosen", "wider", "narrower", "alternative", "metadata"]
    rule: dict[str, str | bool] = Field(description="with the keys that a site's file would have")
    value: str | list[str] | None = Field(description="that it gives on this page")
    elements: int = Field(description="that it matches on this page")
    elsewhere: int = Field(description="on how many of the other pages it gives a value")


class PickedRules(BaseModel):
    items: list[PickedRule] = Field(description="the chosen rule first; with no `text` or `css`, only metadata")
    other_pages: int = Field(description="the site's recent pages on which they were tried")


@router.get("/api/articles/{id}/pick", response_model=PickedRules)
def pick_rule(id: str, asked: Annotated[Pick, Query()], request: Request, context: WithContext) -> Response:
    """The rule that a click on a text of the stored page makes, and the rules that might be taken in its place."""
    check_field(asked.field)
    if asked.text and asked.css:
        raise UsageError("Give either text or css, not both.")
    draft = Draft(asked.field, {"css": asked.css} if asked.css else {})
    with context.store() as store:
        article, _ = revision_of(id, asked.revision, store)
        rules = site_rules(article.site or "", context, store)
        picking = picking_in(article, asked.field, stories_to_pick_in(rules, asked.field, store), rules, store)
    with request.app.state.previewer.trial(visitor_of(request).is_owner) as trial:
        rule = picking.rule_for(asked.text, trial).rule if asked.text else checked_rule(draft, trial)
        _, choices = picking.view(rule, trial)
    items = [asdict(each) | {"rule": rule_as_json(each.rule)} for each in choices]
    return Json({"items": items, "other_pages": picking.others})
