import pytest

from newsbeat import extract

from support.paper import as_html, page, paragraphs, story

URL = "https://example.org/news/1"
TITLE = "Ferry service returns to the outer islands"
LINES = paragraphs("body", 6)
FIRST, SECOND = as_html(LINES[:3]), as_html(LINES[3:])
OTHER = paragraphs("other", 12)
BYLINE = '<p class="byline">By Wren Quill</p>'


def texts(html):
    return extract(html, URL).body.split("\n\n")


TEMPLATES = {
    "divs named as posts": '<div class="post p{n}"><h1>{title}</h1><div class="text">{text}</div></div>',
    "articles": "<article><header><h1>{title}</h1></header>{text}</article>",
    "nameless, with bylines": f"<div><h1>{{title}}</h1>{BYLINE}<div>{{text}}</div></div>",
    "in wrappers": f'<div><div><div class="item"><h2 class="hed">{{title}}</h2>{BYLINE}{{text}}</div></div></div>',
}


@pytest.mark.parametrize("name", TEMPLATES)
def test_stories_that_are_appended_to_a_short_one_are_left_out(name):
    stories = {TITLE: LINES[:2], "Orchard loses its harvest": OTHER[:6], "Museum shuts for a year": OTHER[6:]}
    stream = (TEMPLATES[name].format(n=n, title=title, text=as_html(stories[title])) for n, title in enumerate(stories))
    assert texts(page(f"<main>{''.join(stream)}</main>")) == LINES[:2]


def test_an_appended_story_may_have_a_lesser_heading():
    own = f'<div class="story"><h1>{TITLE}</h1>{BYLINE}{as_html(LINES[:2])}</div>'
    other = f'<div class="story"><h2>Orchard loses its harvest</h2>{BYLINE}{as_html(OTHER)}</div>'
    assert texts(page(f'{own}<div class="endless">{other}</div>')) == LINES[:2]


@pytest.mark.parametrize(
    "section",
    [
        '<section class="article-section"><h1>{title}</h1>{text}</section>',
        '<div class="row"><h1>{title}</h1>{text}</div>',
    ],
)
def test_a_story_s_own_sections_are_no_appended_stories(section):
    html = section.format(title=TITLE, text=FIRST) + section.format(title="What the islanders say", text=SECOND)
    assert texts(page(f"<article>{html}</article>")) == [*LINES[:3], "What the islanders say", *LINES[3:]]


def gallery(names, counter=""):
    slides = (f'<div><img src="/{n}.jpg">{counter.format(n)}<p>{text}</p></div>' for n, text in enumerate(OTHER, 1))
    return f'<div class="{names}">{"".join(slides)}</div>'


@pytest.mark.parametrize("pictures", [gallery("photo-gallery"), gallery("swiper"), gallery("x", "<p>{} of 12</p>")])
@pytest.mark.parametrize("before", [1, 2])
def test_a_gallery_that_outweighs_a_short_story_is_left_out(pictures, before):
    assert texts(story(body=as_html(LINES[:before]) + pictures + as_html(LINES[before:3]))) == LINES[:3]


@pytest.mark.parametrize("before", [0, 3])
def test_so_is_one_at_either_end(before):
    assert texts(story(body=as_html(LINES[:before]) + gallery("slideshow") + as_html(LINES[before:3]))) == LINES[:3]


def test_a_story_that_is_told_in_a_gallery_alone_keeps_its_text():
    assert texts(story(body=gallery("gallery"))) == OTHER


@pytest.mark.parametrize("names", ["skip-item", "rail-text", "promo-copy"])
def test_a_name_that_most_of_the_text_bears_is_not_believed(names):
    assert (
        texts(story(body="".join(f'<div class="{names}">{as_html(OTHER[n : n + 3])}</div>' for n in (0, 3, 6, 9))))
        == OTHER
    )


def test_the_items_of_a_list_of_other_sites_pages_are_the_story():
    items = (f'<div><h2><a href="https://shop.example/{n}">Boat {n}</a></h2><p>{OTHER[n]}</p></div>' for n in range(8))
    assert set(OTHER[:8]) < set(texts(story(body=as_html(LINES[:1]) + "".join(items))))


@pytest.mark.parametrize(
    "line",
    [
        '<p><a href="/news/2">Orchard loses its harvest to a late frost</a></p>',
        '<div><a href="https://www.example.org/news/2">Orchard loses its harvest to a late frost</a></div>',
        f"<blockquote><p>“{LINES[4][:60]}”</p></blockquote>",
        f'<div class="pullquote">{LINES[0][:60]}…</div>',
    ],
)
def test_a_link_to_another_story_and_a_pull_quote_are_left_out(line):
    assert texts(story(body=FIRST + line + SECOND + as_html(OTHER[:3]))) == LINES + OTHER[:3]


def test_a_copy_of_the_text_for_another_width_of_screen_is_left_out():
    copy = f'<div class="text"><h2>At the quay</h2>{FIRST}{SECOND}</div>'
    assert texts(story(body=copy * 3)) == ["At the quay", *LINES]


def test_a_refrain_is_no_copy():
    lines = [LINES[0], LINES[1], LINES[0], LINES[2], LINES[0]]
    assert texts(story(body=as_html(lines))) == lines
