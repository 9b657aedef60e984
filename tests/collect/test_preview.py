import threading

import pytest

from newsbeat._clock import Clock
from newsbeat.collect.preview import preview_site
from newsbeat.runtime.services import open_services
from newsbeat.sites import Site
from newsbeat.store import open_store

from support.paper import Paper, page
from support.web import Answer, moved

KEY = "k7q2v9x4m1z8w5"


@pytest.fixture
def preview(tmp_path):
    """Also checks that the archive stays empty."""

    async def run(url, on_listed=lambda found: None, seconds=45, **settings):
        store = open_store(tmp_path / "previewed.sqlite")
        async with open_services(store, (), Clock()) as services:
            site = Site(**{"name": "new", "start": (url,), "delay": 0, "browser": "never"} | settings)
            found = await preview_site(site, services, on_listed, seconds)
        assert [store.transfer.count(each) for each in ("articles", "links", "messages")] == [0, 0, 0]
        assert store.sites.get("new").last_round is None
        store.close()
        return found

    return run


def feed(*items):
    text = "".join(f"<item><title>{title}</title><link>{url}</link>{more}</item>" for title, url, more in items)
    return Answer(f'<rss version="2.0"><channel>{text}</channel></rss>', headers={"Content-Type": "application/xml"})


async def test_it_lists_the_stories_and_reads_two(host, preview):
    paper, early = Paper(host, 30), []
    paper.front_head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    host.pages["/rss"] = feed(*((each.title, host.url + each.path, "") for each in paper.reports[:3]))
    found = await preview(paper.url, early.append)
    titles = {each.title for each in paper.reports}
    assert (found.stories, found.feeds, found.problem, found.notes) == (30, (f"{host.url}/rss",), None, ())
    assert len(found.headlines) == 6 and {each.text for each in found.headlines} <= titles
    assert [(each.title in titles, each.authors) for each in found.articles] == [(True, ["Wren Quillfeather"])] * 2
    assert len(paper.reports_asked) == 2 and host.paths[0] == "/robots.txt"
    assert [(each.stories, each.articles) for each in early] == [(30, ())]


async def test_stories_that_only_a_sitemap_lists_are_found(host, preview):
    paper, today = Paper(host, 3), Clock().now().isoformat()
    urls = "".join(f"<url><loc>{host.url}{each.path}</loc><lastmod>{today}</lastmod></url>" for each in paper.reports)
    host.pages |= {"/": page("Welcome"), "/robots.txt": "Sitemap: /map.xml", "/map.xml": f"<urlset>{urls}</urlset>"}
    found = await preview(paper.url)
    assert (found.stories, found.sitemaps, len(found.articles)) == (3, (f"{host.url}/map.xml",), 2)


@pytest.mark.parametrize(
    ("pages", "words"),
    [
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids it"),
        ({}, "404"),
        ({"/": page("Checking your browser", title="Just a moment...")}, "bot check"),
        ({"/": page('<div id="root"></div><script src="/app.js"></script>')}, "needs JavaScript"),
        ({"/": page("<p>We sell boats.</p>")}, "No links to stories"),
        ({"/": feed()}, "feed lists no stories"),
        ({"/": feed(("Old", "/news/12345", "<pubDate>Mon, 01 Jan 2001 00:00:00 GMT</pubDate>"))}, "last 7 days"),
    ],
)
async def test_it_says_why_there_are_no_stories(host, preview, pages, words):
    host.pages |= pages
    found = await preview(f"{host.url}/")
    assert words in found.problem and not found.articles


async def test_it_gives_up_on_stories_that_are_refused(host, preview):
    paper = Paper(host, 30)
    host.pages |= {each.path: Answer("No", 403) for each in paper.reports}
    found = await preview(paper.url)
    assert (found.stories, len(paper.reports_asked)) == (30, 6) and "403" in found.problem


async def test_a_story_is_told_from_a_listing(host, preview):
    found = await preview(host.url + Paper(host, 1).reports[0].path)
    assert found.notes == (f"This is one story, not a page that lists them. To follow the site, add {host.url}/",)


async def test_a_site_with_endless_sitemaps_gets_few_requests(host, preview):
    def index(asked):
        parts = (f"{host.url}/news-{len(host.asked)}-{letter}.xml" for letter in "abcdef")
        return f"<sitemapindex>{''.join(f'<sitemap><loc>{url}</loc></sitemap>' for url in parts)}</sitemapindex>"

    paper, host.otherwise = Paper(host, 1), index
    host.pages["/robots.txt"] = "Sitemap: /map.xml"
    found = await preview(paper.url)
    assert sum(path == "/" or path.endswith(".xml") for path in host.paths) == 12 and found.more


async def test_it_ends_when_its_time_is_up(host, preview):
    over = threading.Event()
    host.pages["/"] = lambda asked: over.wait() and "Late"
    found = await preview(f"{host.url}/", seconds=0.2)
    over.set()
    assert "slow to answer" in found.problem


async def test_a_feed_s_key_is_in_nothing_that_it_shows(host, preview):
    paper = Paper(host, 2)
    host.pages |= {f"{each.path}?token={KEY}": moved(each.path) for each in paper.reports}
    items = ((f"{each.title} for {KEY}", f"{host.url}{each.path}?token={KEY}", "") for each in paper.reports)
    host.pages[f"/rss?token={KEY}"] = feed(*items)
    found = await preview(f"{host.url}/rss?token={KEY}")
    assert len(found.articles) == 2 and found.feeds and KEY not in repr(found)
    assert KEY not in repr(await preview(f"{host.url}/gone/{KEY}"))
