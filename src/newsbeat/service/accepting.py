"""Ends the incidents that the operator has judged. Collectors may be at work meanwhile."""

import asyncio
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.errors import StoreError, UsageError
from newsbeat.health import headline, is_acceptable, shown_incidents, tidy_incidents, with_accepted
from newsbeat.runtime.leases import Leaseholder
from newsbeat.store import Health, Incident, Store

_TELL_AFTER = 1.0  # seconds of waiting for a round


@dataclass(frozen=True, slots=True)
class Accepted:
    ended: list[Incident]
    still_open: list[Incident]


async def accept_incidents(
    site: str, field: str | None, store: Store, clock: Clock, on_wait: Callable[[], None] = lambda: None
) -> Accepted:
    """Those of one field, or all. Raises UsageError if there are none.

    It waits for a round of the site to end, which would otherwise write them back. What that round raises stays open,
    since the operator has not seen it.
    """
    seen = {(each.field, each.symptom) for each in chosen_incidents(site, field, store.sites.get(site).health)}
    leases = Leaseholder(store.leases, clock)
    waiting = asyncio.get_running_loop().call_later(_TELL_AFTER, on_wait)
    try:
        await leases.hold_site(site)
        record = store.sites.get(site)
        ended = [each for each in chosen_incidents(site, field, record.health) if (each.field, each.symptom) in seen]
        if not ended:
            raise UsageError(f"A round has just changed the troubles of {site}. See: {_status(site)}")
        health = with_accepted(record.health, ended, clock.now())
        store.sites.put(tidy_incidents(replace(record, health=health), repairing=True))
    finally:
        waiting.cancel()
        with suppress(StoreError):  # it expires by itself
            leases.release_all()
    return Accepted(ended, list(shown_incidents(health)))


def acceptable_incidents(field: str | None, health: Health) -> list[Incident]:
    return [each for each in shown_incidents(health) if is_acceptable(each) and field in (None, each.field)]


def chosen_incidents(site: str, field: str | None, health: Health) -> list[Incident]:
    """Raises UsageError if there are none."""
    incidents = shown_incidents(health)
    if chosen := acceptable_incidents(field, health):
        return chosen
    if incidents and field is None:
        raise UsageError(
            f"Nothing to accept for {site}: {headline(incidents)}. That ends when its stories can be fetched again. "
            f"To stop asking for them: newsbeat pause {shlex.quote(site)}"
        )
    what = f'no trouble with "{field}"' if field else "no trouble"
    earlier = [each.at for each in health.accepted if field in (None, each.trouble.field)]
    already = f" One was accepted on {max(earlier):%Y-%m-%d}." if earlier else ""
    others = f" Open: {headline(incidents)}." if incidents else ""
    raise UsageError(f"Nothing to accept: {site} has {what}.{already}{others} See: {_status(site)}")


def _status(site: str) -> str:
    return f"newsbeat status {shlex.quote(site)}"
