"""Alerts as a terminal or a log shows them, and the alert for a store whose failure ends a command."""

import asyncio
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from newsbeat._clock import Clock
from newsbeat.alerts.store_alarm import StoreAlarm
from newsbeat.cli.terminal import complain
from newsbeat.errors import StoreError
from newsbeat.sites import Channel, Home
from newsbeat.store import Message


def channel_problems(channels: Iterable[Channel]) -> list[str]:
    return [f"Alerts cannot reach {each.label}: {each.problem}" for each in channels if each.problem]


def as_notice(message: Message) -> str:
    return f"{message.kind.replace('_', ' ').upper()} " + message.text.replace("\n", "\n  ")


@contextmanager
def alert_on_store_failure(home: Home) -> Iterator[None]:
    try:
        yield
    except StoreError as error:
        alarm = StoreAlarm(home.path, Clock())
        alarm.failed(error, fatal=True)
        asyncio.run(_alert(alarm, home))
        raise


async def alert_once(home: Home, error: StoreError) -> None:
    """A supervisor restarts a service every few seconds, so it alerts only if it can note that it has."""
    alarm = StoreAlarm(home.path, Clock())
    if alarm.failed(error, fatal=True):
        await _alert(alarm, home)


async def _alert(alarm: StoreAlarm, home: Home) -> None:
    for channel, why in (await alarm.alert(home.channels(os.environ))).items():
        complain(f"The alert did not reach {channel.label}: {why}")
