"""A doubtful page is judged by its site's other stories."""

import pytest

from newsbeat.health import state_of
from newsbeat.urls.addresses import address_id

from support.other_pages import landing_page, linked_data, product_page
from support.paper import as_html, page, paragraphs, words
from support.web import linking, moved

BYLINE = '<p class="byline">By Wren Quill</p>'
PRODUCT = '<meta property="og:type" content="product">'


def dressed(title, head="", top=""):
    text = f'<div class="text">{as_html(paragraphs(title))}</div>'
    return page(f'<div class="wrap"><div class="main"><h1>{title}</h1>{top}{text}</div></div>', head, title=title)


@pytest.fixture
def site(host, clock, store, one_round):
    class Site:
        count = 0

        def publish(self, make, count=1, folder="news", length=3):
            for _ in range(count):
                self.count += 1
                title = f"{words(self.count, length).capitalize()} {self.count}"
                host.pages[path := f"/{folder}/some-words-of-a-title-{7000 + self.count}"] = make(title)
                self.paths.append(path)
            return self.paths[-count:]

        def marked(self, title):
            dated = linked_data(**{"@type": "NewsArticle", "datePublished": clock.now().isoformat()})
            return dressed(title, dated, BYLINE)

        async def collect(self, **settings):
            clock.seconds += 600
            host.pages["/"] = linking(*self.paths)
            return await one_round(host.url + "/", **{"recheck": ()} | settings)

        def reasons(self, paths):
            links = store.links.get([address_id(host.url + path) for path in paths])
            return {link.reason for link in links.values()}

    made = Site()
    made.paths = []
    return made


async def test_a_bare_page_among_marked_stories_is_left_out_from_the_first_round(site, stored):
    standing, stories = site.publish(dressed, 6, length=6), site.publish(site.marked, 4)
    await site.collect()
    assert stored() == stories and site.reasons(standing) == {"unlike_stories"}
    standing, stories = site.publish(dressed, 3, "help"), stories + site.publish(site.marked)
    for _ in range(8):
        await site.collect()
    assert stored() == stories and site.reasons(standing) == {"unlike_stories"}


@pytest.mark.parametrize("count", [1, 4, 35])
async def test_where_the_stories_are_bare_a_bare_page_is_a_story(site, stored, host, count):
    for _ in range(2):
        site.publish(dressed, count)
        await site.collect()
        assert stored() == site.paths
    assert sorted(path for path in host.paths if path in site.paths) == site.paths


async def test_a_bare_page_in_another_design_is_a_story(site, stored):
    site.publish(site.marked, 4)
    site.publish(lambda title: page(f"<table><tr><td><b>{title}</b><br>{'<br><br>'.join(paragraphs(1))}", title=""))
    await site.collect()
    assert stored() == site.paths


@pytest.mark.parametrize("name", ["48211.html", "ferry-fares-rise-again-in-may-48211"])
async def test_so_is_one_with_a_headline_and_a_story_s_address_of_its_own(site, stored, host, name):
    site.publish(site.marked, 4)
    for folder in ("news", "help"):
        site.paths.append(path := f"/{folder}/{name}")
        host.pages[path] = dressed("Ferry fares rise again in May")
    await site.collect()
    assert stored() == sorted(site.paths[:-1]) and site.reasons([path]) == {"unlike_stories"}


async def test_a_rule_brings_back_a_page_that_the_comparison_refused(site, stored):
    site.publish(site.marked, 4), site.publish(dressed)
    await site.collect()
    assert stored() == site.paths[:4]
    await site.collect(links={"articles": "/news/"})
    assert stored() == site.paths


async def test_so_does_a_feed_that_lists_it_later(site, stored, host, one_round, clock):
    site.publish(site.marked, 4)
    [path] = site.publish(dressed)
    for hours in (0, 2):
        clock.seconds += hours * 3600
        await site.collect()
    assert path not in stored()
    host.pages["/feed"] = f"<rss><channel><item><title>Ferry</title><link>{path}</link></item></channel></rss>"
    await one_round(host.url + "/feed")
    assert stored() == site.paths


@pytest.mark.parametrize("pace", [1, 2, 12])
@pytest.mark.parametrize("design", [dressed, landing_page])
async def test_a_redesign_that_drops_every_mark_loses_no_story_and_raises_an_alert(site, stored, store, design, pace):
    standing, stories = site.publish(dressed, 2, "help"), site.publish(site.marked, 20)
    await site.collect()
    for _ in range(12 // pace):
        stories += site.publish(design, pace)
        await site.collect()
    assert stored() == stories and site.reasons(standing) == {"unlike_stories"}
    assert state_of(store.sites.get("daily").health.troubles) == "degraded"


async def test_the_first_story_of_a_redesign_is_stored_at_once_if_it_has_a_headline(site, stored):
    site.publish(site.marked, 4)
    await site.collect()
    site.publish(dressed, length=6)
    await site.collect()
    assert stored() == site.paths


async def test_bare_pages_that_keep_coming_beside_the_stories_are_a_second_kind_of_story(site, stored):
    for _ in range(4):
        site.publish(site.marked, 3), site.publish(dressed, 2, "press")
        await site.collect()
    assert stored() == sorted(site.paths)


@pytest.mark.parametrize(("folder", "beside"), [("shop", False), ("news", True)])
async def test_a_shop_s_pages_never_become_usual(site, stored, folder, beside):
    stories = site.publish(site.marked, 3)
    for _ in range(4):
        stories += site.publish(site.marked) if beside else []
        goods = site.publish(lambda title: product_page(PRODUCT, title=title), 3, folder)
        await site.collect()
    assert stored() == stories and site.reasons(goods) == {"shop_page"}


@pytest.mark.parametrize("posts", [0, 1])
async def test_a_blog_s_page_is_a_story_only_where_there_are_no_posts(site, stored, posts):
    pages = site.publish(lambda title: dressed(title).replace("<body>", '<body class="page page-id-2">'), 6)
    stories = site.publish(site.marked) if posts else pages
    await site.collect()
    assert stored() == stories


async def test_a_recheck_has_no_doubts_about_a_stored_story(site, host, store):
    [path] = site.publish(lambda title: product_page(title=title))
    await site.collect(recheck=(60,))
    [article] = store.articles.each()
    host.pages["/news/moved-7001"] = product_page(PRODUCT, title=article.title)
    host.pages[path] = moved("/news/moved-7001")
    await site.collect(recheck=(60,))
    assert "/news/moved-7001" in host.paths
    assert [(each.taken_down, each.revision) for each in store.articles.each()] == [(None, 1)]
