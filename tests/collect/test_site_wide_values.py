"""What stands on all of a site's stories is no fact about one of them."""

import json
from datetime import timedelta

import pytest

from support.paper import as_html, page, paragraphs, words

WRITERS = ["Anna Quillfeather", "Peter Marrowgate", "Laura Thistledown"]


@pytest.fixture
def site(host, one_round, store):
    """Publishes a story for each dictionary of its parts, runs a round, and gives all records, oldest first."""
    paths = []

    async def publish(stories, folder="local"):
        for parts in stories:
            title = f"Report {len(paths)} on the {words(len(paths), 4)}"
            article = f"<article><h1>{title}</h1>{parts.get('top', '')}{as_html(paragraphs(title))}</article>"
            paths.append((f"/{folder}/{20000 + len(paths)}.html", title))
            head = '<meta property="og:type" content="article">' + parts.get("head", "")
            whole = f"{parts.get('above', '')}{article}{parts.get('after', '')}"
            host.pages[paths[-1][0]] = page(
                f'<div><div class="{parts.get("box", "")}">{whole}</div></div>', head, title=title
            )
        host.pages["/"] = page("".join(f'<h2><a href="{path}">{title}</a></h2>' for path, title in paths))
        await one_round(host.url + "/")
        articles = sorted(store.articles.each(), key=lambda each: each.url)
        assert [each.revision for each in articles] == [1] * len(paths)
        assert not store.messages.recent("daily", 1)
        return articles

    return publish


def meta(name, value):
    return f'<meta name="{name}" content="{value}">'


def linked_data(**values):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **values})}</script>'


async def test_keywords_of_the_whole_site_are_no_topics(site):
    articles = await site([{"head": meta("keywords", f"Coastal Living, Subject {n}, Local Life")} for n in range(6)])
    assert [each.topics for each in articles] == [[f"Subject {n}"] for n in range(6)]
    assert (await site([{"head": meta("keywords", "Coastal Living, Local Life")}]))[-1].topics == []


async def test_the_subject_of_a_run_of_stories_comes_back_when_others_follow(site):
    storm, other = ({"head": meta("keywords", each)} for each in ("Storm, Weather", "Schools, Budget"))
    await site([storm] * 6)
    await site([other] * 4)
    articles = await site([storm])
    assert [each.topics[0] for each in articles] == ["Storm"] * 6 + ["Schools"] * 4 + ["Storm"]


async def test_the_subject_of_the_first_stories_comes_back_though_no_other_has_it(site):
    await site([{"head": meta("keywords", "Storm, Weather")}] * 6)
    articles = await site([{"head": meta("keywords", f"Subject {n}")} for n in range(3)])
    assert [each.topics for each in articles[:6]] == [["Storm", "Weather"]] * 6


async def test_a_site_that_is_one_section_keeps_that_section(site):
    articles = await site([{"head": linked_data(articleSection="Sport")}] * 6, folder="sport")
    assert [each.topics for each in articles] == [["Sport"]] * 6


async def test_a_control_in_the_byline_s_element_is_no_author(site):
    parts = {"top": '<div class="byline">Clip Tray</div>'}
    assert (await site([parts]))[0].authors == ["Clip Tray"]
    assert [each.authors for each in await site([parts] * 5)] == [[]] * 6


@pytest.mark.parametrize(
    "parts",
    [
        {"top": "<p>By Wrenna Quillfeather</p>"},
        {"top": '<p class="author">Anna Quillfeather</p>'},
        {"top": '<p class="author"><a href="/author/wq">Wrenna Quillfeather</a></p>'},
        {"top": '<p class="author">Wrenna Quillfeather</p>'},
        {"top": '<p class="byline">Wrenna Quillfeather</p>', "after": "<p>© Wrenna Quillfeather</p>"},
        {"head": meta("author", "Wrenna Quillfeather")},
        {"head": linked_data(author={"@type": "Person", "name": "Wrenna Quillfeather"})},
    ],
)
async def test_a_site_may_have_one_author(site, parts):
    assert all(each.authors[0].endswith(" Quillfeather") for each in await site([parts] * 6))


async def test_an_uploader_is_not_the_author_of_a_story_without_a_byline(site):
    head = linked_data(author={"@type": "Person", "name": "Martin Oakhollow"})
    signed = [{"head": head, "top": f'<p class="byline">By {name}</p>'} for name in WRITERS * 2]
    articles = await site([*signed, {"head": head}])
    assert [each.authors for each in articles] == [[name] for name in WRITERS * 2] + [[]]


def dated(day):
    return f'<div class="date">{day:%d %B %Y}</div>'


