from itertools import product

import pytest

from support.paper import page, story
from support.web import Answer

DATED = '<meta property="article:published_time" content="2026-03-03T09:30:00Z">'
NAMES = ["".join(each) for each in product(["schnee", "hafen", "stadt", "wald", "berg", "see"], "bdfgklmn", "aeiou")]
MENU = [f"desk{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]


def links(names, item="<li>{}</li>"):
    return "".join(item.format(f'<a href="/{name}/">{name.rpartition("/")[2].title()}</a>') for name in names)


def publish(host, names, head=DATED):
    for name in names:
        host.pages[f"/{name}/"] = story(title=name.rpartition("/")[2].title(), head=head)


def paths(names):
    return sorted(f"/{name}/" for name in names)


def teasers(host, numbers, folder="/n"):
    for number in numbers:
        host.pages[f"{folder}/{number}"] = story(title=f"Brief number {number} of the day", head=DATED)
    return "".join(f'<h2><a href="{folder}/{number}">Brief number {number} of the day</a></h2>' for number in numbers)


@pytest.mark.parametrize("item", ["<li>{}</li>", "<h2>{}</h2>"])
async def test_sixty_one_word_stories_a_round_are_each_fetched_once(host, one_round, stored, item):
    publish(host, NAMES)
    host.pages |= dict.fromkeys(paths(MENU), page("<h1>Desk</h1>"))
    for turn in range(3):
        host.pages["/"] = page(f"<nav>{links(MENU)}</nav>{links(NAMES[turn * 60 :][:60], item)}")
        progress = await one_round(host.url + "/")
        assert stored() == paths(NAMES[: turn * 60 + 60]) and progress.counts["unlikely_link"] == len(MENU)
    await one_round(host.url + "/")
    assert {host.paths.count(path) for path in stored()} == {1}


async def test_an_undated_page_is_a_story_if_a_heading_links_to_it_by_its_title(host, one_round, stored):
    publish(host, NAMES[:2], head="")
    host.pages["/"] = page(links(NAMES[:2], "<h2>{}</h2>"))
    await one_round(host.url + "/")
    assert stored() == paths(NAMES[:2])


async def test_a_section_among_such_stories_is_read_as_a_section(host, one_round, stored):
    publish(host, NAMES[:20])
    host.pages["/umland/"] = page("<h1>Umland</h1>" + teasers(host, range(55500, 55504)))
    host.pages["/"] = page(links(["umland", *NAMES[:20]]))
    await one_round(host.url + "/")
    await one_round(host.url + "/")
    assert stored() == sorted([*paths(NAMES[:20]), *(f"/n/{number}" for number in range(55500, 55504))])


async def test_a_short_story_that_turns_up_among_old_labels_is_found_at_once(new_paper, one_round, stored):
    paper = new_paper(6)
    paper.front_extra = links(MENU)
    await one_round(paper.url)
    publish(paper.host, ["schneechaos"])
    paper.front_extra += links(["schneechaos"])
    await one_round(paper.url)
    assert "/schneechaos/" in stored()


async def test_a_likely_story_that_fails_is_tried_again_when_nothing_links_to_it(host, one_round, stored):
    host.pages |= {"/": page(links(["schneechaos"], "<h2>{}</h2>")), "/schneechaos/": Answer("", status=500)}
    await one_round(host.url + "/")
    host.pages["/"] = page(teasers(host, [55500]))
    publish(host, ["schneechaos"])
    await one_round(host.url + "/")
    assert "/schneechaos/" in stored()


@pytest.mark.parametrize("rules", [None, {"follow": "/umland/"}])
async def test_a_page_fetched_as_a_listing_is_stored_and_looked_at_once_a_day(
    new_paper, one_round, stored, clock, rules
):
    paper = new_paper(1)
    publish(paper.host, ["umland/schneechaos"])
    for _ in range(8):
        paper.front_extra = f"<nav>{links(['umland/schneechaos'])}</nav>"
        paper.publish(1)
        await one_round(paper.url, links=rules, recheck=())
        clock.seconds += 7 * 3600
    assert "/umland/schneechaos/" in stored() and paper.host.paths.count("/umland/schneechaos/") == 2


async def test_a_start_address_that_is_a_story_is_stored(host, one_round, stored):
    publish(host, ["schneechaos"])
    for _ in range(2):
        progress = await one_round(host.url + "/schneechaos/")
        assert stored() == ["/schneechaos/"] and not progress.errors


async def test_an_older_page_that_is_a_story_is_stored(host, one_round, stored):
    publish(host, ["schneechaos"])
    host.pages["/"] = page(teasers(host, range(55500, 55504)) + '<nav><a href="/schneechaos/">Older</a></nav>')
    await one_round(host.url + "/")
    assert "/schneechaos/" in stored()


async def test_front_pages_and_sections_with_a_story_s_metadata_stay_listings(host, one_round, stored):
    menu = f"<nav>{links(['sport', 'umland', 'kolumne'])}</nav>"
    host.pages["/"] = story(title="The Gazette", head=DATED, after=menu)
    host.pages["/sport/"] = story(title="Sport", head=DATED, after=teasers(host, range(55500, 55503)))
    host.pages["/umland/"] = story(title="Umland", head=DATED, after=teasers(host, range(55503, 55506), "/umland"))
    host.pages["/kolumne/"] = story(title="Why the ferry must stay", head=DATED)  # its latest, in full
    await one_round(host.url + "/")
    assert [path[-5:] for path in stored()] == list(map(str, range(55500, 55506)))


async def test_a_standing_page_is_no_story_for_having_prose(new_paper, one_round, stored):
    paper = new_paper(1)
    publish(paper.host, ["vorstand"], head="")
    paper.front_extra = links(["vorstand"])
    await one_round(paper.url)
    assert paper.host.paths.count("/vorstand/") == 1 and "/vorstand/" not in stored()


@pytest.mark.parametrize("rules", [{"ignore": "schnee"}, {"articles": r"/local/\d+"}])
async def test_the_operator_s_rules_still_decide(new_paper, one_round, stored, rules):
    paper = new_paper(1)
    publish(paper.host, ["schneechaos"])
    paper.front_extra = links(["schneechaos"], "<h2>{}</h2>")
    await one_round(paper.url, links=rules)
    assert stored() == [paper.reports[0].path]


async def test_labels_cost_a_few_requests_once(new_paper, one_round):
    paper, asked = new_paper(6), []
    paper.front_extra = links(NAMES)
    for _ in range(3):
        before = len(paper.host.asked)
        await one_round(paper.url, links={"follow": "/none/"})
        asked.append(sum(path[1:-1] in NAMES for path in paper.host.paths[before:]))
        paper.publish(1)
    assert asked == [4, 0, 0]


@pytest.mark.parametrize("dated", [True, False])
async def test_short_slugs_that_only_a_plain_sitemap_lists_are_stored(new_paper, one_round, stored, clock, dated):
    paper = new_paper(1)
    paper.host.pages["/robots.txt"] = f"Sitemap: {paper.url}sitemap.xml\n"
    publish(paper.host, NAMES[:60])
    stamp = f"<lastmod>{clock.now().isoformat()}</lastmod>" * dated
    for count in (30, 60):
        entries = "".join(f"<url><loc>{paper.url}{name}/</loc>{stamp}</url>" for name in NAMES[:count])
        paper.host.pages["/sitemap.xml"] = f'<?xml version="1.0"?><urlset>{entries}</urlset>'
        await one_round(paper.url)
    assert stored() == sorted([paper.reports[0].path, *paths(NAMES[0 if dated else 30 : 60])])


@pytest.mark.parametrize(("item", "is_story"), [("<li>{}</li>", False), ("<h2>{}</h2>", True)])
async def test_a_page_with_a_section_s_name_is_a_story_only_under_a_headline(host, one_round, stored, item, is_story):
    publish(host, ["wetter"])
    host.pages["/"] = page(links(["wetter"], item))
    await one_round(host.url + "/")
    assert stored() == ["/wetter/"] * is_story
