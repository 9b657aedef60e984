import random
import signal
import time

import pytest

from support.web import eventually


def titles(records):
    return sorted(record["title"] for record in records)


def test_kills_at_any_moment_lose_and_double_nothing(newsbeat, new_paper):
    paper, moments = new_paper(80), random.Random(7)
    newsbeat.site("daily", paper.url)
    for _ in range(6):
        goal = len(paper.host.asked) + moments.randint(2, 12)
        process = newsbeat.start("collect")
        eventually(lambda goal=goal: len(paper.host.asked) >= goal)
        time.sleep(moments.random() / 200)
        process.kill()
        process.communicate()
    newsbeat("collect")
    assert titles(newsbeat.export()) == sorted(report.title for report in paper.reports)
    assert len(paper.reports_asked) <= 80 + 6, "only the request in flight may be repeated"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_a_reader_works_meanwhile(newsbeat, new_paper, number):
    paper = new_paper(3)
    last = paper.reports[0].path
    html, paper.host.pages[last] = paper.host.pages[last], lambda asked: paper.host.stopped.wait(60) and ""
    process = newsbeat.start("collect", paper.url)
    eventually(lambda: last in paper.host.paths)
    assert len(newsbeat.export()) == 2
    process.send_signal(number)
    assert paper.reports[1].title in newsbeat.finish(process, 128 + number).stdout
    paper.host.pages[last] = html
    assert "1 new story" in newsbeat("collect").stderr


def test_collectors_on_one_home_double_nothing_and_keep_the_host_s_pace(newsbeat, new_paper):
    paper = new_paper(12)
    paper.host.pages["/second"] = paper.host.pages["/"]
    (newsbeat.home / "newsbeat.toml").write_text("[defaults]\ndelay = 0.1")
    for process in [newsbeat.start("collect", url) for url in (paper.url, paper.url, paper.url + "second")]:
        newsbeat.finish(process)
    assert len(paper.reports_asked) == len(newsbeat.export()) == 12
    assert min(paper.host.gaps) >= 0.1
