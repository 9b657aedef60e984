from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.discovery import entry_links
from newsbeat.discovery.date_window import sitemap_period, story_period, window_of
from newsbeat.discovery.sitemaps import parts_to_read
from newsbeat.discovery.undated import added_since, hashes_after, hashes_between
from newsbeat.records import Entry
from newsbeat.store import LinkState
from newsbeat.urls.addresses import address_id

from support.clock import START
from support.paper import story
from support.web import Answer

SITE = "https://example.org/"


def listing(root, tag, entries):
    stamped = (f"<loc>{path}</loc>" + f"<lastmod>{at}</lastmod>" * bool(at) for path, at in entries.items())
    return f"<{root}>{''.join(f'<{tag}>{each}</{tag}>' for each in stamped)}</{root}>"


def index(parts):
    return listing("sitemapindex", "sitemap", parts)


def urlset(entries):
    return listing("urlset", "url", entries)


def news(entries):
    dated = "<url><loc>{}</loc><news:news><news:publication_date>{}</news:publication_date></news:news></url>".format
    return f"<urlset>{''.join(dated(path, at.isoformat()) for path, at in entries.items())}</urlset>"


@pytest.fixture
def paper(new_paper):
    paper = new_paper(0)
    paper.host.pages["/robots.txt"] = "Sitemap: /index.xml"
    paper.host.pages |= {f"/n/{number}": story(title=f"Brief number {number} today") for number in range(55500, 55510)}
    return paper


@pytest.mark.parametrize(
    ("name", "start", "days"),
    [
        ("sitemap-2026-02.xml", "2026-02-01", 28),
        ("sitemap.xml?yyyy=2025&mm=12&dd=31", "2025-12-31", 1),
        ("sitemap.php?month=3&year=2026", "2026-03-01", 31),
        ("maps/2026/3/4/all.xml.gz", "2026-03-04", 1),
        ("map_20260304.xml", "2026-03-04", 1),
        ("map-2026-march.xml", "2026-03-01", 31),
        ("posts-2025-2.xml", "2025-01-01", 365),
    ],
)
def test_a_part_s_name_tells_its_period(name, start, days):
    period = sitemap_period(SITE + name)
    assert (period.start.date().isoformat(), (period.end - period.start).days) == (start, days)


@given(st.text("0123456789/-_?&=ymdjan", max_size=30))
def test_any_address_gives_a_period_or_none(name):
    assert all(
        each is None or each.start < each.end for each in (sitemap_period(SITE + name), story_period(SITE + name))
    )


def test_of_an_undated_series_both_ends_are_read():
    parts = [Entry(f"{SITE}{name}.xml") for name in ("newsletter", "posts-1", "posts-10", "posts-2", "posts-9")]
    assert [ref.url for ref in parts_to_read(parts, window_of(START, 86400, None))] == [
        parts[at].url for at in (1, 4, 2, 0)
    ]


@given(st.integers(0, 9), st.integers(0, 4), st.integers(0, 4))
def test_the_ends_that_the_first_release_stored_still_tell_what_was_added(old, before, after):
    ids = [address_id(f"{SITE}{number}") for number in range(before + old + after)]
    had = ids[before : before + old]
    assert added_since([hashes_between((*had[:3], *had[-3:]), ids)], ids) == ids[:before] + ids[before + old :]


@given(st.lists(st.lists(st.integers(0, 30), unique=True), max_size=5))
def test_an_undated_entry_is_new_once_wherever_it_stands_and_however_it_comes_and_goes(readings):
    hashes, seen = b"", set()
    for numbers in readings:
        ids = [address_id(f"{SITE}{number}") for number in numbers]
        assert added_since([hashes], ids) == [key for key in ids if key not in seen]
        hashes, seen = hashes_after(ids, hashes), seen | set(ids)


async def test_nested_indexes_lead_to_the_parts_that_their_names_show_to_be_fresh(paper, one_round, stored):
    months = {f"/m.xml?yyyy={year}&amp;mm={month}": START for year in (2025, 2026) for month in range(1, 13)}
    paper.host.pages |= {
        "/index.xml": index({"/y-2026.xml": "", "/y-2019.xml": ""}),
        "/y-2026.xml": index(months),
        "/m.xml?yyyy=2026&mm=3": urlset({"/n/55501": ""}),
        "/m.xml?yyyy=2026&mm=2": urlset({"/n/55502": "2026-02-27", "/n/55503": "2026-02-02"}),
    }
    await one_round(paper.url)
    assert stored() == ["/n/55501", "/n/55502"] and sum(".xml" in path for path in paper.host.paths) == 4
    paper.host.pages["/m.xml?yyyy=2026&mm=1"] = urlset({"/n/55504": "2026-01-20", "/n/55505": "2026-01-19"})
    await one_round(paper.url, since=datetime(2026, 1, 20, tzinfo=UTC))
    assert stored() == ["/n/55501", "/n/55502", "/n/55503", "/n/55504"]
    assert not any("2025" in path for path in paper.host.paths)


