"""Briefs, live blogs, lists and interviews keep their text, in any script."""

import json

import pytest

from newsbeat import extract

from support.paper import as_html, page, paragraphs, story
from support.reading import URL, read

TITLE = "Ferry service returns to the outer islands"
HEADLINE = f"<h1>{TITLE}</h1>"
TEXT, MORE = paragraphs("kinds", 6), paragraphs("further", 12)
BRIEF = "The ferry sails again from Monday, the harbour office has said."
TEASERS = "".join(
    f'<div><h3><a href="/news/{n}">Orchard loses its harvest, part {n}</a></h3><p>{text}</p></div>'
    for n, text in enumerate(MORE)
)


def texts(html):
    return (read(html).body or "").split("\n\n")


@pytest.mark.parametrize(
    "own",
    [
        f"<article>{HEADLINE}<div><p>{BRIEF}</p></div></article>",
        f'<div>{HEADLINE}<time datetime="2026-03-02">2 March</time><p>{BRIEF}</p></div>',
        f'<article>{HEADLINE}<div class="video-description"><p>{BRIEF}</p></div></article>',
    ],
)
def test_a_brief_is_not_lost_among_teasers(own):
    assert texts(page(f"{own}<section>{TEASERS}</section>")) == [BRIEF]


def test_a_listing_s_introduction_is_no_brief():
    assert read(page(f"<div>{HEADLINE}<p>{BRIEF}</p></div><section>{TEASERS}</section>")).body is None


@pytest.mark.parametrize(("stop", "mark"), [(".", "\u200f"), ("։", ""), ("።", ""), ("။", ""), ("។", "")])
def test_a_short_last_sentence_stays_whatever_ends_it(stop, mark):
    lines = [text[:-1] + stop for text in TEXT] + [f"So they said{stop}"]
    assert texts(story(body=as_html([line + mark for line in lines]))) == lines


@pytest.mark.parametrize("names", ["post", "card", "latest-update"])
def test_a_live_blog_keeps_its_long_and_its_short_entries(names):
    parts = [MORE[:1], MORE[1:4], MORE[4:5], MORE[5:7], MORE[7:8]]
    entries = "".join(
        f'<article class="{names}"><time>10:{n}5</time><h2><a href="#entry{n}">What we know, part {n}</a></h2>'
        f'<div>{as_html(part)}</div><div class="share"><a href="https://social.example/">Share</a></div></article>'
        for n, part in enumerate(parts)
    )
    found = texts(page(f'<main>{HEADLINE}<div>{as_html(TEXT[:3])}</div><div class="live-feed">{entries}</div></main>'))
    assert [text for text in found if text in TEXT + MORE] == TEXT[:3] + MORE[:8]


@pytest.mark.parametrize("free", [True, False])
def test_entries_that_look_like_comments_come_from_a_free_live_blog_s_data(free):
    updates = [{"articleBody": text} for text in MORE]
    data = json.dumps({"@type": "LiveBlogPosting", "isAccessibleForFree": free, "liveBlogUpdate": updates})
    entries = "".join(f'<div class="comment"><p>{text}</p></div>' for text in MORE)
    html = story(body=as_html(TEXT), after=f'{entries}<script type="application/ld+json">{data}</script>')
    assert texts(html) == TEXT + MORE * free


@pytest.mark.parametrize("link", ["", '<a href="/news/2">Read on</a>'])
def test_a_card_is_a_teaser_only_if_it_leads_somewhere(link):
    cards = "".join(f'<div class="card"><p>{text}</p>{link}</div>' for text in MORE[:4])
    assert texts(story(body=as_html(TEXT) + cards)) == TEXT + ([] if link else MORE[:4])


@pytest.mark.parametrize("names", ["entry-more", "subscriber-only"])
def test_a_story_goes_on_below_the_fold(names):
    rest = f'<div class="{names}">{as_html(MORE[:2])}</div>'
    parts = f"{as_html(TEXT)}</div>{rest}" if "more" in names else f"{as_html(TEXT)}{rest}</div>"
    assert texts(page(f'<div>{HEADLINE}<div class="entry-body">{parts}</div>')) == TEXT + MORE[:2]


def test_a_question_is_no_credit_whoever_asks_it():
    lines = [TEXT[0], "Bild: When will the ferry sail again?", *TEXT[1:]]
    assert texts(story(body=as_html(lines))) == lines


def test_the_details_in_the_header_are_no_text():
    details = "<ul><li>By Wren Quill, Tam Orrel and Ines Varga</li><li>Travel</li><li>5 min read</li></ul>"
    assert texts(page(f"<article><header>{HEADLINE}<p>{TEXT[0]}</p>{details}</header></article>")) == TEXT[:1]


def test_a_long_card_that_floats_by_a_name_is_left_out():
    card = f'<span class="rollover-block">{" ".join(MORE[:5])}</span>'
    assert texts(story(body=f"<p>{TEXT[0]}{card}</p>{as_html(TEXT[1:])}")) == TEXT


def test_a_byte_order_mark_goes_and_a_broken_byte_is_replaced():
    html = story(body=as_html(TEXT) + "<p>The caf# is open again, its owner says.</p>").encode()
    body = extract(b"\xef\xbb\xbf" + html.replace(b"caf#", b"caf\xe9"), URL).body
    assert body.split("\n\n") == [*TEXT, "The caf\ufffd is open again, its owner says."]
