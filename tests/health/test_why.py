"""What `why` says of an address after real rounds."""

import re
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.errors import AddressError
from newsbeat.health import incomplete_stories, why
from newsbeat.sites import LinkRules, Roster, Site
from newsbeat.store import SEEN_LINKS, LinkRecord
from newsbeat.urls.addresses import address_id

from support.paper import as_html, page, paragraphs, story
from support.web import Answer, moved

HEADLINE = "A headline that is long enough"


def teasers(*paths):
    return "".join(f'<h2><a href="{path}">{HEADLINE}, {path}</a></h2>' for path in paths)


def urlset(entries):
    return "<urlset>" + "".join(f"<url><loc>{url}</loc>{more}</url>" for url, more in entries) + "</urlset>"


@pytest.fixture
def paper(new_paper):
    return new_paper(2)


@pytest.fixture
def ask(paper, store):
    def ask(path, links=None, start=None, **settings):
        rules = LinkRules(**{kind: (re.compile(pattern),) for kind, pattern in (links or {}).items()})
        site = Site(name="daily", start=(start or paper.url,), links=rules, **settings)
        requests = len(paper.host.asked)
        answer = why(paper.host.url + path if path.startswith("/") else path, Roster({"daily": site}, {}), store)
        assert len(paper.host.asked) == requests
        return answer

    return ask


@pytest.mark.parametrize(
    "spelling", ["{}", "{}?utm_source=mail", "{}#comments", "{}/", "{}?amp=1", "/amp{}", "{}?token=s3cr3t-V4lue-9"]
)
async def test_a_story_is_found_under_any_spelling(one_round, paper, ask, clock, spelling):
    progress = await one_round(paper.url)
    answer = ask(spelling.format(paper.reports[0].path))
    assert (answer.outcome, answer.listing, answer.reason) == ("stored", paper.url, None)
    assert (answer.article, paper.reports[0].title) in progress.headlines
    assert abs(answer.seen - clock.now()) < timedelta(minutes=1) and "s3cr3t" not in str(answer)
    assert ask(paper.host.url.removeprefix("http://") + paper.reports[0].path).article == answer.article


async def test_both_ends_of_a_redirect_a_duplicate_and_a_canonical_address_lead_to_the_article(one_round, paper, ask):
    text = story(
        head='<meta property="article:published_time" content="2026-03-01T09:00Z">'
        '<link rel="canonical" href="/true/address-of-it">'
    )
    paper.host.pages |= {"/go/70001": moved("/news/70002"), "/news/70002": text, "/copy/70003": text}
    paper.front_extra = teasers("/go/70001", "/copy/70003")
    await one_round(paper.url)
    answers = [ask(path) for path in ("/go/70001", "/news/70002", "/copy/70003", "/true/address-of-it")]
    assert {(each.outcome, each.article, each.listing) for each in answers} == {
        ("stored", answers[0].article, paper.url)
    }


async def test_a_failed_link_is_dropped_and_pending_while_it_is_tried_again(one_round, paper, ask, clock):
    paper.host.pages |= {"/news/70001": Answer(status=410), "/news/70002": Answer(status=403)}
    paper.front_extra = teasers("/news/70001", "/news/70002")
    await one_round(paper.url)
    gone, refused = ask("/news/70001"), ask("/news/70002")
    assert (gone.outcome, gone.reason, gone.pending, gone.next_try) == ("dropped", "http_410", False, None)
    assert (refused.outcome, refused.reason, refused.pending, refused.attempts) == ("dropped", "http_403", True, 1)
    assert refused.next_try > clock.now() and refused.listing == paper.url and "login" in refused.advice
    assert ask("/news/70002", paused=True).next_try is None and "resume" in ask("/news/70002", paused=True).advice


async def test_a_link_that_waits_for_its_turn_is_skipped_for_now(one_round, paper, ask):
    paper.publish(6)
    await one_round(paper.url, max_requests=3)
    answer = ask(paper.reports[0].path)
    assert (answer.outcome, answer.reason, answer.pending) == ("skipped", "waiting", True)


