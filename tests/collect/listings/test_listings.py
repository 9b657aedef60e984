import gzip
import socket

import pytest

from newsbeat.collect.listings.scheme import working_address

from support.paper import page, story
from support.web import Answer, in_turn, moved


def paths(reports):
    return sorted(report.path for report in reports)


def rss(*items):
    entries = "".join(f"<item><link>{link}</link>{more}</item>" for link, more in items)
    return Answer(f"<rss><channel>{entries}</channel></rss>", headers={"Content-Type": "application/octet-stream"})


async def test_a_round_fetches_the_stories_and_looks_at_the_sections_and_nothing_else(new_paper, one_round, store):
    paper = new_paper(3)
    progress = await one_round(paper.url)
    assert sorted(paper.host.paths) == [
        "/",
        "/.well-known/tdmrep.json",
        "/category/sport/",
        *paths(paper.reports),
        "/robots.txt",
    ]
    assert {(a.title, a.body) for a in store.articles.each()} == {(r.title, r.body) for r in paper.reports}
    assert progress.counts == {"listing_link": 1, "standing_link": 2, "listing_http_404": 1}


async def test_later_rounds_ask_conditionally_and_fetch_only_what_is_new(new_paper, one_round):
    paper = new_paper(3)
    await one_round(paper.url)
    paper.host.asked.clear()
    assert not (await one_round(paper.url)).notes
    assert paper.host.paths == ["/"] and "if-none-match" in paper.host.asked[0].headers
    fresh = paper.publish(2)
    await one_round(paper.url)
    assert sorted(paper.reports_asked) == paths(fresh)


async def test_a_round_stops_at_its_budget_and_the_next_goes_on_behind_a_304(new_paper, one_round, stored):
    paper = new_paper(7)
    progress = await one_round(paper.url, max_requests=5)
    assert stored() == paths(paper.reports[3:]) and progress.notes == ["story links left for the next round: 3."]
    await one_round(paper.url, max_requests=5)
    assert sorted(paper.reports_asked) == stored() == paths(paper.reports)


async def test_a_round_stops_at_its_time_and_loses_nothing(new_paper, one_round, stored):
    paper = new_paper(2)
    path = paper.reports[0].path
    html, paper.host.pages[path] = paper.host.pages[path], lambda asked: paper.host.stopped.wait(20) and ""
    assert "max_time" in (await one_round(paper.url, max_time=2)).notes[0]
    paper.host.pages[path] = html
    await one_round(paper.url)
    assert stored() == paths(paper.reports)


async def test_a_changed_link_rule_applies_although_the_page_has_not_changed(new_paper, one_round, stored):
    paper = new_paper(2)
    paper.front_extra = '<a href="/briefs">Briefs</a>'
    paper.host.pages["/briefs"] = story(body="<p>A line.</p>")
    await one_round(paper.url, links={"ignore": "20001"})
    assert stored() == ["/local/20000.html"]
    await one_round(paper.url, links={"articles": "/briefs"})
    assert stored() == ["/briefs", "/local/20000.html"]


async def test_a_rule_that_matches_no_link_is_reported(new_paper, one_round):
    assert (await one_round(new_paper(2).url, links={"articles": "/nope/"})).notes == [
        "no link matches its [links] articles rule."
    ]


async def test_a_followed_section_is_read_every_round_and_its_stories_stay_stories(new_paper, one_round, stored):
    paper = new_paper(0)
    pages = paper.host.pages
    pages["/category/sport/"] = page("")
    await one_round(paper.url, links={"follow": "/sport/"})
    pages["/category/sport/"], pages["/category/sport/55501"] = page('<a href="55501">Cup</a>'), story()
    await one_round(paper.url, links={"follow": "/sport/"})
    assert stored() == ["/category/sport/55501"]


async def test_endless_followed_listings_end(host, one_round):
    host.pages["/robots.txt"] = ""
    host.otherwise = lambda asked: page("".join(f'<a href="/cal/{len(host.asked)}-{n}/">Next</a>' for n in range(5)))
    progress = await one_round(host.url + "/", links={"follow": "/cal/"}, max_requests=20)
    assert len(host.asked) <= 12 and progress.counts["listing_over_budget"]


