"""Stories that are kept from their feed's entries."""

from html import escape

import pytest

from newsbeat.reextract.site_job import Selection, reextract
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import LinkState

from support.app_site import App
from support.paper import as_html, page, paragraphs, story
from support.web import Answer

TITLE, OTHER = "Ferry service returns to the outer islands", "Library shuts for a year of repairs"
TEXT, PATH, DAY = paragraphs(TITLE), "/news/55501", 86400
WHEN = "<pubDate>Wed, 04 Mar 2026 09:00:00 GMT</pubDate>"
DATED = '<meta property="article:published_time" content="2026-03-04T09:00:00Z">'
SHELL = page('<div id="root"></div><script src="/app.js"></script>', title="Gazette")


def item(link=PATH, title=TITLE, *, whole=False, text=None, more=""):
    text = text or paragraphs(title)
    content = f"<content:encoded><![CDATA[{as_html(text)}]]></content:encoded>" * whole
    link = f"<link>{escape(link)}</link>" if link else ""
    return f"<item><title>{title}</title>{link}{WHEN}<description>{text[0]}</description>{content}{more}</item>"


def feed(*items):
    xml = f'<rss xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>{"".join(items)}</channel></rss>'
    return Answer(xml, headers={"Content-Type": "application/rss+xml"})


@pytest.fixture
def collect(host, one_round, store):
    async def run(*items, start="/feed", **settings):
        host.pages |= {"/feed": feed(*items)} if items else {}
        await one_round(host.url + start, **settings)
        return [
            (each.title, (each.body or "").split("\n\n"), each.sources.get("body"), each.partial, each.revision)
            for each in store.articles.each()
        ]

    return run


UNREADABLE = {
    "refused": Answer("Forbidden", status=403),
    "not there yet": Answer("Not found", status=404),
    "down": Answer("", status=500),
    "a shell": SHELL,
    "a shell with the story's metadata": page('<div id="root"></div>', head=DATED),
    "a wall": page("<h1>Just a moment...</h1><p>Checking your browser.</p>", title="Just a moment..."),
    "an offer to subscribe": story(title="Subscribe", body="<p>One pound a month.</p>"),
    "the front page": Answer(status=302, headers={"Location": "/"}),
    "a download": Answer(b"%PDF-1.4" + bytes(900), headers={"Content-Type": "application/pdf"}),
}


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("name", UNREADABLE)
async def test_an_entry_stands_in_until_its_page_can_be_read(host, collect, clock, store, name, whole):
    host.pages[PATH] = UNREADABLE[name]
    assert await collect(item(whole=whole)) == [(TITLE, TEXT if whole else TEXT[:1], "feed", not whole, 1)]
    (first,) = store.articles.each()
    host.pages[PATH], clock.seconds = story(head=DATED), 1.5 * DAY
    assert await collect() == [(TITLE, TEXT, "page", False, 1)]
    (second,) = store.articles.each()
    assert (second.id, second.first_seen) == (first.id, first.first_seen)
    assert not store.articles.page(second.id, 1).entry.has_text
    assert store.links.count("daily", LinkState.WAITING) == {}


async def test_an_entry_is_kept_where_robots_txt_forbids_its_page(host, collect):
    host.pages["/robots.txt"] = "User-agent: *\nDisallow: /news/"
    assert await collect(item(whole=True)) == [(TITLE, TEXT, "feed", False, 1)] and PATH not in host.paths


async def test_all_entries_are_kept_though_their_host_is_given_up_on(host, collect):
    paths = [f"/news/{55500 + number}" for number in range(20)]
    host.pages |= dict.fromkeys(paths, Answer("", status=500))
    assert len(await collect(*(item(path, f"Report {path[-2:]} on the ferry") for path in paths))) == 20
    assert len(set(host.paths) & set(paths)) < 20


async def test_an_entry_with_nothing_but_a_title_is_no_story(host, collect):
    host.pages[PATH] = UNREADABLE["refused"]
    assert await collect(f"<item><title>{TITLE}</title><link>{PATH}</link></item>") == []


async def test_an_entry_that_leads_to_a_standing_page_is_left_out_and_not_asked_for_again(host, collect):
    host.pages[PATH] = story(title="About us")
    assert [await collect(item(title="About us")) for _ in range(3)] == [[]] * 3 and host.paths.count(PATH) == 1


async def test_an_entry_for_a_file_is_kept_without_a_request(host, collect):
    assert await collect(item("/files/ferry.mp3")) == [(TITLE, TEXT[:1], "feed", True, 1)]
    assert "/files/ferry.mp3" not in host.paths


