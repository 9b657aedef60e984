import random

import pytest

from newsbeat import extract
from newsbeat.extraction import Rules
from newsbeat.extraction._document import Document
from newsbeat.markup import parse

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


@pytest.mark.parametrize(
    "panel", ['class="accordion-body" style="display:none"', 'role="region" aria-labelledby="q" hidden']
)
def test_an_answer_that_unfolds_at_a_click_is_kept(panel):
    question = f"<div><h3><button>When does it sail?</button></h3><div {panel}><p>{OTHER[0]}</p></div></div>"
    assert texts(story(body=FIRST + question + SECOND)) == [*LINES[:3], "When does it sail?", OTHER[0], *LINES[3:]]


def test_nameless_comments_after_a_story_s_tags_are_left_out():
    comments = "".join(f"<div><div><time>3 March</time></div><div><p>{text}</p></div></div>" for text in OTHER)
    own = f'<div><h1>{TITLE}</h1><div class="text">{FIRST}</div><p class="tags"><a href="/t">Sea</a></p></div>'
    assert texts(page(f"<div>{own}<div>{comments}</div></div>")) == LINES[:3]


@pytest.mark.parametrize("line", ["Download our free app today.", "This page may contain affiliate links."])
def test_a_closing_appeal_is_left_out(line):
    assert texts(story(body=f"{FIRST}{SECOND}<p>{line}</p>")) == LINES


@pytest.mark.parametrize("names", ["entry-{}", "entry", ""])
def test_a_live_blog_keeps_its_introduction_and_every_entry(names):
    entries = (f'<div class="{names.format(n)}"><time>9:0{n}</time><p>{text}</p></div>' for n, text in enumerate(OTHER))
    html = f'<h1>{TITLE}</h1><div class="text">{FIRST}</div><div>{"".join(entries)}</div>'
    assert texts(page(f"<main>{html}</main>")) == LINES[:3] + OTHER


def test_a_standfirst_and_a_byline_are_known_in_a_container_that_holds_the_headline():
    top = f"<div><p>{OTHER[0]}</p></div><div>Waves at the quay</div><div>Osk Tarn</div><div>By Wren Quill</div>"
    article = extract(story(top=top, body=FIRST), URL)
    assert (article.summary, article.authors) == (OTHER[0], ["Wren Quill"])
    assert article.body.split("\n\n") == [OTHER[0], *LINES[:3]]


def test_a_long_line_of_credits_under_the_text_is_left_out():
    credits = "<p>Wren Quillfeather, Oskar Tarnhelm-Brook | Editor: Hannah Marsh-Tarn | Graphics: Ines Low | 3.3.26</p>"
    html = f"<article><header><h1>{TITLE}</h1><p>{OTHER[0]}</p></header><div>{FIRST}{SECOND}</div>{credits}</article>"
    assert texts(page(html)) == [OTHER[0], *LINES]


def test_a_byline_that_is_set_as_a_list_under_the_standfirst_is_left_out():
    top = f"<p>{OTHER[0]}</p><ul><li>By Wren Quill</li><li>3 March 2026</li><li>3 min</li></ul>"
    assert texts(story(top=top, body=FIRST)) == [OTHER[0], *LINES[:3]]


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


def random_markup(chance, depth=0):
    if depth > 4 or chance.random() < 0.25:
        return chance.choice([*OTHER, TITLE, "1/12", "2/12", "3/12", "By Wren Quill", "Read more:", "<br>", "<img>"])
    tag = chance.choice("div div p p h1 h2 article ul li figure blockquote time a table td form".split())
    names = chance.choice(["", "", "text", "post", "gallery", "related", "byline", "tags", "sr-only", "accordion"])
    inner = "".join(random_markup(chance, depth + 1) for _ in range(chance.randint(1, 4)))
    return f'<{tag} class="{names}" {"href=/x" * (tag == "a")}>{inner}</{tag}>'


@pytest.mark.parametrize("seed", range(10))
def test_the_text_of_any_page_is_some_of_its_lines_in_their_order(seed):
    chance = random.Random(seed)
    for _ in range(20):
        html = page(random_markup(chance) + random_markup(chance))
        document = Document(parse(html.encode()), URL, None, None, Rules())
        places = [block.index for block in document.text.blocks]
        assert places == sorted(set(places))
        assert all(at < document.text.survey.end for at in places)
