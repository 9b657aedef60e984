import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import RULE_FIELDS, Picker, Rules, read_page, slim_page
from newsbeat.records import Article, Rule

from support.clock import START

NAMES = ["Wren Okafor", "Ida Lindqvist", "Tomas Reyes", "Mara Quill", "Anil Rao", "Bea Novak"]
TAGS = ["Ferries", "Harbour", "Fares", "Tides", "Unions"]


def paragraph(number, at):
    return (
        f"Part {at} of report {number} says that the harbour trust will test the new ramp before any ferry sails again."
    )


def layout(number, *, authors=1, byline=None, text=None):
    names = " and ".join(f'<a href="/people/{at}" class="x9k2q">{NAMES[number + at]}</a>' for at in range(authors))
    tags = "".join(f'<li><a href="/t/{tag}">{tag}</a>' for tag in TAGS[number : number + 2])
    text = text or "".join(f"<p>{paragraph(number, at)}</p>" for at in range(4))
    teaser = '<div class="tile"><h3>Elsewhere</h3><p class="who"><a href="/people/9" class="x9k2q">{}</a></p></div>'
    return f"""<html lang=en><meta name=author content="{NAMES[number]}"><meta name=viewport content="1 May 2020x">
        <meta property="article:published_time" content="2026-03-0{number + 1}T08:00:00Z">
        <div id="post-{4800 + number}" class="story css-1x9zq"><div class="top">
        <h1>Ferry <em>{number}</em> sails again</h1>
        {byline or f'<p class="who"><span>By</span> {names}</p>' * bool(authors)}
        <p class="when"><b>Published:</b> <span>{number + 1} March 2026</span></p></div>
        <div class="words">{text}</div><ul class="chips"><li>Tags:{tags}</ul></div>
        <div class="tiles">{teaser.format("Otto Brandt")}{teaser.format("Lena Fisk")}</div>"""


def stored(html):
    return slim_page(html.encode(), "https://example.org/a", START, None, Rules())


def picker(field, *pages):
    """The archive has no value for any of them, as where the extractor fails."""
    return Picker(field, [(Article(url=page.url), page) for page in map(stored, pages)], Rules())


def read(rule, field, html):
    article = read_page(stored(html), Rules({field: (rule,)})).article
    return getattr(article, field) if article.sources.get(field, "").startswith("rule:") else None


@pytest.mark.parametrize("others", [[], [layout(1), layout(2, authors=0)]])
@pytest.mark.parametrize(
    ("field", "click", "later"),
    [
        ("title", "sails again", "Ferry 3 sails again"),
        ("title", "0", "Ferry 3 sails again"),
        ("authors", NAMES[0], NAMES[3:5]),
        ("authors", "By", NAMES[3:5]),
        ("published", "1 March 2026", "2026-03-04"),
        ("published", "Published:", "2026-03-04"),
        ("topics", "Harbour", TAGS[3:5]),
        ("body", "Part 2", "\n\n".join(paragraph(3, at) for at in range(4))),
    ],
)
def test_a_click_makes_a_lasting_rule_that_reads_a_later_story(field, click, later, others):
    choice = picker(field, layout(0), *others).pick(click)
    found = read(choice.rule, field, layout(3, authors=2))
    assert (found[:10] if field == "published" else found) == later
    assert choice.value == read(choice.rule, field, layout(0))
    assert not any(mark in choice.rule.css for mark in ("nth-", "post-", "x9k2q", "css-")) and len(choice.rule.css) < 40


def test_a_click_on_one_author_takes_the_others_but_no_teaser_s():
    choice = picker("authors", layout(0, authors=3), layout(1), layout(2, authors=0)).pick(NAMES[1])
    assert (choice.value, choice.elsewhere) == (NAMES[:3], 1), choice


def test_a_date_and_an_editor_in_the_byline_are_left_out():
    byline = '<p class="who">Wren Okafor <span class="desk">Coast</span> <time>1 March</time></p>'
    assert picker("authors", layout(0, byline=byline)).pick("Wren Okafor").value == ["Wren Okafor"]
    byline = '<p class="who">By <a href="/p/1">Wren Okafor</a>, edited by <a href="/p/2">Bea Novak</a></p>'
    assert picker("authors", layout(0, byline=byline)).pick("Wren Okafor").value == ["Wren Okafor"]


def test_a_name_is_cut_out_after_its_label():
    byline = '<p class="who">1 March 2026, 05:33 | Text: Wren Okafor</p>'
    assert picker("authors", layout(0, byline=byline)).pick("Wren Okafor").value == ["Wren Okafor"]


def test_a_kicker_is_left_out_of_the_title():
    html = '<h1><span class="over">Exclusive</span> The ferry sails again</h1>'
    assert picker("title", html).pick("The ferry").value == "The ferry sails again"


