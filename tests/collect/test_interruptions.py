"""The days on which a site failed, lost stories or had no round are kept for good."""

from contextlib import closing
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.collect import round as a_round
from newsbeat.health import interruptions_of, with_accepted
from newsbeat.store import (
    Cause,
    MessageKind,
    SiteRecord,
    copy_store,
    open_store,
    rename_records,
)

from support.clock import START
from support.coverage import after, with_rounds
from support.paper import page
from support.stored import message
from support.web import Answer

DOWN, FORBIDDEN = Answer("No", 500), Answer("No", 403)
DAY = 86400


def marks(store, now, name="daily", **options):
    """With days counted from START, and without the time before the first round."""
    found = interruptions_of(store.sites.get(name), store, now, **options)
    assert found[0].first == date.min
    return [(each.cause, *((day - START.date()).days for day in each[:2])) for each in found[1:]]


async def test_a_healthy_site_has_only_the_time_before_its_first_round(followed, store, clock):
    site = await followed()
    for _ in range(3):
        await site.go_on(23, 2)
    assert interruptions_of(store.sites.get("daily"), store, clock.now()) == [
        (date.min, START.date() - timedelta(days=1), Cause.NO_ROUND)
    ]


async def test_an_outage_is_marked_while_it_lasts_and_after_the_round_log_has_forgotten_it(followed, store, clock):
    site = await followed()
    site.instead = lambda path: DOWN
    await site.go_on(24)
    assert marks(store, clock.now()) == [("failing", 1, 1)]
    await site.go_on(24)
    assert marks(store, clock.now() + timedelta(hours=20)) == [("failing", 1, 3)]
    site.instead = lambda path: None
    for _ in range(14):
        await site.go_on(24, 1)
    assert "500" not in store.sites.get("daily").rounds
    assert marks(store, clock.now()) == [("failing", 1, 2)]


@pytest.mark.parametrize(
    ("answer", "cause"), [(FORBIDDEN, "failing"), (Answer(page("<h1>Hello</h1>")), "losing_stories")]
)
async def test_a_site_whose_front_page_works_is_marked_while_its_stories_do_not(followed, store, clock, answer, cause):
    site = await followed()
    site.put_out_stories(answer)
    for _ in range(3):
        await site.go_on(24, 4)
    site.instead = lambda path: None
    for _ in range(3):
        await site.go_on(24, 4)
    assert (cause, 1, 3) in marks(store, clock.now()) and max(last for *_, last in marks(store, clock.now())) <= 4


async def test_an_accepted_trouble_marks_no_further_days(followed, store, clock):
    site = await followed()
    site.instead = {"/": page("<h1>Nothing here</h1><p>We make candles now.</p>")}.get
    for _ in range(3):
        await site.go_on(24)
    record = store.sites.get("daily")
    store.sites.put(replace(record, health=with_accepted(record.health, record.health.troubles, clock.now())))
    await site.go_on(24)
    assert marks(store, clock.now()) == [("losing_stories", 1, 3)]


async def test_a_gap_stays_marked_when_health_has_forgotten_it(followed, store, clock):
    site = await followed()
    await site.go_on(72, 60)
    expected = [("losing_stories", 0, 3), ("no_round", 1, 2)]
    assert marks(store, clock.now()) == expected
    for _ in range(8):
        await site.go_on(24, 2)
    assert not store.sites.get("daily").health.gaps and marks(store, clock.now()) == expected


async def test_a_gap_that_is_filled_is_no_longer_marked(followed, store, clock):
    site = await followed(pager=True)
    site.instead = {"/page/2/": FORBIDDEN}.get
    await site.go_on(12, 30)
    for _ in range(4):
        await site.go_on(0.2, 1)
    assert marks(store, clock.now()) == [("losing_stories", 0, 1)]
    await site.recover()
    assert marks(store, clock.now()) == []


async def test_a_fault_of_our_own_is_a_failed_round(followed, store, clock, monkeypatch):
    site = await followed()
    with monkeypatch.context() as patch:
        patch.setattr(a_round, "summarize", None)
        await site.go_on(24)
    await site.go_on(24)
    assert marks(store, clock.now()) == [("failing", 1, 1)]


@pytest.mark.parametrize(
    ("hours", "failed", "expected"),
    [
        ((0, 1, 1.2), [1], [("failed_briefly", 0, 0)]),
        ((0, 1), [1], [("failing", 0, 0)]),
        ((0, 1, 1.1, 1.2, 1.3), [1, 1.1, 1.2], [("failing", 0, 0)]),
        ((0, 1, 3), [1], [("failing", 0, 0)]),
        ((0, 96), [], [("no_round", 1, 3)]),
        ((0, 1, 96), [1], [("failing", 0, 0), ("no_round", 1, 3)]),
        ((0, 24 * 900, 24, 48), [], []),
        ((0, -24 * 900, 24), [], []),
    ],
)
def test_rounds_are_marked_by_how_long_they_failed_or_stayed_away(store, hours, failed, expected):
    store.sites.put(with_rounds(*hours, failed=failed))
    assert marks(store, START + timedelta(hours=hours[-1])) == expected


