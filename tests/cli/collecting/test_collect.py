from datetime import UTC, datetime, timedelta

import pytest

from newsbeat._days import since_from
from newsbeat.cli.commands.collecting.collect import _report
from newsbeat.errors import UsageError
from newsbeat.runtime.progress import Progress

from support.blog import Blog
from support.clock import START


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("2026-01-31", datetime(2026, 1, 31, tzinfo=UTC)),
        ("2026-01", datetime(2026, 1, 1, tzinfo=UTC)),
        ("2026-01-31T10:00+02:00", datetime(2026, 1, 31, 8, tzinfo=UTC)),
        ("30d", START - timedelta(days=30)),
        ("2 weeks", START - timedelta(days=14)),
        ("0001-01-01", datetime(1900, 1, 1, tzinfo=UTC)),
    ],
)
def test_since_takes_a_date_or_a_duration(text, moment):
    assert since_from(text, START) == moment


@pytest.mark.parametrize(
    ("text", "cause"),
    [("03/04/2026", "which is the day"), ("3m", "minutes or months"), ("2026-03-06", "future")]
    + [(text, "not a date") for text in ("", "30", "2026-02-30", "soon")],
)
def test_since_refuses_what_is_unclear(text, cause):
    with pytest.raises(UsageError, match=cause):
        since_from(text, START)


def test_collect_since_fills_in_the_archive(newsbeat, host):
    blog = Blog(host)
    blog.publish(7, days_ago=40)
    wanted = blog.publish(7)
    newsbeat("collect", blog.url, "--since", "2026-03-01")
    assert sorted(each["url"].removeprefix(host.url) for each in newsbeat.export()) == wanted


def test_a_paused_site_is_collected_only_by_name(newsbeat, new_paper):
    paper = new_paper(1)
    newsbeat.site("daily", paper.url, "paused = true")
    assert "Skipped 1 paused site: daily" in newsbeat("collect").stderr and not paper.host.asked
    assert paper.reports[0].title in newsbeat("collect", "daily").stdout


def test_links_wait_while_the_script_fails_and_then_obey_it(newsbeat, new_paper):
    paper, sites = new_paper(2), newsbeat.home / "sites"
    newsbeat.site("daily", paper.url)
    flag = sites / "mended"
    (sites / "daily.py").write_text(
        f"def should_visit(link):\n    open({str(flag)!r}).close()\n    return '20001' in link.url\n"
    )
    newsbeat("collect")
    assert not paper.reports_asked
    flag.touch()
    newsbeat("collect")
    assert paper.reports_asked == ["/local/20001.html"] and "script" in newsbeat("status", "daily").stdout


def test_the_report_lists_revised_and_withdrawn_stories(capsys):
    progress = Progress("daily", revised=[("a" * 16, "Ferry")], taken_down=[("b" * 16, "Tram")])
    _report([progress], 1, stopped=False, archive=False)
    out, err = capsys.readouterr()
    assert out == "daily\n  aaaaaaaa  (revised) Ferry\n  bbbbbbbb  (taken down) Tram\n"
    assert "1 revised, 1 taken down" in err
