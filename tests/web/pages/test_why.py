"""The pages that say what is missing: one address, a site's stories, and the alerts."""

from datetime import timedelta
from urllib.parse import urlencode

import pytest

from newsbeat._structs import replace
from newsbeat.health import Reading
from newsbeat.sites import Site
from newsbeat.store import Completeness, Health, LinkRecord, LinkState, Listing, SiteRecord
from newsbeat.urls.addresses import address_id

from support.clock import START
from support.pages import HOSTILE, href, said, texts, tree
from support.paper import story
from support.served import ill_site
from support.stored import message
from support.tabs import assert_usable
from support.web import Answer

KEY = "k3J9xQ2mZ7pL5vB8nR4t"


def lose(served, name, count, reason="http_404", state=LinkState.DROPPED):
    reading = Reading(Site(name=name, start=()), "https://example.org/feed", START)
    for number in range(count):
        key = address_id(url := f"https://example.org/news/{reason}-{number}")
        served.store.links.add([LinkRecord(id=key, site=name, url=url, found=START, state=state, reason=reason)])
        reading.add_story(key, START, vouched=True, state="lost" if state is LinkState.DROPPED else "waiting")
    reading.save(served.store)


def test_the_page_gives_the_answer_of_the_api_with_a_way_on(collected):
    stored = next(collected.store.articles.each())
    for url, heading in {
        stored.url: "It is in the archive",
        stored.url + "0x": "newsbeat has not come across it",
        collected.live.roster.sites["daily"].start[0]: "It was seen, and left out",
    }.items():
        page = tree(collected, "/why", url=url)
        assert texts(page, "#outcome-heading") == [heading] and not page.css("form[method=post]")
        assert collected.get("/api/why", url=url).json()["text"] in said(page)
    assert href(tree(collected, "/why", url=stored.url), "#answer .button") == f"/articles/{stored.id}"


def test_an_address_of_no_site_leads_to_the_form_that_adds_it(served):
    page = served.get("/why", served.key, url="other.example/news/1").text
    assert f'href="/add?{urlencode({"url": "https://other.example/"})}"' in page
    assert "https://other.example/</textarea>" in served.get("/add", served.key, url="https://other.example/").text


@pytest.mark.parametrize(
    "text", ["ferry", "two words", "file:///etc/passwd", "/etc/passwd", "ftp://example.org/", HOSTILE]
)
def test_what_is_no_web_address_comes_back_and_is_not_fetched(served, text):
    page = tree(served, "/why", 400, url=text)
    assert "is not a web address" in said(page) and page.css_first("[name=url]").attributes["value"] == text
    assert served.submit(f"/why?{urlencode({'url': text})}").status == 400
    assert served.call("POST", "/api/imports", {"url": text}).status == 400


def test_a_key_in_an_address_is_not_shown(served):
    served.site("daily", f"https://example.org/feed?key={KEY}")
    for url in (f"https://example.org/news/1?key={KEY}", f"https://name:{KEY}@example.org/news/1"):
        assert KEY not in served.get("/why", served.key, url=url).text


def test_among_many_sites_those_on_other_domains_are_asked_on_request(served):
    for number in range(110):
        (served.home / "sites" / f"s{number:03}.toml").write_text(f'start = ["https://host{number}.example/"]')
    served.context.reload()
    reading = Reading(served.live.roster.sites["s109"], "https://host109.example/", START)
    reading.add_skipped([("https://shop.example/1", "other_site", None)], (), in_sitemap=False)
    reading.save(served.store)
    served.store.sites.put(SiteRecord(name="s108", listings={"https://feeds.example/108": Listing(read=START)}))
    for url, site in (("https://www.host109.example/1", "s109"), ("https://feeds.example/108", "s108")):
        assert texts(tree(served, "/why", url=url), ".facts .name") == [site]
    first = tree(served, "/why", url="https://shop.example/1")
    assert "10 sites on other domains were not asked" in said(first)
    assert texts(tree(served, href(first, "#answer > p a")), ".facts .name") == ["s109"]


def test_without_a_collector_nothing_is_fetched(served, host):
    answer = served.submit(f"/why?{urlencode({'url': host.url + '/news/1'})}")
    assert answer.status == 409 and "only shows the archive" in answer.text and host.url in answer.text
    assert served.call("POST", "/api/imports", {"url": host.url, "site": "x"}).status == 400


@pytest.mark.parametrize(
    ("query", "address"), [("https://example.org/news/1", True), ("example.org/a", True), ("ferry", False)]
)
def test_a_search_for_an_address_or_without_results_leads_here(collected, query, address):
    offer = href(tree(collected, "/articles", q=query.replace("ferry", "zeppelin")), "#ask-why a")
    assert offer == (f"/why?{urlencode({'url': query})}" if address else "/why")