async def test_a_link_that_a_later_rule_left_out_says_so(one_round, paper, ask):
    paper.publish(6)
    await one_round(paper.url, max_requests=3)
    path, rule = paper.reports.pop(0).path, {"ignore": "20000"}
    assert (ask(path, rule).reason, ask(path, rule).pending) == ("ignored_by_rule", False)
    await one_round(paper.url, links=rule)
    assert (ask(path, rule).outcome, ask(path, rule).reason) == ("skipped", "ignored_by_rule")
    assert (ask(path).outcome, ask(path).reason) == ("skipped", "forgotten")


async def test_each_skipped_link_has_its_reason_and_its_listing(one_round, paper, ask, clock):
    old = (clock.now() - timedelta(days=30)).date()
    paper.front_extra = teasers("/video/70001", "http://127.8.0.1/news/70002", "/logo.png")
    paper.host.pages["/robots.txt"] = "Sitemap: /sitemap.xml"
    paper.host.pages["/sitemap.xml"] = urlset([("/news/70003", f"<lastmod>{old}</lastmod>"), ("/news/70004", "")])
    await one_round(paper.url, links=(rule := {"ignore": "/video/"}))
    sitemap = paper.url + "sitemap.xml"
    for path, reason, listing, advice in [
        ("/video/70001", "ignored_by_rule", paper.url, "[links] ignore"),
        ("http://127.8.0.1/news/70002", "other_site", paper.url, "collect http://127.8.0.1/"),
        ("/logo.png", "file", paper.url, "web pages"),
        ("/about-us", "standing_link", paper.url, "[links] articles"),
        ("/news/70003", "too_old", sitemap, f"--since {old}"),
        ("/news/70004", "undated_in_sitemap", sitemap, '"start"'),
        ("/sitemap.xml", "read_as_listing", paper.url, ""),
        ("/", "read_as_listing", None, ""),
    ]:
        answer = ask(path, rule)
        assert (answer.outcome, answer.reason, answer.listing) == ("skipped", reason, listing)
        assert advice in (answer.advice or "") and answer.seen
    assert "earlier rules" in ask("/video/70001").text


async def test_a_pruned_story_and_one_that_was_taken_down_say_so(one_round, paper, ask, store, clock):
    await one_round(paper.url)
    first, second = (ask(each.path).article for each in paper.reports)
    store.pruning.drop_articles([first])
    store.articles.mark_taken_down(second, clock.now())
    found = [(each.outcome, each.reason, each.article) for each in (ask(report.path) for report in paper.reports)]
    assert found == [("dropped", "pruned", None), ("stored", "taken_down", second)]


async def test_an_unseen_address_says_what_stands_in_the_way(one_round, paper, ask):
    assert (ask("/news/1").outcome, ask("/news/1").reason) == ("unseen", "no_round")
    await one_round(paper.url)
    assert ask("/news/1").reason == "not_listed"
    assert ask("/news/1", paused=True).reason == "site_paused"
    assert "[links] ignore" in ask("/news/1", {"ignore": "news"}).advice
    assert (ask("https://elsewhere.example/1").outcome, ask("https://elsewhere.example/1").reason) == (
        "unseen",
        "no_site",
    )
    with pytest.raises(AddressError):
        ask("mailto:someone@example.org")


async def test_a_key_is_not_shown_and_need_not_be_typed(one_round, paper, ask, store, clock):
    key = "k=Zq8Xw3Lp9Vt2Rb7Nm4"
    items = (f"<item><link>{path}?{key}</link></item>" for path in (paper.reports[0].path, "/news/70001"))
    paper.host.pages |= {
        f"/feed?{key}": f"<rss><channel>{''.join(items)}</channel></rss>",
        f"{paper.reports[0].path}?{key}": story(),
    }
    await one_round(start := f"{paper.url}feed?{key}")
    paths = (paper.reports[0].path, "/news/70001", "/feed")
    answers = [ask(path + query, start=start) for query in ("", f"?{key}") for path in paths]
    assert [each.outcome for each in answers] == ["stored", "dropped", "skipped"] * 2
    lost = incomplete_stories("daily", Roster({"daily": Site(name="daily", start=(start,))}, {}), store, clock.now())
    assert len(lost) == 1 and "Zq8X" not in str([answers, lost, list(store.records(SEEN_LINKS).each())])
    assert ask(lost[0].url, start=start).outcome == "dropped"


