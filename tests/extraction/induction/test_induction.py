from datetime import UTC, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, Verdict, read_page
from newsbeat.extraction.dates._formats import formats_showing, read_format
from newsbeat.extraction.dates._moment import Conventions
from newsbeat.records import LearntRule, Rule

from support.clock import START
from support.layouts import Facts, plain
from support.proofs import LATER, RULES, around, finding, stored

HOUR = timedelta(hours=1)


LAYOUTS = {
    ("authors", "beside a decoy"): around(
        lambda f: f"<div><i class=z1>{f.editor}</i> <i class=z2>{f.byline}</i></div>"
    ),
    ("authors", "with no class"): around(
        lambda f: f"<dl><dt>Desk</dt><dd>{f.editor}</dd><dt>Pen</dt><dd>{f.byline}</dd></dl>"
    ),
    ("authors", "in a line"): around(lambda f: f"<div class=m>Desk: {f.editor} | Pen: {f.byline} | {f.topic}</div>"),
    ("authors", "in an attribute"): around(lambda f: f'<div data-pen="{f.byline}">{f.editor}</div>'),
    ("topics", "beside a menu"): around(lambda f: f"<ul><li>Ports<li>Arts<li>Farms</ul><div class=k>{f.topic}</div>"),
    ("published", "in another order"): around(lambda f: f"<div class=d>{f.at:%y/%d/%m %H:%M}</div>"),
    ("published", "run together"): around(lambda f: f"<div class=d>{f.at:%d%m%Y-%H%M}</div>"),
    ("published", "in an attribute"): around(lambda f: f'<div data-t="{f.at.timestamp():.0f}">earlier</div>'),
    ("published", "after today's"): around(lambda f: f"<div>4 March 2026 13:00</div><div>{f.at:%d %B %Y %H:%M}</div>"),
    ("published", "after an update that is later on other stories"): around(
        lambda f: (
            f"<div><i class=s><b>Updated:</b> <i class=s>{f.at + timedelta(days=f.number // 40):%y/%d/%m %H:%M}</i></i>"
            f" <i class=s><i class=s>{f.at:%y/%d/%m %H:%M}</i></i></div>"
        )
    ),
    ("published", "in one line with an update"): around(
        lambda f: (
            f"<p class=m>{f'Updated: {f.at + HOUR:%H:%M, %y/%m/%d} | ' * (f.number % 2)}{f.at:%H:%M, %y/%m/%d}</p>"
        )
    ),
    ("published", "before an update that only later stories have"): around(
        lambda f: (
            f"<p class=m>{f.at:%H:%M, %y/%m/%d}{f' | Updated: {f.at + HOUR:%H:%M, %y/%m/%d}' * (f.number > 39)}</p>"
        )
    ),
    ("title", "after a kicker"): lambda f: f"<h1><b class=k>{f.topic}</b> {f.title}</h1><div>{f.text}</div>",
    ("body", "among notices"): lambda f: (
        f"<h1>{f.title}</h1><div class=w>{f.text}<p class=n>{Facts(f.number + 99).lines[0]}</p></div>"
    ),
}


@pytest.mark.parametrize(("field", "name"), LAYOUTS)
def test_a_rule_is_learnt_that_holds_for_later_stories(field, name):
    found = finding(field, layout := LAYOUTS[field, name])
    assert found.verdict is Verdict.REPAIRED and found.proved_on >= 2
    rules = Rules(timezone=UTC, learnt=(LearntRule(field, found.rule, LATER),))
    for facts in map(Facts, range(40, 55)):
        before, after = (
            read_page(stored(facts, each, rules, at), rules) for each, at in ((plain, START), (layout, LATER))
        )
        assert getattr(after.article, field) == getattr(before.article, field)
        assert not before.article.sources.get(field, "").startswith("learnt")


NO_RULE = {
    ("authors", "removed"): around(lambda f: f"<div class=z1>{f.editor}</div>"),
    ("published", "only the update is left"): around(lambda f: f"<div class=u>Updated {f.at:%d %B %Y %H:%M}</div>"),
    ("published", "only the update is left, after a number"): around(
        lambda f: f"<div class=u>4 min read | Updated {f.at:%d %B %Y %H:%M}</div>"
    ),
    ("topics", "only a menu is left"): around(lambda f: "<ul><li>Ports<li>Arts<li>Farms</ul>"),
    ("authors", "right only where it was induced"): around(
        lambda f: f"<i class=a>{f.byline}</i>" if f.number < 7 else f"<i class=a>{f.editor}</i> <b>{f.byline}</b>"
    ),
}


