import json

import pytest

from newsbeat.search.engine import Searcher

from support.paper import story
from support.web import Answer, linking

FILE = "/.well-known/tdmrep.json"
RULES = [{"location": "/news/free/", "tdm-reservation": 0}, {"location": "/*/555*1$", "tdm-reservation": 1}]


def meta(name, content):
    return story(head=f'<meta name="{name}" content="{content}">')


CASES = {
    "nothing": ("/news/55502", story(), []),
    "a robots tag": ("/news/55502", meta("ROBOTS", "index, NoArchive,noai"), ["noarchive", "noai"]),
    "another robot's tag": ("/news/55502", meta("otherbot", "noai"), []),
    "a header": ("/news/55502", Answer(story(), headers={"X-Robots-Tag": "noai, otherbot: noarchive"}), ["noai"]),
    "a mining tag": ("/news/55502", meta("tdm-reservation", "1"), ["tdm"]),
    "a mining header": ("/news/55502", Answer(story(), headers={"TDM-Reservation": "1"}), ["tdm"]),
    "the file": ("/news/55501", story(), ["tdm"]),
    "the file's first match": ("/news/free/55501", story(), []),
    "a tag against the file": ("/news/55501", meta("tdm-reservation", "0"), []),
}


@pytest.mark.parametrize("name", CASES)
async def test_a_reservation_is_recorded(host, one_round, store, name):
    path, answer, expected = CASES[name]
    host.pages |= {"/": linking(path), path: answer, FILE: json.dumps(RULES)}
    await one_round(host.url + "/")
    assert [each.reservations for each in store.articles.each()] == [expected]


@pytest.mark.parametrize("answer", [Answer(status=404), "<html>", "[1, {}]", json.dumps(RULES)])
async def test_the_file_is_asked_for_once_a_week(new_paper, one_round, clock, answer):
    paper = new_paper(0)
    paper.host.pages[FILE] = answer
    for day in (0, 1, 6, 8):
        clock.seconds = day * 86400
        paper.publish(2)
        assert len((await one_round(paper.url)).headlines) == 2
    assert paper.host.paths.count(FILE) == 2


async def test_a_recheck_brings_a_new_reservation_without_a_revision(host, one_round, store, clock):
    host.pages |= {"/": linking("/news/55501"), "/news/55501": story()}
    await one_round(host.url + "/")
    cursor = Searcher(store).changes(None).cursor
    host.pages["/news/55501"], clock.seconds = meta("robots", "noai"), 7200
    await one_round(host.url + "/")
    assert [(each.revision, each.reservations) for each in Searcher(store).changes(cursor).articles] == [(1, ["noai"])]
