"""One page of several, read with no request."""

import pytest

import newsbeat

from support.paper import as_html, paragraphs, story

PATH = "/news/ferry-returns-55501"
URL, TEXT = f"https://gazette.example{PATH}", paragraphs("Ferry service returns", 4)
TEASERS = "".join(f'<li><a href="/news/other-{number}">{"Another story " * 6}</a></li>' for number in range(8))


def read(after="", url=URL, head=""):
    return newsbeat.extract(story(body=as_html(TEXT), after=after, head=head), url)


@pytest.mark.parametrize(
    "pager",
    [
        f'1 <a href="{PATH}?page=2">2</a>',
        f'<a href="{PATH}/2/">Next page</a>',
        f'<a href="{URL}-p2.html">2</a>',
        '<a href="?seite=2">Weiter</a>',
        f'<a href="{PATH}?page=all">Read on one page</a>',
    ],
)
def test_a_pager_below_the_text_makes_the_story_partial(pager):
    article = read(f"<nav>{pager}</nav>")
    assert (article.partial, article.sources["partial"], article.body) == (True, "page", read().body)


def test_a_next_page_that_the_head_names_is_enough():
    assert read(head=f'<link rel="next" href="{URL}/2/">').partial


def test_the_last_page_is_partial_too():
    assert read(f'<nav><a href="{PATH}">1</a> 2</nav>', f"{URL}?page=2").partial


@pytest.mark.parametrize("url", ["", "no address"])
def test_a_page_without_an_address_is_judged_by_its_own_links(url):
    assert read(f'<nav><a href="{PATH}/2">2</a></nav>', url, f'<link rel="canonical" href="{URL}">').partial
    assert read('<nav><a href="?page=2">2</a></nav>', url).partial
    assert not read('<nav><a href="/news?page=2">2</a></nav>', url).partial


OTHERS = {
    "the next story": '<a rel="next" href="/news/bridge-closes-55502">Next</a>',
    "a story of the same name": f'<a rel="next" href="{PATH}-2">Next</a>',
    "a manual's next page": '<a href="chapter-two">Next page</a>',
    "more comments": f'<div class="comments"><a href="{PATH}?page=2">2</a></div>',
    "a list under its heading": f'<section><h2>Videos</h2><a href="{PATH}?page=2">2</a></section>',
    "a list of teasers": f'<ul>{TEASERS}</ul><a href="{PATH}?page=2">2</a>',
    "a side column": f'<aside><a href="{PATH}?page=2">2</a></aside>',
    "a place on the page": '<a href="#page-2">2</a>',
    "a broken address": '<a href="http://[">2</a> <a>3</a>',
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_links_leave_a_story_whole(name):
    assert not read(OTHERS[name]).partial
