"""What an alert looks like in a terminal or a log."""

from newsbeat.store import Message


def as_notice(message: Message) -> str:
    return f"{message.kind.replace('_', ' ').upper()} " + message.text.replace("\n", "\n  ")