@pytest.mark.parametrize(("field", "name"), NO_RULE)
def test_no_rule_is_adopted_without_proof(field, name):
    found = finding(field, NO_RULE[field, name])
    assert found.verdict in (Verdict.BROKEN, Verdict.UNPROVED) and found.why and found.example


def test_a_menu_item_is_not_taken_for_the_one_topic_that_all_known_stories_have():
    stories = [Facts(3 * number) for number in range(11)]
    found = finding("topics", NO_RULE["topics", "only a menu is left"], stories=stories)
    assert found.verdict is not Verdict.REPAIRED


def test_a_dead_rule_is_retired_where_the_metadata_gives_the_value():
    layout = around(lambda f: f'<script type="application/ld+json">{f.linked_data}</script>')
    found = finding("authors", layout, Rules({"authors": (".name",)}, UTC))
    assert (found.verdict, found.rule) == (Verdict.REPAIRED, None)


def test_an_operator_s_rule_that_matches_a_decoy_is_not_overruled():
    layout = around(lambda f: f"<i class=name>{f.editor}</i> <i class=z2>{f.byline}</i>")
    found = finding("authors", layout, Rules({"authors": (".name",)}, UTC))
    assert (found.verdict, found.rule.css) == (Verdict.BROKEN, "i.z2")


@given(
    st.datetimes(START.replace(year=2001, tzinfo=None), START.replace(tzinfo=None)),
    st.sampled_from(["%d.%m.%y %H:%M", "%Y%m%d%H%M", "%m~%d~%Y at %I:%M %p", "%Hh%M, %d %B %Y", "%y_%m_%d %H.%M"]),
)
def test_the_format_of_a_known_date_is_found_and_reads_it(moment, form):
    moment, text = moment.replace(second=0, microsecond=0), f"Filed {moment:{form}} by us"
    formats = formats_showing(moment, text, Conventions())
    assert moment in [read.value for each in formats if (read := read_format(text, each, Conventions()))]


@pytest.mark.parametrize("other", ["<i>Editor: {0.editor}</i>", "<i>{0.at:%a, %b %d, %Y}</i>"])
def test_a_rule_for_authors_does_not_take_what_comes_next_where_a_story_has_none(other):
    def byline(facts):
        return f"<b class=z2>{facts.byline}</b> | " * (facts.number < 22)

    layout = around(lambda f: f"<div class=m>{byline(f)}{other.format(f)}</div>")
    found = finding("authors", layout, Rules({"authors": (".name",)}, UTC))
    assert (found.verdict, found.rule.css) == (Verdict.REPAIRED, "b.z2")


@pytest.mark.parametrize(
    ("field", "rule", "markup", "value"),
    [
        ("authors", Rule("p.m", match=r"^(.+?)\s*\|"), "<p class=m>Editor: Osk Tarn | Ports</p>", []),
        ("authors", Rule("p.m", match=r"^(.+?)\s*\|"), "<p class=m>Desk: Night | Ports</p>", []),
        (
            "topics",
            Rule("ul", match=r"\d\s*(.+)"),
            f"<ul><li>1 Ports</ul><ul><li>2 {Facts(9).lines[0]}</ul>",
            ["Ports"],
        ),
        ("authors", Rule("p.m", match=r".*·\s*(.+)"), "<p class=m>Ports · November 24, 2026, 16:51</p>", []),
        ("topics", Rule("p.m", without="a"), "<p class=m><a href=/>Home</a> › <b>Ports</b></p>", ["Ports"]),
        ("topics", Rule("h1, p.m", match="^([^·]+)"), "<p class=m>Ports · By Wren Quill</p>", ["Ports"]),
        (
            "published",
            Rule("ul", format="DMY"),
            "<ul><li>4 min read<li>Updated: 3/3/26 06:06<li>3/3/26 03:33</ul>",
            "2026-03-03T03:33:00",
        ),
        *(
            (
                "published",
                Rule("dl"),
                f"<dl><dd>{'Quay ' * words}<dt>Updated<dd>2026-03-03 06:06<dt>Published<dd>2026-03-03<dd>03:33</dl>",
                "2026-03-03T03:33:00",
            )
            for words in (1, 50, 52, 54, 200)
        ),
        ("body", Rule("body"), "", "\n\n".join(Facts(1).lines)),
    ],
)
def test_a_learnt_rule_gives_no_nonsense_on_a_page_that_is_unlike_those_of_its_proof(field, rule, markup, value):
    rules = Rules(learnt=(LearntRule(field, rule, START),))
    page = stored(Facts(1), lambda f: f"<h1>{f.title}</h1>{markup}<div>{f.text}</div>", rules, LATER)
    assert getattr(read_page(page, rules).article, field) == value


