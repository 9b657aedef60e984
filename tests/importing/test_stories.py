import asyncio
from contextlib import aclosing
from functools import partial
from itertools import permutations

import pytest

from newsbeat._clock import Clock
from newsbeat.health import why
from newsbeat.importing import workers
from newsbeat.runtime.leases import Leaseholder
from newsbeat.sites import Home

from support.warcs import HOST, day, page, paragraphs, response, revisit, story, title, url
from support.web import moved

PARTS = [paragraphs(f"part {number}") for number in range(3)]
WHOLE = [paragraph for part in PARTS for paragraph in part]


def part(number, text=None, host=HOST):
    addresses = [url(0, host), f"{url(0, host)}?page=2", f"{url(0, host)}?page=3"]
    pager = "".join(f'<a href="{each}">{at + 1}</a> ' for at, each in enumerate(addresses) if at != number)
    return addresses[number], page(0, text or PARTS[number], after=f'<div class="pager">{pager}</div>')


@pytest.mark.parametrize("order", list(permutations(range(3))))
async def test_the_pages_of_a_story_are_joined_in_any_order(importer, order):
    file = importer.file(b"".join(response(*part(number)) for number in order))
    assert await importer(file) == {"new": 1, "part": 2}
    assert await importer(file) == {"imported_before": 3}
    assert importer.texts == [WHOLE] and not importer.articles[0].partial


@pytest.mark.parametrize("order", list(permutations(range(3))))
async def test_pages_that_come_in_separate_imports_make_one_story(importer, order):
    files = [importer.file(response(*part(number))) for number in order]
    for file in files:
        await importer(file)
        (article,) = importer.articles
        assert article.partial or importer.texts == [WHOLE]
    await importer(*files)
    assert importer.texts == [WHOLE] and [(each.url, each.revision) for each in importer.articles] == [(url(0), 1)]


async def test_an_edit_of_a_later_page_is_a_revision_though_the_first_is_only_revisited(importer):
    edited = [*PARTS[1][:2], *paragraphs("new", 1), *PARTS[1][2:]]
    later = [revisit(*part(0), day(9)), response(*part(1, edited), day(9)), revisit(*part(2), day(9))]
    await importer(b"".join([*(response(*part(number)) for number in range(3)), *later]))
    assert importer.texts == [[*PARTS[0], *edited, *PARTS[2]]] and importer.articles[0].revision == 2


async def test_a_relative_date_counts_from_the_capture(importer):
    await importer(response(url(0), page(0, when='<span class="date">2 hours ago</span>'), day(4)))
    assert importer.articles[0].published.startswith("2024-03-04T10:00")


async def test_a_short_address_needs_a_page_that_proves_a_story(importer):
    about = (
        f"<html><title>Our house</title><body><h1>Our house</h1><p>{'</p><p>'.join(paragraphs(1))}</p></body></html>"
    )
    outcomes = await importer(response(f"{HOST}/ferry", page(0)) + response(f"{HOST}/house", about.encode()))
    assert outcomes == {"new": 1, "unlikely_link": 1} and importer.articles[0].title == title(0)


async def test_a_notice_in_the_place_of_several_stories_is_none(importer):
    notice = (
        f"<html><title>Uno momento</title><body><h1>Uno momento</h1><p>{' '.join(paragraphs(9, 2))}</p></body></html>"
    )
    records = [story(0), *(response(url(number), notice.encode()) for number in (1, 2, 3))]
    assert await importer(b"".join(records)) == {"new": 1, "error_page": 3}


async def test_the_boilerplate_of_a_new_site_is_learnt(importer):
    plea = "Our journalism depends on readers like you, who keep the lights on in the newsroom all through the year."
    await importer(b"".join(story(number, text=[*paragraphs(number), plea]) for number in range(110)))
    assert importer.texts == [paragraphs(number) for number in range(110)]


async def test_a_known_site_gives_its_name_rules_and_script_and_new_rules_take_more(importer):
    importer.site(
        "post", "https://harbour-post.example/", "[links]\nignore = ['10001']\n[fields]\ntopics = ['.byline']"
    )
    script = "def should_visit(link): return '10002' not in link.url\ndef extract(page, article): article.summary = 'x'"
    (importer.home / "sites/post.py").write_text(script)
    file = importer.file(b"".join(response(url(n, "https://news.harbour-post.example"), page(n)) for n in range(3)))
    assert await importer(file) == {"new": 1, "ignored_by_rule": 1, "skipped_by_script": 1}
    assert [(each.site, each.topics, each.summary) for each in importer.articles] == [("post", ["By Wren Quill"], "x")]
    importer.site("post", "https://harbour-post.example/")
    (importer.home / "sites/post.py").unlink()
    assert await importer(file) == {"imported_before": 1, "new": 2}