async def test_today_s_date_in_the_masthead_is_no_story_s(site, clock):
    assert (await site([{"above": dated(clock.now())}]))[0].published == f"{clock.now():%F}"
    assert [each.published for each in await site([{"above": dated(clock.now())}] * 5)] == [None] * 6


@pytest.mark.parametrize(
    ("place", "shape"),
    [
        ("above", "<div>Date: %d.%m.%Y</div>"),
        ("above", "<div>Berlin, %d.%m.%Y | 4°C</div>"),
        ("above", "<div>%A %d %B</div>"),
        ("above", '<div><time datetime="%Y-%m-%dT%H:%MZ">%d %B %Y %H:%M</time></div>'),
        ("above", "<div>Last updated: %d %B %Y 09:12</div>"),
        ("top", '<div class="current-date">%A, %d %B %Y</div>'),
        ("after", '<div><span class="date">%A, %d %B %Y</span></div>'),
        ("after", "<div>Page generated %d %B %Y %H:%M</div>"),
    ],
)
async def test_the_page_s_own_date_has_many_shapes(site, clock, place, shape):
    parts = {place: clock.now().strftime(shape)}
    assert (await site([parts]))[0].published
    assert {(each.published, each.modified) for each in await site([parts] * 5)} == {(None, None)}


async def test_the_date_under_a_story_takes_the_place_of_the_masthead_s(site, clock):
    above = f"<div><time>{clock.now():%d %B %Y %H:%M}</time></div>"
    days = [clock.now() - timedelta(days=1 + n % 3) for n in range(6)]
    articles = await site([{"above": above, "after": f"<p>Posted {day:%d %B %Y}</p>"} for day in days])
    assert [each.published for each in articles] == [f"{day:%F}" for day in days]


async def test_a_masthead_s_clock_gives_a_story_of_that_day_no_time(site, clock):
    (article,) = await site([{"above": f"<div>{clock.now():%d %B %Y %H:%M}</div>", "top": dated(clock.now())}])
    assert article.published == f"{clock.now():%F}"


@pytest.mark.parametrize("box", ["post", "date-outer"])
async def test_a_blog_of_one_day_keeps_the_date_above_its_posts(site, clock, box):
    articles = await site([{"above": dated(clock.now()), "box": box}] * 6)
    assert [each.published for each in articles] == [f"{clock.now():%F}"] * 6


@pytest.mark.parametrize("age", [0, 20])
@pytest.mark.parametrize("is_declared", [True, False])
async def test_an_edition_s_day_does_not_give_way_to_the_days_that_its_stories_tell_of(site, clock, age, is_declared):
    day = clock.now() - timedelta(days=age)
    head, own = (meta("article:published_time", f"{day:%F}"), "") if is_declared else ("", dated(day))
    told = [f"<p>{day - timedelta(days=9 + n):%d %B %Y}</p>" for n in range(6)]
    articles = await site([{"head": head, "top": own + each} for each in told])
    assert [each.published for each in articles] == [f"{day:%F}"] * 6


async def test_a_date_in_that_place_is_the_story_s_once_it_is_not_today_s(site, clock):
    days = [clock.now()] * 6 + [clock.now() - timedelta(days=3)]
    await site([{"above": dated(day)} for day in days[:6]])
    assert [each.published for each in await site([{"above": dated(days[6])}])] == [f"{day:%F}" for day in days]


async def test_stories_of_one_day_keep_it(site, clock):
    articles = await site([{"top": dated(clock.now())}] * 6)
    assert [each.published for each in articles] == [f"{clock.now():%F}"] * 6


@pytest.mark.parametrize("age", [timedelta(0), timedelta(days=900)])
async def test_a_template_s_own_time_gives_way_to_the_date_that_is_shown(site, clock, age):
    head = linked_data(datePublished=(clock.now() - age).isoformat())
    days = [clock.now() - timedelta(days=2 + n % 3) for n in range(6)]
    articles = await site([{"head": head, "top": dated(day)} for day in days])
    assert [each.published for each in articles] == [f"{day:%F}" for day in days]


async def test_a_masthead_that_moves_on_from_day_to_day_makes_no_revision_and_no_alert(site, host, clock):
    def masthead():
        return f"<div>{clock.now():%A, %d %B %Y}</div>"

    for _ in range(10):
        shown = masthead()
        articles = await site([{"above": shown, "head": meta("keywords", "Coastal Living, Local Life")}] * 2)
        await clock.sleep(86400)
        for path in (path for path in host.pages if path != "/"):
            host.pages[path] = host.pages[path].replace(shown, masthead())
    assert host.paths.count("/local/20000.html") > 1
    assert [(each.published, each.topics) for each in articles] == [(None, [])] * 20
