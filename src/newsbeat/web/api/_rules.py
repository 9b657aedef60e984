"""A site's rules and its re-extraction, in the JSON API."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from newsbeat.errors import NoArticleError
from newsbeat.extraction import RULE_FIELDS
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._visitor import visitor_of
from newsbeat.web.actions.rules._changes import apply_rule, reextract_site, undo_learnt, undo_rule
from newsbeat.web.actions.rules._preview import Origin, Previewer, Row
from newsbeat.web.actions.rules._report import counts_of, rule_as_json
from newsbeat.web.actions.rules._sample import Group, choose_sample
from newsbeat.web.actions.rules._site_rules import Draft, SiteRules, Standing, site_rules
from newsbeat.web.api._schema import ERRORS, QueryParameters, RequestBody
from newsbeat.web.api._tasks import TaskReport, accepted

router = APIRouter(prefix="/api/sites/{name}", responses=ERRORS)

_Drop = Annotated[list[int], Field(description="the positions, from 0, of present rules that are not to be kept")]


class Rule(RequestBody):
    """As in a site's file."""

    css: str = ""
    without: str = ""
    attribute: str = ""
    match: str = ""
    plus: str = ""
    format: str = ""
    utc: bool = False

    def given(self) -> dict[str, object]:
        return self.model_dump(include=set(Rule.model_fields), exclude_defaults=True)


class LearntRule(BaseModel):
    rule: Rule | None = Field(description="null where the extractor was proved right by itself")
    since: datetime
    proved_on: int


class FieldRules(BaseModel):
    rules: list[Rule] = Field(description="the first that gives a value wins")
    learnt: list[LearntRule] = Field(description="newest first")
    applied: datetime | None = Field(description="the time of the edit that an undo would take back")


class Rules(BaseModel):
    standing: Standing = Field(description='a rule can be applied only to a site that is "loaded"')
    version: str | None = Field(description="of the site's file; only the owner gets it")
    fields: dict[str, FieldRules]


class Counts(BaseModel):
    read: int = Field(description="stored pages")
    changed: int = Field(description="articles")
    lost: int = Field(description="values, of any field")
    fields: dict[str, dict[str, int]] = Field(description='for each that differs: "gained", "lost" and "changed"')
    pruned: int = Field(description="pages that are gone; these articles stay as they are, as do the next two")
    unreadable: int
    unscripted: int = Field(description="articles on which the site's script failed")
    rule_misses: dict[str, int] = Field(description="by field, the stories in which none of its rules matched")
    notes: list[str]


class Tried(Rule, QueryParameters):
    drop: _Drop = Field(default=[])
    article: str = Field("", description="the id of a story that is to be in the sample")


class PreviewItem(BaseModel):
    article: str
    group: Group
    before: Any
    after: Any
    outcome: Literal["same", "changed", "gained", "lost"]
    origin: Origin | None = Field(description="of `after`")


class Preview(Counts):
    rules: list[Rule] = Field(description="all that the field would have")
    whole: bool = Field(description="the sample is the site's whole archive")
    without_script: bool = Field(description="the site has a script, which is run only for the owner")
    items: list[PreviewItem]


class Reextract(RequestBody):
    may_lose: int = Field(0, ge=0, description="if the archive would lose more values, the task fails beforehand")
    dry_run: bool = False


class Apply(Reextract):
    rule: Rule = Field(Rule(), description="it goes before the present rules")
    drop: _Drop = Field(default=[])
    version: str | None = Field(None, description="of the site's file; another is refused with 409")


class Undo(RequestBody):
    applied: datetime | None = Field(None, strict=False, description="if given, any other edit is refused with 409")


class UndoLearnt(RequestBody):
    since: datetime | None = Field(
        None, strict=False, description="if given, any other learnt rule is refused with 409"
    )


class Example(BaseModel):
    article: str
    title: str | None
    field: str
    kind: Literal["gained", "lost", "changed"]
    before: Any
    after: Any


class Report(Counts):
    examples: list[Example] = Field(description="up to 10 for each field and kind")


