import re
from datetime import UTC, timedelta
from functools import partial
from itertools import islice

import pytest

from newsbeat._structs import replace
from newsbeat.collect import repair as _repairing
from newsbeat.errors import StoreError
from newsbeat.extraction import Rules
from newsbeat.records import LearntRule, Rule
from newsbeat.service.accepting import accept_incidents
from newsbeat.store import Fingerprint, Incident, MessageKind, Symptom

from support.layouts import Desk, hashed, plain
from support.paper import as_html, paragraphs, words
from support.web import Answer


@pytest.fixture
async def desk(host, one_round, clock):
    desk = Desk(host)

    async def later(stories, layout=None, hours=0.1, **settings):
        clock.seconds += hours * 3600
        desk.layout = layout or desk.layout
        desk.publish(stories)
        return await one_round(desk.url, **{"recheck": (), "rules": Rules(timezone=UTC)} | settings)

    desk.later = later
    await later(16)
    return desk


def wrong_values(desk, store):
    articles = {each.url[-5:]: each for each in store.articles.each()}
    faults = set()
    for facts in desk.stories:
        true = {"title": facts.title, "authors": facts.authors, "topics": [facts.topic], "revision": 1}
        true |= {"published": facts.at.isoformat(), "body": "\n\n".join(facts.lines)}
        article = articles[facts.path[-5:]]
        faults |= {(facts.number, name) for name, value in true.items() if getattr(article, name) != value}
    return faults


def wrong(desk, store):
    """The fields that are wrong on any story."""
    return {name for _, name in wrong_values(desk, store)}


def troubles(store):
    return {each.field: each.unrepaired for each in store.sites.get("daily").health.troubles}


async def test_a_redesign_is_repaired_backfilled_and_reported_once(desk, store):
    assert not (await desk.later(3, hashed)).messages and wrong(desk, store)
    (message,) = (await desk.later(3)).messages
    assert message.kind is MessageKind.REPAIRED and '"authors" is now read by "span.z2"' in message.text
    assert not (await desk.later(12)).messages
    assert not wrong(desk, store) and not troubles(store) and desk.extra_requests <= 15


async def test_a_redesign_that_leaves_a_field_filled_and_wrong_is_repaired(desk, store):
    await desk.later(6, lambda f: plain(f).replace('<div class="byline">', f'<p class="byline">By {f.editor}</p><div>'))
    assert not wrong(desk, store) and [each.field for each in store.sites.get("daily").learnt] == ["authors"]


async def test_a_change_that_breaks_nothing_costs_a_glance_and_says_nothing(desk, store):
    for _ in range(3):
        assert not (await desk.later(6, lambda f: plain(f).replace("<article>", '<article class="new"><hr>'))).messages
    assert desk.extra_requests == 4 and not store.sites.get("daily").learnt


async def test_an_unchanged_site_costs_no_request(desk):
    for _ in range(5):
        assert not (await desk.later(7)).messages
    assert desk.extra_requests == 0


async def test_each_layout_keeps_its_own_rules(desk, store):
    await desk.later(14, hashed)
    await desk.later(8, lambda f: hashed(f).replace("z1", "z9").replace("z2", "z1").replace("z9", "z2"))
    assert not wrong(desk, store) and not troubles(store)
    assert [each.rule.css for each in store.sites.get("daily").learnt if each.field == "authors"] == [
        "span.z2",
        "span.z1",
    ]


async def test_a_field_that_is_gone_keeps_its_alert_and_tries_back_off(desk, store):
    progress = await desk.later(8, partial(hashed, byline=False))
    assert [each.kind for each in progress.messages] == [MessageKind.REPAIRED, MessageKind.ALERT]
    assert "Not repaired: its old values are on none of" in progress.messages[1].text
    tries = []
    for hours in (0.5, 0.6, 3, 1.1, 15):
        before = desk.extra_requests
        assert not (await desk.later(1, hours=hours)).messages
        tries.append(desk.extra_requests - before)
    assert [0 < each <= 15 for each in tries] == [False, True, False, True, False]
    assert wrong(desk, store) == {"authors"} == set(troubles(store))
    await desk.later(1, hashed, hours=2)
    await desk.later(6)
    assert not troubles(store)


