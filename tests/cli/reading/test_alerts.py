import json
from contextlib import closing

import pytest

from newsbeat.store import Message, MessageKind, open_store

from support.clock import START
from support.web import Answer, eventually


class Inbox:
    def __init__(self, host):
        self.notifications, self.status, self.address = [], 200, f"json://{host.name}:{host.port}/s3cret"
        host.pages["/s3cret"] = self._take

    def _take(self, asked):
        if self.status == 200:
            self.notifications.append(json.loads(asked.body)["message"])
        return Answer(status=self.status)


@pytest.fixture
def inbox(new_host):
    return Inbox(new_host())


def notify(newsbeat, *addresses):
    (newsbeat.home / "newsbeat.toml").write_text(f"[defaults]\ndelay = 0\n[alerts]\nnotify = {json.dumps(addresses)}\n")


def queue(newsbeat, *sites, text="broke."):
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        for site in sites:
            title = f"{site}: it is down"
            store.messages.add(Message(id=site, site=site, at=START, kind=MessageKind.ALERT, title=title, text=text))


def test_without_a_channel_alerts_are_shown_and_a_later_channel_gets_only_news(newsbeat, new_paper, inbox):
    paper = new_paper(5)
    newsbeat.site("daily", paper.url, 'repair = "off"\n[fields]\nauthors = ".gone"')
    assert 'ALERT daily: its "authors" rule matched nothing in 5' in newsbeat("collect").stderr
    status = newsbeat("status").stdout
    assert "degraded" in status and "newsbeat show" in status
    notify(newsbeat, inbox.address)
    newsbeat.site("daily", paper.url, '[fields]\nauthors = ".who"')
    assert "ALL CLEAR" in newsbeat("reextract").stderr and not inbox.notifications
    newsbeat("collect")
    assert inbox.notifications == ["daily: authors can be read again."]
    listed = [json.loads(line) for line in newsbeat("alerts", "--json").stdout.splitlines()]
    assert [(each["kind"], each["waiting"]) for each in listed] == [("alert", False), ("all_clear", False)]


def test_a_dead_channel_catches_up_and_a_working_one_gets_nothing_twice(newsbeat, new_paper, new_host, inbox):
    dead = Inbox(new_host())
    dead.status = 503
    newsbeat.site("daily", new_paper(1).url)
    notify(newsbeat, inbox.address, dead.address)
    queue(newsbeat, "daily")
    assert "Alerts wait for channel 2 (json)" in newsbeat("collect").stderr
    dead.status = 200
    for process in [newsbeat.start("collect") for _ in range(2)]:
        newsbeat.finish(process)
    assert inbox.notifications == dead.notifications == ["broke."]


def test_sites_that_fail_together_under_run_make_one_notification(newsbeat, new_paper, inbox):
    notify(newsbeat, inbox.address)
    for number in range(10):
        paper = new_paper(0)
        paper.host.pages["/"] = Answer(status=403)
        newsbeat.site(f"daily{number}", paper.url, "every = 0.05")
    newsbeat.start("run")
    eventually(lambda: inbox.notifications, 40)
    assert all(f"daily{number}" in inbox.notifications[0] for number in range(10))


def test_page_text_stays_text(newsbeat, new_paper, inbox):
    newsbeat.site("daily", new_paper(1).url)
    notify(newsbeat, inbox.address + "?format=html")
    queue(newsbeat, "daily", text="<b>@everyone</b>")
    newsbeat("collect")
    (notification,) = inbox.notifications
    assert "&lt;b&gt;" in notification and "@everyone" not in notification


def test_the_test_says_which_channel_failed_and_shows_no_secret(newsbeat, new_host, inbox, monkeypatch):
    assert "No channel is set" in newsbeat("alerts", "test", status=2).stderr
    dead = Inbox(new_host())
    dead.status = 503
    monkeypatch.setenv("HOOK", inbox.address)
    notify(newsbeat, "${HOOK}", dead.address, "nosuch://s3cret", "${NOT_SET_ANYWHERE}")
    result = newsbeat("alerts", "test", status=1)
    for line, part in zip(result.stdout.splitlines(), ("sent", "503", "not know", "NOT_SET_ANYWHERE"), strict=True):
        assert part in line
    assert "s3cret" not in result.stdout + result.stderr and len(inbox.notifications) == 1
