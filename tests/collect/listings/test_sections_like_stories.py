"""A section may show its newest story in full, and a story's link may be as short as a section's."""

import pytest

from support.other_pages import linked_data
from support.paper import as_html, page, paragraphs, story

DATED = '<meta property="article:published_time" content="2026-03-03T09:30:00Z">'
DAY = '<time datetime="2026-03-03T09:30">3 March 2026</time>'
POSTS = {f"/news/5550{n}": f"Hafen and Sport club holds meeting number {n}" for n in range(5)}
SHORT = ["schneechaos", "hochwasser", "stromausfall", "bahnstreik"]

SECTIONS = {
    "in an article": '<h1>{name}</h1><article><h2><a href="{path}">{title}</a></h2>{day}{text}</article>',
    "flat": '<h1>{name}</h1><h2><a href="{path}">{title}</a></h2>{day}{text}',
    "undated": '<h1>{name}</h1><div><h3><a href="{path}">{title}</a></h3>{text}</div>',
    "a link around the title": '<h1>{name}</h1><article><a href="{path}"><h2>{title}</h2></a>{day}{text}</article>',
    "with no heading of its own": '<article><h1><a href="{path}">{title}</a></h1>{day}{text}</article>',
}
PERMALINK = '<h1>{name}</h1><h2>{title}</h2>{day}{text}<p><a href="{path}">Permalink</a></p>'


@pytest.fixture
def show(host):
    host.pages |= {path: story(title=title, head=DATED) for path, title in POSTS.items()}

    def newest(name, layout, path, head=""):
        shown = layout.format(name=name, path=path, title=POSTS[path], day=DAY, text=as_html(paragraphs(POSTS[path])))
        host.pages[f"/{name.lower()}/"] = page(f"<main>{shown}</main>", head, title=name)
        host.pages["/"] = page(f'<h2><a href="/{name.lower()}/">{name}</a></h2>')

    return newest


@pytest.mark.parametrize("name", ["Hafen", "Sport"])
@pytest.mark.parametrize("layout", SECTIONS)
async def test_a_section_that_shows_its_newest_story_stays_a_listing(show, host, one_round, stored, name, layout):
    for path in POSTS:
        show(name, SECTIONS[layout], path)
        await one_round(host.url + "/")
    assert stored() == list(POSTS)


async def test_so_does_one_that_carries_that_story_s_metadata(show, host, one_round, stored):
    for path, title in POSTS.items():
        head = linked_data(**{"@type": "NewsArticle", "headline": title}) + DATED
        show("Hafen", SECTIONS["in an article"], path, head)
        await one_round(host.url + "/")
    assert stored() == list(POSTS)


async def test_a_section_that_was_taken_for_a_story_is_read_again_after_a_day(show, host, one_round, stored, clock):
    paths = list(POSTS)
    show("Hafen", PERMALINK, paths[0])
    await one_round(host.url + "/", recheck=())
    assert stored() == ["/hafen/"]
    clock.seconds += 25 * 3600
    for path in paths[1:]:
        show("Hafen", PERMALINK, path)
        await one_round(host.url + "/", recheck=())
        assert path in stored()


@pytest.mark.parametrize(
    "html",
    [
        story(DAY + '<h2><a href="/news/55500">Read also: the roads are clear again</a></h2>', title="Schneechaos"),
        story(head=DATED, title="Schneechaos").replace("<h1>Schneechaos", '<h1><a href="/?p=55500">Schneechaos</a>'),
    ],
    ids=["to a related story", "to another address of its own"],
)
async def test_a_story_may_have_a_linked_heading(host, one_round, stored, html):
    host.pages |= {"/": page('<h2><a href="/schneechaos/">Schneechaos</a></h2>'), "/schneechaos/": html}
    await one_round(host.url + "/")
    assert stored() == ["/schneechaos/"]


@pytest.mark.parametrize(
    ("item", "title"),
    [
        ("<h2>{}</h2>", "{} im Landkreis"),
        ("<li>{}</li>", "Warnung: {}"),
        ("<h2>{}</h2>", "Landkreis warnt seine Bürger zum {n}. Mal"),
    ],
)
async def test_an_undated_story_s_link_need_not_repeat_its_title(host, one_round, stored, item, title):
    host.pages |= {f"/{name}/": story(title=title.format(name.title(), n=n)) for n, name in enumerate(SHORT)}
    host.pages["/"] = page("".join(item.format(f'<a href="/{name}/">{name.title()}</a>') for name in SHORT))
    await one_round(host.url + "/")
    assert stored() == sorted(f"/{name}/" for name in SHORT)


async def test_a_section_s_name_in_an_undated_page_s_title_proves_nothing(host, one_round, stored):
    host.pages |= {"/": page('<h2><a href="/sport/">Sport</a></h2>'), "/sport/": story(title="Sport aus der Region")}
    await one_round(host.url + "/")
    assert stored() == []
