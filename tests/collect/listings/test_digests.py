"""A listing that matches its digest is not read, and nothing may come out otherwise for that."""

import math
import random
import re
from contextlib import closing
from datetime import timedelta
from email.utils import format_datetime

import pytest

from newsbeat._structs import replace
from newsbeat.collect.listings import digests, updater
from newsbeat.runtime import leases
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import LinkRules, Site
from newsbeat.store import SEEN_LINKS, SHARDS, open_store, seen_key
from newsbeat.urls.addresses import address_id

from support.clock import FakeClock
from support.paper import page, story, words
from support.web import Answer


class Gazette:
    """It gives no validators, and no two of its answers are alike."""

    def __init__(self, host, clock):
        self.host, self.clock, self.url = host, clock, host.url + "/"
        self.noise = random.Random(0)
        self.teasers, self.entries, self.in_menu = {}, {}, {}  # by path: the text, or the date and the summary
        self.head = self.extra = self.undated = ""
        self.paths, self.settings, self.is_down = [], {}, False
        host.pages.clear()
        host.pages.update({"/": self.front, "/feed.xml": self.feed, "/robots.txt": "User-agent: *\nDisallow: /x/\n"})
        for _ in range(4):
            self.publish()

    def put(self, path):
        self.paths.append(path)
        self.host.pages[path] = story(title=(title := f"Report on the {words(path, 5)}"))
        return title

    def publish(self, on_page=True, in_feed=True):
        title = self.put(path := f"/local/{20000 + len(self.paths)}.html")
        if on_page:
            self.teasers[path] = title
        if in_feed:
            self.entries[path] = (self.clock.now() - timedelta(hours=len(self.paths) % 3 * 20), words(path, 40))
        return path

    def front(self, asked):
        if self.is_down:
            return Answer("Later", 500)
        token = self.noise.getrandbits(64)
        menu = "".join(f'<a href="{path}">{text}</a>' for path, text in self.in_menu.items())
        cards = "".join(
            f'<div id="card{token}"><h2><a data-view="{token}" href="{path}">{text}</a></h2>{token % 59} min ago</div>'
            for path, text in reversed(self.teasers.items())
        )
        head = (
            f'<meta name="csrf-token" content="{token}"><script nonce="{token}">load({token})</script>{self.head}'
            '<link rel="alternate" type="application/rss+xml" href="/feed.xml">'
        )
        return page(f'<nav><a href="/login">Sign in</a>{menu}</nav>{cards}{self.extra}<!-- {token} -->', head)

    def feed(self, asked):
        items = "".join(
            f"<item><title>Entry {path[-9:]}</title><link>{self.host.url}{path}</link><guid>{path}</guid>"
            f"<pubDate>{format_datetime(date)}</pubDate><description>{text}</description></item>"
            for path, (date, text) in reversed(self.entries.items())
        )
        built = f"<lastBuildDate>{self.noise.random()}</lastBuildDate>"
        return f"<rss><channel>{built}{items}</channel></rss><!-- {self.noise.random()} -->"

    def sitemap(self, asked):
        entries = (
            f"<url><loc>{self.host.url}{path}</loc><news:news><news:publication_date>{date.isoformat()}"
            "</news:publication_date></news:news></url>"
            for path, (date, _) in list(self.entries.items())[-6:]
        )
        return f"<urlset>{''.join(entries)}{self.undated}</urlset>"

    def with_sitemap(self):
        self.host.pages.update({"/robots.txt": f"Sitemap: {self.host.url}/news.xml", "/news.xml": self.sitemap})

    def edit(self, chance):
        path, number = chance.choice(self.paths), len(self.paths)
        match chance.randrange(18):
            case 0:
                self.publish(chance.random() < 0.7, chance.random() < 0.7)
            case 1:
                self.host.pages[self.publish()] = Answer("No", chance.choice([404, 410, 500, 403]))
            case 2:
                self.host.pages[path] = Answer("Gone", 410)
            case 3:
                self.host.pages[path] = story(title=f"Report on the {words(path, 5)}")
            case 4:
                self.put(path := f"/local/{30000 + number}.html")
                self.in_menu[path] = "Read"
            case 5:
                self.teasers |= self.in_menu
                self.in_menu = {}
            case 6:
                self.in_menu = {path: f"All about the {words(path, 6)}" for path in self.in_menu}
            case 7:
                self.teasers.pop(path, None)
            case 8:
                self.entries[f"/#note{number % 2}"] = (self.clock.now(), words(chance.random(), 80))
            case 9:
                self.head = chance.choice(["", '<base href="/local/">', '<link rel="next" href="/page/2/">'])
            case 10:
                self.put(f"/local/{40000 + number}.html")
                self.extra = f'<p><a href="{40000 + number}.html">A story that is linked by its name alone</a></p>'
            case 11:
                self.put(path := f"/schneechaos{'s' * number}/")
                self.teasers[path] = "Schneechaos"
            case 12:
                rules = chance.choice([{}, {"ignore": (re.compile("1"),)}, {"articles": (re.compile("/local/2"),)}])
                self.settings["links"] = LinkRules(**rules)
            case 13:
                self.settings["max_age"] = chance.choice([1, 2, 7]) * 86400
            case 14:
                self.is_down = not self.is_down and chance.random() < 0.5
            case 15:
                self.extra = f'<li>{chance.choice(["", words(number, 7)])} <a href="/files/a.pdf">Download</a></li>'
            case 16:
                self.host.pages[path] = page("".join(f'<a href="{each}">{words(each, 6)}</a>' for each in self.paths))
            case 17:
                self.undated = f"<url><loc>{self.host.url}{self.publish(False, False)}</loc></url>" * (number % 2)

    async def round(self, store):
        progress = Progress("daily")
        site = Site(name="daily", start=(self.url,), delay=0, browser="never", **self.settings)
        self.host.asked.clear()
        await collect([(site, progress)], store, {"daily"}, self.clock)
        return progress


