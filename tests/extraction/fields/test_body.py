import json

import pytest

from newsbeat import extract

from support.paper import as_html, page, paragraphs, story

LINES = paragraphs("body", 6)
FIRST, SECOND = as_html(LINES[:3]), as_html(LINES[3:])
BODY = "\n\n".join(LINES)
OTHER = paragraphs("other", 3)


@pytest.mark.parametrize(
    "between",
    [
        '</div><div class="ad-slot">Advertisement</div><div>',
        "<p>Advertisement</p>",
        f'<aside class="related"><p>{OTHER[0]}</p></aside>',
        f'<div><h3><a href="/x">Another story altogether</a></h3><p>{OTHER[0]}</p></div>',
        '<p><b>Read more:</b> <a href="/x">Another story altogether</a></p>',
        '<ul class="share-bar"><li>Post this</li><li>Send this</li></ul>',
        f'<div><p>{OTHER[0]}</p><form><input type="email"></form></div>',
        f"<figure><img src=a.jpg><figcaption>{OTHER[0]}</figcaption></figure>",
        f"<div><img src=a.jpg><div>{OTHER[0]} Photo: Osk Tarn</div></div>",
        f'<div style="display: none">{OTHER[0]}</div>',
        '<p><em>Sign up for our weekly letter <a href="/n">here</a>.</em></p>',
    ],
)
def test_what_stands_between_the_paragraphs_is_left_out(between):
    assert extract(story(body=FIRST + between + SECOND)).body == BODY


@pytest.mark.parametrize(
    "html",
    [
        page(f"<table><tr><td><h1>Title</h1>{'<br><br>'.join(LINES)}</td><td>Menu</td></tr></table>"),
        page(f"<div><div>Title</div><div>{as_html(LINES, 'div')}</div></div>", title="Title"),
        story(body="".join(f'<div class="row"><div class="cell"><p>{line}</p></div></div>' for line in LINES)),
        story(body=FIRST + SECOND, after=f'<div class="sidebar">{as_html(paragraphs("long", 20))}</div>'),
        story(
            body=FIRST + SECOND, after=f"<article><h2>The next story</h2>{as_html(paragraphs('long', 12))}</article>"
        ),
        story(top=f'<p class="standfirst">{LINES[0]}</p><p>By Wren Quill</p>', body=as_html(LINES[1:])),
        page(f'<div class="with-sidebar social"><h1>Title</h1><div class="paywall">{FIRST}{SECOND}</div></div>'),
        page("<font>" * 3000 + FIRST + SECOND),
    ],
    ids=["line breaks", "divs", "grid", "long sidebar", "endless scroll", "standfirst", "odd wrappers", "deep"],
)
def test_the_whole_text_is_found_in_any_layout(html):
    assert extract(html).body == BODY


@pytest.mark.parametrize(
    "data",
    [
        {"props": {"related": {"body": as_html(OTHER)}, "story": {"body": FIRST + SECOND}}},
        {"content": [{"type": "text", "content": line} for line in LINES] + [{"type": "image", "text": "No."}]},
        {"blocks": [{"type": "paragraph", "children": [{"text": line[:9]}, {"text": line[9:]}]} for line in LINES]},
        [["Reactive", 1], {"post": 2}, {"title": 3, "body": 4}, "Ferry service", FIRST + SECOND],
        {"list": [{"title": "Another story", "body": as_html(OTHER * 4)}, {"title": "Ferry service", "body": BODY}]},
    ],
)
def test_text_that_exists_only_in_a_framework_s_json_is_found(data):
    article = extract(page(f'<div id="app"></div><script type="application/json">{json.dumps(data)}</script>'))
    assert (article.body, article.sources["body"]) == (BODY, "embedded json")


def test_json_ld_gives_the_text_only_if_the_page_does_not():
    head = f'<script type="application/ld+json">{json.dumps({"@type": "Article", "articleBody": BODY})}</script>'
    assert extract(story(head=head, body="<p>Loading the story…</p>")).body == BODY
    assert extract(story(head=head, body=as_html(OTHER * 2))).sources["body"] == "page"


