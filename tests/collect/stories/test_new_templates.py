"""A redesign may mark every story as a standing page, a shop's page or a listing."""

import pytest

from support.other_pages import landing_page, linked_data, product_page
from support.paper import as_html, page, paragraphs, story, words

DATED = '<meta property="article:published_time" content="2026-03-03T09:30:00Z">'
PRODUCT = '<meta property="og:type" content="product">'
CART = '<form action="/cart/add"><button>Buy today’s paper</button></form>'


def marked(title):
    return story(title=title, head=DATED)


def classed(names, head=""):
    return lambda title: story(title=title, head=head).replace("<body>", f'<body class="{names}">')


def typed(kind):
    return lambda title: story(title=title, head=linked_data(**{"@type": kind}))


TEMPLATES = {
    "a blog's page": classed("page page-id-77"),
    "a dated blog's page": classed("page page-id-77", DATED),
    "an archive": classed("archive"),
    "a collection": typed("CollectionPage"),
    "an about page": typed("AboutPage"),
    "a cart": lambda title: story(CART, title=title),
    "a product": lambda title: story(title=title, head=PRODUCT),
    "a landing page": landing_page,
    "a bare page": lambda title: story(title=title),
}


@pytest.fixture
def site(host, clock, one_round):
    titles = {}

    async def publish(*batches, path="/news/{slug}", length=4):
        """One round, after so many pages have come in each template."""
        paths = []
        for make, count in batches:
            for _ in range(count):
                title = words(len(titles), length).capitalize()
                paths.append(new := path.format(slug=title.lower().replace(" ", "-"), n=55500 + len(titles)))
                host.pages[new], titles[new] = make(title), title
        host.pages["/"] = page("".join(f'<h2><a href="{url}">{text}</a></h2>' for url, text in titles.items()))
        clock.seconds += 600
        await one_round(host.url + "/", recheck=())
        return paths

    return publish


@pytest.mark.parametrize("path", ["/news/{slug}", "/{slug}/", "/news/{n}"])
@pytest.mark.parametrize("name", TEMPLATES)
async def test_each_story_in_a_new_template_is_stored_at_once(site, stored, name, path):
    stories = await site((marked, 4), path=path)
    for count in (1, 2):
        stories += await site((TEMPLATES[name], count), path=path)
        assert stored() == sorted(stories)


@pytest.mark.parametrize("name", ["an archive", "a product"])
async def test_so_are_more_of_them_than_are_compared_at_a_time(site, stored, name):
    stories = await site((marked, 4)) + await site((TEMPLATES[name], 35))
    assert stored() == sorted(stories)


@pytest.mark.parametrize("name", ["a blog's page", "an archive", "a product"])
async def test_with_new_addresses_they_are_stored_once_they_have_taken_the_stories_place(site, stored, name):
    stories = await site((marked, 4))
    for _ in range(4):
        stories += await site((TEMPLATES[name], 1), path="/beitrag/{n}")
    assert stored() == sorted(stories)


@pytest.mark.parametrize("name", ["a dated blog's page", "an archive"])
async def test_so_they_are_if_they_keep_coming_among_the_stories(site, stored, name):
    stories = await site((marked, 4))
    for _ in range(3):
        stories += await site((marked, 1), (TEMPLATES[name], 2))
    assert stored() == sorted(stories)


async def test_one_that_came_beside_a_story_is_taken_back_when_the_template_is_the_stories(site, stored):
    product = TEMPLATES["a product"]
    stories = await site((marked, 4)) + await site((marked, 1), (product, 1))
    assert stored() == sorted(stories[:-1])
    for _ in range(3):
        stories += await site((product, 1))
    assert stored() == sorted(stories)


async def test_a_story_with_a_short_address_survives_a_new_template(site, stored):
    stories = await site((marked, 1), path="/{slug}/", length=2)
    for _ in range(3):
        stories += await site((TEMPLATES["a product"], 1), path="/{slug}/", length=2)
    assert stored() == sorted(stories)


@pytest.mark.parametrize("name", TEMPLATES)
async def test_such_a_page_is_left_out_if_it_comes_with_the_stories(site, stored, name):
    stories = await site((marked, 4), (TEMPLATES[name], 2))
    await site()
    assert stored() == sorted(stories[:4])


async def test_an_offer_in_a_story_s_place_is_not_stored(site, stored):
    stories = await site((marked, 4))
    await site((lambda _: product_page(PRODUCT, title="Unlimited digital access today"), 1))
    assert stored() == sorted(stories)


async def test_an_archive_of_whole_stories_is_never_stored(site, stored):
    def archive(title):
        posts = "".join(
            f'<article><h2><a href="/news/{n}">{words(n, 6)}</a></h2>{as_html(paragraphs((title, n)))}</article>'
            for n in range(2)
        )
        return page(f"<h1>{title}</h1>{posts}", title=title).replace("<body>", '<body class="archive">')

    stories = await site((marked, 4))
    for _ in range(4):
        await site((archive, 2))
    assert stored() == sorted(stories)