def test_a_site_that_rests_is_marked_up_to_today_unless_it_was_removed(store):
    store.sites.put(with_rounds(0))
    assert marks(store, START + timedelta(hours=23)) == []
    assert marks(store, START + timedelta(days=5)) == [("no_round", 1, 5)]
    assert marks(store, START + timedelta(days=5), is_due=False) == []


async def test_days_between_the_rounds_of_a_weekly_site_are_not_marked(followed, store, clock):
    site = await followed({"every": 7.0 * DAY})
    await site.go_on(7 * 24, 2)
    assert marks(store, clock.now()) == []


def test_a_healthy_round_reads_and_changes_nothing():
    before = with_rounds(0, 1, 2, failed=[1])
    assert after(before, 3).interruptions is before.interruptions


def test_brief_failures_are_kept_for_a_year_and_cannot_grow_without_end():
    hours = [hour for day in range(900) for hour in (24 * day, 24 * day + 0.1)]
    log = with_rounds(*hours, failed=set(hours[::4])).interruptions.splitlines()
    assert len(log) == 201 and date.fromisoformat(log[1][:10]) < START.date() + timedelta(days=900 - 366)


@given(st.lists(st.tuples(st.sampled_from([0.1, 2, 11, 24, 70]), st.sampled_from([None, None, "a", "b"])), min_size=1))
def test_every_day_with_a_failed_round_or_with_none_is_marked_and_no_sound_day(steps):
    record, hour, rounds = SiteRecord(name="daily"), 0, {}
    for wait, error in steps:
        record = after(record, hour := hour + wait, error)
        rounds.setdefault(record.last_round.ended.date(), []).append(error)
    found = interruptions_of(record, None, record.last_round.ended)
    for day in (START.date() + timedelta(days=n) for n in range((max(rounds) - START.date()).days + 1)):
        causes = {each.cause for each in found if each.first <= day <= each.last}
        assert (Cause.NO_ROUND in causes) == (day not in rounds)
        assert day not in rounds or bool(causes) == any(rounds[day])


def test_what_an_older_release_knew_is_read_and_then_kept(store):
    old = replace(with_rounds(0, 240, 264, 288, failed=[264]), interruptions="")
    for day, kind, title, text in [
        (-90, MessageKind.ALERT, "it is down", ""),
        (-88, MessageKind.ALERT, "no story links on its start page", ""),
        (-85, MessageKind.ALL_CLEAR, "all clear", "it answers again.\nStill open: no story links on its start page."),
        (-80, MessageKind.ALL_CLEAR, "all clear", "its start page has story links again."),
        (-70, MessageKind.ALERT, "trouble with authors", ""),
        (-60, MessageKind.ALERT, "its links no longer lead to stories", ""),
        (-59, MessageKind.REPAIRED, "repaired", ""),
        (-50, MessageKind.ALERT, "it blocks newsbeat", ""),
        (-48, MessageKind.ALERT, "silent for far longer than usual", ""),
        (-40, MessageKind.ALL_CLEAR, "all clear", "it publishes again."),
    ]:
        at = START + timedelta(days=day)
        store.messages.add(message(f"{day}", at=at, kind=kind, title=f"daily: {title}", text=text))
    expected = [("failing", -90, -85), ("losing_stories", -88, -80), ("losing_stories", -60, -59)]
    expected += [("failing", -50, -48), ("no_round", 1, 9), ("failing", 11, 11)]
    for record in (old, after(old, 289, store=store)):
        store.sites.put(record)
        assert marks(store, START + timedelta(days=12)) == expected
    assert len(interruptions_of(record, None, START + timedelta(days=12))) == 1 + len(expected)


def test_a_rename_and_a_copy_carry_them(address, store):
    store.sites.put(with_rounds(0, 24, 48, failed=[24]))
    store.sites.put(with_rounds(120, 144, 168, failed=[144], name="courier"))  # its file was renamed by hand
    rename_records(store, "daily", "courier")
    with closing(open_store(address if isinstance(address, str) else address.with_name("copy.db"))) as copy:
        list(copy_store(store, copy))
        expected = [("failing", 1, 1), ("no_round", 3, 4), ("failing", 6, 6)]
        assert marks(copy, START + timedelta(days=7), "courier") == expected
