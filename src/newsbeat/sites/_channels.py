"""Where alerts go. An address is a secret, and is never shown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from urllib.parse import unquote

from newsbeat.sites._access import filled_in
from newsbeat.sites._toml import Problem

_SERVICE = re.compile(r"([a-zA-Z][a-zA-Z0-9]{1,15})://")
_PIECES = re.compile(r"[^/:@?&=#,]{3,}")


@dataclass(frozen=True, slots=True)
class Channel:
    key: str  # the same for as long as it is written the same
    label: str
    address: str = field(repr=False)
    problem: str | None = None  # why it cannot be used

    def without_secrets(self, text: str) -> str:
        pieces = _PIECES.findall(self.address.partition("://")[2] or self.address)
        for piece in sorted({*pieces, *map(unquote, pieces)}, key=len, reverse=True):
            text = re.sub(rf"(?<![^\W_]){re.escape(piece)}(?![^\W_])", "…", text)
        return text


def read_channels(written: Iterable[str], environment: Mapping[str, str]) -> tuple[Channel, ...]:
    channels: dict[str, Channel] = {}
    for number, text in enumerate(written, 1):
        problems: list[Problem] = []
        address = filled_in(text, ("alerts", "notify"), environment, problems).strip()
        label = f"channel {number}" + (f" ({service[1]})" if (service := _SERVICE.match(address)) else "")
        key = blake2b(text.encode(), digest_size=6).hexdigest()
        channels.setdefault(key, Channel(key, label, address, problems[0].text if problems else None))
    return tuple(channels.values())
