"""A guessed part of a date never beats a stated one."""

from datetime import UTC, datetime

import pytest

from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.records import Entry

NOW = datetime(2026, 6, 10, 12, tzinfo=UTC)
TEXT = "<p>The ferry to the islands sails again after a winter in the dock, the harbour office said.</p>" * 6
RULED = Rules({"published": (".date",)})


def read(shown, path="/ferry", head="", feed=None, rules=Rules()):  # noqa: B008 (it is frozen)
    url = f"https://example.co.uk{path}"
    html = f'<html lang="en">{head}<article><h1>The ferry returns</h1><p class="date">{shown}</p>{TEXT}</article>'
    return read_page(slim_page(html.encode(), url, NOW, feed and Entry(url, "", feed), rules), rules).article


@pytest.mark.parametrize("rules", [Rules(), RULED])
@pytest.mark.parametrize(
    ("shown", "path", "expected"),
    [
        ("4 March", "/2019/03/04/ferry", "2019-03-04"),
        ("4 March, 09:30", "/2019/03/04/ferry", "2019-03-04T09:30:00"),
        ("4 March", "/2019/02/27/ferry", "2019-03-04"),
        ("12 November", "/2019/03/04/ferry", "2019-03-04"),
        ("1 January", "/2019/12/31/ferry", "2020-01-01"),
        ("4 March", "/2019/03/ferry", "2019-03-04"),
        ("9 June", "/2019/jun/09/ferry", "2019-06-09"),
        ("4 March", "/2019/ferry", "2019-03-04"),
        ("4 March", "/ferry-04-03-2019", "2019-03-04"),
        ("9 June", "/cup/2022/ferry", "2026-06-09"),
        ("4 March", "/ferry", "2026-03-04"),
        ("4 March 2020", "/2019/03/04/ferry", "2020-03-04"),
        ("04/03/2026", "/2026/04/03/ferry", "2026-04-03"),
        ("04/03/2026", "/2026/04/ferry", "2026-04-03"),
        ("04/03/2026", "/ferry", "2026-03-04"),
        ("1 week ago", "/2026/05/30/ferry", "2026-05-30"),
        ("2 hours ago", "/2019/03/04/ferry", "2019-03-04"),
        ("2 hours ago", "/2026/06/10/ferry", "2026-06-10T10:00:00+00:00"),
    ],
)
def test_the_address_states_what_the_page_leaves_out(shown, path, expected, rules):
    assert read(shown, path, rules=rules).published == expected


@pytest.mark.parametrize("rules", [Rules(), RULED])
def test_so_do_the_feed_and_the_metadata(rules):
    assert read("4 March", feed=datetime(2019, 3, 4), rules=rules).published == "2019-03-04"
    assert read("2 hours ago", feed=NOW.replace(hour=9, minute=41), rules=rules).published[11:16] == "09:41"
    assert read("4 March", head='<meta name="dc.date" content="2019-03-04">', rules=rules).published == "2019-03-04"
    changed = '<meta property="article:modified_time" content="2020-01-02">'
    assert read("4 March", head=changed, rules=rules).published == "2019-03-04"


def test_a_guess_in_the_metadata_gives_way_too():
    assert read("4 March 2019", head='<meta name="pubdate" content="March 4">').published == "2019-03-04"


def test_the_site_s_date_order_is_no_guess():
    assert read("04/03/2026", "/2026/04/03/ferry", rules=Rules(date_order="DMY")).published == "2026-03-04"


def test_an_update_with_no_year_follows_the_story_s():
    article = read("30 December | Updated 2 January", "/2019/12/30/ferry")
    assert (article.published, article.modified) == ("2019-12-30", "2020-01-02")
