"""Turns what was entered in a browser or sent to the API into the keys of a watch's file. Nothing is written here.

What is entered stays literal. A key whose meaning stays keeps its spelling, and a saved secret keeps its destination.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from newsbeat.alerts.channel_edits import ChannelEdit, written_channels
from newsbeat.errors import UsageError
from newsbeat.sites import literal
from newsbeat.text.sanitize import SURROGATE, why_unprintable
from newsbeat.watches.digest_times import AT_ONCE, DigestTime
from newsbeat.watches.watch_file import SECRET_PREFIX, SINGULARS, digest_line, signing_key, web_address

# A file's key, by the name that the filter has in an address.
FILTER_KEYS = {one: many for many, one in SINGULARS.items()} | {name: name for name in ("since", "until", "missing")}

_DAYS = ("since", "until")
_LONGEST = 4000  # characters of any text but the query, which has its own limit
_MOST_VALUES = 5000  # of one filter

Table = Mapping[str, Any]
Changes = dict[str, str | list[str] | None]  # None removes the key


@dataclass(frozen=True, slots=True, kw_only=True)
class WatchEdit:
    """What is None stays as it is, and an empty text removes it."""

    query: str | None = None
    filters: Mapping[str, Sequence[str]] | None = None  # all of them, by the names of FILTER_KEYS
    when: str | None = None
    timezone: str | None = None
    channels: ChannelEdit = field(default_factory=ChannelEdit)
    webhook: str | None = field(default=None, repr=False)
    secret: str | None = field(default=None, repr=False)  # the saved one never goes along to a new address

    def changes_to(self, table: Table) -> Changes:
        """Raises UsageError. The file that results is still to be checked."""
        changes: Changes = {}
        if self.query is not None and (query := _one_kind_of_line_end(self.query)) != written_query(table):
            changes["query"] = query
        if self.filters is not None:
            changes |= _filter_changes(self.filters, table)
        if self.when is not None and digest_time(when := _short(self.when, "when")) != digest_time(table.get("when")):
            changes["when"] = None if when.lower() in ("", AT_ONCE) else when
        if self.timezone is not None and (zone := _short(self.timezone, "timezone")) != table.get("timezone", ""):
            changes["timezone"] = zone or None
        if self.channels.added or self.channels.removed:
            changes["notify"] = self.channels.applied_to(written_channels(table.get("notify"))) or None
        if broken := next((key for key, value in changes.items() if SURROGATE.search("".join(value or ""))), None):
            raise UsageError(f'"{broken}" holds bytes that are not text.')
        return changes | self._webhook_changes(table)

    def _webhook_changes(self, table: Table) -> Changes:
        changes: Changes = {}
        if self.webhook is not None:
            changes = {"webhook": _address(self.webhook) if self.webhook.strip() else None, "secret": None}
        if self.secret is not None:
            changes["secret"] = _secret(self.secret) if self.secret.strip() else None
        if changes.get("secret") and not changes.get("webhook", table.get("webhook")):
            raise UsageError("A signing secret signs what goes to a webhook. Give the webhook's address too.")
        return changes


def written_query(table: Table) -> str:
    return _one_kind_of_line_end(" OR ".join(_texts(table.get("query"))))


def written_filters(table: Table) -> dict[str, list[str]]:
    """Also where they are wrong, so that they can be put right."""
    return {
        name: list(dict.fromkeys(_texts(table.get(key)) + _texts(table.get(name)))) for name, key in FILTER_KEYS.items()
    }


def digest_time(when: object) -> DigestTime:
    """Of `when` as it is written. One that is wrong is given as a cron line."""
    with suppress(ValueError):
        return DigestTime.of(digest_line(when or AT_ONCE))
    return DigestTime("cron", line=str(when))


def _filter_changes(filters: Mapping[str, Sequence[str]], table: Table) -> Changes:
    changes: Changes = {}
    for name, had in written_filters(table).items():
        if len(given := filters.get(name, ())) > _MOST_VALUES:
            raise UsageError(f"{name} has more than {_MOST_VALUES:,} values.")
        values = list(dict.fromkeys(filter(None, (_short(each, name) for each in given))))
        if name in _DAYS and len(values) > 1:
            raise UsageError(f"{name} takes one date.")
        if values != had or (not values and (name in table or FILTER_KEYS[name] in table)):
            key = name if name in table and FILTER_KEYS[name] not in table else FILTER_KEYS[name]
            changes |= dict.fromkeys(each for each in (name, FILTER_KEYS[name]) if each in table and each != key)
            changes[key] = (values[0] if name in _DAYS else values) if values else None
    return changes


def _address(typed: str) -> str:
    if why := why_unprintable(address := _short(typed, "The webhook's address")):
        raise UsageError(f"The webhook's address {why}.")
    try:
        web_address(address)
    except ValueError as error:
        raise UsageError(f"The webhook's address cannot be used: {error}") from None
    return literal(address)


def _secret(typed: str) -> str:
    try:
        signing_key(secret := _short(typed, "The signing secret"))
    except ValueError:
        raise UsageError(f"The signing secret must be {SECRET_PREFIX} and then base64.") from None
    return secret  # base64 has no "$"


def _short(text: str, what: str) -> str:
    if len(text) > _LONGEST:
        raise UsageError(f"{what} is longer than {_LONGEST:,} characters.")
    return text.strip()


def _one_kind_of_line_end(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def _texts(value: object) -> list[str]:
    values = [] if value is None else value if isinstance(value, list) else [value]
    texts = (each.isoformat() if isinstance(each, date) else str(each).strip() for each in values)
    return list(filter(None, texts))