async def test_a_member_s_feed_gives_the_text_that_the_paywall_hides(host, collect, store, clock):
    teaser = f'{as_html(TEXT[:1])}<div class="paywall">Subscribe to read on</div>'
    host.pages[PATH] = story('<p class="byline">By Wren Quill</p>', teaser, head=DATED)
    assert await collect(item(whole=True)) == [(TITLE, TEXT, "feed", False, 1)]
    assert [(each.authors, each.paywalled) for each in store.articles.each()] == [(["Wren Quill"], True)]
    clock.seconds = 2 * 3600
    assert await collect() == [(TITLE, TEXT, "feed", False, 1)] and host.paths.count(PATH) == 2


async def test_a_paywall_that_is_lifted_makes_no_revision(host, collect, clock):
    host.pages[PATH] = story(body=f'{as_html(TEXT[:1])}<div class="paywall">Subscribe to read on</div>', head=DATED)
    assert await collect(item()) == [(TITLE, TEXT[:1], "page", True, 1)]
    host.pages[PATH], clock.seconds = story(head=DATED), 2 * 3600
    assert await collect() == [(TITLE, TEXT, "page", False, 1)]


async def test_a_link_that_failed_gets_its_story_from_a_feed_that_lists_it_later(host, collect):
    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    host.pages |= {"/": page(f'<a href="{PATH}">{TITLE}</a>', head), PATH: UNREADABLE["refused"], "/feed": feed()}
    assert await collect(start="/") == []
    assert await collect(item(), start="/") == [(TITLE, TEXT[:1], "feed", True, 1)]


@pytest.mark.parametrize("title", [TITLE, "Boats are back, at last"])
@pytest.mark.parametrize("page_first", [True, False])
async def test_an_entry_behind_a_click_counter_is_one_story_with_its_page(host, collect, page_first, title):
    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    shown, hidden = page(f'<a href="{PATH}">{TITLE}</a>', head), page("<p>Welcome.</p>", head)
    host.pages |= {"/": shown if page_first else hidden, PATH: story(head=DATED), "/click/1": UNREADABLE["down"]}
    await collect(
        *[item("/other/55502", OTHER, text=[""])] if page_first else [item("/click/1", title, text=TEXT)], start="/"
    )
    host.pages["/"] = shown
    both = await collect(item("/click/1", title, text=TEXT), start="/")
    assert len(both) == 1 or title != TITLE
    host.pages["/click/1"] = Answer(status=302, headers={"Location": PATH})
    assert await collect(start="/") == [(TITLE, TEXT, "page", False, 1)]


async def test_notices_that_share_a_title_and_a_summary_stay_apart(host, collect):
    paths, text = ["/notice/55501", "/notice/55502"], ["The notice is on our site."]
    host.pages |= dict.fromkeys(paths, UNREADABLE["refused"])
    assert len(await collect(*(item(path, "Court notice", text=text).replace(WHEN, "") for path in paths))) == 2


async def test_a_pruned_entry_is_not_collected_again(host, collect, store):
    host.pages[PATH] = UNREADABLE["down"]
    await collect(item())
    store.pruning.drop_articles([each.id for each in store.articles.each()])
    host.pages[PATH] = story()
    assert await collect() == await collect() == []


async def test_entries_do_not_show_that_a_site_s_pages_are_there(host, collect, store, clock):
    host.pages[PATH] = story(head=DATED)
    await collect(item())
    paths = [f"/news/{55600 + number}" for number in range(12)]
    host.pages |= dict.fromkeys([PATH, *paths], UNREADABLE["not there yet"])
    for hours in (0.5, 2):
        clock.seconds = hours * 3600
        await collect(*(item(path, f"Report {path[-2:]} on the ferry") for path in paths[: 8 if hours < 1 else 12]))
    assert [each.taken_down for each in store.articles.each()] == [None] * 13


async def test_reextraction_agrees(host, collect, store):
    host.pages |= {PATH: UNREADABLE["refused"], "/news/55502": SHELL}
    await collect(item(), item("/news/55502", OTHER, whole=True), item(None, "Tides for the week"))
    before = list(store.articles.each())
    result = await reextract(Site(name="daily", start=(host.url + "/feed",)), store, ScriptRunner(), Selection())
    assert (result.read, list(store.articles.each())) == (3, before)


LINKS = {
    "no link": lambda number: None,
    "the front page": lambda number: "/",
    "one listing": lambda number: "/press",
    "anchors": lambda number: f"/press#r{number}",
}


