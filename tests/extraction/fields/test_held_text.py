import json
from dataclasses import replace

import pytest

from newsbeat.extraction import Rules, read_page, slim_page
from newsbeat.extraction._boilerplate import hash_of
from newsbeat.records import Part

from support.clock import START
from support.paper import as_html, paragraphs, story
from support.reading import URL, read

TITLE = "Ferry service returns to the outer islands"
TEXT = paragraphs("held", 10)
RUSSIAN = [
    f"Паром номер {n} снова ходит на дальние острова, сообщили в порту после {n + 2} недель ремонта." * 2
    for n in range(10)
]
BODY, SHOWN = "\n\n".join(TEXT), "\n\n".join(TEXT[:5])


def state(texts, **more):
    data = {"story": {"headline": TITLE, "body": [{"type": "paragraph", "text": each} for each in texts], **more}}
    return f"<script>window.__STATE__ = {json.dumps(data)};</script>"


def stated(**values):
    return f'<script type="application/ld+json">{json.dumps({"@type": "NewsArticle", **values})}</script>'


def flight(texts):
    rows = "0:" + json.dumps(["$", "div", None, {"children": [["$", "p", None, {"children": it}] for it in texts]}])
    return f"<script>self.__next_f.push({json.dumps([1, rows])})</script>"


def in_html(texts):
    data = json.dumps({"props": {"content": as_html(texts)}}).replace("<", "\\u003c")
    return f'<script type="application/json">{data}</script>'


@pytest.mark.parametrize("texts", [TEXT, RUSSIAN], ids=["english", "russian"])
@pytest.mark.parametrize("data", [state, flight, in_html, lambda texts: stated(articleBody="\n".join(texts))])
def test_the_rest_of_a_free_story_comes_from_its_data(data, texts):
    article = read(story(body=as_html(texts[:6]) + "<button>Show all</button>", after=data(texts)))
    assert (article.body, article.partial) == ("\n\n".join(texts), False)
    assert article.sources["body"] in ("embedded json", "json-ld")


def test_a_paragraph_that_breaks_off_is_ended_and_the_offer_goes():
    shown = as_html([*TEXT[:5], TEXT[5][:100].rstrip() + "…", "Tap below to go on reading."])
    assert read(story(body=shown, after=state(TEXT))).body == BODY


def test_data_that_runs_its_paragraphs_together_gives_only_what_follows():
    article = read(story(body=as_html(TEXT[:5]), head=stated(articleBody=" ".join(TEXT))))
    assert article.body == f"{SHOWN}\n\n{' '.join(TEXT[5:])}"


@pytest.mark.parametrize(
    "mark",
    [
        stated(isAccessibleForFree=False),
        stated(hasPart={"@type": "WebPageElement", "isAccessibleForFree": "False"}),
        '<meta property="article:content_tier" content="locked">',
        '<div class="paywall">Join us</div>',
    ],
)
def test_a_story_behind_a_paywall_is_not_completed(mark):
    assert read(story(body=as_html(TEXT[:5]), after=mark + state(TEXT))).body == SHOWN


@pytest.mark.parametrize(
    "after",
    [
        state(paragraphs("another story", 12)),
        state(TEXT[:5], description=" ".join(TEXT[5:])),
        state([*TEXT[:5], "Wren Quill contributed to this report."]),
        f'<aside class="related">{as_html(TEXT[5:7])}</aside>' + state(TEXT[:7]),
    ],
    ids=["another story", "a description", "a credit", "what the page sets aside"],
)
def test_other_data_adds_nothing_and_is_not_stored(after):
    html = story(
        body=as_html(TEXT[:5]) + as_html(["&nbsp;" * 99]), after=after + f"<footer>{as_html(paragraphs(1, 1))}</footer>"
    )
    assert read(html).body == SHOWN and b"<script" not in slim_page(html.encode(), URL, START, None, Rules()).html


def test_the_rest_loses_its_boilerplate_and_brings_its_links():
    held = [*TEXT[:8], TEXT[8].replace("was agreed", '<a href="/deal">was agreed</a>'), TEXT[9]]
    html = story(body=as_html(TEXT[:5]), after=in_html(held))
    article = read(html, Rules(furniture=frozenset({hash_of(TEXT[9])})))
    assert article.body == "\n\n".join(TEXT[:9])
    assert article.links == [{"url": "https://gazette.example/deal", "text": "was agreed"}]


def test_a_story_on_several_pages_is_not_told_twice():
    first, second = (
        slim_page(
            story(body=as_html(texts), head=stated(articleBody=" ".join(TEXT))).encode(), URL, START, None, Rules()
        )
        for texts in (TEXT[:5], TEXT[5:])
    )
    assert read_page(replace(first, parts=(Part(f"{URL}?page=2", second.html),)), Rules()).article.body == BODY


def test_data_within_a_string_of_data_is_not_taken_for_text():
    inner = json.dumps({"post": {"content": as_html(TEXT), "comments_enabled": 0, "teaser": TEXT[0]}})
    assert read(story(body="", after=f"<script>{json.dumps({'content': inner})}</script>")).body == BODY