def test_a_learnt_text_does_not_open_with_a_headline_that_only_a_learnt_rule_finds():
    rules = Rules(learnt=(LearntRule("title", Rule("div.t"), START), LearntRule("body", Rule("div.w"), START)))
    page = stored(
        Facts(1), lambda f: f"<div class=w><div class=t>{f.title}</div><div>{f.text}</div></div>", rules, LATER
    )
    article = read_page(page, rules).article
    assert (article.title, article.body) == (Facts(1).title, "\n\n".join(Facts(1).lines))


def test_a_kicker_that_was_taken_for_a_part_of_the_title_is_not_put_back():
    def old(facts):
        return f"<h1><b>{facts.topic}</b> {facts.title}</h1><div>{facts.text}</div>"

    found = finding("title", lambda f: f"<title>{f.title}</title>{old(f).replace('h1', 'p')}", before=old)
    assert (found.rule, found.example) == (None, None)


def test_no_format_takes_the_century_for_the_hour():
    formats = formats_showing(START.replace(hour=20, minute=43), f"20:43 / {START:%d %B %Y}", Conventions())
    assert formats and all("%Y" in each for each in formats)


def test_a_time_with_no_zone_must_be_as_far_from_the_known_one_on_every_story():
    def shifted(hours):
        layout = around(lambda f: f'<div data-w="{f.at + hours(f.number) * HOUR:%Y-%m-%d %H:%M}">earlier</div>')
        return finding("published", layout, Rules(), before=stated).rule

    def stated(facts):
        return f'<meta property="article:published_time" content="{facts.at.isoformat()}">{plain(facts)}'

    assert shifted(lambda number: 3) == Rule("div[data-w]", attribute="data-w")
    assert shifted(lambda number: number % 5) is None


def test_a_time_that_may_be_local_is_not_taken_for_utc():
    def stated(facts):
        return f'<meta property="article:published_time" content="{facts.at.isoformat()}">{plain(facts)}'

    layout = around(lambda f: f'<div data-w="{f.at:%Y-%m-%d %H:%M}">earlier</div>')
    assert finding("published", layout, Rules(), before=stated).rule == Rule("div[data-w]", attribute="data-w")


def test_a_time_that_is_read_now_is_not_dropped_because_the_known_one_was_wrong():
    def clock(facts):
        return f"<h1>{facts.title}</h1><p>{facts.at:%d %B %Y} 23:59</p><div>{facts.text}</div>"

    layout = around(lambda f: f'<meta property="article:published_time" content="{f.at.isoformat()}">')
    assert finding("published", layout, before=clock).rule is None


def test_titles_that_were_all_the_masthead_are_no_measure():
    found = finding("title", plain, before=lambda f: f"<h1>The Isles Gazette</h1><div>{f.text}</div>")
    assert found.verdict is Verdict.SOUND


def test_teasers_that_take_turns_inside_an_unchanged_text_call_for_no_rule():
    def with_teaser(turn):
        def layout(f):
            teaser = f"<p><b>Worth your while too:</b> <a href=/x>{Facts(f.number + turn).lines[0][:60]}</a>.</p>"
            return plain(f).replace(f.text, f.text.replace("</p>", f"</p>{teaser}", 1))

        return layout

    assert "Worth your while" in read_page(stored(Facts(1), with_teaser(50)), RULES).article.body
    assert finding("body", with_teaser(70), before=with_teaser(50)).verdict is Verdict.SOUND
