"""Keeps how each channel has fared, and tells the operator of one that fails."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, timedelta
from hashlib import blake2b

from newsbeat._structs import replace
from newsbeat.sites import Channel
from newsbeat.store import WATCH_CHANNELS, ChannelState, Message, MessageKind, Store
from newsbeat.watches.watch import Watch

_LASTING = timedelta(hours=1)  # of failures before the alert
_SUBJECT = "the watches"  # where other alerts name their site


class ChannelStates:
    def __init__(self, store: Store, tell: Callable[[str], None]) -> None:
        self._store, self._records, self._tell = store, store.records(WATCH_CHANNELS), tell
        self._told: set[str] = set()  # keys of the states whose failure this process has told of

    def of(self, watch: Watch, channel: Channel, now: datetime) -> ChannelState:
        blank = ChannelState(watch=watch.name, channel=channel.key, at=now)
        return self._records.get([blank.key]).get(blank.key, blank)

    def save(self, states: Sequence[tuple[Channel, ChannelState]], why: Mapping[str, str], now: datetime) -> None:
        """For one channel, however many watches use it. `why` has the reason of each watch for which it fails."""
        failing = [
            (channel, replace(state, at=now, failing_since=state.failing_since or now, why=why[state.watch]))
            for channel, state in states
            if state.watch in why
        ]
        sound = [(channel, state) for channel, state in states if state.watch not in why]
        self._report_recovery([each for each in sound if each[1].failing_since], now)
        if untold := [each for each in failing if each[1].key not in self._told]:
            self._told.update(state.key for _, state in untold)
            self._tell(_waiting(untold))
        since = min((state.failing_since or now for _, state in failing), default=now)
        if now - since >= _LASTING:
            if not any(state.alerted for _, state in failing):
                text = f"{_waiting(failing)}\nIt has failed since {since:%Y-%m-%d %H:%M} UTC."
                self._alert(MessageKind.ALERT, "a channel fails", text, failing[0][1], now)
            failing = [(channel, replace(state, alerted=True)) for channel, state in failing]
        cleared = (ChannelState(watch=each.watch, channel=each.channel, at=now, sent=each.sent) for _, each in sound)
        self._records.put([*(state for _, state in failing), *cleared])

    def _report_recovery(self, recovered: list[tuple[Channel, ChannelState]], now: datetime) -> None:
        if recovered:
            self._told.difference_update(state.key for _, state in recovered)
            self._tell(text := f"Matches of {_watches(recovered)} reach {recovered[0][0].label} again.")
            if alerted := [state for _, state in recovered if state.alerted]:
                self._alert(MessageKind.ALL_CLEAR, "all clear", text, alerted[0], now)

    def _alert(self, kind: MessageKind, title: str, text: str, state: ChannelState, now: datetime) -> None:
        key = blake2b(ascii((state.key, str(state.failing_since), kind.value)).encode(), digest_size=8).hexdigest()
        message = Message(id=key, site=_SUBJECT, at=now, kind=kind, title=f"{_SUBJECT}: {title}", text=text)
        self._store.messages.add(message)


def _waiting(failing: list[tuple[Channel, ChannelState]]) -> str:
    channel, state = failing[0]
    return (
        f"Matches of {_watches(failing)} wait for {channel.label}: {state.why.rstrip('.')}. "
        f"To try it now: newsbeat watch send {shlex.quote(state.watch)}"
    )


def _watches(states: list[tuple[Channel, ChannelState]]) -> str:
    return f"the watch {states[0][1].watch}" + f" and {len(states) - 1:,} more" * (len(states) > 1)
