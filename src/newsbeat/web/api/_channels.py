"""Channels as the API takes and tests them, and those that get the alerts."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Self

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field, model_validator

from newsbeat.alerts.channel_edits import ChannelEdit, Encryption, Mail
from newsbeat.errors import UsageError
from newsbeat.web._requests import Json, WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions._channels import Trial, alert_channels, edit_alert_channels, try_alert_channels
from newsbeat.web.api._schema import ERRORS, RequestBody

router = APIRouter(prefix="/api/alerts/channels", responses=ERRORS)


class NewMail(RequestBody):
    server: str
    to: str = Field(description="several are parted by commas")
    port: int | None = None
    user: str = ""
    password: str = ""
    sender: str = Field(
        default="", description="the default is the user, if that is an address, else the first recipient"
    )
    encryption: Encryption = Field(default="auto", description="auto: ssl on port 465, none on loopback, else starttls")


class NewChannel(RequestBody):
    """It has one of the two. `${NAME}` is plain text here."""

    address: str | None = Field(
        default=None, description="for Apprise, or the webhook address of Slack, Discord or Teams"
    )
    email: NewMail | None = None

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if (self.address is None) == (self.email is None):
            raise ValueError('a channel has either "address" or "email"')
        return self

    def typed(self) -> str | Mail:
        return Mail(**self.email.model_dump()) if self.email else self.address or ""


class ChannelChanges(RequestBody):
    version: str | None = Field(default=None, description="if the file has another, the answer is 409")
    add_channels: list[NewChannel] = Field(default=[])
    remove_channels: list[int] = Field(default=[], description="their numbers; this needs `version`")

    def channel_edit(self) -> ChannelEdit:
        if self.remove_channels and self.version is None:
            raise UsageError('"remove_channels" needs "version", since an edit changes the numbers.')
        return ChannelEdit([each.typed() for each in self.add_channels], self.remove_channels)


class SavedChannel(BaseModel):
    number: int
    label: str = Field(description="its place in the file and its service; never its address")


class SavedChannels(BaseModel):
    version: str
    channels: list[SavedChannel]


class ChannelTest(BaseModel):
    label: str
    error: str | None = Field(description="null if it took the message")


class ChannelTests(BaseModel):
    ok: bool = Field(description="whether all took the message")
    items: list[ChannelTest]


def tested(trials: Sequence[Trial]) -> Response:
    return Json({"ok": not any(each.error for each in trials), "items": list(map(asdict, trials))})


@router.get("", response_model=SavedChannels, dependencies=OWNER_ONLY)
def get_alert_channels(context: WithContext) -> Response:
    """Those under `[alerts]` in newsbeat.toml. Only the owner may ask."""
    channels, version = alert_channels(context)
    return Json({"version": version, "channels": list(map(asdict, channels))})


@router.patch("", response_model=SavedChannels)
def change_alert_channels(changes: ChannelChanges, context: WithContext) -> Response:
    edit_alert_channels(context, changes.channel_edit(), changes.version)
    return get_alert_channels(context)


@router.post("/test", response_model=ChannelTests)
def test_alert_channels(context: WithContext, changes: ChannelChanges | None = None) -> Response:
    """Sends a test to each, as they would be after these changes. Nothing is saved."""
    changes = changes or ChannelChanges()
    return tested(try_alert_channels(context, changes.channel_edit(), changes.version))