async def test_old_stories_that_are_gone_are_a_reason_and_no_repair(desk, store):
    desk.host.pages.update({each.path: Answer(status=503) for each in desk.stories})
    await desk.later(8, hashed)
    assert "none of the older stories" in troubles(store)["authors"] and desk.extra_requests <= 15
    assert not store.sites.get("daily").learnt


async def test_with_repair_off_there_is_only_the_alert(desk, store):
    (message,) = (await desk.later(8, hashed, repair="off")).messages
    assert message.kind is MessageKind.ALERT and desk.extra_requests == 0 and not store.sites.get("daily").learnt
    await desk.later(0)
    assert not wrong(desk, store) and not troubles(store)


async def test_a_backfill_that_was_cut_short_is_finished_without_a_request(desk, store, monkeypatch):
    async def fail(*arguments):
        raise StoreError("the disk is full")

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(_repairing, "reextract", fail)
        await desk.later(8, hashed)
    spent = desk.extra_requests
    assert [each.kind for each in (await desk.later(0)).messages] == [MessageKind.REPAIRED]
    await desk.later(6)
    assert not wrong(desk, store) and desk.extra_requests == spent


async def test_rechecks_in_a_new_layout_make_no_revisions(desk, store):
    await desk.later(0, hashed, hours=2, recheck=(3600,))
    assert desk.extra_requests == 16 and not wrong(desk, store)


def pen_names(facts):
    """Its old stories have lost their authors' names too."""
    return plain(facts).replace(facts.authors[0], ["Ann Other", "Bo Else", "Cy Third"][facts.number % 3])


async def test_an_accepted_reading_is_not_raised_again_and_is_the_measure_of_the_next_layout(desk, store, clock):
    def changed(facts):
        return pen_names(facts).replace("<article>", '<article class="new"><hr>')

    await desk.later(8, changed)
    assert set(troubles(store)) == {"authors"}
    await accept_incidents("daily", "authors", store, clock)
    spent = desk.extra_requests
    assert not (await desk.later(6, hours=30)).messages and desk.extra_requests == spent
    assert not (await desk.later(14, lambda f: changed(f).replace("<hr>", '<br class="newer">'))).messages
    assert desk.extra_requests > spent and not troubles(store)
    await desk.later(
        8, lambda f: changed(f).replace("Other", "Else").replace("Bo Else", "Di Fourth").replace("<hr>", "<p>")
    )
    assert set(troubles(store)) == {"authors"}


async def test_a_field_that_was_accepted_is_not_raised_when_another_is_tried_again(desk, store, clock):
    await desk.later(8, lambda f: re.sub('<div class="date">.*?</div>', "", pen_names(f)))
    assert set(troubles(store)) == {"authors", "published"}
    await accept_incidents("daily", "authors", store, clock)
    spent = desk.extra_requests
    assert not (await desk.later(1, hours=2)).messages
    assert desk.extra_requests > spent and set(troubles(store)) == {"published"}


async def test_a_difference_that_an_earlier_release_raised_ends_at_the_next_try(desk, store):
    assert not (
        await desk.later(8, lambda f: plain(f).replace("Report on", "Réport on").replace("<h1>", "<hr><h1>"))
    ).messages
    record = store.sites.get("daily")
    misread = Incident(
        symptom=Symptom.MISREAD, field="title", since=record.repairs.layout, text="", unrepaired="no rule"
    )
    health, repairs = replace(record.health, troubles=(misread,)), replace(record.repairs, broke=misread.since)
    store.sites.put(replace(record, health=health, repairs=repairs))
    assert [each.kind for each in (await desk.later(1)).messages] == [MessageKind.ALL_CLEAR] and not troubles(store)