async def test_a_front_page_without_stories_leads_to_its_sections(new_paper, one_round, stored):
    paper = new_paper(0)
    paper.host.pages |= {"/category/sport/": page('<a href="/news/55501">Cup</a>'), "/news/55501": story()}
    await one_round(paper.url)
    assert stored() == ["/news/55501"]


async def test_scope_follows_the_start_page_s_redirect_and_no_link(new_paper, host, new_host, one_round, stored):
    paper, stranger = new_paper(1), new_host()
    paper.front_extra = f'<a href="{stranger.url}/news/55501">Elsewhere</a>'
    host.pages["/"] = moved(paper.url)
    await one_round(host.url + "/")
    assert stored() == paths(paper.reports) and not stranger.asked


async def test_an_announced_feed_adds_its_fresh_stories_once_each(new_paper, new_host, one_round, store, stored):
    paper, elsewhere = new_paper(1), new_host()
    announce = '<link rel="alternate" type="application/rss+xml" href="{}">'.format
    paper.front_head = announce("/rss") + announce("/comments/feed")
    elsewhere.pages["/x"] = story()
    paper.host.pages["/rss"] = rss(
        (paper.reports[0].path + "?utm_source=rss", "<category>Ports</category>"),
        (elsewhere.url + "/x", ""),
        ("/old", "<pubDate>1 Jan 2026 10:00 GMT</pubDate>"),
    )
    progress = await one_round(paper.url)
    assert stored() == [paper.reports[0].path, "/x"] and progress.counts["too_old"] == 1
    assert "/comments/feed" not in paper.host.paths and len(paper.reports_asked) == 1
    assert ["Ports"] in [article.topics for article in store.articles.each()]


async def test_only_the_fresh_parts_of_the_sitemaps_in_robots_txt_are_read(new_paper, one_round, stored):
    paper = new_paper(0)

    def entry(tag, path, day):
        return f"<{tag}><loc>{paper.host.url}{path}</loc>{day and f'<lastmod>{day}</lastmod>'}</{tag}>"

    urls = entry("url", "/n/55501", "2026-03-03") + entry("url", "/n/55502", "") + entry("url", "/about", "2026-03-03")
    parts = entry("sitemap", "/a.xml.gz", "2026-03-03") + entry("sitemap", "/b.xml", "2019-01-01")
    paper.host.pages |= {
        "/robots.txt": "Sitemap: /index.xml",
        "/index.xml": f"<sitemapindex>{parts}</sitemapindex>",
        "/a.xml.gz": Answer(gzip.compress(f"<urlset>{urls}</urlset>".encode()), headers={"Content-Type": "app/gzip"}),
        "/n/55501": story(),
    }
    await one_round(paper.url)
    assert stored() == ["/n/55501"] and not {"/n/55502", "/about"} & set(paper.host.paths)


async def test_a_feed_that_is_not_there_is_not_asked_for_every_round(new_paper, one_round, clock):
    paper = new_paper(1)
    paper.front_head = '<link rel="alternate" type="application/atom+xml" href="/atom">'
    for hours in (0, 1, 24):
        clock.seconds += hours * 3600
        assert not (await one_round(paper.url)).errors
    assert paper.host.paths.count("/atom") == 2


async def test_a_start_page_that_fails_is_named_with_its_cause(host, one_round, store):
    host.pages["/"] = Answer(status=403)
    assert (await one_round(host.url + "/")).errors == [f"{host.url}/: the server answered 403 Forbidden"]
    assert "403" in store.sites.get("daily").last_round.error


def test_an_address_typed_without_a_scheme_gets_http_only_if_https_is_not_offered(host):
    with socket.socket() as unused:
        unused.bind((host.name, 0))
        closed, url = unused.getsockname()[1], f"https://{host.name}/a"
        assert working_address(url, (closed, host.port)) == f"http://{host.name}/a"
        assert working_address(url, (host.port, host.port)) == working_address(url, (closed, closed)) == url


async def test_a_bot_check_in_place_of_the_front_page_fails_the_site(host, one_round):
    host.pages["/"] = page("<p>Checking.</p>", title="Just a moment...")
    assert "bot check" in (await one_round(host.url + "/")).errors[0]


