import json
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import awaits_text, is_shell
from newsbeat.errors import MarkupError
from newsbeat.extraction import Rules, assembly_of, parse_page, slim_page
from newsbeat.extraction.page.assembly._flight import flight_in

from support.clock import START
from support.paper import as_html, page, paragraphs, story
from support.reading import URL, read

TITLE = "Ferry service returns to the outer islands"
TEXT = [f"{each[:-1]} in Tromsø." for each in paragraphs("assembly", 6)]
BODY = "\n\n".join(TEXT)
FOOTER = "<footer>© The Gazette</footer>"
WAITING = "<p>Please hold on for a moment while we fetch the rest of this story for you from our archive.</p>"


def segment(number, html, call):
    return f'<div hidden id="S:{number}">{html}</div><script>{call}</script>'


def boundary(number, fallback):
    return f'<!--$?--><template id="B:{number}"></template>{fallback}<!--/$-->'


def test_a_segment_takes_the_place_of_its_fallback_and_of_nothing_else():
    fallback = f"{WAITING}<!--$-->{WAITING}<!--/$-->{WAITING}"
    late = segment(0, as_html(TEXT[1:5]), '$RC=function(b,c){};$RC("B:0","S:0")')
    assert (
        read(story(body=as_html(TEXT[:1]) + boundary(0, fallback) + as_html(TEXT[5:]), after=FOOTER + late)).body
        == BODY
    )


def test_segments_go_into_segments_in_any_order():
    outer = f'<article><h1>{TITLE}</h1><p class="byline">By Wren Quill</p><div>{as_html(TEXT[:2])}'
    outer += f'<template id="P:1"></template>{boundary("a", WAITING)}</div></article>'
    late = (
        segment(0, outer, "")
        + segment(1, as_html(TEXT[2:4]), '$RS("S:1","P:1")')
        + "<script>$RC('B:0', 'S:0')</script>"
    )
    late += segment("a", as_html(TEXT[4:]), '$RR("B:a","S:a",[["/a.css","next"]])')
    article = read(html := page(f"<main>{boundary(0, 'Loading…')}</main>{FOOTER}{late}"))
    assert (article.body, article.authors) == (BODY, ["Wren Quill"]) and not is_shell(parse_page(html.encode()))


def test_a_template_may_give_the_instruction():
    late = segment(0, as_html(TEXT), "") + '<template data-rci="" data-bid="B:0" data-sid="S:0"></template>'
    assert read(story(body=boundary(0, WAITING), after=FOOTER + late)).body == BODY


def test_a_fallback_stays_if_its_segment_never_came_or_lies_within_it():
    late = segment(1, '<template id="P:1"></template>', '$RS("S:1","P:1");$RC("B:0","S:0")')
    html = story(body=boundary(0, as_html(TEXT)), after=late)
    assert read(html).body == BODY and assembly_of(slim_page(html.encode(), URL, START, None, Rules())) is None


def test_what_streaming_nests_too_deeply_is_refused():
    parts = (f'{"<div>" * 100}<template id="P:{n + 1}"></template>{"</div>" * 100}' for n in range(300))
    late = "".join(segment(n, html, f'$RS("S:{n}","P:{n}")') for n, html in enumerate(parts))
    with pytest.raises(MarkupError):
        parse_page(story(body='<template id="P:0"></template>', after=late).encode())


def shadow(inner, light="", tag="x-text"):
    return f'<{tag}><template shadowrootmode="open"><style>p{{}}</style>{inner}</template>{light}</{tag}>'


def test_slots_show_what_they_are_given_or_else_their_own():
    inner = f'<slot name="lead">{WAITING}</slot><p>{TEXT[1]}</p><slot></slot><slot name="end"><p>{TEXT[5]}</p></slot>'
    light = f'{as_html(TEXT[2:5])}<p slot="lead">{TEXT[0]}</p><div slot="none">{WAITING}</div>'
    assert read(story(body=shadow(inner, light))).body == BODY


def test_a_slot_may_be_handed_on_to_an_inner_root():
    inner = shadow(f'{as_html(TEXT[:2])}<slot name="rest"></slot>', '<slot slot="rest"></slot>', "x-inner")
    assert read(story(body=shadow(inner, as_html(TEXT[2:])))).body == BODY


def test_a_rule_reaches_into_a_shadow_root_and_a_plain_template_stays_unseen():
    html = story(body=shadow(f'<div class="own">{as_html(TEXT)}</div>') + f"<template>{WAITING}</template>")
    assert read(html).body == BODY and read(html, Rules({"body": (".own",)})).sources["body"] == "rule:.own"


def element(tag, children=None, **props):
    return ["$", tag, None, props | {"children": children}]


def row(key, value):
    return f"{key}:{json.dumps(value, ensure_ascii=False)}\n"


def text_row(key, text):
    return f"{key}:T{len(text.encode()):x},{text}"


def pushed(payload, size=10**9):
    pieces = (json.dumps([1, payload[at : at + size]]).replace("<", "\\u003c") for at in range(0, len(payload), size))
    return ["(self.__next_f=self.__next_f||[]).push([0])", *(f"self.__next_f.push({each})" for each in pieces)]


