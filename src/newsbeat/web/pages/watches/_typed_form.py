"""A form with fields for channels. A secret that was typed into it is never put into a page.

If the form comes back, its secrets wait here for a while, and the page holds only a random id for each.
"""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from threading import Lock
from typing import Annotated, Any, cast, get_args

from fastapi import Depends, Request

from newsbeat.alerts.channel_edits import ChannelEdit, Encryption, Mail
from newsbeat.errors import UsageError
from newsbeat.web._requests import WithContext, by_name, last_value

# Each secret, with its name in a message and the fields that say where it goes. If one changes, it must be typed again.
_SECRETS = {
    "mail_password": ("the e-mail password", ("mail_server", "mail_port", "mail_encryption")),
    "chat": ("the chat's webhook address", ()),
    "apprise": ("the Apprise address", ()),
    "webhook": ("the webhook's address", ()),
    "secret": ("the signing secret", ("webhook",)),
}
_DEFAULTS = {"mail_encryption": "auto", "when": "once", "day": "mon"}
_MAIL = ("server", "user", "password", "to", "sender")
_MOST_HELD, _HELD_FOR = 200, 3600.0  # seconds
_LONGEST_HELD = 10_000  # characters
_MOST_FIELDS = 20_000


@dataclass(frozen=True, slots=True, repr=False)
class _Held:
    name: str
    value: str
    destination: tuple[str, ...]
    until: float


class HeldSecrets:
    def __init__(self) -> None:
        self._lock, self._held = Lock(), dict[str, _Held]()

    def hold(self, held: _Held) -> str:
        with self._lock:
            self._held[held_id := secrets.token_hex(16)] = held
            if len(self._held) > _MOST_HELD:
                del self._held[next(iter(self._held))]
        return held_id

    def get(self, held_id: str, now: float) -> _Held | None:
        with self._lock:
            self._held = {key: each for key, each in self._held.items() if each.until > now}
            return self._held.get(held_id)


@dataclass(frozen=True, slots=True, repr=False)
class TypedForm:
    given: Mapping[str, list[str]]  # all but the secrets
    secrets: dict[str, str] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)  # why a secret that was held cannot be used

    def __getitem__(self, name: str) -> str:
        return self.secrets.get(name) or last_value(self.given, name) or _DEFAULTS.get(name, "")

    def channel_edit(self) -> ChannelEdit:
        """Raises UsageError."""
        if self.lost:
            raise UsageError("\n".join(self.lost))
        added: list[str | Mail] = [self._mail()] if any(self[f"mail_{each}"] for each in _MAIL) else []
        added += filter(None, (self["chat"], self["apprise"]))
        return ChannelEdit(added, [_number(each, "A channel's number") for each in self.given.get("remove", ())])

    def for_page(self, request: Request, now: float) -> dict[str, Any]:
        """`typed` has no secret. `held` has the id of each."""
        store: HeldSecrets = request.app.state.held_secrets
        held = {
            name: store.hold(_Held(name, value, self._destination_of(name), now + _HELD_FOR))
            for name, value in self.secrets.items()
            if len(value) <= _LONGEST_HELD
        }
        typed = {name: values[-1] for name, values in self.given.items() if values}
        return {"typed": typed, "held": held, "removed": self.given.get("remove", [])}

    def take_held(self, name: str, held: _Held | None) -> None:
        label = _SECRETS[name][0]
        if held is None or held.name != name:
            self.lost.append(f"Type {label} again. It is remembered only for an hour.")
        elif held.destination != self._destination_of(name):
            self.lost.append(f"Type {label} again, since you changed where it goes.")
        else:
            self.secrets[name] = held.value

    def _destination_of(self, name: str) -> tuple[str, ...]:
        return tuple(self[each] for each in _SECRETS[name][1])

    def _mail(self) -> Mail:
        if (encryption := self["mail_encryption"]) not in get_args(Encryption):
            raise UsageError("E-mail: choose its encryption.")
        port = _number(self["mail_port"], "E-mail: the port") if self["mail_port"] else None
        texts = {each: self[f"mail_{each}"] for each in _MAIL}
        return Mail(**texts, port=port, encryption=cast(Encryption, encryption))


def _number(text: str, what: str) -> int:
    if not (text.isdecimal() and len(text) < 10):
        raise UsageError(f"{what} must be a number.")
    return int(text)


async def _typed_form(request: Request, context: WithContext) -> TypedForm:
    async with request.form(max_files=0, max_fields=_MOST_FIELDS) as sent:
        pairs: Sequence[tuple[str, str]] = [(name, each) for name, each in sent.multi_items() if isinstance(each, str)]
    form, last = TypedForm(by_name(each for each in pairs if each[0] not in _SECRETS)), dict(pairs)
    store: HeldSecrets = request.app.state.held_secrets
    for name in _SECRETS:
        if last.get(name, "").strip():
            form.secrets[name] = last[name]
        elif held_id := form[f"held_{name}"]:
            form.take_held(name, store.get(held_id, context.clock.monotonic()))
    return form


WithForm = Annotated[TypedForm, Depends(_typed_form)]