def test_the_text_is_taken_from_all_its_sections_less_the_clutter():
    def page(number):
        parts = [
            f'<div class="part"><p>{paragraph(number, at)}</p><p>{paragraph(number, at + 1)}</p></div>' for at in (0, 2)
        ]
        inset = '<figure><img src=a><figcaption>The ramp</figcaption></figure><div class="newsletter">Sign up</div>'
        return layout(number, text=inset.join(parts))

    choice = picker("body", page(0), page(1)).pick("Part 3")
    assert read(choice.rule, "body", page(2)) == "\n\n".join(paragraph(2, at) for at in range(4))


def test_captions_are_left_out_though_only_an_old_story_has_one():
    pictured = layout(1, text=f"<p>{paragraph(1, 0)}</p><figure><figcaption>The ramp</figcaption></figure>")
    assert picker("body", *[layout(0)] * 10, pictured).pick("Part 1").rule.without == "figcaption"


def test_a_text_that_the_extractor_passes_over_can_be_picked():
    aside = "".join(f"<p>{paragraph(7, at)}</p>" for at in range(2))
    choice = picker("body", layout(0) + f'<aside class="real">{aside}</aside>').pick("Part 1 of report 7")
    assert (choice.rule, choice.value) == (Rule("aside.real"), f"{paragraph(7, 0)}\n\n{paragraph(7, 1)}")


def test_wider_narrower_and_unseen_values_are_offered():
    pieces, choices = picker("authors", layout(0), layout(1), layout(2, authors=0)).view(Rule(".top .who"))
    assert [piece.text for piece in pieces if piece.is_marked] == ["By", NAMES[0]]
    by_kind = {kind: [each for each in choices if each.kind == kind] for kind in {each.kind for each in choices}}
    assert by_kind["wider"][0].rule.css == "div.top" and [NAMES[0]] in [each.value for each in by_kind["narrower"]]
    assert {each.value[0] for each in by_kind["alternative"]} == {NAMES[0]}
    assert [(each.rule.css, each.elsewhere) for each in by_kind["metadata"]] == [('meta[name="author"]', 2)]
    assert [each.value for each in picker("published", layout(0)).view(None)[1]] == ["2026-03-01T08:00:00+00:00"]


def test_a_click_on_nothing_or_on_no_date_says_so():
    assert [picker("title", layout(0)).pick(text) for text in (-1, 999, "not there")] == [None] * 3
    assert picker("published", layout(0)).pick("Elsewhere").value is None


def test_a_huge_page_is_cut_with_every_element_closed():
    pieces, _ = picker("title", "<div>" * 400 + "<b>word</b> " * 6000).view(None)
    kinds = [piece.kind for piece in pieces]
    assert (kinds[-1], kinds.count("text")) == ("cut", 5000)
    assert kinds.count("block") == kinds.count("end of block") <= 200


PARTS = [
    *"<p> </p> <div> </div> <h1> </h1> <ol> <li> <table> <td> <br> <b> </b> <svg> <x:y> <a> </a> <noscript>".split(),
    """<span class='a"b 1x \\ [' id='"'>""", "<a href='//[' class=by>", "<time datetime=x>", "<div data-a='\"'>",
    "Wren Okafor", "3 March 2026", "By:", "|", " ", "\u200b", paragraph(0, 0),
]  # fmt: skip


@given(st.lists(st.sampled_from(PARTS), max_size=14).map("".join), st.sampled_from(RULE_FIELDS), st.integers(0, 3))
def test_any_click_in_any_markup_gives_what_its_rule_then_reads(html, field, number):
    page = picker(field, html, html + "<p>More")
    choice = page.pick(number)
    pieces, choices = page.view(choice and choice.rule)
    assert [" ".join(each.text.split()) for each in pieces if each.kind == "text"] == page.texts()
    for each in choices:
        assert each.value == read(each.rule, field, html)


def test_another_story_s_kicker_is_left_out_too():
    head = "<title>The ramp is tested | Gazette</title>"
    other = f'{head}<h1><span class="over">Exclusive</span> The ramp is tested</h1>'
    assert picker("title", "<h1>The ferry sails again</h1>", other).pick(0).rule == Rule("h1", without="span.over")


def test_a_rule_does_not_lean_on_the_name_of_a_person_beside_the_author():
    def page(number, editor="Morag Fennimore"):
        names = f'<span class="z1">{editor}</span> <span class="z2">{NAMES[number]}</span> <span class="z3">4</span>'
        return layout(number, byline=f'<div class="m0">{names}</div>')

    choice = picker("authors", page(0), page(1), page(2)).pick(NAMES[0])
    assert read(choice.rule, "authors", page(3, editor="Otto Brandt")) == [NAMES[3]]