@pytest.mark.parametrize("css", ["#comment-341174 cite", "cite.who"])
@pytest.mark.parametrize("repair", ["auto", "off"])
async def test_a_stored_rule_that_reads_comments_is_withdrawn_and_its_values_go(desk, store, clock, css, repair):
    def commented(facts):
        return f'{credited(facts)}<ol class="comments"><li id="comment-341174"><cite class="who">Ann Reader</cite></ol>'

    clock.seconds += 60
    wrong_rule = LearntRule("authors", Rule(css), clock.now(), clock.now(), 4)
    record = store.sites.get("daily")
    store.sites.put(replace(record, learnt=(wrong_rule,), repairs=replace(record.repairs, vetted=True)))
    await desk.later(4, commented, repair="off")
    latest = islice(store.articles.latest("daily"), 4)
    store.articles.update([(replace(each, authors=["Ann Reader"]), Fingerprint()) for each in latest])
    record = store.sites.get("daily")
    store.sites.put(replace(record, repairs=replace(record.repairs, vetted=False)))  # as an earlier release left it
    (message,) = (await desk.later(0, repair=repair)).messages
    assert message.kind is MessageKind.REPAIRED and f'"authors" is no longer read by "{css}"' in message.text
    assert wrong_rule not in store.sites.get("daily").learnt and (repair == "auto" or not desk.extra_requests)
    assert not any("Ann Reader" in each.authors for each in store.articles.each())
    assert repair == "off" or not (wrong(desk, store) or (await desk.later(6)).messages)


def credited(facts):
    return plain(facts).replace('<div class="byline">By ', '<div class="credit">')


def usurped(facts):
    """The editor stands where the authors did."""
    return plain(facts).replace('<div class="byline">By ', f'<div class="byline">By {facts.editor}</div><div id="w">')


def swapped(facts):
    return hashed(facts).replace("z1", "z9").replace("z2", "z1").replace("z9", "z2")


def unnamed(facts):
    """Its rules must go by position, and so match something in other layouts too."""
    return re.sub(' class="[^"]*"', "", hashed(facts)).replace("<body><div", "<body><article")


def month_first(facts):
    return hashed(facts).replace(f"{facts.at:%d/%m/%y}", f"{facts.at:%m/%d/%y}")


def split(one, other):
    return lambda facts: (one, other)[facts.number * 7 % 11 % 2](facts)


# Each step is a round: its number of new stories, and the layout in which all are served.
HISTORIES = {
    "back": [(8, hashed), (3, plain), (6, plain)],
    "back from a new byline": [(8, credited), (2, plain), (8, plain)],
    "to and fro": [(3, credited), (3, plain), (6, credited), (2, plain), (2, credited), (6, plain), (6, credited)],
    "back from a third": [(8, hashed), (8, unnamed), (2, plain), (2, hashed), (6, plain), (2, unnamed)],
    "back and forth": [(8, hashed), (8, swapped), (3, hashed), (3, plain), (3, swapped), (6, hashed)],
    "a short trial first": [(2, usurped), (7, plain), (8, usurped)],
    "a trial on half the stories first": [(8, split(plain, credited)), (8, credited), (5, credited)],
    "a trial on half the stories later": [(8, hashed), (12, split(plain, hashed)), (6, plain)],
    "a trial that never ends": [(24, plain), *[(6, split(plain, credited))] * 4],
    "a trial of a misleading layout": [(12, split(plain, usurped)), (8, usurped), (5, usurped)],
    "a harmless change just before": [(3, lambda f: plain(f).replace("<h1>", "<hr><h1>")), (8, unnamed)],
}
# Some stories came in a layout that was gone before it could be learnt.
FLEETING = {
    "two in quick succession": [(3, credited), (8, hashed)],
    "two alike in quick succession": [(3, hashed), (8, swapped)],
    "back from one that was misread": [(4, usurped), (8, plain), (6, plain)],
    "back from one that was long misread": [(30, usurped, "off"), (8, plain), (6, plain)],
}
TANGLED = {
    "old markup with new dates": [(6, hashed), (6, unnamed), (8, usurped), (6, month_first)],
    "back, then two at once": [(8, hashed), (2, plain), (8, split(unnamed, swapped))],
    "several at once": [
        (8, split(hashed, month_first)),
        (6, split(hashed, unnamed)),
        (2, month_first),
        (10, split(credited, swapped)),
        (2, unnamed),
    ],
}


