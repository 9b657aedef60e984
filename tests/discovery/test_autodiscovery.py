import pytest

from support.clock import START
from support.paper import page, story

SHELL = '<div id="root"></div><script src="/app.js"></script>'
FEED = "<rss><channel><item><link>/news/55501</link></item></channel></rss>"
FRONT = page('<a href="/news/55501">Ferry</a>')


def refresh(path):
    return page("", f'<meta http-equiv="refresh" content="0; url={path}">')


def announcing(kind, title):
    return page(SHELL, f'<link rel="alternate" type="{kind}" title="{title}" href="/all">')


SITES = {
    "a meta refresh": {"/": refresh("/portal/"), "/portal/": FRONT},
    "frames": {"/": '<html><frameset><frame src="/main.html"></frameset></html>', "/main.html": FRONT},
    "a page of feeds": {"/": page('<a href="/rss/world.xml">World</a>'), "/rss/world.xml": FEED},
    "a feed that is only called XML": {"/": announcing("text/xml", "RSS"), "/all": FEED},
    "a feed of news and comment": {"/": announcing("application/rss+xml", "News and comment"), "/all": FEED},
    "a shell with a feed in the usual place": {"/": page(SHELL), "/feed": FEED},
    "a shell with a sitemap in the usual place": {
        "/": page(SHELL),
        "/sitemap.xml": f"<urlset><url><loc>/news/55501</loc><lastmod>{START}</lastmod></url></urlset>",
    },
}


@pytest.mark.parametrize("name", SITES)
async def test_a_start_page_without_stories_leads_to_them(host, one_round, stored, name):
    host.pages |= {"/news/55501": story(), **SITES[name]}
    progress = await one_round(host.url + "/", browser="never")
    assert stored() == ["/news/55501"] and not progress.errors + progress.notes


async def test_a_chain_of_forwarding_pages_ends(host, one_round):
    host.otherwise = lambda asked: refresh(asked.path + "x")
    await one_round(host.url + "/")
    assert host.paths == ["/robots.txt", "/", "/x"]


async def test_what_was_guessed_in_vain_is_not_asked_for_in_every_round(host, one_round):
    host.otherwise = page(SHELL)
    notes = [(await one_round(host.url + "/", browser="never")).notes[0] for _ in range(2)]
    assert all("needs JavaScript" in note for note in notes)
    assert host.paths.count("/feed") == host.paths.count("/sitemap.xml") == 1
