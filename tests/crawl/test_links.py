import pickle
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsbeat.crawl import Response
from newsbeat.urls.addresses import resolve

BASE = "http://site.test/in/"


def page_of(markup):
    return Response(200, {"Content-Type": "text/html"}, markup, url=BASE)


def joined(parts, most=4):
    return st.lists(parts, max_size=most).map("".join)


def shaped(template, *parts):
    return st.tuples(*parts).map(lambda chosen: template.format(*chosen))


def words(text):
    return st.sampled_from(text.split("|"))


ADDRESS = joined(words("/|a|é|?x=1|&amp;|&copy=1|&copy;|&notice|&#47;|&#x41|#top|%20|.."))
INERT = words("text| |>|<|=|\n|<a href=/hidden>|<!--|-->|<script>|<base href=/wrong/>|<title>|<b>|it`s")
ATTRIBUTE = st.one_of(
    words(" hidden| class=x| id = 'y'| data-href=/no"),
    shaped(' title="{}"', joined(INERT)),
    shaped(" title='{}'", joined(INERT)),
    shaped(' title = "{}"', joined(INERT)),
    words(""" title="it's"| onclick="x='<a href=/hidden>'"| title='"'| data-x='<a href="/hidden">'"""),
)
VALUE = st.one_of(shaped('"{}"', ADDRESS), shaped("'{}'", ADDRESS), shaped("x{}", ADDRESS))
HREF = shaped("{}{}{}", words(" |\n|\t"), words("href=|HREF=|href = "), VALUE)
PIECE = st.one_of(
    shaped("<{}{}{}{}>link</a>", words("a|A|area"), joined(ATTRIBUTE, 2), joined(HREF, 2), joined(ATTRIBUTE, 2)),
    shaped("<{}{}>", words("div|span|img|abbr|article|br|p"), joined(ATTRIBUTE)),
    shaped("<iframe{} src={}></iframe>", joined(ATTRIBUTE, 1), VALUE),
    shaped("<!-- {} -->", joined(words('text|<a href=/hidden>|<script>|--|>x|"'))),
    shaped("<{0}>{1}</{0}>", words("script|STYLE|textarea|title|xmp"), joined(words("x|<a href=/hidden>|<|</b>|'"))),
    words("text|1 < 2|a > b|\"|'|x=|</div>|<!-->|<!doctype html>|&amp;|\n"),
)


@settings(max_examples=400)
@given(joined(PIECE, 8))
def test_the_scanner_finds_the_links_that_the_parser_finds(markup):
    page = page_of(markup)
    nodes = page.tree.css("a[href], area[href], iframe[src]")
    parsed = [resolve(BASE, node.attributes["src" if node.tag == "iframe" else "href"] or "") for node in nodes]
    assert [link.url for link in page.links] == [url for url in parsed if url]


@given(joined(words("<|>|a |a|href=|\"|'|=|<!--|-->|<script|</script|<title>|&#|9|&|;|/|\0|<meta |<img |ſ|İ"), 30))
def test_no_markup_makes_the_scanner_raise(markup):
    page = page_of("<html>" + markup)
    assert all(isinstance(link.text, str) for link in page.links)
    assert page.title != 0 and page.directives == set()


def test_anchors_that_are_written_plainly_are_read_as_the_parser_reads_them():
    chance = random.Random(1)
    names = ["href", "href", "HREF", "hreflang", "data-href", "rel", "REL", "class"]
    values = ["/a", "b#c", "/?x=1&amp;y=2", "/é", "", ">", "nofollow", "&#110;ofollow", "rel", " href='/no'"]
    for _ in range(2000):
        chosen = [f'{chance.choice(names)}="{chance.choice(values)}"' for _ in range(chance.randrange(1, 5))]
        page = page_of(f"<a {chance.choice('   /').join(chosen)}>link</a>")
        parsed = [{name: value or "" for name, value in node.attributes.items()} for node in page.tree.css("a[href]")]
        expected = [(resolve(BASE, each["href"]), each.get("rel") == "nofollow", each) for each in parsed]
        assert [(link.url, link.nofollow, link.attributes) for link in page.links] == expected, chosen


def test_an_entity_of_thousands_of_digits_is_read_as_a_browser_would():
    huge, padded = f"&#{'9' * 4400};", f"&#{'0' * 4400}65;"
    page = page_of(f'<title>{huge}{padded}</title><a href="/{padded}">{huge}</a>')
    assert (page.title, page.links[0].url, page.links[0].text) == ("\ufffdA", "http://site.test/A", "\ufffd")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<a href=x> One <b>&amp;</b>\n two </a> three", "One & two"),
        ("<a href=x><svg><title>icon</title></svg><img alt='A bridge'></a>", "A bridge"),
        ("<a href=x aria-label='Next'><!-- arrow --></a>", "Next"),
        ("<a href=x>Unclosed<a href=y>other</a>", "Unclosed"),
    ],
)
def test_a_link_s_text_is_what_a_reader_would_get(markup, text):
    assert page_of(markup).links[0].text == text


@pytest.mark.parametrize(
    ("content", "paths"),
    [
        ("0;url=a", ["a"]),
        ("1.5, URL = 'a' ", ["a"]),
        ("0 a", ["a"]),
        ("0;url=it's", ["it's"]),
        ("9", []),
        ("0;url=", []),
    ],
)
def test_a_refresh_is_read_in_all_its_spellings(content, paths):
    page = page_of(f'<meta http-equiv="refresh" content="{content}">')
    assert [link.url for link in page.links] == [BASE + path for path in paths]


def test_a_response_can_go_to_another_process_after_it_was_read():
    page = Response(
        headers={"Content-Type": "text/html"},
        body='<title>T</title><meta name="robots" content="noindex"><a href="http://a.test/">A</a>',
        url="http://a.test/",
    )
    assert (page.title, page.noindex, bool(page.tree), len(page.links)) == ("T", True, True, 1)
    assert pickle.loads(pickle.dumps(page)).title == "T"


def test_a_program_may_give_a_link_other_attributes():
    (link,) = page_of('<a href="/a">A</a>').links
    link.attributes = {"rel": "nofollow"}
    assert link.nofollow
