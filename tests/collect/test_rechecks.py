from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.extraction import Rules
from newsbeat.store import Fingerprint

from support.clock import START
from support.paper import as_html, page, paragraphs, story
from support.web import Answer, moved

PATH, TEXT = "/news/55501/ferry", paragraphs("rechecks", 5)
CORRECTED = [*TEXT[:4], "A spokesman later withdrew that figure, which had been given out in error."]


def told(lines, **parts):
    return story(body=as_html(lines), **parts)


@pytest.fixture
async def later(host, one_round, clock):
    """Collects one story. Then, at so many hours after its first sight, serves an answer for it and runs a round."""
    host.pages |= {"/": page(f'<a href="{PATH}">Ferry</a>'), PATH: told(TEXT)}
    await one_round(host.url + "/")

    async def run(hours, answer=None):
        clock.seconds = hours * 3600
        host.pages[PATH] = answer or host.pages[PATH]
        return await one_round(host.url + "/")

    return run


@pytest.fixture
def article(store):
    def only():
        (one,) = store.articles.each()
        return one

    return only


async def test_a_story_is_fetched_again_once_at_each_of_its_times(later, host, store):
    asked = []
    for hours in (0.9, 1.1, 2, 23, 25, 100):
        await later(hours)
        asked.append((host.paths.count(PATH), store.sites.get("daily").next_recheck))
    hour, day = (START + timedelta(hours=hours) for hours in (1, 24))
    assert asked == [(1, hour), (2, day), (2, day), (2, day), (3, None), (3, None)]


async def test_times_that_were_missed_cost_one_request(later, host):
    await later(30)
    await later(31)
    assert host.paths.count(PATH) == 2


async def test_an_edit_is_a_revision_and_the_old_one_keeps_its_page(later, article, store):
    first = article()
    progress = await later(2, told(CORRECTED))
    second = article()
    assert (second.revision, second.body, second.first_seen) == (2, "\n\n".join(CORRECTED), first.first_seen)
    assert store.articles.earlier(first.id) == [first] and progress.revised == [(first.id, first.title)]
    assert TEXT[4].encode() in store.articles.page(first.id, 1).html and not progress.headlines


async def test_changed_rules_make_no_revision(later, article, host, one_round, clock):
    clock.seconds = 7200
    await one_round(host.url + "/", rules=Rules({"title": ("p",)}))
    assert host.paths.count(PATH) == 2 and article().revision == 1


async def test_a_recheck_is_conditional(later, host, article):
    await later(2, Answer(told(TEXT), headers={"ETag": '"one"'}))
    await later(25, Answer(status=304, headers={"Content-Length": None}))
    assert host.asked[-1].headers["if-none-match"] == '"one"' and article().taken_down is None


GONE = {
    "404": Answer(status=404),
    "410": Answer(status=410),
    "451": Answer(status=451),
    "to the front page": moved("/"),
    "not found with 200": page("<h1>Page not found</h1><p>Sorry.</p>", title="Page not found"),
}


@pytest.mark.parametrize("how", GONE)
async def test_a_story_that_was_taken_down_is_marked_and_kept(later, article, how):
    progress = await later(2, GONE[how])
    assert (article().taken_down, article().body) == (START + timedelta(hours=2), "\n\n".join(TEXT))
    assert len(progress.taken_down) == 1
    await later(25, told(TEXT))
    assert (article().taken_down, article().revision) == (None, 1)


@pytest.mark.parametrize("answer", [Answer(status=403), page("<p>Checking.</p>", title="Just a moment...")])
async def test_a_block_is_neither_an_edit_nor_a_removal(later, article, answer):
    before = article()
    await later(2, answer)
    assert article() == before


async def test_a_recheck_that_failed_in_passing_is_made_later(later, article):
    assert (await later(1.1, Answer(status=502))).counts["recheck_http_502"] == 1
    await later(2, told(CORRECTED))
    assert article().revision == 2


async def test_a_story_that_moved_is_followed(later, host, article):
    host.pages["/news/55501/ferry-returns"] = told(CORRECTED)
    await later(2, moved("/news/55501/ferry-returns", 301))
    host.pages["/news/55501/ferry-returns"] = told([*CORRECTED, "The crossing is to take forty minutes in all."])
    await later(25)
    assert (article().revision, article().taken_down, host.paths.count(PATH)) == (3, None, 2)


async def test_an_old_story_is_not_fetched_again(host, one_round, clock):
    dated = '<meta property="article:published_time" content="2024-01-05T10:00:00Z">'
    host.pages |= {"/": page(f'<a href="{PATH}">Ferry</a>'), PATH: told(TEXT, head=dated)}
    for clock.seconds in (0, 7200):
        await one_round(host.url + "/")
    assert host.paths.count(PATH) == 1


@pytest.mark.parametrize(
    ("answer", "revision"),
    [
        (told(TEXT, after="<aside>Most read</aside>"), 1),
        (told([*TEXT[:2], *paragraphs("a caption that was not read before", 1), *TEXT[2:]]), 1),
        (told([*TEXT[:4], TEXT[4].replace("agreed", "refused")]), 2),
        (told([*TEXT[:2], *TEXT[3:]]), 2),
        (told(TEXT, title="Ferry service will not return after all"), 2),
    ],
)
async def test_after_its_page_was_pruned_only_lost_words_make_a_revision(later, article, store, answer, revision):
    store.pruning.drop_pages([article().id])
    await later(2, answer)
    assert article().revision == revision


async def test_nor_does_a_change_of_rules_make_one_then(later, article, store):
    store.articles.update([(replace(article(), title="As an older rule read it", rules="older"), Fingerprint())])
    store.pruning.drop_pages([article().id])
    await later(2, told(TEXT, after="<aside>Most read</aside>"))
    assert article().revision == 1


@pytest.mark.parametrize("title", ["Down for maintenance", "Hold tight"])
async def test_a_notice_in_the_story_s_place_is_no_revision_and_puts_the_recheck_off(later, article, title):
    await later(2, told(paragraphs("notice", 2), title=title))
    assert (article().revision, article().taken_down) == (1, None)
    await later(4, told(CORRECTED))
    assert article().revision == 2


async def test_a_redirect_to_an_offer_that_names_the_way_back_is_no_take_down(later, article, host):
    host.pages[f"/plans?next={PATH}"] = story(title="Choose your plan")
    assert (await later(2, moved(f"/plans?next={PATH}"))).counts["recheck_wall"] == 1
    assert (article().revision, article().taken_down) == (1, None)


async def test_earlier_revisions_are_read_under_the_rules_of_a_new_one(later, article, store, host, one_round, clock):
    await later(2, told(CORRECTED))
    clock.seconds, host.pages[PATH] = 25 * 3600, told([*CORRECTED[:3], *CORRECTED[4:]])
    await one_round(host.url + "/", rules=Rules({"title": ("p",)}))
    revisions = [*store.articles.earlier(article().id), article()]
    assert [(each.revision, each.title) for each in revisions] == [(1, TEXT[0]), (2, TEXT[0]), (3, TEXT[0])]