async def test_a_round_s_summary_tells_how_many_stories_are_listed_and_left(new_paper, one_round, store):
    paper, summaries = new_paper(7), []
    for _ in range(2):
        await one_round(paper.url, max_requests=5)
        summaries.append(store.sites.get("daily").last_round)
    assert [(each.listed, each.left) for each in summaries] == [(7, 3), (7, 0)]


async def test_a_feed_of_comments_is_known_by_its_content_and_left_alone(new_paper, one_round):
    paper = new_paper(1)
    paper.front_head = '<link rel="alternate" type="application/rss+xml" href="/talk">'
    paper.host.pages["/talk"] = rss(("/old/55501#comment-7", ""), ("/old/55502?showComment=12", ""))
    assert (await one_round(paper.url)).counts["listing_of_comments"] == 1
    await one_round(paper.url)
    assert [path for path in paper.host.paths if path.startswith(("/talk", "/old"))] == ["/talk"]


async def test_a_feed_of_old_stories_says_so_in_every_round(host, one_round):
    feed = rss(("/old", "<pubDate>1 Jan 2026 10:00 GMT</pubDate>"))
    host.pages["/rss"] = in_turn(Answer(feed.body, headers={"ETag": '"1"'}), Answer(status=304))
    for _ in range(2):
        assert "--since" in (await one_round(host.url + "/rss")).notes[0]


async def test_a_feed_s_entries_without_a_true_date_are_taken(host, one_round, stored):
    host.pages |= {"/rss": rss(("/a", ""), ("/b", "<pubDate>1 Jan 1970 00:00 GMT</pubDate>"))}
    host.pages |= {"/a": story(), "/b": story(title="Tram line opens across the old quarry")}
    await one_round(host.url + "/rss")
    assert stored() == ["/a", "/b"]


async def test_an_error_page_in_place_of_the_front_page_fails_the_site(host, one_round):
    host.pages["/"] = page("<h1>Back soon</h1>", title="Site maintenance | Gazette")
    assert "it shows an error page" in (await one_round(host.url + "/")).errors[0]


@pytest.mark.parametrize(
    ("notice", "wait"), [("<title>Database Error</title>", 0), ("<html><iframe src=/check></iframe></html>", 3700)]
)
async def test_a_story_is_tried_again_after_an_error_page_or_a_blank_one(new_paper, one_round, clock, notice, wait):
    paper = new_paper(1)
    path = paper.reports[0].path
    report, paper.host.pages[path] = paper.host.pages[path], notice
    assert not (await one_round(paper.url)).headlines
    paper.host.pages[path], clock.seconds = report, wait
    assert len((await one_round(paper.url)).headlines) == 1


@pytest.mark.parametrize(
    "validator", [("ETag", '"1"', "if-none-match"), ("Last-Modified", "today", "if-modified-since")]
)
async def test_a_validator_goes_only_to_the_address_that_gave_it(host, one_round, stored, validator):
    name, value, condition = validator

    def edition(number):
        whole = Answer(page(f'<a href="/n/5550{number}">Read it</a>'), headers={name: value})
        return lambda asked: Answer(status=304) if asked.headers.get(condition) == value else whole

    for number in (0, 1, 1):
        host.pages |= {"/": moved(f"/e/{number}"), f"/e/{number}": edition(number)}
        host.pages[f"/n/5550{number}"] = story(title=f"Edition {number} is out")
        await one_round(host.url + "/")
    assert stored() == ["/n/55500", "/n/55501"]
    assert [asked.path for asked in host.asked if condition in asked.headers] == ["/e/1"]


@pytest.mark.parametrize("start", ["/", "/latest/feed"])
async def test_a_feed_is_asked_for_as_a_feed_on_every_hop(host, new_host, one_round, stored, start):
    other, feed = new_host(), f"<rss><channel><item><link>{host.url}/n/55501</link></item></channel></rss>"
    other.pages["/f"] = lambda asked: page("Subscribe") if "html" in asked.headers["accept"] else feed
    host.pages["/"] = page("", '<link rel="alternate" type="application/rss+xml" href="/latest/feed">')
    host.pages |= {"/latest/feed": moved(other.url + "/f"), "/n/55501": story()}
    await one_round(host.url + start)
    assert stored() == ["/n/55501"]