class Reextraction(BaseModel):
    action: Literal["apply", "undo", "undo_learnt", "reextract"]
    stage: Literal["checking", "refused", "waiting", "extracting", "done"] = Field(
        description='"checking" is the dry run, and "waiting" is for a round of the site to end'
    )
    dry_run: bool
    written: bool = Field(description="the site's file was changed")
    field: str | None
    rule: Rule | None
    drop: list[int] | None
    rules: list[Rule] | None = Field(description="all that the field has once the rule is applied")
    version: str | None = Field(description="of the file before that")
    report: Report | None
    troubles: str | None = Field(description="those that are still open afterwards")


class ReextractionTask(TaskReport):
    result: Reextraction | None  # type: ignore[assignment]


_TASK: dict[str, Any] = {"response_model": ReextractionTask, "status_code": 202}


@router.get("/rules", response_model=Rules)
def get_rules(name: str, context: WithContext, request: Request) -> Response:
    """The site's own rules and the learnt ones."""
    with context.store() as store:
        rules = site_rules(name, context, store)
    version = rules.version if visitor_of(request).is_owner else None
    fields = {field: _field_rules(rules, field) for field in RULE_FIELDS}
    return Json({"standing": rules.standing, "version": version, "fields": fields})


@router.get("/rules/{field}/preview", response_model=Preview)
def preview_rule(
    name: str, field: str, tried: Annotated[Tried, Query()], context: WithContext, request: Request
) -> Response:
    """What re-extraction would make of a sample, with this rule before the present ones."""
    previewer: Previewer = request.app.state.previewer
    draft = Draft(field, tried.given(), frozenset(tried.drop))
    with context.store() as store:
        rules, asked = site_rules(name, context, store), store.articles.get(tried.article)
        if tried.article and not (asked and asked.site == name):
            raise NoArticleError(f'{name} has no article "{tried.article}".')
        sample = choose_sample(rules, field, asked, store)
        preview = previewer.run(rules, draft, sample, store, is_owner=visitor_of(request).is_owner)
    facts = {"whole": sample.is_whole, "without_script": preview.without_script}
    shown = {"rules": list(map(rule_as_json, preview.rules)), "items": list(map(_item, preview.rows))}
    return Json(counts_of(preview.result) | facts | shown)


@router.post("/rules/{field}", **_TASK)
def apply_field_rule(name: str, field: str, body: Apply, context: WithContext) -> Response:
    """Makes a dry run of the whole archive, writes the rule into the site's file, and re-extracts."""
    draft = Draft(field, body.rule.given(), frozenset(body.drop))
    return accepted(
        apply_rule(context, name, draft, version=body.version, may_lose=body.may_lose, dry_run=body.dry_run)
    )


@router.post("/rules/{field}/undo", **_TASK)
def undo_field_rule(name: str, field: str, context: WithContext, body: Undo | None = None) -> Response:
    """Gives the field the rules that it had before the last one was applied, and re-extracts."""
    return accepted(undo_rule(context, name, field, body.applied if body else None))


@router.post("/rules/{field}/undo-learnt", **_TASK)
def undo_learnt_rule(name: str, field: str, context: WithContext, body: UndoLearnt | None = None) -> Response:
    """Takes back the field's latest learnt rule, and re-extracts its stories."""
    return accepted(undo_learnt(context, name, field, body.since if body else None))


@router.post("/reextract", **_TASK)
def reextract(name: str, context: WithContext, body: Reextract | None = None) -> Response:
    """Makes a dry run, and then reads the site's stored pages again under its present rules."""
    return accepted(reextract_site(context, name, **body.model_dump() if body else {}))


def _field_rules(rules: SiteRules, field: str) -> dict[str, object]:
    learnt = [
        {"rule": each.rule and rule_as_json(each.rule), "since": each.since.isoformat(), "proved_on": each.proved_on}
        for each in rules.learnt(field)
    ]
    applied = edit.at.isoformat() if (edit := rules.undoable(field)) else None
    return {"rules": list(map(rule_as_json, rules.present(field))), "learnt": learnt, "applied": applied}


def _item(row: Row) -> dict[str, object]:
    values = {"before": getattr(row.before, row.field), "after": getattr(row.after, row.field)}
    return {"article": row.before.id, "group": row.group, **values, "outcome": row.outcome, "origin": row.origin}