async def test_a_part_is_asked_for_again_only_if_its_lastmod_moved_or_cannot_tell(paper, one_round):
    pages = paper.host.pages
    pages |= dict.fromkeys(["/still.xml", "/moving.xml", "/daylong.xml"], urlset({}))
    for minutes in range(3):
        moved = START + timedelta(minutes=minutes)
        pages["/index.xml"] = index({"/still.xml": START, "/moving.xml": moved, "/daylong.xml": "2026-03-04"})
        await one_round(paper.url)
    assert [paper.host.paths.count(f"/{name}.xml") for name in ("still", "moving", "daylong")] == [1, 3, 3]


async def test_a_sitemap_without_dates_shows_what_it_has_gained(paper, one_round, stored):
    pages = paper.host.pages
    pages |= {"/index.xml": index({"/p-1.xml": ""}), "/p-1.xml": urlset({"/n/55501": "", "/n/55502": ""})}
    assert (await one_round(paper.url)).counts["undated_in_sitemap"] == 2
    pages["/index.xml"] = index({"/p-1.xml": "", "/p-2.xml": ""})
    pages |= {"/p-1.xml": urlset({"/n/55501": "", "/n/55503": ""}), "/p-2.xml": urlset({"/n/55504": ""})}
    await one_round(paper.url)
    assert stored() == ["/n/55503", "/n/55504"]


async def test_no_entry_of_a_large_part_is_lost(paper, one_round, stored):
    old = {f"/n/{number}": "2020-01-01" for number in range(100_000, 110_000)}
    paper.host.pages["/index.xml"] = urlset(old | {"/n/55501": "2026-03-04"})
    assert (await one_round(paper.url)).counts["too_old"] == len(old) and stored() == ["/n/55501"]


@pytest.mark.parametrize("news", [None, urlset({"/n/55500": "2019-01-01"})])
async def test_the_siblings_of_a_news_sitemap_that_is_gone_or_stale_are_read(paper, one_round, stored, news):
    pages = paper.host.pages
    pages |= {"/index.xml": index(dict.fromkeys(["/news.xml", "/a.xml", "/b.xml"], ""))}
    pages |= {"/a.xml": urlset({"/n/55501": START}), "/b.xml": urlset({"/n/55502": START})}
    pages |= {"/news.xml": news} if news else {}
    await one_round(paper.url)
    assert stored() == ["/n/55501", "/n/55502"]


async def test_siblings_that_add_nothing_to_a_news_sitemap_are_read_seldom_but_after_a_long_gap(
    paper, one_round, stored, clock
):
    pages = paper.host.pages
    pages |= {"/index.xml": index({"/news.xml": "", "/all.xml": ""}), "/news.xml": news({"/n/55501": START})}
    pages["/all.xml"] = urlset({"/n/55501": START})
    for _ in range(20):
        await one_round(paper.url)
    assert paper.host.paths.count("/all.xml") == 4
    pages["/all.xml"] = urlset({"/n/55502": START + timedelta(days=1)})
    clock.seconds = 100 * 3600
    await one_round(paper.url)
    assert stored() == ["/n/55501", "/n/55502"]


@pytest.mark.parametrize("sibling", ["/newsroom-staff.xml", "/news-sitemap.xml", "/latest-jobs.xml"])
@pytest.mark.parametrize("kind", [news, urlset])
async def test_a_sibling_with_news_in_its_name_hides_no_story(paper, one_round, stored, sibling, kind):
    pages = paper.host.pages
    pages |= {"/index.xml": index({sibling: START, "/google.xml": ""}), sibling: kind({"/n/55500": START})}
    for count in range(1, 4):
        pages["/google.xml"] = news({f"/n/{55500 + number}": START for number in range(1, count + 1)})
        await one_round(paper.url)
        assert len(stored()) == 1 + count


@pytest.mark.parametrize("stamp", ["2019-01-01", START - timedelta(hours=1)])
@pytest.mark.parametrize(
    "part",
    [
        "/news.xml",
        "/google.xml",
        "/tagblatt/news.xml",
        "/tagesspiegel-sitemap.xml",
        "/news-sitemap-with-images.xml",
        "/images/sitemap.xml",
        "/userfiles/sitemap.xml",
        "/sitemap-news-by-category.xml",
        "/sitemap-tag.xml",
    ],
)
async def test_neither_a_name_nor_a_lastmod_that_never_moves_hides_a_news_sitemap(
    paper, one_round, stored, part, stamp
):
    paper.host.pages["/index.xml"] = index({part: stamp})
    for count in range(1, 4):
        paper.host.pages[part] = news({f"/n/{55500 + number}": START for number in range(count)})
        await one_round(paper.url)
        assert len(stored()) == count