@pytest.fixture
def readings(monkeypatch):
    """The paths of the listings that were read in full."""
    monkeypatch.setattr(leases, "_RENEW_EVERY", math.inf)
    paths, read_listing = [], updater.read_listing

    def noting(context, response, search):
        paths.append("/" + search.ref.url.split("/", 3)[3])
        return read_listing(context, response, search)

    monkeypatch.setattr(updater, "read_listing", noting)
    return paths


def all_that_is_kept(gazette, store, progress):
    record = store.sites.get("daily")
    listings = {url: replace(each, digest=None, cleared=None) for url, each in record.listings.items()}
    return (
        [path for path in gazette.host.paths if path != "/robots.txt"],
        progress,
        replace(record, listings=listings),
        store.links.get([address_id(gazette.host.url + path) for path in gazette.paths]),
        list(store.articles.each()),
        store.records(SEEN_LINKS).get([seen_key("daily", shard) for shard in SHARDS]),
    )


@pytest.mark.parametrize("seed", range(8))
async def test_rounds_come_out_the_same_with_and_without_digests(seed, host, tmp_path, readings, monkeypatch):
    async def history(name):
        chance, gazette, states = random.Random(seed), Gazette(host, FakeClock()), []
        random.seed(seed)
        if seed % 2:
            gazette.with_sitemap()
        readings.clear()
        with closing(open_store(tmp_path / name)) as store:
            for _ in range(30):
                states.append(all_that_is_kept(gazette, store, await gazette.round(store)))
                gazette.clock.seconds += 60 * chance.choice([5, 5, 5, 40, 70, 400, 900])
                if chance.random() < 0.5:
                    gazette.edit(chance)
        return states, len(readings)

    quick, few = await history("quick.db")
    monkeypatch.setattr(digests.Digests, "matching", lambda *_: None)
    plain, many = await history("plain.db")
    for one, other in zip(quick, plain, strict=True):
        assert one == other
    assert few < many


async def test_a_quiet_round_reads_nothing_and_asks_only_for_the_listings(host, clock, store, readings):
    gazette = Gazette(host, clock)
    first = await gazette.round(store)
    readings.clear()
    clock.seconds += 300
    assert (await gazette.round(store)).counts == first.counts == {"standing_link": 1}
    assert readings == [] and host.paths == ["/", "/feed.xml"]
    path = gazette.publish(on_page=False)
    assert len((await gazette.round(store)).headlines) == 1
    assert readings == ["/feed.xml"] and host.paths == ["/", "/feed.xml", path]


async def test_a_changed_page_with_nothing_new_keeps_its_sitemaps_without_robots_txt(host, clock, store, readings):
    gazette = Gazette(host, clock)
    gazette.with_sitemap()
    await gazette.round(store)
    for _ in range(2):
        clock.seconds += 300
        gazette.extra += '<a href="https://example.org/">Elsewhere</a>'
        await gazette.round(store)
        assert host.paths == ["/", "/feed.xml", "/news.xml"]
    assert readings.count("/news.xml") == 1


async def test_listings_and_robots_txt_are_read_daily(host, clock, store, readings):
    gazette = Gazette(host, clock)
    await gazette.round(store)
    readings.clear()
    clock.seconds += 23 * 3600
    await gazette.round(store)
    assert readings == []
    clock.seconds += 3601
    await gazette.round(store)
    assert readings == ["/", "/feed.xml"] and host.paths[0] == "/robots.txt"


async def test_another_version_reads_them_again(host, clock, store, readings, monkeypatch):
    gazette = Gazette(host, clock)
    await gazette.round(store)
    monkeypatch.setattr(digests, "__version__", "99")
    await gazette.round(store)
    assert readings == ["/", "/feed.xml"] * 2


async def test_stories_in_a_script_are_found_when_only_the_script_has_changed(host, clock, store, readings):
    gazette = Gazette(host, clock)

    def shell(asked):
        data = ",".join(f'{{"url": "{path}", "title": "{title}"}}' for path, title in gazette.teasers.items())
        return page(f'<div id="root"></div><script type="application/json">[{data}]</script><script>go()</script>')

    host.pages["/"] = shell
    assert len((await gazette.round(store)).headlines) == 4
    gazette.publish()
    assert len((await gazette.round(store)).headlines) == 1


async def test_links_are_hashed_only_once_more_than_a_page_s_code_has_changed_around_them(host, clock, store, readings):
    gazette = Gazette(host, clock)

    async def read_and_hashed(*, with_tokens):
        if not with_tokens:
            gazette.noise.seed(0)
        readings.clear()
        await gazette.round(store)
        return "/" in readings, bool(store.sites.get("daily").listings[gazette.url].digest.links)

    assert await read_and_hashed(with_tokens=False) == (True, True)
    assert await read_and_hashed(with_tokens=False) == (False, False)
    gazette.publish()
    assert await read_and_hashed(with_tokens=False) == (True, False)
    assert await read_and_hashed(with_tokens=True) == (True, True)
    for with_tokens in (True, False, False, True):
        assert await read_and_hashed(with_tokens=with_tokens) == (False, True)
