import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.coverage.periods import period_of, periods_for
from newsbeat.coverage.report import GROUPINGS, PERIODS
from newsbeat.coverage.window import window_for
from newsbeat.store import open_store
from newsbeat.web.pages.coverage._chart import _scale

from support.archive import add, story
from support.coverage import fill
from support.pages import HOSTILE, href, said, texts, tree
from support.tabs import assert_usable

TAGS = {"daily": ["coast"], "herald": ["coast", "inland"], "post": []}


@pytest.fixture
def filled(served, clock):
    served.site("daily", rules='tags = ["coast"]')
    served.site("herald", "https://example.com/")
    fill(served.store)
    clock.seconds = 4 * 86400
    return served


def bars(page):
    return [each.attributes["aria-label"] for each in page.css(".plot a, a.measure")]


def invented(chance, number):
    """Around a new year, whose week belongs to both years. The archive began on 4 March."""
    moment = datetime(2025, 12, 27, 23, 30) + timedelta(days=chance.choice([0, 1, 2, 4, 5, 8, 9]), hours=number % 2)
    times = (moment.isoformat() + zone for zone in ("", "+14:00", "-11:00", "+00:00"))
    return story(
        f"s{number}",
        chance.choice(["Ferry", "Tram", "Ferry tram"]),
        minute=chance.choice([0, 719, 720, 1440]),
        published=chance.choice([*times, str(moment.date()), None, "soon"]),
        site=chance.choice([*TAGS, "removed"]),
        authors=chance.sample(["Zoë Oak", "Bo Elm", "Ash, Jo & Co"], chance.randrange(3)),
        topics=chance.sample(["Ports", "a:b", "+++"], chance.randrange(3)),
        language=chance.choice(["en", "en-GB", "de", "de,fr", None]),
    )


def keys_of(article, by):
    """Worked out here without the search."""
    if by in PERIODS:
        dated = (article.published or "").startswith("2")
        day = date.fromisoformat(article.published[:10]) if dated else article.first_seen.astimezone(UTC).date()
        return [period_of(day, by).key]
    language = [article.language.partition("-")[0]] if article.language else []
    keys = {"site": [article.site], "tag": TAGS.get(article.site), "language": language}
    return (keys | {"author": article.authors, "topic": article.topics})[by] or [None]


@pytest.mark.parametrize("by", GROUPINGS)
def test_every_bar_leads_to_exactly_the_stories_that_it_counts(served, clock, by):
    chance, clock.seconds = random.Random(by), 2 * 86400
    for name, tags in TAGS.items():
        served.site(name, f"https://{name}.example/", f"tags = {tags}")
    add(served.store, *(stories := [invented(chance, number) for number in range(60)]))
    narrowings = [
        {}, {"tag": "inland", "site": "post"}, {"since": "2025-12-31", "until": "2026-01-04", "tag": "coast"},
        {"author": "zoe oak", "topic": ["ports", "+++"]}, {"language": ["en-GB", "de"]}, {"missing": "date"},
    ]  # fmt: skip
    for filters in narrowings:
        asked = {"q": chance.choice(["", "ferry", "-tram", "ferry OR x"]), "since": "2025-12-01"} | filters
        found = {each["id"] for each in served.get("/api/articles", limit=200, **asked).json()["items"]}
        expected = {}
        for each in stories:
            for key in keys_of(each, by) * (each.id in found):
                expected.setdefault(key, set()).add(each.id)
        page, reached = tree(served, "/coverage", by=by, **asked), []
        links = [each.attributes["href"] for each in page.css(".plot a, a.measure")]
        assert links == [each.attributes["href"] for each in page.css("td a")]
        for link, matches in zip(links, texts(page, "td a"), strict=True):
            listed = tree(served, f"{link}&limit=200")
            reached.append({urlsplit(each.attributes["href"]).path[10:] for each in listed.css(".results h2 a")})
            assert len(reached[-1]) == int(matches) and said(listed, "[aria-label=Results]").startswith(matches)
        assert Counter(map(frozenset, reached)) == Counter(map(frozenset, expected.values())), asked


