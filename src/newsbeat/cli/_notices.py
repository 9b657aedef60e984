"""What an alert looks like in a terminal or a log."""

from collections.abc import Iterable

from newsbeat.sites import Channel
from newsbeat.store import Message


def unusable(channels: Iterable[Channel]) -> list[str]:
    return [f"Alerts cannot reach {each.label}: {each.problem}" for each in channels if each.problem]


def as_notice(message: Message) -> str:
    return f"{message.kind.replace('_', ' ').upper()} " + message.text.replace("\n", "\n  ")