def test_every_entry_of_a_live_blog_is_kept():
    entries = "".join(
        f'<article class="entry"><time>10:0{n}</time><h2>Update {n}</h2><p>{line}</p></article>'
        for n, line in enumerate(LINES)
    )
    body = extract(story(body=entries)).body
    assert all(f"Update {n}\n\n{line}" in body for n, line in enumerate(LINES))


RICH = story(
    body=f'<p>{LINES[0]} See <a href="/plan (1)">the <b>plan</b></a>, 2*3.</p><h2>What changes</h2>'
    "<ul><li>Fares<ol><li>Adults</li></ol></li><li>Times</li></ul><blockquote><p>At last.</p><p>Truly.</p></blockquote>"
    "<table><tr><th>Port</th><th>Boats</th></tr><tr><td></td><td>3</td></tr></table><pre>a\n  b</pre>"
    f"<p>1. is no list<br>{LINES[1]}</p>"
)


def test_subheadings_lists_quotes_and_tables_are_kept_as_plain_text():
    assert extract(RICH).body == (
        f"{LINES[0]} See the plan, 2*3.\n\nWhat changes\n\nFares\n\nAdults\n\nTimes\n\nAt last.\n\nTruly.\n\n"
        f"Port | Boats\n\n3\n\na\n  b\n\n1. is no list\n{LINES[1]}"
    )


def test_markdown_keeps_their_structure():
    assert extract(RICH, "https://example.org/a", markdown=True).body == (
        f"{LINES[0]} See [the **plan**](https://example.org/plan%20%281%29), 2\\*3.\n\n## What changes\n\n"
        "- Fares\n  1. Adults\n- Times\n\n> At last.\n>\n> Truly.\n\n| Port | Boats |\n| --- | --- |\n|  | 3 |\n\n"
        f"```\na\n  b\n```\n\n1\\. is no list\\\n{LINES[1]}"
    )


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>He declined to comment.</p>", "He declined to comment."),
        ("<p>The port has refused to sign up to the plan.</p>", "The port has refused to sign up to the plan."),
        (
            '<p>He <a href="/x">resigned last week after a row over fares</a>.</p>',
            "He resigned last week after a row over fares.",
        ),
        (
            '<figure class="table"><table><tr><td>Port</td><td>3</td></tr></table></figure><p>So it is.</p>',
            "Port | 3\n\nSo it is.",
        ),
        (
            '<h2 id="share-price"><a href="#share-price">Share price falls</a></h2><p>It fell.</p>',
            "Share price falls\n\nIt fell.",
        ),
        ('<p><span aria-hidden="true">W</span><span class="sr-only">W</span>hen it sails.</p>', "When it sails."),
        ('</div><div class="ad"></div><div class="text rest"><p>It sails on Monday.</p>', "It sails on Monday."),
    ],
)
def test_what_only_looks_like_clutter_is_kept(html, text):
    assert extract(story(body=f'<div class="text">{FIRST}{SECOND}{html}</div>')).body == f"{BODY}\n\n{text}"


@pytest.mark.parametrize(
    "code", ["self.__next_f.push([1,{}])", "window.__NUXT__=(function(a){{return {{body:{}}}}}(1))"]
)
def test_text_that_a_framework_wrote_as_code_is_found(code):
    literal = json.dumps(FIRST + SECOND).replace("<", "\\u003c")
    assert extract(page(f"<script>{code.format(literal)}</script>")).body == BODY


@pytest.mark.parametrize("name", ["Story_graf__jAdN5", "sc-xAdQRt", "css-1ad4xk", "kNavZp q"])
def test_a_generated_class_that_spells_a_word_by_chance_means_nothing(name):
    assert extract(story(body=FIRST + SECOND.replace("<p>", f'<p class="{name}">', 1))).body == BODY


@pytest.mark.parametrize("name", ["topAd1", "adSlot", "Story_ad__jXqN5", "css-1xk4q-Ad", "ad300x250"])
def test_a_class_that_names_an_advert_is_still_believed(name):
    assert extract(story(body=f'{FIRST}<p class="{name}">{OTHER[0]}</p>{SECOND}')).body == BODY
