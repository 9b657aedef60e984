"""Adding, editing, trying and removing watches, in the API."""

from dataclasses import asdict
from urllib.parse import quote

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from newsbeat.alerts.channel_edits import ChannelEdit
from newsbeat.errors import StoreError
from newsbeat.watches.frequency import DAYS, MOST_COUNTED
from newsbeat.watches.watch_edits import WatchEdit
from newsbeat.web._context import Context
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions import _watches as actions
from newsbeat.web.actions._channels import saved_channels
from newsbeat.web.actions._watch_drafts import drafted, preview, saved_watch, try_watch
from newsbeat.web.api import _schema as schema
from newsbeat.web.api._channels import ChannelChanges, ChannelTests, NewChannel, SavedChannels, tested
from newsbeat.web.api._schema import RequestBody
from newsbeat.web.api._tasks import TaskReport, accepted
from newsbeat.web.api._watches import get_watch

router = APIRouter(prefix="/api", responses=schema.ERRORS)

_WHEN = 'a cron line, a time such as "07:00", "hourly", "daily", "weekly", or "at once"'
_ZONE = 'of `when`, such as "Europe/Paris"; null for the collector\'s local time'


class WatchFilters(RequestBody):
    """As the parameters of /api/articles. `since` and `until` take one value."""

    site: list[str] = Field(default=[])
    tag: list[str] = Field(default=[])
    since: list[str] = Field(default=[])
    until: list[str] = Field(default=[])
    author: list[str] = Field(default=[])
    topic: list[str] = Field(default=[])
    language: list[str] = Field(default=[])
    story: list[str] = Field(default=[])
    missing: list[str] = Field(default=[])


class WatchSearch(RequestBody):
    query: str = Field(default="", description="an ambiguous one is refused, with how it was read")
    filters: WatchFilters = WatchFilters()


class DraftWatch(WatchSearch):
    name: str = ""
    channels: list[NewChannel] = Field(default=[])
    when: str | None = Field(default=None, description=_WHEN)
    timezone: str | None = Field(default=None, description=_ZONE)
    webhook: str | None = Field(default=None, description="an http(s) address that gets each match's record")
    secret: str | None = Field(
        default=None, description="signs the webhook: whsec_ and then base64; it is never given back"
    )

    def edit(self) -> WatchEdit:
        texts = self.model_dump(include={"query", "filters", "when", "timezone", "webhook", "secret"})
        return WatchEdit(**texts, channels=ChannelEdit([each.typed() for each in self.channels]))


class NewWatch(DraftWatch):
    name: str = Field(description="up to 100 letters, digits, dots, hyphens and underscores")


class WatchChanges(ChannelChanges):
    """What is left out stays as it is, and null removes it."""

    query: str | None = None
    filters: WatchFilters | None = Field(default=None, description="they replace all that it had")
    when: str | None = Field(default=None, description=_WHEN)
    timezone: str | None = Field(default=None, description=_ZONE)
    webhook: str | None = Field(default=None, description="a new address drops the saved secret")
    secret: str | None = None

    def edit(self) -> WatchEdit:
        given = self.model_fields_set
        texts = {name: getattr(self, name) or "" for name in given & {"query", "when", "timezone", "webhook", "secret"}}
        filters = (self.filters or WatchFilters()).model_dump() if "filters" in given else None
        return WatchEdit(**texts, filters=filters, channels=self.channel_edit())


class WatchSettings(SavedChannels):
    has_webhook: bool
    has_secret: bool


class WatchPreview(BaseModel):
    total: int = Field(description=f"stored matches, counted up to {MOST_COUNTED:,}")
    lately: int = Field(description=f"those published in the last {DAYS} days")
    notes: list[str]
    items: list[schema.Article] = Field(description="the newest few")


class RemovedWatch(BaseModel):
    name: str
    dropped: int = Field(description="matches that it had not sent")


@router.post("/watches", response_model=schema.Watch, status_code=201)
def add_watch(watch: NewWatch, context: WithContext) -> Response:
    """What is collected from now on is news to it. Without a channel or a webhook it is a feed."""
    actions.add_watch(context, watch.name, watch.edit())
    response = _saved(watch.name, context)
    response.status_code, response.headers["Location"] = 201, f"/api/watches/{quote(watch.name, safe='')}"
    return response


@router.post("/watch-previews", response_model=WatchPreview)
def preview_watch(search: WatchSearch, context: WithContext) -> Response:
    """What a watch would have matched. Nothing is saved."""
    found = preview(context, WatchEdit(**search.model_dump()))
    counts = {"total": found.frequency.total, "lately": found.frequency.lately}
    return Json({**counts, "notes": found.notes, "items": [each.to_dict() for each in found.articles]})


@router.post("/watch-tests", response_model=ChannelTests)
def test_new_watch(watch: DraftWatch, context: WithContext) -> Response:
    """Sends a trial message to each channel of a watch that is not saved."""
    return tested(try_watch(context, drafted(context, watch.edit(), name=watch.name)))


@router.get("/watches/{name}/settings", response_model=WatchSettings, dependencies=OWNER_ONLY)
def get_watch_settings(name: str, context: WithContext) -> Response:
    """What an edit needs to know. Only the owner may ask."""
    written, version = saved_watch(context, name)
    channels = list(map(asdict, saved_channels(written.table.get("notify"))))
    has = {f"has_{key}": key in written.table for key in ("webhook", "secret")}
    return Json({"version": version, "channels": channels, **has})


@router.patch("/watches/{name}", response_model=schema.Watch)
def edit_watch(name: str, changes: WatchChanges, context: WithContext) -> Response:
    """Nothing is sent twice or lost: what waits for a channel that is replaced goes to the new one."""
    actions.edit_watch(context, name, changes.edit(), changes.version)
    return _saved(name, context)


@router.post("/watches/{name}/test", response_model=ChannelTests)
def test_watch(name: str, context: WithContext, changes: WatchChanges | None = None) -> Response:
    """Sends a trial message to each channel, as they would be after these changes. Nothing is saved."""
    changes = changes or WatchChanges()
    written, _ = saved_watch(context, name, changes.version)
    return tested(try_watch(context, drafted(context, changes.edit(), written)))


@router.post("/watches/{name}/send", response_model=TaskReport, status_code=202)
def send_watch(name: str, context: WithContext) -> Response:
    """Sends what waits, due or not. The task's result has the number `sent`, and a list of `problems`."""
    return accepted(actions.send_now(context, name))


@router.delete("/watches/{name}", response_model=RemovedWatch)
def remove_watch(name: str, context: WithContext) -> Response:
    """Its file moves to removed/watches/."""
    return Json({"name": name, "dropped": actions.remove_watch(context, name)})


def _saved(name: str, context: Context) -> Response:
    try:
        return get_watch(name, context)
    except StoreError as error:
        raise StoreError(f"The watch was saved, but its state cannot be read. {error}") from None
