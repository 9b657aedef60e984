"""Empties the outbox. Each channel gets each message once, whatever the others do."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace

from newsbeat.collect._sending import send
from newsbeat.collect._work import Services
from newsbeat.health import letters_for
from newsbeat.sites import Channel
from newsbeat.store import Message, Messages


async def deliver(
    services: Services, channels: Sequence[Channel], resting: Collection[Channel] = ()
) -> dict[Channel, str | None]:
    """For each channel that was tried: why it failed, or None. Without channels, nothing waits for a later one."""
    outbox = services.store.messages
    if not outbox.waiting():
        return {}
    await services.leases.hold_outbox()
    try:
        batch = _Batch(outbox, channels)  # read again: another collector may have sent them meanwhile
        batch.settle()
        async with asyncio.TaskGroup() as tasks:
            due = [each for each in channels if each not in resting and batch.unsent(each)]
            sendings = {each: tasks.create_task(batch.send_to(each)) for each in due}
        return {channel: task.result() for channel, task in sendings.items()}
    finally:
        services.leases.release_outbox()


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
        for letter in letters_for(self.unsent(channel)):
            if why := await send(channel, letter):
                return why
            self._outbox.update([self._sent(each.id, channel) for each in letter.messages])
        return None

    def _sent(self, key: str, channel: Channel) -> Message:
        sent_to = self._messages[key].sent_to | {channel.key}
        self._messages[key] = replace(self._messages[key], sent_to=sent_to, waiting=not sent_to >= self._keys)
        return self._messages[key]
