import pytest

from newsbeat.errors import UsageError
from newsbeat.watches.digest_times import DAYS, DigestTime
from newsbeat.watches.watch_edits import digest_time


def test_what_is_chosen_is_read_back():
    chosen = [DigestTime(), DigestTime("hourly"), DigestTime("cron", line="0 7 * * mon-fri")]
    chosen += (DigestTime("daily", f"{hour:02}:{minute:02}") for hour in range(24) for minute in (0, 5, 59))
    chosen += (DigestTime("weekly", "18:30", day) for day in DAYS)
    assert [digest_time(each.as_written()) for each in chosen] == chosen


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("weekly", "every Sunday at 00:00"),
        ("30 6 * * 7", "every Sunday at 06:30"),
        ("30 6 * * 1", "every Monday at 06:30"),
        ("daily", "daily at 00:00"),
        ("monthly", "by the cron line 0 0 1 * *"),
    ],
)
def test_a_file_s_times_are_put_in_words(written, words):
    assert str(digest_time(written)) == words


def test_a_wrong_time_is_named():
    with pytest.raises(UsageError, match="time of day"):
        DigestTime("daily", "25:00").as_written()