async def test_a_huge_sitemap_is_remembered_in_part_and_pushes_nothing_else_out(one_round, paper, ask, store, clock):
    def dated(number):
        return f"<lastmod>{(clock.now() - timedelta(days=10, hours=number)).isoformat()}</lastmod>"

    paper.host.pages["/robots.txt"] = "Sitemap: /sitemap.xml"
    paper.host.pages["/sitemap.xml"] = urlset((f"/old/{n + 10000}", dated(n)) for n in range(5000))
    await one_round(paper.url)
    assert sum(len(links) for each in store.records(SEEN_LINKS).each() for links in each.groups.values()) < 1600
    assert {ask(f"/old/{n + 10000}").reason for n in range(0, 1000, 50)} == {"too_old"}
    assert (ask("/old/14999").outcome, ask("/old/14999").reason) == ("unseen", "not_remembered")
    assert ask("/about-us").reason == "standing_link"


async def test_only_a_change_is_read_or_written(one_round, paper, store, monkeypatch):
    paper.host.pages["/"] = lambda asked: page(
        teasers(*(each.path for each in paper.reports), "/about") + str(asked.at)
    )
    await one_round(paper.url)
    before, records = list(store.records(SEEN_LINKS).each()), store.records
    monkeypatch.setattr(store, "records", lambda kind: None if kind is SEEN_LINKS else records(kind))
    assert not (await one_round(paper.url)).errors
    monkeypatch.setattr(store, "records", records)
    paper.publish(1)
    await one_round(paper.url)
    assert len([each for each in store.records(SEEN_LINKS).each() if each not in before]) == 1


async def test_a_parameter_that_the_site_ignores_makes_no_difference(one_round, paper, ask, store):
    await one_round(paper.url)
    store.sites.put(replace(store.sites.get("daily"), noise=("from",)))
    assert ask(paper.reports[0].path + "?from=home").outcome == "stored"
    assert ask("/about-us?from=home").reason == "standing_link"


async def test_entries_in_one_page_and_a_story_s_later_page_lead_to_their_articles(one_round, paper, ask):
    def item(link, title):
        return (
            f"<item><title>{title}</title><link>{link}</link><description>{paragraphs(title)[0]}</description></item>"
        )

    items = [item("/press#r1", "Fares rise"), item("/press#r2", "Library closes"), item("/news/70001", "Long read")]
    paper.host.pages |= {
        "/feed": f"<rss><channel>{''.join(items)}</channel></rss>",
        "/news/70001": story(head='<link rel="next" href="/news/70001?page=2">'),
        "/news/70001?page=2": story(body=as_html(paragraphs("more"))),
    }
    await one_round(start := paper.url + "feed")
    first, second, whole, part = (
        ask(path, start=start) for path in ("/press#r1", "/press#r2", "/news/70001", "/news/70001?page=2")
    )
    assert (first.outcome, first.partial, first.url) == ("stored", True, paper.url + "press#r1")
    assert first.article != second.article and part.article == whole.article is not None


async def test_an_unchanged_listing_whose_links_were_never_noted_is_read_once_more(one_round, paper, ask, store):
    await one_round(paper.url)
    record, seen = store.sites.get("daily"), store.records(SEEN_LINKS)
    seen.forget(SEEN_LINKS.keys_of_site("daily"))
    store.sites.put(
        replace(record, listings={url: replace(each, links_hash=0) for url, each in record.listings.items()})
    )
    assert ask("/about-us").reason == "not_remembered"
    await one_round(paper.url)
    assert ask("/about-us").reason == "standing_link"


async def test_an_app_s_route_is_an_address_of_its_own(one_round, paper, ask, store, clock):
    await one_round(paper.url)
    url = paper.url + "#/detail?id=7"
    store.links.add([LinkRecord(id=address_id(url), site="daily", url=url, found=clock.now())])
    answer = ask("/#/detail?id=7")
    assert (answer.url, answer.reason) == (url, "waiting")
