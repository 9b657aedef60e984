from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.sites import firings
from newsbeat.sites.config._values import schedule

BERLIN = ZoneInfo("Europe/Berlin")


def first(line, after, count, zone=BERLIN):
    return [f"{each:%d %H:%M}" for each in islice(firings(line, datetime(*after, tzinfo=UTC), zone), count)]


@pytest.mark.parametrize(
    ("written", "read"),
    [("10m", 600), (1.5, 1.5), ("@Hourly", "0 * * * *"), (" 0  6 * * mon-fri", "0 6 * * mon-fri"), ("0 0 29 2 *",) * 2],
)
def test_every_is_an_interval_or_a_cron_line(written, read):
    assert schedule(written) == read


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("often", "not a duration"),
        ("* * * *", "needs 5 fields and has 4"),
        ("* * * * * *", "needs 5 fields and has 6"),
        ("61 * * * *", "bad minute"),
        ("*/0 * * * *", "bad minute"),
        ("0 0 30 2 *", "never fires"),
        ("0 0 */31 2 mon#5", "never fires"),
        ("@reboot", "not one of @hourly"),
    ],
)
def test_a_wrong_every_is_explained(written, message):
    with pytest.raises(ValueError, match=message):
        schedule(written)


@given(st.lists(st.text("0123459*/,-#LW²", min_size=1, max_size=3) | st.just("*"), min_size=5, max_size=5))
def test_any_line_is_refused_or_fires(fields):
    try:
        line = schedule(" ".join(fields))
    except ValueError as error:
        assert str(error).endswith(".")
    else:
        assert first(line, (2026, 1, 1), 1)


def test_a_time_that_spring_skips_fires_at_the_end_of_the_gap():
    assert first("30 2 * * *", (2026, 3, 28), 3) == ["28 01:30", "29 01:00", "30 00:30"]


def test_a_time_that_autumn_repeats_fires_once_and_an_hourly_line_misses_no_hour():
    assert first("30 2 * * *", (2026, 10, 25), 2) == ["25 00:30", "26 01:30"]
    assert first("30 2 * * *", (2026, 10, 25, 1, 10), 1) == ["26 01:30"]
    assert first("30 * * * *", (2026, 10, 25), 3) == ["25 00:30", "25 01:30", "25 02:30"]


def test_without_a_zone_a_line_is_in_local_time_with_its_daylight_saving(monkeypatch):
    monkeypatch.setenv("TZ", "America/New_York")
    assert first("0 9 * * *", (2026, 3, 7), 2, zone=None) == ["07 14:00", "08 13:00"]