def test_queries_are_compared_on_one_scale_and_failing_days_are_marked(filled):
    page = tree(filled, "/coverage", q=["fares", "strike", " "], since="2026-03-04")
    assert bars(page) == ["4 Mar 2026: 2 of 2 stories (100.0%)", "5 Mar 2026: 1 of 1 story (100.0%)"]
    assert [each.attributes["height"] for each in page.css(".plot .value")] == ["100.0%", "50.0%"]
    assert texts(page, ".plot .level") == ["0", "1", "2"] * 2 and texts(page, ".plot .sign") == ["!", "!"]
    assert "Failing, 6 Mar to 7 Mar 2026: herald" in said(page, "[aria-labelledby=missing]")
    assert texts(page, "tbody tr:nth-child(3) > *") == ["6 Mar 2026", "0", "-", "0", "-", "0", "! failing: herald"]
    shares = tree(filled, "/coverage", q="ferry", by="site", measure="share")
    assert texts(shares, "a.measure text") == ["50.0%", "50.0%"] and texts(shares, ".ranking .sign") == ["!"]


def test_a_search_links_to_its_chart_and_only_the_owner_may_save_it(filled):
    page = tree(filled, "/articles", q="ferry", tag="coast", collapse="true")
    assert href(page, "main a[href^='/coverage']") == "/coverage?q=ferry&tag=coast" and "watch" not in said(page)
    assert href(page, ".menu a") == "/download?q=ferry&tag=coast&collapse=true&format=xlsx"
    assert href(tree(filled, "/articles", headers=filled.key, q="ferry"), "[href^='/new-watch']").endswith("?q=ferry")


def test_the_usual_days_end_today_or_else_with_the_last_match(filled, clock):
    add(filled.store, story("e", "Ferry", published="2026-03-09T01:00:00+13:00"))
    page = tree(filled, "/coverage", q="ferry")
    assert "3 Mar to 9 Mar 2026" in said(page) and len(bars(page)) == 3
    assert "Earlier" not in said(page)
    add(filled.store, story("f", "Ferry", published="2026-02-05"))
    assert len(bars(tree(filled, href(tree(filled, "/coverage", q="ferry"), "header p a")))) == 4
    clock.seconds += 400 * 86400
    assert "7 Feb to 9 Mar 2026. Nothing later matches." in said(tree(filled, "/coverage", q="ferry"))
    assert "Nothing matches" in said(tree(filled, "/coverage", q="zeppelin", since="2026"))


def test_a_long_time_gets_longer_bars_or_a_link_to_earlier_ones(filled):
    add(filled.store, story("old", "Ferry", published="1865-04-15"))
    assert "Stories by week" in said(tree(filled, "/coverage", since="1y"))
    page = tree(filled, "/coverage", q="ferry", since="all")
    assert "Stories by month" in said(page) and len(page.css("tbody tr")) == 366
    while earlier := page.css("header p a"):
        page = tree(filled, earlier[0].attributes["href"])
    assert "1 article" in said(tree(filled, href(page, ".plot a")))
    many = tree(filled, "/coverage", q=["ferry", *map(str, range(19))], since="1000", by="day")
    assert len(many.css(".plot .reach")) == 1500


def test_only_the_top_keys_are_drawn(filled):
    add(filled.store, *(story(f"n{n}", "Ferry", authors=[f"Writer {n}"]) for n in range(30)))
    page = tree(filled, "/coverage", by="author")
    assert len(bars(page)) == 20 and "The top 20 of 33" in said(page) and bars(page)[0] == "Zoë Oak: 3 stories"
    assert len(bars(tree(filled, href(page, "header p a")))) == 33


