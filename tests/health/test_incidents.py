import random
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsbeat._structs import replace
from newsbeat.extraction import Rules
from newsbeat.health import find_incidents, state_of
from newsbeat.store import Incident, Symptom

from support.clock import START
from support.rounds import Desk

PHOTO = {"body": "A caption.", "authors": []}


@pytest.mark.parametrize("after", [1, 2, 5, 12])
def test_a_field_that_was_always_filled_alarms_after_exactly_so_many_misses(after):
    desk = Desk(alert_after=after)
    first = desk.now + timedelta(minutes=10)
    assert not any(desk.round(1, authors=[]) for _ in range(after - 1))
    assert desk.round(1, authors=[]) == [(Symptom.MISSING, "authors")]
    assert desk.record.health.troubles[0].since == first
    (alert,) = desk.told.values()
    assert all(part in alert.text for part in ("daily", "authors", desk.articles[-1].url, "newsbeat show"))


def test_a_large_and_long_break_makes_one_alert_and_one_all_clear():
    desk = Desk()
    assert len(desk.round(300, authors=[], topics=[])) == 2
    for _ in range(30):
        assert len(desk.round(100, authors=[], topics=[], published=None)) == 3
    assert desk.round(1) and desk.round(4, authors=[], topics=[], published=None)
    assert not desk.round(6)
    assert desk.kinds == ["alert", "all_clear"]


def test_a_second_break_is_noticed_as_soon_as_the_first():
    desk = Desk()
    assert desk.round(20, authors=[]) and not desk.round(6)
    assert not desk.round(4, authors=[]) and desk.round(1, authors=[])


def test_a_break_days_after_one_that_was_never_mended_is_told():
    desk = Desk()
    desk.round(6, topics=[])
    desk.round(6, minutes=3 * 1440, topics=[], title=None)
    assert desk.kinds == ["alert", "alert"]


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7, 0.85])
def test_a_field_that_is_often_absent_alarms_on_a_break_and_not_by_chance(share):
    chance, desk = random.Random(share), Desk(past=0)

    def mixed(number):
        return [{} if chance.random() < share else {"authors": []} for _ in range(number)]

    desk.round(mixed(25))
    assert not any(desk.round(mixed(3)) for _ in range(1500))
    if share >= 0.5:
        assert desk.round(50, authors=[])
        assert not [desk.round(mixed(3)) for _ in range(25)][-1]
        assert desk.kinds == ["alert", "all_clear"]


def test_a_short_and_patchy_past_takes_a_longer_run():
    desk = Desk(past=0)
    desk.round([{}, {"authors": []}, {}] * 3)
    assert not desk.round(16, authors=[]) and desk.round(10, authors=[])


def test_lucky_stories_do_not_make_an_alert_flap():
    chance, desk = random.Random(1), Desk()
    desk.round(8, authors=[])
    for _ in range(1000):
        desk.round([{} if chance.random() < 0.1 else {"authors": []}])
    assert desk.kinds == ["alert"]


@settings(max_examples=40)
@given(
    st.lists(
        st.sampled_from([{"authors": []}, PHOTO, {"paywalled": True}, {"paywalled": True, "authors": []}]), max_size=12
    )
)
def test_paywalled_stories_and_photo_pages_neither_count_nor_reset(stories):
    desk = Desk()
    incidents = [each for story in stories for each in desk.round([story])]
    if stories.count(PHOTO) < 5:
        assert bool(incidents) == (stories.count({"authors": []}) >= 5)


def test_a_run_of_galleries_is_no_alarm():
    assert not Desk().round(9, url="https://example.org/photos/7", **PHOTO)


def test_a_field_that_the_site_never_had_is_no_alarm_and_costs_no_reading():
    desk = Desk(past=0)
    assert not any(desk.round(20, authors=[]) for _ in range(10))
    desk.read = 0
    assert not desk.round(0) and desk.read == 0
    assert not desk.round(1, authors=[]) and desk.read < 10


def test_an_operators_rule_is_watched_from_the_start_even_if_a_fallback_fills_the_field():
    desk = Desk(past=0, rules=Rules({"authors": (".by",)}))
    assert desk.round(5) == [(Symptom.MISSING, "authors")]
    for article in desk.articles:
        article.sources = {"authors": "rule:.by"}
    assert not desk.tell(find_incidents(desk.site, desk.record, desk, again=True))


