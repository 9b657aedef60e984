"""A trouble's text says how many stories show it, when it is first told and ever after."""

import random

import pytest

from newsbeat._structs import replace
from newsbeat.health import Observed, find_incidents
from newsbeat.store import RoundSummary

from support.rounds import Desk


def text_of(desk):
    (trouble,) = desk.record.health.troubles
    return trouble.text


@pytest.mark.parametrize("fault", [{"authors": []}, {"title": "The Gazette"}, {"body": "Accept our cookies."}])
def test_the_count_follows_a_break_however_long_it_lasts(fault):
    desk, count = Desk(), 0
    for more in (6, 1, 9, 0, 400, 3):
        desk.round(more, **fault)
        count += more
        assert f" {count:,} stories in a row" in text_of(desk)
    (alert,) = desk.told.values()
    assert " 6 stories in a row" in alert.text


def test_a_sound_story_among_them_is_counted_too():
    chance, desk, faulty = random.Random(2), Desk(), 8
    desk.round(8, authors=[])
    desk.round([{}, {"authors": []}])
    assert text_of(desk) == '"authors" was missing from 9 of the latest 10 stories.'
    for judged in range(11, 300):
        desk.round([{} if (is_sound := chance.random() < 0.05) else {"authors": []}])
        faulty += not is_sound
        assert f"from {faulty + 1} of the latest {judged} stories" in text_of(desk)


def test_the_first_alert_counts_the_misses_before_a_lucky_story():
    desk = Desk()
    desk.round([{"authors": []}] * 11 + [{}] + [{"authors": []}] * 5)
    assert "missing from 16 of the latest 17 stories" in next(iter(desk.told.values())).text


def test_a_trouble_that_an_earlier_release_raised_is_counted_anew():
    desk = Desk()
    desk.round(16, authors=[])
    (trouble,) = (health := desk.record.health).troubles
    old = replace(trouble, text=trouble.text.replace("16", "5"), faulty=0, judged=0)
    desk.record = replace(desk.record, health=replace(health, troubles=(old,)))
    desk.round(1, authors=[])
    assert "17 stories in a row" in text_of(desk)


def test_stories_that_a_re_extraction_mended_no_longer_count():
    desk = Desk()
    desk.round(16, authors=[])
    for article in desk.articles[-16:-10]:
        article.authors = ["Wren"]
    (trouble,) = find_incidents(desk.site, desk.record, desk, again=True).troubles
    assert "10 stories in a row" in trouble.text


def test_story_pages_that_go_on_failing_are_counted_too():
    desk = Desk()

    def refused(links, read=0):
        summary = RoundSummary(started=desk.now, ended=desk.now, listed=20)
        observed = Observed(
            summary=summary,
            failed=[("http_403", "https://example.org/1")] * links,
            setbacks={"http_403": links},
            pages_read=read,
        )
        desk.tell(find_incidents(desk.site, desk.record, desk, observed))
        return " ".join(each.text for each in desk.record.health.troubles)

    refused(2)
    refused(2)
    assert "8 in a row were refused: 403" in refused(4) and "16 in a row were refused: 403" in refused(8)
    assert "its stories. 19 were refused: 403" in refused(3, read=1)
