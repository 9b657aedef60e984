import asyncio
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat import extraction
from newsbeat.collect.retry import RetryPolicy, after_failure
from newsbeat.errors import StoreError
from newsbeat.runtime.progress import Progress
from newsbeat.service.collect_once import collect
from newsbeat.sites import Site
from newsbeat.store import LinkRecord, LinkState

from support.clock import START
from support.paper import story
from support.web import Answer, moved


@pytest.fixture
def paper(new_paper):
    return new_paper(2)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (story(title="About us"), "standing_page"),
        (Answer("%PDF", headers={"Content-Type": "application/pdf"}), "binary"),
        (random.Random(3).randbytes(5000), "not_html"),
        ("<div>" * 50_000, "markup"),
        (Answer(status=410), "http_410"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
async def test_what_proved_no_story_is_counted_and_seldom_asked_for(paper, one_round, stored, clock, answer, reason):
    odd, sound = (report.path for report in paper.reports)
    paper.host.pages[odd] = answer
    assert (await one_round(paper.url)).counts[reason] == 1
    assert stored() == [sound]
    days = []
    for day in range(1, 20):
        paper.publish(1)
        clock.seconds += 86400
        await one_round(paper.url, recheck=())
        days += [day] * (paper.reports_asked.count(odd) - 1 - len(days))
    assert days == [1, 2, 4, 8, 16]


async def test_a_passing_failure_is_tried_in_the_next_round_though_nothing_links_to_it(paper, one_round, stored):
    path = paper.reports[0].path
    html, paper.host.pages[path] = paper.host.pages[path], Answer(status=502)
    assert (await one_round(paper.url)).failed == 1
    paper.reports.clear()
    paper.host.pages[path] = html
    await one_round(paper.url)
    assert path in stored()


async def test_a_missing_story_is_asked_for_less_and_less_often_and_only_while_it_is_shown(paper, one_round, clock):
    path = paper.reports[0].path
    del paper.host.pages[path]
    asked = []
    for days in (0, 0, 2, 2, 2, 0.5, 0.5, 0.5):
        clock.seconds += days * 86400
        await one_round(paper.url)
        asked.append(paper.reports_asked.count(path))
    assert asked == [1, 1, 2, 3, 4, 4, 5, 5]
    del paper.reports[0]
    clock.seconds += 30 * 86400
    await one_round(paper.url)
    assert paper.reports_asked.count(path) == 5


async def test_a_host_that_keeps_failing_is_left_for_the_next_round(new_paper, one_round, store):
    paper = new_paper(20)
    paper.host.pages |= {report.path: Answer(status=500) for report in paper.reports}
    assert (await one_round(paper.url)).failed == 1 + 7
    assert store.links.count("daily", LinkState.WAITING) == {None: 12, "http_500": 8}


@pytest.mark.parametrize("first", [0, 1])
async def test_a_story_and_a_redirect_to_it_are_one_request_and_one_article(paper, one_round, stored, first):
    target, alias = paper.reports[first].path, paper.reports[1 - first].path
    paper.host.pages[alias] = moved(target + "?utm_source=front")
    paper.host.pages[target + "?utm_source=front"] = paper.host.pages[target]
    await one_round(paper.url)
    assert stored() == [target] and len(paper.reports_asked) == 2


async def test_the_same_story_under_two_addresses_is_one_article(paper, one_round, stored):
    paper.host.pages[paper.reports[0].path] = paper.host.pages[paper.reports[1].path]
    assert (await one_round(paper.url)).counts["duplicate"] == 1
    assert len(stored()) == 1


async def test_two_sites_that_link_one_story_fetch_it_once(paper, store):
    rounds = [(Site(name=name, start=(paper.url,), delay=0), Progress(name)) for name in "ab"]
    await collect(rounds, store, "ab")
    assert len(paper.reports_asked) == sum(store.articles.count().values()) == 2


async def test_a_renamed_site_takes_over_the_links_that_were_waiting(paper, one_round, stored):
    await one_round(paper.url, max_requests=2)
    await one_round(paper.url, name="renamed")
    assert len(stored()) == len(paper.reports_asked) == 2


async def test_a_rule_written_later_reconsiders_a_dropped_page_and_a_waiting_one(new_paper, one_round, stored):
    paper = new_paper(2)
    paper.host.pages["/local/20001.html"] = story(body="<p>A line.</p>")
    await one_round(paper.url, max_requests=2)
    await one_round(paper.url, links={"articles": "20001"})
    assert stored() == ["/local/20001.html"] and "/local/20000.html" not in paper.host.paths


async def test_a_fault_in_the_extractor_costs_that_page_alone(paper, one_round, stored, monkeypatch):
    real = extraction.read_page
    monkeypatch.setattr(
        extraction, "read_page", lambda page, *a, **k: 1 / 0 if "20000" in page.url else real(page, *a, **k)
    )
    assert (await one_round(paper.url)).counts["extraction_error"] == 1
    assert stored() == ["/local/20001.html"]


async def test_a_store_that_fails_stops_the_round_and_no_link_is_marked_done(paper, one_round, store, stored):
    store.database.run("CREATE TRIGGER full BEFORE INSERT ON articles BEGIN SELECT RAISE(FAIL, 'disk full'); END")
    with pytest.raises(StoreError, match="disk full"):
        await one_round(paper.url)
    assert asyncio.all_tasks() == {asyncio.current_task()}
    store.database.run("DROP TRIGGER full")
    await one_round(paper.url)
    assert len(stored()) == 2


@given(st.lists(st.sampled_from([RetryPolicy.TRANSIENT, RetryPolicy.DOUBTFUL]), min_size=60, max_size=60))
def test_a_link_that_keeps_failing_in_any_way_is_dropped_in_the_end(prospects):
    link = LinkRecord(id="a", site="daily", url="https://example.org/a", found=START)
    for policy in prospects:
        if link.state is LinkState.WAITING:
            link = after_failure(link, policy.name, policy, START)
    assert link.state is LinkState.DROPPED


@pytest.mark.parametrize(
    ("answer", "reason", "hours"),
    [
        ("", "empty_answer", 0),
        (Answer("<script>solve()</script>", 202), "empty_answer", 0),
        (moved("/"), "redirect_to_front_page", 2),
        (moved("/offers/limit"), "wall", 2),
        (moved("/maintenance.html"), "no_text", 2),
    ],
)
async def test_a_stand_in_for_the_story_is_not_stored_and_the_story_is_had_later(
    paper, one_round, stored, clock, answer, reason, hours
):
    pages = dict(paper.host.pages)
    paper.host.pages |= {report.path: answer for report in paper.reports}
    paper.host.pages |= {
        "/offers/limit": story(title="You have read all your free stories"),
        "/maintenance.html": "<p>Back soon",
    }
    assert (await one_round(paper.url)).counts[reason] == 2 and stored() == []
    paper.host.pages, clock.seconds = pages, clock.seconds + hours * 3600
    await one_round(paper.url)
    assert len(stored()) == 2


async def test_a_story_is_followed_through_a_sign_on_host_and_a_meta_refresh(paper, host, one_round, stored):
    first, second = (report.path for report in paper.reports)
    pages, back = paper.host.pages, paper.host.url + first + "?known=1"
    host.otherwise = lambda asked: moved(back) if asked.path.startswith("/id") else Answer(status=404)
    pages[first + "?known=1"], pages[first] = pages[first], moved(f"{host.url}/id?back={back}")
    pages["/news/55501"], pages[second] = pages[second], '<meta http-equiv="refresh" content="0; url=/news/55501">'
    await one_round(paper.url)
    assert stored() == [first + "?known=1", "/news/55501"]