def app(payload, shown="<div>Loading…</div>", size=10**9):
    scripts = "".join(f"<script>{each}</script>" for each in pushed(payload, size))
    return page(f"<main>{shown}</main>{FOOTER}{scripts}")


OPENING, _, ENDING = TEXT[0].partition("was agreed")
LAYOUT = element("html", element("body", element("$L1", notFound=element("p", "There is no such page. " * 99))))
STORY = [
    element("h1", TITLE),
    element("p", ["By ", element("$L1", "Wren Quill", href="/wren")], className="byline"),
    element("$2", "$L6", fallback=element("p", "Please hold on for a moment. " * 20)),
]
PAYLOAD = (
    '1:I[4707,["static/a.js"],""]\n:HL["/a.css","style"]\n2:"$Sreact.suspense"\n'
    + row(0, {"f": [["", LAYOUT, {"children": ["__PAGE__", "$L5", {}]}]]})
    + row(5, element("article", STORY))
    + text_row("a", as_html(TEXT[3:5]).replace("</p>", "</p>\n"))
    + text_row("b", TEXT[1])
    + row("c", element("i", [TEXT[5]]))
    + row(
        6,
        element(
            "div",
            [
                element(
                    "p", [OPENING, element("$L1", "was agreed", href="https://port.example/"), ENDING, "$undefined"]
                ),
                [element("p", "$b"), False, element("p", TEXT[2])],
                element("div", dangerouslySetInnerHTML={"__html": "$a"}),
                element("p", "$c:props:children:0"),
                element("script", "track();" * 99),
            ],
        ),
    )
)


@pytest.mark.parametrize("size", [10**9, 700, 61])
def test_a_story_in_server_components_is_read_however_its_rows_are_cut(size):
    article = read(html := app(PAYLOAD, size=size))
    assert (article.body, article.authors, article.partial) == (BODY, ["Wren Quill"], False)
    assert article.links == [{"url": "https://port.example/", "text": "was agreed"}]
    assert not is_shell(tree := parse_page(html.encode())) and not awaits_text(tree)


def test_what_the_page_shows_already_is_not_doubled():
    assert read(app(PAYLOAD, f"<h1>{TITLE}</h1><p>{TEXT[0]}</p>")).body == BODY
    assert read(app(PAYLOAD, f"<h1>{TITLE}</h1><div>{'<br><br>'.join(TEXT)}</div>")).body == BODY


@pytest.mark.parametrize(
    "tree",
    [
        element("$L1", "if (seen) { count('a visit to this page.'); } " * 20, id="count"),
        element("$L1", dangerouslySetInnerHTML={"__html": json.dumps({"description": BODY})}),
        element("div", [element("nav", "Home"), *(element("p", each) for each in TEXT[:2])]),
    ],
    ids=["code", "metadata", "a layout"],
)
def test_a_payload_without_the_story_leaves_the_page_a_shell(tree):
    assert is_shell(parse_page(app(row(0, tree)).encode()))


def test_a_short_story_is_not_replaced_by_other_prose_in_the_payload():
    payload = row(0, element("div", [element("p", each) for each in paragraphs("terms", 9)]))
    assert read(app(payload, f"<h1>{TITLE}</h1>{as_html(TEXT[:2])}")).body == "\n\n".join(TEXT[:2])


@pytest.mark.parametrize("props", [{"post": {"title": TITLE, "content": "$a"}}, {"source": "$a"}])
def test_a_text_that_a_client_component_is_handed_is_read(props):
    article = read(app(text_row("a", as_html(TEXT)) + row(0, element("$L1", **props)), size=300))
    assert (article.body, article.sources["body"]) == (BODY, "embedded json")


@given(st.lists(st.text(), max_size=4), st.integers(1, 50))
def test_texts_come_back_as_they_were_written(texts, size):
    payload = "".join(text_row(f"{number + 1:x}", text) for number, text in enumerate(texts))
    payload += row(0, {"texts": [f"${number + 1:x}" for number in range(len(texts))], "price": "$$5"})
    assert flight_in(pushed(payload, size))[0] == {"texts": texts, "price": "$5"}


def test_a_piece_may_be_in_base64_or_on_another_framework_s_array():
    binary = f'self.__next_f.push([3,"{b64encode(row(0, ["ø"]).encode()).decode()}"])'
    assert flight_in([binary]) == flight_in([f"(self.__FLIGHT_DATA||=[]).push({json.dumps(row(0, ['ø']))})"]) == [["ø"]]


@given(st.lists(st.sampled_from([*'01a:T,\n[]{}"$', '"$L1"', '"$1:0:props"', '["$","p",null,{', '"children":', "ff"])))
def test_no_payload_harms_the_page(pieces):
    assert read(app("".join(pieces), f"<h1>{TITLE}</h1><p>{TEXT[0]}</p>")).body == TEXT[0]


def test_rows_that_multiply_or_refer_to_themselves_come_to_an_end():
    payload = "".join(row(f"{n:x}", [f"$L{n + 1:x}", f"$L{n + 1:x}", f"$L{max(n, 1):x}"]) for n in range(60))
    assert read(app(payload)).body in (None, "Loading…")


def test_a_lone_description_in_a_payload_is_no_story():
    props = {"item": {"content": "This timetable lists the crossings to each of the islands. " * 7}}
    assert "timetable" not in (read(app(row(0, element("$L1", **props)))).body or "")
