import re
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.health import with_accepted
from newsbeat.records import LearntRule, Rule
from newsbeat.store import Fingerprint, SiteRecord, WorkerRecord
from newsbeat.web.pages._formats import sentence

from support.clock import START
from support.pages import href, said, texts, tree
from support.served import ill_site
from support.stored import PAGE, article, message


@pytest.mark.parametrize("path", ["/", "/articles", "/bench"])
def test_an_empty_home_says_how_to_begin(served, path):
    assert re.search("Add sites|Only the owner can add sites", said(tree(served, path)))


def test_unhealthy_sites_come_first_with_what_to_do(collected):
    collected.site("asleep", rules="paused = true")
    collected.site("broken", rules="dealy = 1")
    collected.site("added")
    ill_site(collected, "ill")
    page = tree(collected, "/")
    assert list(zip(texts(page, "tbody th"), texts(page, "tbody .badge"), strict=True)) == [
        ("broken", "Failing"), ("ill", "Degraded"), ("daily", "OK"), ("added", "New"), ("asleep", "Paused"),
    ]  # fmt: skip
    broken, ill = texts(page, ".incidents li")
    assert 'Did you mean "delay"?' in broken and "Re-extract" in ill
    assert page.css_first(".summary svg").attributes["aria-label"].endswith("0, 0, 3")
    for name in texts(page, "tbody th"):
        assert texts(tree(collected, f"/sites/{name}"), "h1") == [name]


def test_many_sites_come_in_pages_and_can_be_filtered(served):
    for number in range(119):
        (served.home / "sites" / f"s{number:03}.toml").write_text(f'start = ["https://host{number}.example/"]')
    ill_site(served, "s999")
    first = tree(served, "/")
    second = tree(served, href(first, "[rel=next]").partition("#")[0])
    assert (len(first.css("tbody tr")), texts(second, "tbody th")[0]) == (50, "s049")
    assert len(tree(served, "/", page=99).css("tbody tr")) == 20
    assert texts(tree(served, "/", name="HOST77."), "tbody th") == ["s077"]
    assert texts(tree(served, "/", state="degraded"), "tbody th") == ["s999"]
    assert "No site matches" in said(tree(served, "/", name="nothing"))


def test_workers_are_listed_where_there_is_a_broker(serve, mongodb):
    served = serve(f'store = "{mongodb}"\nbroker = "redis://127.0.0.1:9/0"')
    served.site("daily")
    workers = served.store.workers
    assert "There is no worker" in said(tree(served, "/"))
    workers.enrol(WorkerRecord(id="w", name="attic", release="1", seen=workers.time(), capacity=8, rules="r"), {})
    row = said(tree(served, "/"), "[aria-labelledby=workers] tbody")
    assert "attic OK 0 of 8" in row and "differ for 1 site" in row


def test_a_site_shows_its_rounds_stories_and_reasons(collected):
    page = tree(collected, "/sites/daily")
    assert "3 new stories" in said(page, "[aria-labelledby=rounds]")
    assert len(page.css("[aria-labelledby=latest] li")) == 3
    assert "looks like a standing page" in said(page, "[aria-labelledby=skipped]")


def test_fill_rates_are_by_day_and_leave_out_paywalled_stories(served):
    served.site("daily")
    stories = [{"authors": ["Wren"], "first_seen": START - timedelta(days=1)}] * 2 + [{"authors": ["Wren"]}, {}]
    for number, fields in enumerate([*stories, {"paywalled": True}]):
        served.store.articles.add(article(f"a{number}", **fields), PAGE, Fingerprint(), [])
    row = tree(served, "/sites/daily").css(".rates tbody tr")[1]
    assert texts(row, "th, .number") == ["Authors", "50%", "75%"]
    assert texts(row, "title")[-3:] == ["2 Mar: no stories", "3 Mar: 100% of 2", "4 Mar: 50% of 2"]


def test_a_site_shows_its_alerts_and_leads_from_a_learnt_rule_to_the_bench(served):
    served.site("вести #1")
    learnt = LearntRule("published", Rule(".stamp", utc=True), START)
    served.store.sites.put(SiteRecord(name="вести #1", learnt=(learnt,)))
    served.store.messages.add(message("m", site="вести #1", text="вести #1: it is down."))
    page = tree(served, href(tree(served, "/"), "tbody a"))
    assert "Alert" in said(page, "[aria-labelledby=messages]") and "It is down." in said(page)
    assert texts(page, "pre") == ['published = [{ css = ".stamp", utc = true }]']
    assert tree(served, href(page, "[aria-labelledby=rules] a")).css("[name=utc][checked]")


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/nothing", 404, "nothing at this address"),
        ("/static/nothing.css", 404, "nothing at this address"),
        ("/sites/dialy", 404, 'Did you mean "daily"?'),
        ("/articles/ffff", 404, 'no article "ffff"'),
        ("/articles/%00%ff", 404, "no article"),
        ("/articles/a/page?revision=99999999999999999999", 404, "The latest is 2"),
        ("/articles?since=soon", 400, "is not a date"),
        ("/articles?at=x", 400, "First page"),
        ("/?state=x", 400, "is none of failing"),
        ("/?page=x", 400, "page"),
        ("/bench?field=x", 400, "is none of title"),
    ],
)
def test_a_mistake_gets_a_page_that_names_it(hostile, path, status, words):
    assert words in said(tree(hostile, path, status))


def test_a_store_that_cannot_be_read_gets_a_page(served):
    served.live.home.store_address.write_bytes(b"not a database" * 100)
    assert texts(tree(served, "/", 503), "h1") == ["The store is away"]


def test_a_site_s_latest_stories_are_the_newest_though_they_were_fetched_first(served):
    served.site("daily")
    for day in range(9, 0, -1):
        story = article(f"a{day}", title=str(day), published=f"2026-03-0{day}")
        served.store.articles.add(story, PAGE, Fingerprint(), [])
    assert texts(tree(served, "/sites/daily"), "[aria-labelledby=latest] .headline") == list("987654")


def test_advice_begins_with_a_capital_unless_it_begins_with_a_path_or_a_key():
    lines = ["it is down.", "sites/daily.toml: line 2", "http://example.org/ failed", 'start = "x"']
    assert [sentence(line) for line in lines] == ["It is down.", *lines[1:]]


def test_a_site_s_page_lists_what_was_accepted(served):
    ill_site(served, "ill")
    assert not tree(served, "/sites/ill").css("#accepted")
    record = served.store.sites.get("ill")
    served.store.sites.put(replace(record, health=with_accepted(record.health, record.health.troubles, START)))
    page = tree(served, "/sites/ill")
    assert texts(page, "[aria-labelledby=accepted] li > p:first-child") == ["gone"] and not page.css("#attention")