async def test_entries_keep_their_texts_where_their_routes_lead_to_one_plain_page(host, collect):
    host.pages["/press"] = story(title="Press releases", after="<script>track()</script>")
    titles = [TITLE, OTHER]
    items = [item(f"/press#!/story/{number}", title, whole=True) for number, title in enumerate(titles)]
    assert await collect(*items) == [(title, paragraphs(title), "feed", False, 1) for title in titles]


@pytest.mark.parametrize("name", LINKS)
async def test_entries_with_no_page_of_their_own_are_stories_as_they_come_and_go(host, collect, name):
    titles = [TITLE, OTHER, "Tides for the week", "Council backs the new tramway"]
    items = [item(LINKS[name](number), title, whole=True) for number, title in enumerate(titles)]
    await collect(*items[:2])
    await collect(*items[1:3])
    assert await collect(*items[2:]) == [(title, paragraphs(title), "feed", False, 1) for title in titles]
    assert not {"/", "/press"} & set(host.paths)


async def test_a_feed_that_shows_one_anchor_at_a_time_loses_none(collect):
    await collect(item("/press#r1", whole=True))
    assert len(await collect(item("/press#r2", OTHER, whole=True))) == 2


async def test_an_edit_to_an_entry_with_no_page_is_a_revision(collect):
    guid, edited = "<guid>note-1</guid>", [*TEXT[:3], "The first boat will now sail on Tuesday, the owners said."]
    await collect(item(None, whole=True, more=guid))
    for _ in range(2):
        assert await collect(item(None, whole=True, text=edited, more=guid)) == [(TITLE, edited, "feed", False, 2)]


SECTIONS = {
    "sections": '<section id="{0}"><h2>{1}</h2>{2}</section>',
    "headings": '<h2 id="{0}">{1}</h2>{2}',
    "empty anchors": '<a name="{0}"></a><h3>{1}</h3>{2}',
    "anchors in headings": '<h2><a id="{0}"></a>{1}</h2>{2}',
}


@pytest.mark.parametrize("name", SECTIONS)
async def test_a_summary_is_completed_from_its_place_on_a_shared_page(host, collect, name):
    titles = {"r1": TITLE, "r2": OTHER}
    parts = (SECTIONS[name].format(anchor, title, as_html(paragraphs(title))) for anchor, title in titles.items())
    host.pages["/press"] = page(f"<main><h1>Press releases</h1>{''.join(parts)}</main>", title="Press releases")
    stored = await collect(*(item(f"/press#{anchor}", title) for anchor, title in titles.items()))
    assert stored == [(title, paragraphs(title), "page", False, 1) for title in titles.values()]
    await collect()
    assert host.paths.count("/press") == 1


async def test_a_shared_page_that_is_down_is_tried_again(host, collect):
    host.pages["/press"] = UNREADABLE["down"]
    assert await collect(item("/press#r1")) == [(TITLE, TEXT[:1], "feed", True, 1)]
    host.pages["/press"] = page(SECTIONS["sections"].format("r1", TITLE, as_html(TEXT)), title="Press releases")
    assert await collect() == [(TITLE, TEXT, "page", False, 1)]


@pytest.mark.parametrize("ends", [["#xtor=RSS-1"], ["#more-12"], ["#0", "#1"], ["", ""]])
async def test_a_fragment_or_a_second_listing_does_not_take_a_story_from_its_page(host, collect, store, ends):
    host.pages[PATH] = story(head=DATED)
    assert await collect(*(item(PATH + end) for end in ends)) == [(TITLE, TEXT, "page", False, 1)]
    assert [each.url for each in store.articles.each()] == [host.url + PATH]


def test_a_script_that_finds_nothing_in_an_entry_takes_nothing_from_it(host, newsbeat):
    host.pages |= {"/feed": feed(item(whole=True).replace(WHEN, "")), PATH: UNREADABLE["refused"]}
    newsbeat.site("daily", host.url + "/feed")
    (newsbeat.home / "sites" / "daily.py").write_text(
        "def extract(page, article):\n"
        "    article.body = page.html.partition('<main>')[2]\n"
        "    article.topics = ['Coast']\n"
    )
    newsbeat("collect")
    (article,) = newsbeat.export()
    assert (article["body"], article["sources"]["body"], article["topics"]) == ("\n\n".join(TEXT), "feed", ["Coast"])


