"""Tells of a store that cannot be written. The alert needs no store."""

import asyncio
import math
from collections.abc import Collection, Sequence
from hashlib import blake2b
from pathlib import Path

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.alerts.channels import send
from newsbeat.alerts.digest import notifications_for
from newsbeat.errors import StoreError
from newsbeat.health import Outage, read_outage, write_outage
from newsbeat.sites import Channel
from newsbeat.store import Message, MessageKind, Store
from newsbeat.urls.redaction import redacted

_SUBJECT = "the store"  # where other messages name their site
_LASTING = 10.0  # seconds of failures before the alert, and without one before the all-clear
_PROBE_EVERY = 30.0  # seconds, while all is well
_RESEND_EVERY = 30.0


class StoreAlarm:
    """An outage that an earlier process left open is carried on, so that a restart repeats no alert."""

    def __init__(self, home: Path, clock: Clock) -> None:
        self._home, self._clock = home, clock
        self.outage = read_outage(home)
        self._first = self._last = self._probed = clock.monotonic()
        self._sent = -math.inf
        self._owed: set[str] = set()  # sites whose last job failed in the store

    def reserve(self) -> None:
        """Takes the room that the record of an outage will need."""
        write_outage(self._home, self.outage)

    def failed(self, error: StoreError, site: str | None = None, *, fatal: bool = False) -> bool:
        """Whether that could be recorded."""
        self._last, cause = self._clock.monotonic(), redacted(str(error))
        if self.outage is None:
            self.outage, self._first, self._sent = Outage(self._clock.now(), cause), self._last, -math.inf
        self._owed |= {site} if site else set()
        lasting = self.outage.lasting or fatal or self._last - self._first >= _LASTING
        self.outage = replace(self.outage, cause=cause, lasting=lasting)
        return write_outage(self._home, self.outage)

    def recorded(self, site: str) -> None:
        self._owed.discard(site)

    def check(self, store: Store, sites: Collection[str]) -> None:
        """Raises StoreError. A small write may fit where a story does not, so each failed site must succeed too."""
        now = self._clock.monotonic()
        if self.outage is None and (found := read_outage(self._home)):  # another collector met it
            self.outage, self._first, self._last = found, now, now
        if not self.outage and now - self._probed < _PROBE_EVERY:
            return
        self._probed, moment = now, self._clock.now()
        store.leases.claim(["probe"], "probe", moment, moment)
        self._owed = {name for name in self._owed if name in sites}
        if self.outage and not self._owed and (not self.outage.lasting or now - self._last >= _LASTING):
            self.end(store)

    def end(self, store: Store) -> None:
        """The alert joins the history, and waits there for any channel that missed it."""
        if (outage := self.outage) and outage.lasting:
            store.messages.add(_alert(outage))
            text = f"it can be written again. It failed from {_time(outage)} on."
            cleared = _message(outage, MessageKind.ALL_CLEAR, "all clear", text)
            store.messages.add(replace(cleared, at=self._clock.now()))
        self.outage = None
        self.reserve()

    async def alert(self, channels: Sequence[Channel]) -> dict[Channel, str]:
        """Sends to those that do not have it yet. For each that failed, gives why."""
        outage, now = self.outage, self._clock.monotonic()
        if outage is None or not outage.lasting or now - self._sent < _RESEND_EVERY:
            return {}
        self._sent, (notification,) = now, notifications_for([_alert(outage)])
        due = [each for each in channels if each.key not in outage.sent_to]
        results = dict(zip(due, await asyncio.gather(*(send(each, notification) for each in due)), strict=True))
        if self.outage and (reached := {each.key for each, why in results.items() if why is None}):
            self.outage = replace(self.outage, sent_to=self.outage.sent_to | reached)
            write_outage(self._home, self.outage)
        return {channel: why for channel, why in results.items() if why}


def _alert(outage: Outage) -> Message:
    text = f"it cannot be written since {_time(outage)}, so stories are not being collected.\n{outage.cause}"
    return replace(_message(outage, MessageKind.ALERT, "it cannot be written", text), sent_to=outage.sent_to)


def _message(outage: Outage, kind: MessageKind, title: str, text: str) -> Message:
    key = blake2b(ascii((outage.since.isoformat(), kind.value)).encode(), digest_size=8).hexdigest()
    return Message(
        id=key, site=_SUBJECT, at=outage.since, kind=kind, title=f"{_SUBJECT}: {title}", text=f"{_SUBJECT}: {text}"
    )


def _time(outage: Outage) -> str:
    return f"{outage.since:%Y-%m-%d %H:%M} UTC"
