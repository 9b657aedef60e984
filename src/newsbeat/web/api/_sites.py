"""What the owner does to a site, in the JSON API."""

from dataclasses import asdict
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel, Field, WithJsonSchema

from newsbeat.sites import removed_sites
from newsbeat.web._context import Context
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions import _rounds, _site_tasks, _sites
from newsbeat.web.api._schema import ERRORS, RequestBody
from newsbeat.web.api._tasks import TaskReport, accepted

router = APIRouter(prefix="/api", responses=ERRORS)

# It is checked as in a file, whose messages say more than those for a union of types.
_Amount = Annotated[Any, WithJsonSchema({"type": ["string", "number", "null"]})]
_Duration = Annotated[_Amount, Field(description='seconds, or such as "10m"')]


class LinkSettings(RequestBody):
    """Regular expressions, searched in the address."""

    articles: list[str] | None = None
    follow: list[str] | None = None
    ignore: list[str] | None = None


class SettingValues(RequestBody):
    """The keys of a site's file, with the values that they take there."""

    start: list[str] | None = Field(None, description="an address with REDACTED in it stays as it is written")
    tags: list[str] | None = None
    every: _Amount = Field(None, description='a duration, a cron line or "adaptive"')
    delay: _Duration = None
    timeout: _Duration = None
    max_age: _Duration = None
    max_size: _Amount = Field(None, description='bytes, or such as "10MB"')
    browser: str | None = Field(None, description='"auto", "always" or "never"')
    timezone: str | None = None
    date_order: str | None = Field(None, description='"DMY", "MDY" or "YMD"')
    repair: str | None = Field(None, description='"auto" or "off"')
    links: LinkSettings = LinkSettings()


class SiteChanges(SettingValues):
    """Only the keys that are given change. null takes one out of the file, so that its default holds."""

    version: str | None = Field(None, description="as it was read; if the file has changed since, the answer is 409")


class SiteSettings(BaseModel):
    version: str
    own: SettingValues = Field(description="what the site's file says")
    inherited: SettingValues = Field(description="what [defaults] says")
    notes: list[str] = Field(description="on the outcome of a change")


class Pausing(BaseModel):
    paused: bool
    changed: bool = Field(description="false if it was so already")


class FileVersion(RequestBody):
    version: str | None = Field(None, description="as it was read; if the file has changed since, the answer is 409")


class Lines(BaseModel):
    lines: list[int] = Field(description="their numbers")


class FaultyLines(Lines):
    version: str


class NewName(RequestBody):
    name: str = Field(max_length=1000)
    join: bool = Field(False, description="for a site without a file: join the site of that name, for good")


class Troubles(RequestBody):
    field: str | None = Field(None, description="only those of this field")


class Backfill(RequestBody):
    since: str = Field(max_length=100, description='a day, or an age such as "30d"')


class RoundReport(BaseModel):
    stage: Literal["queued", "waiting", "reading", "fetching", "repairing", "on_worker"] | None = Field(
        description="null while there is none; the site's `last_round` then says how it ended"
    )
    planned: int = Field(description="story links to fetch; a worker tells no counts")
    tried: int
    articles: list[str] = Field(description="the ids of the new ones")


class RemovedSites(BaseModel):
    items: list[str]


@router.get("/sites/{name}/settings", response_model=SiteSettings, dependencies=OWNER_ONLY)
def get_site_settings(name: str, context: WithContext) -> Response:
    """Those that can be changed here, and the version of the file. Only the owner may ask."""
    return _settings(context, name, [])


@router.patch("/sites/{name}", response_model=SiteSettings)
def change_site(name: str, changes: SiteChanges, context: WithContext) -> Response:
    """The file keeps its comments and its order. Its secrets do not follow `start` to another host."""
    values = changes.model_dump(exclude_unset=True, exclude={"version"})
    values |= {f"links.{key}": value for key, value in values.pop("links", {}).items()}
    return _settings(context, name, _sites.change(context, name, values, changes.version))


