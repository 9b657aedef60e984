import tomllib

import pytest

from newsbeat.store import Symptom

from support.paper import page
from support.web import Answer

RULE = {"articles": r"/local/\d+"}


@pytest.fixture
def troubles(store):
    return lambda: [each.symptom for each in store.sites.get("daily").health.troubles]


@pytest.fixture
def told(store):
    return lambda: [each.kind for each in reversed(store.messages.recent("daily", 99))]


def links(pattern, numbers):
    return "".join(f'<h2><a href="{pattern.format(n)}">A headline that is long enough, {n}</a></h2>' for n in numbers)


@pytest.mark.parametrize(
    ("answer", "symptom", "rounds"),
    [
        (Answer(status=500), Symptom.DOWN, 3),
        (Answer(status=403), Symptom.BLOCKED, 3),
        (Answer(status=429), Symptom.BLOCKED, 3),
        (page("<p>Wait</p>", title="Just a moment..."), Symptom.BLOCKED, 3),
        (page("<div id=app></div>"), Symptom.NO_LINKS, 2),
    ],
    ids=range(5),
)
async def test_a_start_page_that_keeps_failing_is_told_once(
    one_round, new_paper, troubles, told, answer, symptom, rounds
):
    paper = new_paper(3)
    await one_round(paper.url)
    front, paper.host.pages["/"] = paper.host.pages["/"], answer
    for number in range(1, 6):
        await one_round(paper.url)
        assert troubles() == [symptom] * (number >= rounds)
    paper.host.pages["/"] = front
    await one_round(paper.url)
    assert not troubles() and told() == ["alert", "all_clear"]


@pytest.mark.parametrize(
    ("answer", "symptom"),
    [
        (Answer(status=403), Symptom.BLOCKED),
        (Answer(status=500), Symptom.DOWN),
        (page("<div></div>"), Symptom.NO_STORIES),
    ],
    ids=range(3),
)
async def test_story_pages_that_keep_failing_are_told_once(one_round, new_paper, troubles, told, answer, symptom):
    paper = new_paper(3)
    await one_round(paper.url)
    for number in range(1, 5):
        paper.host.pages |= {report.path: answer for report in paper.publish(2)}
        await one_round(paper.url)
        assert troubles() == [symptom] * (number >= 3)
    paper.publish(3)
    await one_round(paper.url)
    assert not troubles() and told() == ["alert", "all_clear"]


async def test_one_forbidden_link_is_no_block_and_a_forbidding_robots_txt_is(one_round, new_paper, troubles, clock):
    paper = new_paper(3)
    paper.front_extra = links("/private/{}", [48113])
    for _ in range(8):
        await one_round(paper.url)
    assert not troubles()
    paper.host.pages["/robots.txt"] = "User-agent: *\nDisallow: /local/\n"
    clock.seconds += 24 * 3600
    paper.publish(5)
    await one_round(paper.url)
    assert troubles() == [Symptom.BLOCKED]


@pytest.mark.parametrize("old_links_stay", [True, False])
async def test_new_addresses_get_a_pattern_that_works(one_round, new_paper, store, troubles, told, old_links_stay):
    paper = new_paper(3)
    paper.front_extra = videos = links("/video/{}", range(70000, 70008))
    for _ in range(3):
        await one_round(paper.url, links=RULE)
    assert not troubles()
    moved = paper.publish(6)
    paper.reports = paper.reports[:3] * old_links_stay
    paper.host.pages |= {f"/2026/03/the-report-number-{n}": paper.host.pages[each.path] for n, each in enumerate(moved)}
    paper.front_extra = videos + links("/2026/03/the-report-number-{}", range(6))
    for _ in range(4):
        await one_round(paper.url, links=RULE)
    (trouble,) = store.sites.get("daily").health.troubles
    progress = await one_round(paper.url, links={"articles": "|".join(tomllib.loads(trouble.proposal)["articles"])})
    assert len(progress.headlines) == 6 and not [path for path in paper.host.paths if "video" in path]
    assert not troubles() and told() == ["alert", "all_clear"]


async def test_a_quiet_round_reads_no_article(one_round, new_paper, store, monkeypatch):
    paper = new_paper(3)
    await one_round(paper.url)
    monkeypatch.setattr(store.articles, "latest", None)
    assert not (await one_round(paper.url)).errors
