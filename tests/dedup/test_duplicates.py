import pytest

from newsbeat.urls.variants import full_size

from support.paper import as_html, page, paragraphs, story
from support.web import moved

TEXT = paragraphs("kin", 8)
HEADLINE = "Ferry service returns to the outer islands"


def told(lines=TEXT, **parts):
    return story(body=as_html(lines), **parts)


def canonical(href):
    return f'<link rel="canonical" href="{href}">'


def dated(moment):
    return f'<meta property="article:published_time" content="{moment}">'


@pytest.fixture
def collect(one_round, host):
    async def run(pages, at=host):
        at.pages |= {"/": page("".join(f'<a href="{path}">More</a>' for path in pages)), **pages}
        return await one_round(at.url + "/", name=at.name)

    return run


@pytest.mark.parametrize(
    "spelling",
    [
        "https://m.example.org/news/1.html",
        "https://amp.example.org/news/1.html",
        "https://example.org/amp/news/1.html",
        "https://example.org/news/1.amp.html",
        "https://example.org/news/1.html/amp",
        "https://example.org/news/1.html?amp=1",
        "https://example.org/news/1.html?outputType=amp",
    ],
)
def test_amp_and_mobile_spellings_are_known(spelling):
    assert full_size(spelling) == "https://example.org/news/1.html"


@pytest.mark.parametrize("url", ["https://m.org/news/1", "https://example.org/news/guitar-amp", "https://a.org/?m=2"])
def test_other_spellings_stay(url):
    assert full_size(url) == url


async def test_an_amp_copy_of_a_stored_story_costs_no_request(collect, host, stored):
    await collect({"/amp/news/55501": told(TEXT[:5]), "/news/55501": told()})
    assert stored() == ["/news/55501"] and "/amp/news/55501" not in host.paths


async def test_the_original_replaces_a_copy_that_came_first(collect, store, stored):
    await collect({"/lite/55501": told(TEXT[:6], head=canonical("/news/55501"))})
    await collect({"/news/55501": told()})
    assert stored() == ["/news/55501"]
    assert [(each.revision, each.body) for each in store.articles.each()] == [(1, "\n\n".join(TEXT))]


async def test_a_changed_slug_with_a_changed_title_is_a_revision(collect, store, stored):
    await collect({"/news/mayor-resigns-over-budget": told(title="Mayor resigns over the budget")})
    await collect({"/news/mayor-to-resign-over-budget": told(title="Mayor to resign over the budget")})
    assert stored() == ["/news/mayor-to-resign-over-budget"] and next(store.articles.each()).revision == 2


async def test_a_story_that_grew_under_the_same_number_is_one_article(collect, store):
    await collect({"/news/55501/fire": told(TEXT[:3], title="Fire at the harbour")})
    await collect({"/news/55501/fire-is-out": told(title="Fire at the harbour is out")})
    assert [each.revision for each in store.articles.each()] == [2]


async def test_a_shared_canonical_link_or_title_merges_nothing(collect, stored):
    await collect({f"/news/5550{n}": told(paragraphs(n), head=canonical("/news/55500")) for n in range(4)})
    assert len(stored()) == 4


async def test_daily_reports_that_differ_in_a_figure_stay_apart(collect, stored):
    days = {f"/news/5550{n}": told([*TEXT, f"The tide is at {n} pm."], head=dated(f"2026-03-0{n}")) for n in (2, 3)}
    await collect(days)
    assert len(stored()) == 2


async def test_stories_that_show_only_one_notice_stay_apart(collect, stored):
    titles = ["Ferry returns to the islands", "Council approves a tunnel", "Library opens on Sundays"]
    await collect({f"/news/5550{n}": told(TEXT[:2], title=title) for n, title in enumerate(titles)})
    assert len(stored()) == 3


async def test_agency_copy_shares_a_story_across_sites_and_rounds(collect, new_host, store):
    await collect({"/news/55501": told(), "/news/55502": told(paragraphs("own"), title="Our own report on it")})
    await collect({"/a/70001": told([*paragraphs("lead", 2), *TEXT[:6]], title="Islands get a ferry")}, new_host())
    await collect({"/b/80001": told(TEXT[1:], title="Boats are back")}, new_host())
    await collect({"/c/90001": told([*paragraphs("quoting", 7), TEXT[0]], title="A column")}, new_host())
    stories = {each.url[-5:]: each.story for each in store.articles.each()}
    assert stories["55501"] == stories["70001"] == stories["80001"] and len(set(stories.values())) == 3


@pytest.mark.parametrize(
    "other", ["/local/ferry-is-back", "/news/Ferry-Is-Back/index.html", "/news/ferry-is-back?a=b&c=d"]
)
async def test_a_brief_is_one_article_under_any_address_with_its_slug(host, one_round, stored, other):
    brief = told(TEXT[:1], head=dated("2026-03-04"))
    host.pages |= {"/": page(f'<a href="/news/ferry-is-back">{HEADLINE}</a><a href="{other}">{HEADLINE}</a>')}
    host.pages |= {"/news/ferry-is-back": brief, other: brief}
    await one_round(host.url + "/")
    assert stored() == ["/news/ferry-is-back"] and other in host.paths


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("more", ["/2", "/comments", "?photo=3"])
async def test_another_part_of_a_story_does_not_take_its_place(collect, store, more, order):
    head = dated("2026-03-04T10:00")
    pages = [("/news/55501/ferry", told(head=head)), (f"/news/55501/ferry{more}", told(paragraphs(more), head=head))]
    for path, html in order(pages):
        await collect({path: html})
    assert [(each.revision, each.body) for each in store.articles.each()] == [(1, "\n\n".join(TEXT))]


async def test_a_story_behind_a_notice_in_unknown_words_is_tried_again(collect, store, clock):
    paths = ["/news/55501", "/news/55502"]
    await collect(dict.fromkeys(paths, told(TEXT[:3], title="Hold tight")))
    clock.seconds = 3700
    await collect({path: story(title=f"Report {path}") for path in paths})
    assert sorted(each.title for each in store.articles.each()) == [f"Report {path}" for path in paths]


@pytest.mark.parametrize("session", ["s=74f5759cf9ae3d38", "visit=8837261"])
async def test_a_session_id_that_stories_share_is_no_story_number(collect, stored, session):
    head = dated("2026-03-04T10:00")
    await collect({f"/view?id={n}&{session}": story(title=f"Results for ward {n}", head=head) for n in range(5)})
    assert len(stored()) == 5


async def test_a_notice_for_every_story_does_not_teach_that_their_ids_are_noise(collect, store, clock):
    paths = [f"/view?id={n}" for n in range(5)]
    await collect(dict.fromkeys(paths, told(TEXT[:3], title="Hold tight")))
    clock.seconds = 3700
    await collect({path: story(title=f"Report {path}") for path in paths})
    assert sorted(each.title for each in store.articles.each()) == [f"Report {path}" for path in paths]


async def test_a_redirect_to_a_page_that_names_the_way_back_is_no_story(collect, host, stored):
    host.pages["/plans?next=%2Fnews%2F55501"] = story(title="Choose your plan")
    assert (await collect({"/news/55501": moved("/plans?next=%2Fnews%2F55501")})).counts["wall"] == 1
    assert not stored()
