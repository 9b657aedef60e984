import random
from datetime import timedelta

import pytest

from newsbeat._structs import replace
from newsbeat.extraction import Rules
from newsbeat.health import Observed, describe, find_incidents, shown_incidents, with_accepted, with_gaps
from newsbeat.health.links._completeness import Outcome
from newsbeat.store import Gap, Health, Incident, MessageKind, RoundSummary, Symptom

from support.clock import START
from support.rounds import Desk

BREAKS = {
    (Symptom.MISSING, "authors"): {"authors": []},
    (Symptom.MISSING, "published"): {"published": None},
    (Symptom.CONSTANT, "authors"): {"authors": ["The Desk"]},
    (Symptom.CONSTANT, "title"): {"title": "Daily"},
}


def accept(desk):
    health = desk.record.health
    desk.record = replace(desk.record, health=with_accepted(health, shown_incidents(health), desk.now))


def look_again(desk):
    return desk.tell(find_incidents(desk.site, desk.record, desk, again=True))


def bodies(size, count):
    return [{"body": f"{random.random():.6f} ".ljust(size, "x")} for _ in range(count)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", BREAKS)
def test_an_accepted_incident_stays_ended_and_sends_nothing(kind, seed):
    desk, pick = Desk(), random.Random(seed)
    assert desk.round(12, **BREAKS[kind]) == [kind]
    accept(desk)
    for _ in range(30):
        assert not (desk.round(pick.randrange(15), **BREAKS[kind]) if pick.random() < 0.7 else look_again(desk))
    assert not desk.round(10) and not desk.record.health.accepted and desk.kinds == [MessageKind.ALERT]


@pytest.mark.parametrize("kind", BREAKS)
def test_the_same_break_is_raised_again_after_a_recovery(kind):
    desk = Desk()
    desk.round(12, **BREAKS[kind])
    accept(desk)
    desk.round(110)
    assert desk.round(12, **BREAKS[kind]) == [kind] and desk.kinds == [MessageKind.ALERT] * 2


@pytest.mark.parametrize(
    ("accepted", "later", "raised"),
    [
        ({"authors": ["The Desk"]}, {"authors": []}, (Symptom.MISSING, "authors")),
        ({"title": "Daily"}, {"title": "Subscribe"}, (Symptom.CONSTANT, "title")),
        ({"authors": []}, {"authors": [], "topics": []}, (Symptom.MISSING, "topics")),
    ],
)
def test_another_break_is_raised_while_an_acceptance_holds(accepted, later, raised):
    desk = Desk()
    desk.round(12, **accepted)
    accept(desk)
    assert desk.round(12, **later) == [raised] and desk.kinds == [MessageKind.ALERT] * 2


def test_an_accepted_miss_of_a_rule_does_not_hide_the_loss_of_the_field():
    desk = Desk(past=0, rules=Rules({"authors": (".name",)}))
    desk.round(25, sources={"authors": "rule:.name"})
    assert desk.round(6) == [(Symptom.MISSING, "authors")]
    accept(desk)
    assert not any(desk.round([{}] * 19 + [{"authors": []}]) for _ in range(12))
    assert desk.round(8, authors=[]) == [(Symptom.MISSING, "authors")]


def test_short_bodies_that_were_accepted_become_the_measure():
    desk = Desk()
    assert desk.round(bodies(400, 6)) == [(Symptom.SHORT, "body")]
    accept(desk)
    assert not (look_again(desk) or desk.round(bodies(400, 10)) or look_again(desk))
    assert desk.round(bodies(40, 6)) == [(Symptom.SHORT, "body")]


@pytest.mark.parametrize(("before", "raised"), [({"authors": ["The Desk"]}, False), ({}, True)])
def test_what_a_misread_field_showed_when_it_was_accepted_is_not_raised_under_another_name(before, raised):
    desk = Desk()
    assert not desk.round(5, **before)
    misread = Incident(symptom=Symptom.MISREAD, field="authors", since=desk.now, text="")
    desk.tell(replace(desk.record.health, troubles=(misread,)))
    accept(desk)
    assert bool(desk.round(12, authors=["The Desk"])) == raised


def test_an_accepted_constant_is_not_raised_as_missing_when_it_is_taken_out_of_the_stories():
    desk = Desk()
    assert desk.round(12, topics=["Home"]) == [(Symptom.CONSTANT, "topics")]
    accept(desk)
    desk.articles = [replace(each, topics=[]) if each.topics == ["Home"] else each for each in desk.articles]
    assert not desk.round(18, topics=[]) and not look_again(desk)


def test_an_accepted_silence_holds_until_a_story_comes():
    desk = Desk()
    assert desk.round(minutes=20_000) == [(Symptom.SILENT, None)]
    accept(desk)
    assert not (desk.round(minutes=20_000) or desk.round(1))
    assert desk.round(minutes=90_000) == [(Symptom.SILENT, None)] and desk.kinds == [MessageKind.ALERT] * 2


def test_accepted_losses_hide_neither_another_cause_nor_a_silence():
    desk = Desk()

    def lose(miss, minutes=10):
        desk.now += timedelta(minutes=minutes)
        found = int(desk.now.timestamp() * 1000)
        latest = [Outcome(url=f"https://example.org/{n}", found=found - n, miss=miss) for n in range(20)]
        summary = RoundSummary(started=desk.now, ended=desk.now, listed=20)
        return desk.tell(find_incidents(desk.site, desk.record, desk, Observed(summary=summary, latest=latest)))

    assert lose("http_404") == [(Symptom.INCOMPLETE, None)]
    accept(desk)
    assert not lose("http_404")
    assert lose("http_404", minutes=20_000) == [(Symptom.SILENT, None)]
    assert (Symptom.INCOMPLETE, None) in lose("too_large")


def test_an_accepted_gap_may_grow_and_a_later_one_is_raised():
    hour = timedelta(hours=1)
    gap = Gap("https://example.org/", START, START + hour)
    health = with_gaps(Health(), [gap], (), gap.end)
    health = with_accepted(health, health.troubles, gap.end)
    health = with_gaps(health, [replace(gap, end=gap.end + hour)], (), gap.end + hour)
    assert not health.troubles
    later = Gap(gap.url, START + 2 * hour, START + 3 * hour)
    assert [each.since for each in with_gaps(health, [later], (), later.end).troubles] == [later.start]
    assert not with_gaps(health, (), (), START + timedelta(days=9)).accepted


@pytest.mark.parametrize(
    ("kinds", "commands"),
    [
        ([(Symptom.MISSING, "authors")], ["newsbeat accept daily authors"]),
        ([(Symptom.GAP, None)], ["newsbeat accept daily"]),
        ([(Symptom.GAP, None), (Symptom.SHORT, "body")], ["newsbeat accept daily", "newsbeat accept daily body"]),
        ([(Symptom.DOWN, None)], []),
    ],
)
def test_the_advice_names_the_command_that_fits(kinds, commands):
    incidents = [Incident(symptom=symptom, field=field, since=START, text="") for symptom, field in kinds]
    assert [line.partition(": ")[2] for line in describe("daily", incidents) if "accept" in line] == commands
