"""Each odd page costs that page at most."""

import secrets
import ssl
from itertools import count

import pytest
import trustme

from newsbeat.crawl import Fetcher
from newsbeat.extraction import Rules
from newsbeat.records import Rule
from newsbeat.sites.config._credentials import Access
from newsbeat.store import LinkState
from newsbeat.urls.addresses import typed

from support.paper import as_html, page, paragraphs, story
from support.web import Answer, FakeNames, linking, moved

WHOLE = story().encode()
HALF = WHOLE[: len(WHOLE) // 2]
HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CUT = {
    "a cut connection": HEAD + b"Content-Length: %d\r\n\r\n" % len(WHOLE) + HALF,
    "a cut connection with no length": HEAD + b"\r\n" + HALF,
    "the same between two paragraphs": HEAD + b"\r\n" + WHOLE[: WHOLE.index(b"</p>") + 4],
    "a cut chunk": HEAD + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n" % len(HALF) + HALF + b"\r\n",
    "a length too small": HEAD + b"Content-Length: %d\r\n\r\n" % len(HALF) + WHOLE,
    "half a page, well framed": HEAD + b"Content-Length: %d\r\n\r\n" % len(HALF) + HALF,
}


@pytest.mark.parametrize("name", CUT)
async def test_a_cut_page_is_not_stored_and_is_fetched_again(host, one_round, store, name):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": lambda asked: iter([CUT[name]])}
    assert (await one_round(host.url + "/")).failed == 1 and not list(store.articles.each())
    host.pages["/news/55501"] = WHOLE
    await one_round(host.url + "/")
    assert [each.body.count("\n\n") for each in store.articles.each()] == [3]


@pytest.mark.parametrize("end", [b"</div>", b"</p></div>"])
async def test_a_page_that_never_closes_its_tags_is_whole_if_all_of_it_was_sent(host, one_round, stored, end):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": WHOLE[: WHOLE.index(end)] + b"\r\n"}
    await one_round(host.url + "/")
    assert stored() == ["/news/55501"]


async def test_such_a_page_with_no_length_is_stored_at_the_third_try(host, one_round, stored):
    answer = HEAD + b"\r\n" + WHOLE[: WHOLE.index(b"</div>")]
    host.pages |= {"/": linking("/news/55501"), "/news/55501": lambda asked: iter([answer])}
    seen = [(await one_round(host.url + "/"), stored())[1] for _ in range(3)]
    assert seen == [[], [], ["/news/55501"]]


async def test_a_cut_page_makes_no_revision(host, one_round, store, clock):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": WHOLE}
    await one_round(host.url + "/")
    host.pages["/news/55501"], clock.seconds = HALF, 7200
    assert (await one_round(host.url + "/")).counts["recheck_cut_short"] == 1
    assert next(store.articles.each()).revision == 1


async def test_a_cut_listing_is_not_trusted_to_be_unchanged(host, one_round):
    host.pages["/"] = Answer(b'<html><body><div><a href="/news/55501">Ferry</a><a href="/ne', headers={"ETag": '"1"'})
    for _ in range(2):
        await one_round(host.url + "/")
    assert not any("if-none-match" in each.headers for each in host.asked)


async def test_a_front_page_that_needs_javascript_is_reported(host, one_round):
    host.pages["/"] = page('<div id="root"></div><script src="/app.js"></script>')
    assert "needs JavaScript" in (await one_round(host.url + "/", browser="never")).notes[0]


@pytest.mark.parametrize("paragraph_count", [4, 1])
async def test_session_ids_make_no_second_article_and_soon_no_request(host, one_round, store, paragraph_count):
    titles = {n: f"Report number {n} from the harbour" for n in "1234"}
    host.pages["/"] = lambda asked: linking(*(f"/read?id=5550{n}&visit={secrets.token_hex(8)}" for n in titles))
    host.otherwise = lambda asked: (
        story(title=titles[n], body=as_html(paragraphs(n, paragraph_count)), top="<p>4 March 2026</p>")
        if (n := asked.path[13:14]) in titles
        else Answer(status=404)
    )
    for _ in range(3):
        await one_round(host.url + "/")
    host.asked.clear()
    await one_round(host.url + "/")
    assert host.paths == ["/"] and store.articles.count() == {"daily": 4}


async def test_a_followed_calendar_ends_long_before_the_budget(host, one_round):
    years = count(3000)
    host.pages["/robots.txt"] = ""
    host.otherwise = lambda asked: linking(*(f"/events?year={next(years)}" for _ in range(6)))
    assert (await one_round(host.url + "/", links={"follow": "/events"})).counts["trap"]
    assert len(host.asked) <= 15


async def test_a_slow_link_pattern_counts_as_no_match_and_is_named(host, one_round, stored):
    slow = [f"/news/{n}/{'a' * 60}!" for n in range(55500, 55520)]
    host.pages |= {"/": linking(*slow, "/news/55599/aa"), "/news/55599/aa": story()}
    progress = await one_round(host.url + "/", links={"articles": r"/(a|aa)+$"})
    assert stored() == ["/news/55599/aa"] and "'/(a|aa)+$' is too slow" in progress.notes[0]


async def test_a_slow_pattern_in_a_field_rule_is_a_miss(host, one_round, store):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": story(f"<p id=x>{'a' * 80}!</p>")}
    progress = await one_round(host.url + "/", rules=Rules({"authors": (Rule("#x", match="(a|aa)+$"),)}))
    assert '"authors" rule matched nothing' in progress.notes[0] and store.articles.count() == {"daily": 1}


async def test_links_beyond_ascii_are_sent_as_a_browser_sends_them(host, one_round, stored):
    front = '<meta charset="windows-1251"><a href="/новости/55501?тема=порт">Паром</a>'.encode("cp1251")
    path = "/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/55501?%F2%E5%EC%E0=%EF%EE%F0%F2"
    host.pages |= {"/": front, path: story()}
    await one_round(host.url + "/")
    assert stored() == [path]


async def test_a_site_s_own_authority_is_trusted_for_that_site_alone(new_host, one_round, tmp_path, store):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    host = new_host(tls=tls)
    authority.issue_cert(host.name).configure_cert(tls)
    authority.cert_pem.write_to_path(file := tmp_path / "own.pem")
    host.pages |= {"/": linking("/news/55501"), "/news/55501": story()}
    assert not (await one_round(host.url + "/", access=Access(ca_file=str(file)))).errors
    assert '"ca_file"' in (await one_round(host.url + "/", name="other")).errors[0]
    assert store.links.count("daily", LinkState.STORED) == {None: 1}


async def test_the_limits_on_headers_and_redirects_can_be_raised(host, one_round, stored):
    host.pages |= {f"/news/55501/{n}": moved(f"/news/55501/{n + 1}") for n in range(12)}
    dated = story("<p>4 March 2026</p>")
    host.pages |= {"/": linking("/news/55501/0"), "/news/55501/12": Answer(dated, headers={"Policy": "a" * 100_000})}
    await one_round(host.url + "/", max_header=200_000, max_redirects=12)
    assert stored() == ["/news/55501/12"]


async def test_an_international_host_name_is_asked_for_in_its_ascii_form(host, clock):
    host.pages["/"] = "Hello"
    async with Fetcher(clock=clock, resolver=FakeNames({"xn--e1afmkfd.test": host.name})) as fetcher:
        assert (await fetcher.fetch(typed(f"http://Пример.test:{host.port}/"))).ok


async def test_a_page_that_always_ends_doubtfully_still_gets_its_revision(host, one_round, store, clock):
    def unclosed(title):
        return story(title=title).replace("</body>", "<div><img src=").replace("</html>", "")

    host.pages["/"] = page('<a href="/news/55501">Read it</a>')
    for title in ("Ferry service returns to the islands", "Ferry service returns after a long delay"):
        host.pages["/news/55501"] = unclosed(title)
        for _ in range(4):
            await one_round(host.url + "/")
            clock.seconds += 10 * 3600
    assert [(each.title, each.revision) for each in store.articles.each()] == [(title, 2)]


@pytest.mark.parametrize("end", [b"<p>Copyright 2026", b"<!-- cached at noon", b"<script>var a = 1;"])
async def test_whatever_follows_the_story_may_be_left_open(host, one_round, stored, end):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": WHOLE[: WHOLE.index(b"</body>")] + b"<div>" + end}
    await one_round(host.url + "/")
    assert stored() == ["/news/55501"]


async def test_a_page_that_stops_between_two_paragraphs_makes_no_revision(host, one_round, store, clock):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": WHOLE}
    await one_round(host.url + "/")
    host.pages["/news/55501"], clock.seconds = WHOLE[: WHOLE.rindex(b"<p>")], 7200
    await one_round(host.url + "/")
    assert [(each.revision, each.body.count("\n\n")) for each in store.articles.each()] == [(1, 3)]