@pytest.mark.parametrize(
    "wrong", [{"by": "year"}, {"measure": "x"}, {"since": "soon"}, {"site": "dayly"}, {"also": "x"}, {"limit": "0"}]
)
def test_a_wrong_value_is_named_and_the_form_stays(filled, wrong):
    page = tree(filled, "/coverage", 400, q=["ferry", HOSTILE], **wrong)
    assert [each.attributes["value"] or "" for each in page.css("main [name=q]")] == ["ferry", HOSTILE, ""]
    assert f'"{next(iter(wrong.values()))}"' in said(page, "#problem")


def test_odd_days_and_an_empty_home_are_no_trouble(served):
    assert not tree(served, "/coverage").css(".plot")
    served.site("daily")
    assert "No stories yet" in said(tree(served, "/coverage", q="(ferry"))
    for by in GROUPINGS:
        for days in ({"until": "0001-01-01"}, {"since": "9999-12-31"}, {"since": "2030", "until": "9999"}):
            assert "No story passes" in said(tree(served, "/coverage", by=by, **days))


def test_a_count_is_whole_on_request(served, monkeypatch):
    monkeypatch.setattr("newsbeat.web.pages.articles._search._MOST_COUNTED", 2)
    add(served.store, *(story(str(n), "Ferry") for n in range(4)))
    page = tree(served, "/articles", q="ferry")
    assert "Over 2 articles" in said(page) and "4 articles" in said(tree(served, href(page, "[href$='count=all']")))


@given(st.sampled_from([None, *PERIODS]), st.none() | st.dates(date(1950, 1, 1), date(2026, 3, 4)), st.integers(1, 99))
def test_a_window_has_the_latest_periods_and_no_more_than_fit(by, since, most):
    window = window_for(by, since, None, today := date(2026, 3, 4), most)
    periods = periods_for([], window.by, window.first, window.last)
    assert window.last == today and len(periods) <= most
    assert (len(periods), periods[0].first) == (most, window.first) if window.is_cut else since in (None, window.first)


@given(st.integers(0, 10**7), st.integers(1, 10**7), st.booleans())
def test_a_scale_reaches_the_largest_bar_in_a_few_distinct_steps(part, rest, by_share):
    top, ticks = _scale(largest := part / (part + rest) if by_share else part, by_share=by_share)
    assert largest <= top and (top <= 1 or not by_share) and 2 <= len({each.label for each in ticks}) == len(ticks) <= 5


def test_in_a_browser_a_search_is_charted_paged_and_downloaded(running, address, tabs):
    (running.home / "sites").mkdir(exist_ok=True)
    store = open_store(address if isinstance(address, str) else running.home / "newsbeat.db")
    day = datetime.now(UTC).date() - timedelta(days=3)
    add(store, *(story(f"a{n}", f"Ferry {n}", published=str(day), authors=[HOSTILE + "W" * 90]) for n in range(25)))
    add(store, story("b", "Tram", published=str(day - timedelta(days=1))))
    store.close()
    phone = {"viewport": {"width": 375, "height": 700}, "color_scheme": "dark"}
    tab = tabs.open(running, "/articles?q=ferry", java_script_enabled=False, **phone)
    tab.get_by_role("link", name="Chart").click()
    tab.get_by_label("Query 2").fill("tram")
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert_usable(tabs.open(running, tab.url, **phone))
    assert_usable(tabs.open(running, f"{tab.url}&by=author", **phone))
    tab.get_by_text("Skip the bars").focus()
    with tab.expect_navigation():
        for key in ("Tab", "Tab", "Enter"):
            tab.keyboard.press(key)
    assert parse_qs(urlsplit(tab.url).query)["until"] == [str(day)]
    first = tab.locator(".results h2").all_inner_texts()
    tab.get_by_role("link", name="Next").click()
    assert tab.locator(".results h2").count() == 5 and tab.locator("[aria-current=page]").inner_text() == "Page 2"
    tab.get_by_role("link", name="Previous").click()
    assert tab.locator(".results h2").all_inner_texts() == first
    tab.get_by_text("Download").click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="JSON Lines").click()
    assert len(download.value.path().read_bytes().splitlines()) == 25