@router.get("/sites/{name}/faulty-lines", response_model=FaultyLines, dependencies=OWNER_ONLY)
def get_faulty_lines(name: str, context: WithContext) -> Response:
    """Those without which the site's file would load. Only the owner may ask."""
    found = _sites.faults_of(context, name)
    return Json({"lines": found.numbers, "version": found.version})


@router.post("/sites/{name}/comment-out", response_model=Lines)
def comment_out(name: str, context: WithContext, read: Annotated[FileVersion | None, Body()] = None) -> Response:
    """Turns the faulty lines of the site's file into comments. If that would not mend it, the answer is 409."""
    return Json({"lines": _sites.comment_out(context, name, read.version if read else None)})


@router.post("/sites/{name}/pause", response_model=Pausing)
def pause_site(name: str, context: WithContext) -> Response:
    """A round that is under way goes on to its end."""
    return Json({"paused": True, "changed": _sites.pause(context, name, True)})


@router.post("/sites/{name}/resume", response_model=Pausing)
def resume_site(name: str, context: WithContext) -> Response:
    return Json({"paused": False, "changed": _sites.pause(context, name, False)})


@router.delete("/sites/{name}", status_code=204)
def remove_site(name: str, context: WithContext) -> Response:
    """Its files go to removed/, and its articles are kept."""
    _sites.remove(context, name)
    return Response(status_code=204)


@router.get("/removed-sites", response_model=RemovedSites, dependencies=OWNER_ONLY)
def list_removed_sites(context: WithContext) -> Response:
    """The names of those that can be restored. Only the owner may ask."""
    return Json({"items": [name for name in removed_sites(context.home) if not context.file_of(name)]})


@router.post("/sites/{name}/restore", status_code=204)
def restore_site(name: str, context: WithContext) -> Response:
    """Brings back the files that it had when it was last removed."""
    _sites.restore(context, name)
    return Response(status_code=204)


@router.post("/sites/{name}/rename", response_model=TaskReport, status_code=202)
def rename_site(name: str, new: NewName, context: WithContext) -> Response:
    """With its articles, its state and its watches. The result has `name`, `articles`, `merged`, `notes`."""
    return accepted(_site_tasks.start_renaming(context, name, new.name, join=new.join))


@router.post("/sites/{name}/accept", response_model=TaskReport, status_code=202)
def accept_troubles(name: str, context: WithContext, troubles: Annotated[Troubles | None, Body()] = None) -> Response:
    """As `newsbeat accept`. The result has the texts of the troubles, as `accepted` and `still_open`."""
    return accepted(_site_tasks.start_accepting(context, name, troubles.field if troubles else None))


@router.post("/sites/{name}/collect", response_model=RoundReport, status_code=202)
def collect_site(name: str, context: WithContext) -> Response:
    """Queues a round ahead of all others, unless one is under way. A paused site is refused."""
    _rounds.collect_now(context, name)
    return Json(_round(context, name), 202, {"Location": f"/api/sites/{quote(name, safe='')}/round"})


@router.get("/sites/{name}/round", response_model=RoundReport)
def get_round(name: str, context: WithContext) -> Response:
    """The one that is queued or under way."""
    _sites.require_site(context, name)
    return Json(_round(context, name))


@router.post("/sites/{name}/backfill", response_model=TaskReport, status_code=202)
def backfill_site(name: str, backfill: Backfill, context: WithContext) -> Response:
    """Fetches older stories, as `newsbeat collect --since` does. The result has `stored` and `errors`."""
    return accepted(_rounds.start_backfill(context, name, backfill.since))


def _settings(context: Context, name: str, notes: list[str]) -> Response:
    settings = _sites.settings_of(context, name)
    values = {"own": _nested(settings.own), "inherited": _nested(settings.inherited)}
    return Json({"version": settings.version, **values, "notes": notes})


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    links = {name.removeprefix("links."): value for name, value in values.items() if "." in name}
    return {name: value for name, value in values.items() if "." not in name} | ({"links": links} if links else {})


def _round(context: Context, name: str) -> dict[str, Any]:
    progress = context.collector.progress_of(name) if context.collector else None
    return asdict(progress) if progress else {"stage": None, "planned": 0, "tried": 0, "articles": []}
