"""A small archive whose coverage is known, and sites whose rounds are made up."""

from datetime import timedelta

from newsbeat._structs import replace
from newsbeat.health import with_interruptions
from newsbeat.store import RoundSummary, SiteRecord, with_round

from support.archive import add, story
from support.clock import START


def after(record, hours, error=None, store=None):
    """With one more round, so many hours after START."""
    at = START + timedelta(hours=hours)
    summary = RoundSummary(started=at, ended=at, error=error)
    new = replace(record, last_round=summary, rounds=with_round(record.rounds, summary))
    return with_interruptions(record, new, store)


def with_rounds(*hours, failed=(), name="daily"):
    record = SiteRecord(name=name)
    for hour in hours:
        record = after(record, hour, "down" if hour in failed else None)
    return record


def fill(store):
    """From 4 to 8 March 2026. The herald fails on the 6th and 7th."""
    add(
        store,
        story("a", "Ferry fares", published="2026-03-04", authors=["Zoë Oak", "Bo Elm"], language="en-GB"),
        story("b", "Tram fares", published="2026-03-04T23:30:00-08:00", authors=["Zoë Oak"], language="en"),
        story("c", "Ferry strike", published="2026-03-05", authors=["ZOE OAK"], site="herald", topics=["=Ports"]),
        story("d", "Weather", published="2026-03-08", site="herald", language="de"),
    )
    store.sites.put(with_rounds(0, 24, 48, 72, 96))
    store.sites.put(with_rounds(0, 24, 48, 72, 96, failed=[48, 72], name="herald"))
