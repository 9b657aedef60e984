import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, Verdict, is_tied, read_page
from newsbeat.records import LearntRule, Rule

from support.clock import START
from support.layouts import Facts, plain
from support.proofs import LATER, around, finding, stored

THREADS = [
    '<div id="comments"><ol><li class="q">{}</li></ol></div>',
    '<ul><li id="comment-340715">{}</li></ul>',
    '<div itemscope itemtype="https://schema.org/Comment">{}</div>',
    '<section class="kommentare"><div>{}</div></section>',
]


def answered(thread, layout):
    """The author answers the readers, at once."""
    return lambda f: (
        layout(f) + thread.format(f"<cite>{f.byline}</cite> <i class=w>{f.at:%y/%d/%m %H:%M}</i><p>Thanks.</p>")
    )


@pytest.mark.parametrize(
    "rule",
    [
        Rule("#comment-341174 cite"),
        Rule("#div-comment-7"),
        Rule("#c48211 > b"),
        Rule("article.post-482 h1"),
        Rule("body.postid-48 .name"),
        Rule("div.teaser-48211"),
        Rule('p[data-block-id="_2o677p8n5"]'),
        Rule('div[data-day="2026-03-04"]'),
        Rule('div[data-share="Ferry fares rise"]'),
        Rule("div.u-3f9a1c07-77b2-4c1e-9d0a-5e6f7a8b9c0d"),
        Rule("div.text", without="#attachment_4821"),
        Rule("a.tag", plus="ol.commentlist a"),
        Rule("div.comment-author cite"),
    ],
)
def test_a_rule_that_names_one_story_or_the_comments_is_tied(rule):
    assert is_tied(rule)


@pytest.mark.parametrize(
    "css",
    ["span.z5b2", "div.col-md-12 h1", "div.css-1234567", "p.jsx-2849301756", "div.text-gray-500", "#ctl00_Main",
     "div.post-style-2", "article.comment h1", "body.comments-open .name", "a.comments + span", "div.grid-3 > p",
     'h1[data-testid="heading-1"]', "div.Article_body__3f9a1", "li:nth-child(12)", 'div[class~="max-w-1200"]'],
)  # fmt: skip
def test_the_names_of_a_layout_tie_no_rule(css):
    assert not is_tied(Rule(css, without="#comments"))


@given(
    st.sampled_from(["#post-{}", "#a{}", ".story_{}", "#li-comment-{}", '[data-id="{}"]']), st.integers(1000, 10**12)
)
def test_any_story_s_number_ties_a_rule(step, number):
    assert is_tied(Rule(f"main {step.format(number)} > span"))


@pytest.mark.parametrize("field", ["authors", "published"])
@pytest.mark.parametrize("thread", THREADS)
def test_nothing_is_learnt_from_a_comment(thread, field):
    found = finding(field, answered(thread, around(lambda f: "")))
    assert found.rule is None and found.example


def test_the_author_is_not_learnt_from_a_picture_s_credit():
    layout = around(
        lambda f: f"<div class=p><figure><img><figcaption>{f.byline} at the pier</figcaption></figure></div>"
    )
    assert finding("authors", layout).rule is None


@pytest.mark.parametrize("thread", THREADS)
def test_the_byline_is_learnt_beside_a_comment_that_is_marked_up_alike(thread):
    layout = answered(thread, around(lambda f: f"<div class=m><i>{f.editor}</i> <cite>{f.byline}</cite></div>"))
    assert finding("authors", layout).rule.css.startswith("div.m")


@pytest.mark.parametrize(
    "names",
    ['id="post-48211"', 'class="category-ports"', 'data-section="Ports"', 'class="part-fe0c124" data-id="fe0c124"'],
)
def test_a_name_that_the_known_stories_happen_to_share_is_not_used(names):
    layout = around(lambda f: f"<div><i>{f.editor}</i></div><div {names}><i>{f.byline}</i></div>")
    found = finding("authors", layout, stories=[Facts(3 * number) for number in range(11)])
    assert found.verdict is Verdict.REPAIRED and names.split('"')[1] not in found.rule.css


def test_a_link_s_words_are_no_label_to_find_a_topic_by():
    layout = around(lambda f: f"<div><a href=/>Isles</a> <a href=/x>Harbour</a> <a href=/y>{f.topic}</a></div>")
    found = finding("topics", layout)
    assert found.verdict is Verdict.REPAIRED and "Harbour" not in found.rule.css


def test_a_body_rule_does_not_list_the_ids_of_paragraphs():
    def layout(f):
        lines = "".join(f'<p data-key="k{at}x">{line}</p>' for at, line in enumerate(f.lines))
        return (
            f'<h1>{f.title}</h1><div class=w>{lines}<p id="block-1-5" class=n>{Facts(f.number + 99).lines[0]}</p></div>'
        )

    assert finding("body", layout).rule == Rule("div.w", without="p.n, figcaption, aside")


def test_a_stored_rule_that_is_tied_neither_reads_nor_keeps_the_comments():
    rules = Rules(learnt=(LearntRule("authors", Rule("#comment-7 cite"), START),))
    page = stored(
        Facts(1), lambda f: f'{plain(f)}<ol class="comments"><li id="comment-7"><cite>Ann Reader</ol>', rules, LATER
    )
    assert read_page(page, rules).article.authors == Facts(1).authors and b"Reader" not in page.html


@pytest.mark.parametrize("thread", THREADS)
def test_a_learnt_rule_passes_over_the_comments_of_a_later_story(thread):
    rules = Rules(learnt=(LearntRule("authors", Rule("cite"), START),))
    layout = around(lambda f: f"<cite>{f.byline}</cite>")
    page = stored(Facts(1), lambda f: layout(f) + thread.format("<cite>Ann Reader</cite>"), rules, LATER)
    assert read_page(page, rules).article.authors == Facts(1).authors