async def test_parts_for_tags_and_videos_give_no_story_and_are_seldom_read(paper, one_round, stored):
    names = ["/post_tag-sitemap.xml", "/videositemap.xml", "/sitemapAuthors.xml", "/page-sitemap.xml"]
    paper.host.pages |= dict.fromkeys(names, urlset({"/n/55501": START}))
    paper.host.pages |= {"/index.xml": index(dict.fromkeys([*names, "/posts.xml"], "")), "/posts.xml": urlset({})}
    for _ in range(12):
        await one_round(paper.url)
    assert stored() == [] and {paper.host.paths.count(name) for name in names} == {3}


async def test_a_plain_part_that_changes_under_one_lastmod_is_found_out_within_a_day(paper, one_round, stored, clock):
    paper.host.pages |= {"/index.xml": index({"/all.xml": START}), "/all.xml": urlset({"/n/55500": START})}
    await one_round(paper.url)
    for count, hours in ((2, 25), (3, 25.1)):
        clock.seconds = hours * 3600
        paper.host.pages["/all.xml"] = urlset({f"/n/{55500 + number}": START for number in range(count)})
        await one_round(paper.url)
        assert len(stored()) == count


async def test_every_part_for_a_day_is_read_after_a_month_though_one_fails_at_first(paper, one_round, stored, clock):
    pages, days = paper.host.pages, [START + timedelta(days=day) for day in range(31)]
    pages["/index.xml"] = index({f"/d-{START:%F}.xml": ""})
    for number, day in enumerate(days):
        pages |= {f"/d-{day:%F}.xml": urlset({f"/m/{66600 + number}": day})}
        pages |= {f"/m/{66600 + number}": story(title=f"Report of day {number}")}
    await one_round(paper.url)
    pages["/index.xml"] = index({f"/d-{day:%F}.xml": "" for day in days})
    failing, clock.seconds = f"/d-{days[3]:%F}.xml", 30 * 86400
    sound, pages[failing] = pages[failing], Answer(status=403)
    await one_round(paper.url)
    pages[failing] = sound
    clock.seconds += 86400
    await one_round(paper.url)
    assert len(stored()) == len(days)


async def test_all_that_is_added_to_an_undated_sitemap_at_once_is_taken(paper, one_round, store):
    old = {f"/n/{number}": "" for number in range(100_000, 102_000, 2)}
    paper.host.pages["/index.xml"] = urlset(old)
    await one_round(paper.url)
    added = {f"/n/{number}": "" for number in range(100_001, 101_203, 2)}
    paper.host.pages["/index.xml"] = urlset(dict(sorted((old | added).items())))
    progress = await one_round(paper.url, max_requests=10)
    assert sum(store.links.count("daily", LinkState.WAITING).values()) == len(added) == 601
    assert not any("missed" in note for note in progress.notes)


async def test_more_undated_entries_than_can_be_taken_are_told_of(paper, one_round, monkeypatch):
    monkeypatch.setattr(entry_links, "MOST_ADDED", 4)
    for count in (1, 9):
        paper.host.pages["/index.xml"] = urlset({f"/n/{55500 + number}": "" for number in range(count)})
        progress = await one_round(paper.url)
    assert len(progress.headlines) == 4 and any("may have been missed" in note for note in progress.notes)


@pytest.mark.parametrize("written_as", [index, urlset])
@pytest.mark.parametrize("part", ["/sitemap-page-1.xml", "/sitemaps-1-section-stories-1-sitemap.xml"])
async def test_an_odd_index_leads_to_its_stories(paper, one_round, stored, part, written_as):
    paper.host.pages |= {"/index.xml": written_as({part: START}), part: urlset({"/n/55501": START})}
    await one_round(paper.url)
    assert stored() == ["/n/55501"]


@pytest.mark.parametrize(("part", "wanted"), [("/post-sitemap2.xml", ["/storm-warning/"]), ("/all.xml", [])])
async def test_a_short_slug_counts_in_a_part_that_is_named_for_stories(paper, one_round, stored, part, wanted):
    paper.host.pages |= {"/index.xml": index({part: ""}), part: urlset({"/storm-warning/": START})}
    paper.host.pages["/storm-warning/"] = story()
    await one_round(paper.url)
    assert stored() == wanted


async def test_an_unchanged_index_leads_to_the_part_for_a_month_once_that_has_begun(paper, one_round, stored, clock):
    whole = Answer(index({"/m-2026-03.xml": "", "/m-2026-04.xml": ""}), headers={"ETag": '"1"'})
    paper.host.pages["/index.xml"] = lambda asked: Answer(status=304) if "if-none-match" in asked.headers else whole
    paper.host.pages |= {"/m-2026-03.xml": urlset({}), "/m-2026-04.xml": urlset({"/n/55501": "2026-04-02"})}
    for days in (0, 30):
        clock.seconds = days * 86400
        await one_round(paper.url)
    assert stored() == ["/n/55501"]
