from datetime import UTC, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules
from newsbeat.schedule.intervals import after_round
from newsbeat.sites import Site
from newsbeat.store import RoundSummary, Schedule

from support.clock import START

HOUR = 3600


class Watched:
    def __init__(self, name="daily", **settings):
        self.site = Site(name=name, start=("https://daily.example/",), rules=Rules(timezone=UTC), **settings)
        self.schedule, self.now = Schedule(), START

    def round(self, after=0, listed=1000, **outcome):
        """Gives the seconds until the next."""
        self.now += timedelta(seconds=after)
        summary = RoundSummary(started=self.now, ended=self.now, listed=listed, **outcome)
        self.schedule = after_round(self.schedule, self.site, summary)
        return (self.schedule.next_round - self.now).total_seconds()

    def steadily(self, per_hour, hours=72, **outcome):
        return [self.round(HOUR, stored=per_hour, **outcome) for _ in range(hours)][-1]


def test_four_times_the_stories_halve_the_interval():
    assert Watched().steadily(1) == pytest.approx(860, rel=0.1)
    assert Watched().steadily(1) / Watched().steadily(4) == pytest.approx(2, rel=0.05)


def test_a_backlog_is_not_a_rate():
    quiet, full = Watched(), Watched()
    quiet.round()
    assert full.round(stored=300, left=400) == 60
    assert full.round(60, stored=300, left=100) == 60
    quiet.round(60)
    assert full.round(60, stored=100) == quiet.round(60)


def test_links_that_are_left_because_nothing_can_be_fetched_do_not_hurry_it():
    assert Watched(every=600.0).round(left=50) == 600


def test_a_short_listing_is_read_before_it_turns_over():
    assert Watched().steadily(4, listed=4) < 0.2 * HOUR
    assert Watched().steadily(1, listed=1) < 0.6 * Watched().steadily(1)


def test_it_learns_the_time_of_day():
    watched, waits = Watched(), {}
    for _ in range(7 * 24):
        wait = watched.round(HOUR, stored=6 * (8 <= watched.now.hour < 18))
        waits[watched.now.hour] = wait
    assert waits[2] > 3 * waits[13]
    assert waits[8] < waits[2] / 2, "it is back before the first story of the morning"


def test_a_burst_shortens_the_wait_for_a_while():
    watched = Watched()
    usual = watched.steadily(1)
    assert watched.round(600, stored=12) < 0.6 * usual
    assert watched.steadily(1, hours=8) > 0.8 * usual


def test_sites_of_one_pace_drift_apart():
    assert len({Watched(name).round() for name in "abcdef"}) == 6


@pytest.mark.parametrize(("every", "waits"), [(1.0, [1, 2, 4, 6, 6]), (1800.0, [1800] + [3600] * 4), (9e4, [9e4] * 5)])
def test_a_failing_site_backs_off_and_recovers_at_once(every, waits):
    watched = Watched(every=every)
    assert [watched.round(error="down") for _ in waits] == waits
    assert watched.round() == every


def test_a_failing_site_keeps_to_its_cron_line_and_skips_no_day():
    often, daily = Watched(every="*/5 * * * *"), Watched(every="0 13 * * *")
    assert [often.round(error="down") / 300 for _ in range(5)] == [1, 2, 4, 6, 6]
    assert {daily.round(error="down") for _ in range(5)} == {HOUR}


def test_a_site_that_still_gives_stories_does_not_back_off():
    watched = Watched(every=60.0)
    assert {watched.round(60, error="one start page is gone", stored=1) for _ in range(4)} == {60}


@pytest.mark.parametrize(("written", "bounds"), [({"max_every": 5}, (5, 5)), ({"min_every": 9e4}, (9e4, 9e4))])
def test_a_default_bound_gives_way_to_a_written_one(written, bounds):
    assert Watched(**written).site.bounds == bounds


@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.integers(0, 5000), st.integers(0, 5000), st.booleans()), max_size=9))
def test_whatever_the_clock_and_the_site_do_the_wait_is_within_its_bounds(rounds):
    watched = Watched(min_every=100.0, max_every=5000.0)
    for after, stored, listed, failed in rounds:
        assert 100 <= watched.round(after, stored=stored, listed=listed, error="down" if failed else None) <= 5000
