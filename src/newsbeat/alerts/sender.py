"""Empties the outbox. Each channel gets each message once, whatever the others do."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from statistics import median

from newsbeat._structs import replace
from newsbeat.alerts.channels import send
from newsbeat.alerts.digest import Notification, notifications_for
from newsbeat.runtime.leases import OUTBOX
from newsbeat.runtime.services import Services
from newsbeat.sites import Channel, Site
from newsbeat.store import Message, Messages

_SHORTEST_WAIT, _LONGEST_WAIT = 2.0, 30.0
_MOST_WAITS = 6  # for messages to stop coming
_LONGEST_REST = 900.0  # of a channel that fails


async def deliver(
    services: Services, channels: Sequence[Channel], resting: Collection[Channel] = ()
) -> dict[Channel, str | None]:
    """For each channel that was tried: why it failed, or None. Without channels, nothing waits for a later one."""
    outbox = services.store.messages
    if not outbox.waiting():
        return {}
    async with services.leases.holding(OUTBOX):
        batch = _Batch(outbox, channels)  # read again: another collector may have sent them meanwhile
        batch.settle()
        async with asyncio.TaskGroup() as tasks:
            due = [each for each in channels if each not in resting and batch.unsent(each)]
            sendings = {each: tasks.create_task(batch.send_to(each)) for each in due}
        return {channel: task.result() for channel, task in sendings.items()}


class _Batch:
    def __init__(self, outbox: Messages, channels: Sequence[Channel]) -> None:
        self._outbox, self._keys = outbox, frozenset(each.key for each in channels)
        self._messages = {each.id: each for each in outbox.waiting()}

    def unsent(self, channel: Channel) -> list[Message]:
        return [each for each in self._messages.values() if channel.key not in each.sent_to]

    def settle(self) -> None:
        """Those that wait only for a channel that is no longer set."""
        self._outbox.update([replace(m, waiting=False) for m in self._messages.values() if m.sent_to >= self._keys])

    async def send_to(self, channel: Channel) -> str | None:
        """A notification of which the channel has a part is finished first, without messages that came since."""
        unsent = self.unsent(channel)
        begun = [each for each in unsent if _progress(each, channel)]
        for notification in [
            *notifications_for(begun),
            *notifications_for([each for each in unsent if not _progress(each, channel)]),
        ]:
            key, _, offset = _progress(notification.messages[0], channel).partition(":")
            start = int(offset) if key == notification.key else 0
            if why := await send(channel, notification, start, partial(self._note, notification, channel)):
                return why
            self._note(notification, channel, None)
        return None

    def _note(self, notification: Notification, channel: Channel, offset: int | None) -> None:
        """That the channel has the notification up to this offset, or all of it."""
        mark = channel.key if offset is None else f"{channel.key}:{notification.key}:{offset}"
        for message in (self._messages[each.id] for each in notification.messages):
            sent_to = frozenset(each for each in message.sent_to if not each.startswith(f"{channel.key}:")) | {mark}
            self._messages[message.id] = replace(message, sent_to=sent_to, waiting=not sent_to >= self._keys)
        self._outbox.update([self._messages[each.id] for each in notification.messages])


def _progress(message: Message, channel: Channel) -> str:
    """The key of the notification that the channel has a part of, a colon and the offset; else nothing."""
    return next((each.partition(":")[2] for each in message.sent_to if each.startswith(f"{channel.key}:")), "")


def gathering_time(sites: Iterable[Site]) -> float:
    """Sites that fail together are found out about one interval apart."""
    intervals = [site.every if isinstance(site.every, int | float) else _LONGEST_WAIT for site in sites]
    return min(max(2 * median(intervals or [0]), _SHORTEST_WAIT), _LONGEST_WAIT)


class AlertSender:
    def __init__(self, services: Services, tell: Callable[[str], None]) -> None:
        self._services, self._tell = services, tell
        self._seen: set[str] = set()
        self._waits = 0
        self._rests: dict[Channel, tuple[float, float]] = {}  # how long each is, and when it ends

    async def look(self, channels: Sequence[Channel]) -> None:
        """Delivers once no message has come since the last look, so that many make one digest."""
        waiting = {each.id for each in self._services.store.messages.waiting()}
        more, self._seen = waiting - self._seen, waiting
        self._waits = self._waits + 1 if more and channels and self._waits < _MOST_WAITS else 0
        if self._waits or not waiting:
            return
        now = self._services.clock.monotonic()
        resting = [channel for channel, (_, until) in self._rests.items() if until > now]
        for channel, why in (await deliver(self._services, channels, resting)).items():
            self._note(channel, why)

    def _note(self, channel: Channel, why: str | None) -> None:
        before = self._rests.pop(channel, None)
        if why:
            rest = min(2 * before[0], _LONGEST_REST) if before else _SHORTEST_WAIT
            self._rests[channel] = rest, self._services.clock.monotonic() + rest
        if why and not before:
            self._tell(undelivered(channel, why))
        elif before and not why:
            self._tell(f"Alerts reach {channel.label} again.")


def undelivered(channel: Channel, why: str) -> str:
    return f"Alerts wait for {channel.label}: {why.rstrip('.')}. To try it: newsbeat alerts test"
