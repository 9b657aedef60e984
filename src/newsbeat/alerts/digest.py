"""Puts waiting messages into as few notifications as are pleasant to get."""

from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from msgspec import Struct

from newsbeat.store import Message, MessageKind

_MOST_APART = 3  # messages about one site
_MOST_IN_FULL = 8


class Notification(Struct, frozen=True):
    title: str
    text: str
    messages: tuple[Message, ...] = ()

    @property
    def key(self) -> str:
        return blake2b(ascii((self.title, self.text)).encode(), digest_size=6).hexdigest()

    @property
    def alarming(self) -> bool:
        return any(each.kind is MessageKind.ALERT for each in self.messages)


def notifications_for(messages: Sequence[Message]) -> list[Notification]:
    """`messages` are oldest first."""
    latest = {each.site: each for each in messages}
    if len(latest) <= 1 and len(messages) <= _MOST_APART:
        return [Notification(f"newsbeat: {each.title}", each.text, (each,)) for each in messages]
    title = f"newsbeat: {len(messages):,} messages about {len(latest):,} site{'s' * (len(latest) > 1)}"
    if len(messages) <= _MOST_IN_FULL:
        return [Notification(title, "\n\n".join(each.text for each in messages), tuple(messages))]
    sites: defaultdict[str, list[str]] = defaultdict(list)
    for each in latest.values():
        sites[each.title.removeprefix(f"{each.site}: ")].append(each.site)
    lines = [f"{what}: {', '.join(names)}" for what, names in sorted(sites.items(), key=lambda each: -len(each[1]))]
    text = "\n".join([*lines, "", f"Read them all: newsbeat alerts --limit {len(messages)}"])
    return [Notification(title, text, tuple(messages))]
