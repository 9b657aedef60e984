"""The outcome of trying channels, and the channels that get the alerts."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from newsbeat.alerts.channel_edits import ChannelEdit, written_channels
from newsbeat.alerts.channels import send_test
from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.sites import Channel, Home, create_file, edit_file, read_versioned
from newsbeat.sites.config import TomlFile, read_channels
from newsbeat.web._context import Context

_NO_FILE = "none"  # the version of settings that do not exist


@dataclass(frozen=True, slots=True)
class Trial:
    label: str
    error: str | None  # None: it took the message


@dataclass(frozen=True, slots=True)
class SavedChannel:
    number: int
    label: str


def trials(context: Context, outcomes: Mapping[Channel, str | None]) -> list[Trial]:
    without_collector = "it needs the collector's environment, and no collector runs in this process."
    return [
        Trial(channel.label, without_collector if channel.problem and context.secrets is None else why)
        for channel, why in outcomes.items()
    ]


def saved_channels(notify: object) -> list[SavedChannel]:
    """Nothing of an address is given but its service, not even a hash."""
    written = written_channels(notify)
    numbers = [number for number, text in enumerate(written, 1) if written.index(text) == number - 1]
    return [SavedChannel(number, each.label) for number, each in zip(numbers, read_channels(written, {}), strict=True)]


def alert_channels(context: Context) -> tuple[list[SavedChannel], str]:
    """With the version of the settings."""
    written, version = _settings(context, None)
    return saved_channels(_notify_in(written)), version


def alert_addresses(context: Context, edit: ChannelEdit, version: str | None) -> list[str]:
    """As the settings would hold them."""
    return edit.applied_to(written_channels(_notify_in(_settings(context, version)[0])))


def edit_alert_channels(context: Context, edit: ChannelEdit, version: str | None) -> None:
    written, version = _settings(context, version)
    had = written_channels(_notify_in(written))
    if (addresses := edit.applied_to(had)) == had:
        return

    def check(draft: TomlFile) -> None:
        if problem := Home(context.home.path, draft).settings_problem:
            raise ConflictError(f"{problem}\nNo change of the settings comes into force until that is mended.")

    if version == _NO_FILE:
        if not create_file(written.path, "[alerts]\n", private=True):
            raise ConflictError(f"{written.path.name} was made meanwhile, so nothing was written.")
        version = None
    changes: dict[tuple[str, ...], object] = {("alerts", "notify"): addresses or None}
    edit_file(written.path, changes, version=version, check=check, private=bool(edit.added))
    context.tell("The owner changed the channels for alerts.")
    context.reload()


def try_alert_channels(context: Context, edit: ChannelEdit, version: str | None) -> list[Trial]:
    """As they would be after the edit."""
    if not (channels := read_channels(alert_addresses(context, edit, version), context.secrets or {})):
        raise UsageError("There is no channel to test.")
    return trials(context, asyncio.run(send_test(channels)))


def _settings(context: Context, version: str | None) -> tuple[TomlFile, str]:
    file = Home(context.home.path).settings_file
    try:
        written, found = read_versioned(file) if file.exists() else (TomlFile.parse(file, ""), _NO_FILE)
    except SettingsError as error:
        raise ConflictError(f"{error}\nSuch a file cannot be edited here.") from None
    if version not in (None, found):
        raise ConflictError(f"{file.name} was changed meanwhile, so nothing was done. Look at it again.")
    return written, found


def _notify_in(written: TomlFile) -> object:
    return alerts.get("notify") if isinstance(alerts := written.table.get("alerts"), dict) else None