async def live_through(history, desk, store):
    """No round may spoil a value that was right."""
    for count, layout, *repair in history:
        known, before, spent = len(desk.stories), wrong_values(desk, store), desk.extra_requests
        await desk.later(count, layout, hours=2, repair=repair[0] if repair else "auto")
        assert {each for each in wrong_values(desk, store) if each[0] < known} <= before
        assert desk.extra_requests - spent <= 15


@pytest.mark.parametrize("history", HISTORIES.values(), ids=HISTORIES)
async def test_every_story_is_read_by_the_rules_of_its_own_layout(desk, store, history):
    await live_through(history, desk, store)
    assert not wrong_values(desk, store) and not troubles(store)


@pytest.mark.parametrize("history", TANGLED.values(), ids=TANGLED)
async def test_where_not_all_can_be_repaired_nothing_is_spoilt(desk, store, history):
    await live_through(history, desk, store)


@pytest.mark.parametrize("history", FLEETING.values(), ids=FLEETING)
async def test_a_fleeting_layout_teaches_nothing_and_takes_no_other_layouts_rules(desk, store, history):
    await live_through(history, desk, store)
    fleeting = {each.path[-5:]: each.number for each in desk.stories[16 : 16 + history[0][0]]}
    assert {number for number, _ in wrong_values(desk, store)} <= set(fleeting.values()) and not troubles(store)
    sources = [each.sources.get("authors", "") for each in store.articles.each() if each.url[-5:] in fleeting]
    assert not any(each.startswith("learnt") for each in sources)


async def test_a_byline_in_another_place_outlives_the_rule_for_the_usual_one(desk, store):
    await desk.later(8, lambda facts: (plain if facts.number == 20 else credited)(facts).replace("<h1>", "<hr><h1>"))
    assert [each.field for each in store.sites.get("daily").learnt] == ["authors"] and not wrong(desk, store)


async def test_a_date_is_not_read_from_an_element_that_holds_the_story(desk, store):
    await desk.later(8, lambda facts: hashed(facts).replace('<span class="z3">', "<span>"))
    (lesson,) = (each for each in store.sites.get("daily").learnt if each.field == "published")
    assert "span" in lesson.rule.css or "m0" in lesson.rule.css


async def test_a_story_without_a_byline_does_not_get_the_name_that_stands_nearby(desk, store):
    def layout(facts):
        html = usurped(facts).replace('class="text"', 'class="copy"').replace("article", "main")
        return re.sub('<div id="w">.*?</div>', "", html) if facts.number == 22 else html

    await desk.later(8, layout)
    assert [each.authors for each in store.articles.each() if each.url.endswith("55522")] == [[]]


async def test_a_notice_on_old_stories_is_not_taken_for_the_new_layout(desk, store):
    notice = '<small class="aged"><b>Archive</b></small><hr>'
    await desk.later(
        8, lambda facts: credited(facts).replace("</article>", notice * (facts.number < 16) + "</article>")
    )
    await desk.later(6)
    assert not wrong(desk, store) and not troubles(store)


def stated(facts, later=0, more=""):
    """With the time in its metadata."""
    at = facts.at + timedelta(minutes=later)
    html = plain(facts).replace(as_html(facts.lines[:2]), as_html(facts.lines[:2]) + more)
    return html.replace("<title>", f'<meta property="article:published_time" content="{at.isoformat()}"><title>')


async def test_what_the_publisher_changed_in_old_stories_is_not_undone_by_a_rule(desk, store):
    def enriched(facts):
        heading, (one, other, said) = words(facts.number + 500, 4), paragraphs(facts.number + 500, 3)
        more = f"<h2>{heading}</h2><ul><li>{one}<li>{other}</ul><blockquote>{said}</blockquote>"
        return stated(facts, 17, more).replace("<article>", '<article class="new"><hr>')

    await desk.later(40, stated)
    for _ in range(3):
        assert not (await desk.later(6, enriched)).messages
    assert desk.extra_requests > 4 and not store.sites.get("daily").learnt