def test_completeness_is_on_the_overview_and_each_story_on_a_page_of_its_site(served):
    served.site("daily")
    lose(served, "daily", 60)
    lose(served, "daily", 3, "timeout", LinkState.WAITING)
    health = Health(completeness=Completeness(counted=START, whole=137, lost=60, waiting=3))
    served.store.sites.put(SiteRecord(name="daily", health=health))
    overview = tree(served, "/")
    assert texts(overview, "[data-label=Whole]") == ["68%, 60 lost"]
    first = tree(served, href(overview, "[data-label=Whole] a"))
    second = tree(served, href(first, "[rel=next]").partition("#")[0])
    assert texts(first, ".chips a") == ["All 63", "Lost 60", "Waiting 3"]
    assert len({*texts(first, "#stories li p:first-child"), *texts(second, "#stories li p:first-child")}) == 63
    waiting = tree(served, "/sites/daily/completeness", state="waiting")
    assert texts(waiting, "#stories li b") == ["Waiting"] * 3
    assert "It is still to be fetched" in said(tree(served, href(waiting, "#stories .dotted a")))
    assert [served.get(path).status for path in ("/sites/x/completeness", "/sites/daily/completeness?state=x")] == [
        404,
        400,
    ]


def test_alerts_come_newest_first_in_pages(served):
    page = tree(served, "/alerts")
    assert "No alerts" in said(page) and "No channel is set" in said(page)
    for number in range(25):
        told = message(f"m{number}", site=f"s{number % 2}", text=f"it is down {number}.")
        served.store.messages.add(replace(told, at=START + timedelta(minutes=number)))
    first = tree(served, "/alerts")
    assert texts(first, ".incidents .stack > p") == [f"It is down {number}." for number in range(24, 4, -1)]
    assert len(tree(served, href(first, "[rel=next]")).css(".incidents li")) == 5
    assert len(tree(served, "/alerts", site="s1").css(".incidents li")) == 12


def test_alerts_name_their_channels_and_not_their_addresses(serve):
    served = serve(f'[alerts]\nnotify = ["json://name:{KEY}@127.0.0.1/{KEY}", "${{NOT_SET}}"]')
    ill_site(served, "daily")
    page = served.get("/alerts", served.key).text
    assert "channel 1 (json), channel 2" in page and KEY not in page and "cannot be used" not in page


def test_the_api_fetches_a_story_and_sends_no_default_secret_to_a_new_host(running, host):
    with (running.home / "newsbeat.toml").open("a") as settings:
        settings.write(f'headers = {{ X-Key = "{KEY}" }}\n')
    while not any("reloaded" in line for line in running.log):
        running.get("/healthz")
    host.pages["/news/1"] = story()
    fetched, gone = (
        running.finished(running.call("POST", "/api/imports", {"url": f"{host.url}/news/{number}"}))["result"]
        for number in (1, 2)
    )
    assert (fetched["outcome"], fetched["answer"]["outcome"]) == ("new", "stored")
    assert (gone["stored"], gone["outcome"]) == (False, "http_404")
    assert host.asked and not any("X-Key" in each.headers for each in host.asked)


def test_in_a_browser_a_lost_story_is_found_explained_and_fetched(running, tabs, host):
    items = "".join(f"<item><link>/news/{number}</link></item>" for number in (70001, 70002))
    host.pages |= {
        "/feed": f"<rss><channel>{items}</channel></rss>",
        "/news/70001": story(),
        "/news/70002": Answer(status=410),
    }
    running.command("collect", host.url + "/feed")
    tab = tabs.open(running, "/", owner=True, viewport={"width": 375, "height": 700}, color_scheme="dark")
    while not tab.get_by_role("link", name="50%, 1 lost").count():
        tab.reload()
    tab.get_by_role("link", name="50%, 1 lost").click()
    assert_usable(tab)
    tab.get_by_role("link", name="What to do").click()
    assert "410 (Gone)" in tab.inner_text("#answer")
    assert_usable(tab)
    host.pages["/news/70002"] = story(title="Harbour board meets again")
    tab.get_by_role("button", name="Fetch this story now").press("Enter")
    assert tab.inner_text("#fetched") == "It was fetched and stored."
    (site,) = running.get("/api/sites").json()["items"]
    assert (site["completeness"]["whole"], site["completeness"]["lost"]) == (2, 0)
    tab.get_by_role("link", name="Read it").click()
    assert tab.inner_text("h1") == "Harbour board meets again"