def test_a_new_rule_is_not_blamed_for_stories_that_it_never_read():
    desk = Desk(past=0)
    desk.round(25, rules="older")
    desk.site = replace(desk.site, rules=Rules({"authors": (".by",)}))
    assert not desk.round(1, sources={"authors": "rule:.by"})


@pytest.mark.parametrize(
    ("field", "value", "stories", "symptom"),
    [
        ("title", "The Daily", 5, Symptom.CONSTANT),
        ("body", "We use cookies. " * 100, 5, Symptom.CONSTANT),
        ("published", "2020-01-01T10:30:00+00:00", 5, Symptom.CONSTANT),
        ("authors", ["Subscribe"], 10, Symptom.CONSTANT),
        ("topics", ["Home"], 10, Symptom.CONSTANT),
        ("body", None, 5, Symptom.MISSING),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_wrong_value_is_noticed_and_so_is_its_end(field, value, stories, symptom):
    desk = Desk()
    assert not desk.round(stories - 1, **{field: value})
    assert desk.round(1, **{field: value}) == [(symptom, field)]
    assert desk.round(1) and not desk.round(4)


def test_bodies_a_tenth_as_long_are_noticed():
    desk = Desk()
    for n in range(200):
        assert desk.round(1, body=f"{n} " + "word " * 50) == [(Symptom.SHORT, "body")] * (n >= 4)
    assert not desk.round(4)


def test_a_date_that_is_the_moment_of_the_fetch_is_noticed():
    desk = Desk()
    for _ in range(5):
        incidents = desk.round(1, minutes=7.1, published=(desk.now + timedelta(minutes=7.1)).isoformat())
    assert incidents == [(Symptom.CONSTANT, "published")]


def test_many_stories_on_one_day_are_fine_until_the_day_stands_still():
    desk = Desk(past=0)
    for _ in range(40):
        assert not desk.round(9, minutes=360, published=desk.now.date().isoformat())
    day = desk.now.date().isoformat()
    assert [desk.round(9, minutes=1440, published=day) for _ in range(4)][-1] == [(Symptom.CONSTANT, "published")]


def test_one_author_on_every_story_is_fine_where_it_always_was():
    desk = Desk(past=0)
    assert not any(desk.round(20, authors=["Staff"]) for _ in range(10))


@pytest.mark.parametrize(("weekends", "days"), [(True, 1), (False, 9)])
def test_nights_and_weekends_are_no_silence_and_a_far_longer_wait_is(weekends, days):
    desk = Desk()
    for _ in range(24 * 30):
        open_now = (weekends or desk.now.weekday() < 5) and (weekends or 8 <= desk.now.hour < 18)
        assert not desk.round(int(open_now), minutes=60)
    for _ in range(24 * days):
        desk.round(0, minutes=60)
    assert state_of(desk.record.health.troubles) == "silent"
    assert not desk.round(1) and desk.kinds == ["alert", "all_clear"]


def test_what_the_repair_notes_is_kept_and_a_repair_stands_in_for_the_all_clear():
    desk = Desk()
    desk.round(5, authors=[])
    health = desk.record.health
    misread = Incident(symptom=Symptom.MISREAD, field="title", since=START, text="other titles.")
    desk.tell(replace(health, troubles=(replace(health.troubles[0], unrepaired="No rule was proved."), misread)))
    desk.round(5, authors=[])
    assert {each.unrepaired for each in desk.record.health.troubles} == {None, "No rule was proved."}
    desk.tell(replace(desk.record.health, troubles=()), "repaired its authors.")
    assert desk.kinds == ["alert", "repaired"]


def test_a_kill_before_the_record_is_saved_queues_nothing_twice():
    desk = Desk()
    saved = desk.record
    desk.round(5, authors=[])
    desk.record = saved
    assert desk.round(2, authors=[]) and desk.kinds == ["alert"]


def test_a_site_that_gives_only_the_dates_of_updates_may_lose_them():
    desk, updated = Desk(past=0), {"sources": {"published": "modified"}}
    assert desk.round(25, **updated) == desk.round(10, **updated) == []
    assert desk.round(5, published=None) == desk.round(2, **updated) == [(Symptom.MISSING, "published")]
    assert desk.round(1, **updated) == desk.round(10, **updated) == []