async def test_a_story_that_is_withdrawn_is_not_kept_from_its_entry_or_is_marked(host, collect, store):
    host.pages |= {PATH: UNREADABLE["down"], "/news/55502": Answer("Gone", status=410)}
    await collect(item(), item("/news/55502", OTHER))
    host.pages[PATH] = Answer("Gone", status=410)
    await collect()
    assert [(each.title, bool(each.taken_down)) for each in store.articles.each()] == [(TITLE, True)]


@pytest.mark.parametrize("link", ["/notices/road-closures-and-works-today", "/index.html#news", "/status#u{}"])
@pytest.mark.parametrize("title", ["Road closure on street {}", "Service update"])
async def test_entries_on_one_page_are_told_apart_by_their_texts(collect, link, title):
    items = [
        item(
            link.format(number),
            title.format(number),
            whole=True,
            text=paragraphs(number),
            more=f"<guid>{number}</guid>",
        )
        for number in range(2)
    ]
    assert [body for _, body, *_ in await collect(*items)] == [paragraphs(0), paragraphs(1)]


async def test_anchors_that_go_by_position_make_no_story_a_revision_of_another(collect):
    titles = [TITLE, OTHER, "Tides for the week", "Council backs the new tramway"]
    for count in (2, 3, 4):
        shown = enumerate(reversed(titles[:count]))
        stored = await collect(*(item(f"/news#item{place}", title, whole=True) for place, title in shown))
    assert sorted(stored) == sorted((title, paragraphs(title), "feed", False, 1) for title in titles)


async def test_a_page_that_looks_like_one_story_may_gain_sections(host, collect):
    path, titles = "/news/latest-company-press-releases", {}
    for anchor, title in {"r1": TITLE, "r2": OTHER}.items():
        titles[anchor] = title
        parts = (SECTIONS["sections"].format(key, each, as_html(paragraphs(each))) for key, each in titles.items())
        host.pages[path] = page(f"<main><h1>Press releases</h1>{''.join(parts)}</main>", title="Press releases")
        stored = await collect(*(item(f"{path}#{key}", each) for key, each in titles.items()))
    assert stored == [(title, paragraphs(title), "page", False, 1) for title in titles.values()]


async def test_a_fragment_that_names_nothing_leaves_a_story_its_own_page(host, collect, store):
    host.pages["/schneechaos/"] = story(head=DATED)
    assert await collect(item("/schneechaos/#teaser", f"{TITLE} - Gazette")) == [(TITLE, TEXT, "page", False, 1)]
    assert [each.url for each in store.articles.each()] == [host.url + "/schneechaos/"]


@pytest.mark.parametrize(
    ("link", "title"), [(f"{PATH}-boats-are-back", "Boats are back"), (f"{PATH}-ferry?rss=2a", TITLE)]
)
async def test_an_entry_whose_address_changes_stays_one_story(host, collect, link, title):
    await collect(item(f"{PATH}-ferry"))
    assert len(await collect(item(link, title, text=TEXT).replace("09:00", "10:00"))) == 1


@pytest.mark.parametrize(("target", "count"), [(f"/login?next={PATH}", 1), ("/sport/55502", 0)])
async def test_a_redirect_to_an_ignored_page_leaves_the_entry_only_if_that_is_a_wall(host, collect, target, count):
    host.pages[PATH] = Answer(status=302, headers={"Location": target})
    assert len(await collect(item(), links={"ignore": "/login|/sport"})) == count


@pytest.mark.parametrize(("guid", "titles"), [("2", [TITLE, OTHER]), ("1", [TITLE])])
async def test_a_new_entry_at_a_stored_story_s_address_is_a_story_if_its_id_is_new(host, collect, clock, guid, titles):
    host.pages["/briefing"] = story(head=DATED)
    await collect(item("/briefing", whole=True, more="<guid>1</guid>"), recheck=())
    clock.seconds = 2 * DAY
    later = item("/briefing", OTHER, whole=True, more=f"<guid>{guid}</guid>").replace("Wed, 04", "Fri, 06")
    for _ in range(2):
        assert [each[:2] for each in await collect(later, recheck=())] == [(each, paragraphs(each)) for each in titles]


async def test_a_feed_s_bare_links_to_routes_are_followed(chromium, host, one_round, store):
    app = App(host, 2)
    items = (f"<item><title>{each.title}</title><link>/#{each.path}</link></item>" for each in app.reports)
    host.pages["/feed"] = f"<rss><channel>{''.join(items)}</channel></rss>"
    await one_round(host.url + "/feed")
    assert {each.title: each.body for each in store.articles.each()} == app.bodies
