from datetime import UTC
from functools import partial

import pytest

from newsbeat.collect import _repairing
from newsbeat.errors import StoreError
from newsbeat.extraction import Rules
from newsbeat.store import MessageKind

from support.layouts import Desk, hashed, plain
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


def wrong(desk, store):
    """The fields that are wrong on any story."""
    articles = {each.url[-5:]: each for each in store.articles.each()}
    faults = set()
    for facts in desk.stories:
        true = {"title": facts.title, "authors": facts.authors, "topics": [facts.topic], "revision": 1}
        true |= {"published": facts.at.isoformat(), "body": "\n\n".join(facts.lines)}
        faults |= {name for name, value in true.items() if getattr(articles[facts.path[-5:]], name) != value}
    return faults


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
    assert "only 0 of the older stories" in troubles(store)["authors"] and desk.extra_requests <= 15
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
