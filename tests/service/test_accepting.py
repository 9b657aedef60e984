"""A trouble is accepted on each kind of store, beside a collector."""

import asyncio
from contextlib import closing

import pytest

from newsbeat._clock import Clock
from newsbeat._structs import replace
from newsbeat.runtime.leases import Leaseholder
from newsbeat.service.accepting import accept_incidents
from newsbeat.store import Health, Incident, SiteRecord, Symptom, open_store

from support.clock import START


def record_with(*fields):
    incidents = (Incident(symptom=Symptom.MISSING, field=name, since=START, text="") for name in fields)
    return SiteRecord(name="daily", health=Health(troubles=tuple(incidents)))


@pytest.fixture
def store(address):
    with closing(open_store(address)) as opened:
        yield opened


async def test_a_round_in_flight_is_waited_for_and_what_it_raises_stays_open(store):
    store.sites.put(record_with("authors"))
    collector = Leaseholder(store.leases, Clock())
    await collector.hold_site("daily")
    waiting = asyncio.Event()
    accepting = asyncio.create_task(accept_incidents("daily", None, store, Clock(), waiting.set))
    await waiting.wait()
    store.sites.put(replace(record_with("authors", "topics"), last_success=START))
    collector.release_all()
    assert [each.field for each in (await accepting).still_open] == ["topics"]
    record = store.sites.get("daily")
    assert [each.trouble.field for each in record.health.accepted] == ["authors"] and record.last_success == START
    assert [each.field for each in record.health.troubles] == ["topics"]