async def test_a_site_whose_file_does_not_load_gets_nothing_under_another_name(importer):
    importer.site("post", HOST, "dealy = 1")
    assert await importer(story(0)) == {"site_file_broken": 1} and not importer.articles


async def test_why_answers_for_imported_addresses(importer, store):
    short = response("https://sho.example/x1", b"", status=301, Location=url(0))
    await importer(story(0) + short + response(url(1), b"", status=410) + response(f"{HOST}/tag/boats", page(2)))
    answers = [why(each, Home(importer.home).load_sites(), store) for each in (url(0), "sho.example/x1", url(1))]
    assert [(each.outcome, each.reason) for each in answers] == [("stored", None)] * 2 + [("dropped", "http_410")]
    assert why(f"{HOST}/tag/boats", Home(importer.home).load_sites(), store).reason == "listing_link"


async def test_rounds_after_an_import_double_nothing_and_see_only_their_own_stories(importer, store, host, one_round):
    fresh = {url(number, ""): page(number, when="") for number in range(4)}
    host.pages = {"/": "".join(f'<a href="{each}">A headline that is long enough</a>' for each in fresh), **fresh}
    importer.site("daily", host.url, "[fields]\nauthors = ['.byline']")
    old = [response(url(n, host.url), page(n, when="").replace(b"byline", b"by")) for n in (0, 1, *range(10, 30))]
    await importer(b"".join(old))
    assert not host.asked and not store.links.get([each.id for each in importer.articles])
    progress = [await one_round(host.url + "/") for _ in range(2)]
    assert [len(each.headlines) for each in progress] == [2, 0] and len(importer.articles) == 24
    assert len(list(store.articles.latest("daily"))) == 2
    assert not store.sites.get("daily").health.troubles and not store.messages.recent(None, 9)


async def test_it_waits_for_a_round_that_holds_the_site(importer, store):
    other = Leaseholder(store.leases, Clock())
    await other.hold_site("harbour-post.example")
    running = asyncio.create_task(importer(story(0)))
    while not (hasattr(importer, "tally") and importer.tally.waiting_for):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await asyncio.sleep(0.15)
    assert not importer.articles
    other.release_all()
    assert await running == {"new": 1}


async def test_addresses_are_fetched_with_their_pages_and_only_once(importer, host, new_host):
    other = new_host()
    importer.site("members", host.url, '[cookies]\nmember = "yes"')
    host.pages = {each.removeprefix(host.url): body for each, body in (part(n, host=host.url) for n in range(3))}
    host.pages |= {"/robots.txt": "User-agent: *\nDisallow: /private", "/about": page(1)}
    other.pages = {"/s": moved(f"{host.url}/about")}
    rows = f"Saved;Address\nOne;{url(0, host.url)}\nTwo;{other.url}/s\nThree;{host.url}/private/9\n"
    assert await importer(rows.encode()) == {"new": 2, "disallowed": 1}
    assert sorted(importer.texts) == sorted([WHOLE, paragraphs(1)]) and {a.site for a in importer.articles} == {
        "members"
    }
    assert "/" not in host.paths and importer.tally.failures == 1
    assert all(each.headers.get("cookie") == "member=yes" for each in host.asked if each.path.startswith("/news"))
    host.asked.clear()
    assert await importer(url(0, host.url), f"{other.url}/s") == {"imported_before": 2} and not host.asked


async def test_a_page_that_kills_a_worker_costs_that_page_only(importer):
    source = "import os, newsbeat.importing.workers as w; real = w.response_of\n"
    source += "w.response_of = lambda c, n: os._exit(9) if b'fatal' in c.body else real(c, n)"
    async with aclosing(workers.Workers(2, 0, partial(exec, source, {}))) as pool:
        records = story(0) + response(url(1), page(1, after="fatal")) + story(2)
        assert await importer(records, workers=pool) == {"new": 2, "kills_the_process": 1}
