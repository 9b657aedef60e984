"""The whole job with no terminal after `run` and `open`: on a phone's screen, in the dark, by keyboard alone."""

import re
from contextlib import closing

import pytest

from support.layouts import Desk, hashed
from support.mail import MailServer
from support.tabs import assert_usable
from support.web import eventually

pytestmark = pytest.mark.timeout(300)


class Keyboard:
    """Reaches each control with Tab, and checks each page on the way."""

    def __init__(self, tab):
        self.tab = tab
        tab.set_default_timeout(30_000)

    def reach(self, control):
        control.first.wait_for()
        assert_usable(self.tab)
        target = control.first.element_handle()
        for _ in range(150):
            if target.evaluate("node => node === document.activeElement"):
                return
            self.tab.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {control} on {self.tab.url}")

    def follow(self, name, role="link"):
        self.reach(self.tab.get_by_role(role, name=name))
        with self.tab.expect_navigation():
            self.tab.keyboard.press("Enter")

    def press(self, name):
        self.follow(name, "button")

    def type(self, label, text):
        self.reach(self.tab.get_by_label(label))
        self.tab.keyboard.type(text)

    def unfold(self, summary):
        self.reach(self.tab.locator("summary", has_text=summary))
        self.tab.keyboard.press("Enter")

    def sees(self, text):
        self.tab.get_by_text(text).first.wait_for()
        assert_usable(self.tab)

    def add_mail(self, server):
        self.unfold("Add e-mail")
        self.type(re.compile(r"^\s*To\b"), "desk@example.org")
        self.type("Mail server", "127.0.0.1")
        self.type(re.compile(r"^\s*Port"), str(server.server_address[1]))


@pytest.fixture
def user(running, tabs):
    return Keyboard(tabs.open(running, owner=True, viewport={"width": 375, "height": 700}, color_scheme="dark"))


@pytest.fixture
def mail():
    with closing(MailServer()) as server:
        yield server


def add_site(user, url, stories):
    user.type("Addresses", url)
    user.press("Preview")
    user.sees(f"{stories} stories found")
    user.press(re.compile("^Add"))
    user.sees(f"The first round has ended: {stories} stories")


def open_site(user):
    user.follow("Overview")
    user.follow(re.compile(r"^127\."))


def test_from_an_empty_home_to_a_working_watch(user, new_paper, mail):
    add_site(user, (paper := new_paper(3)).url, 3)
    user.follow("Search the stories")
    user.reach(user.tab.locator("#search"))
    user.tab.keyboard.type("report\n")
    user.tab.wait_for_url(re.compile("q=report"))
    user.follow("Save as a watch")
    user.add_mail(mail)
    user.reach(user.tab.get_by_role("button", name="Send a test"))
    user.tab.keyboard.press("Enter")
    user.sees("took the test message")
    user.press("Save")
    assert len(mail.mails) == 1

    [new] = paper.publish(1)
    open_site(user)
    user.press("Collect now")
    eventually(lambda: len(mail.mails) == 2)
    assert new.title in mail.mails[1].get_body().get_content()
    user.follow("Watches")
    user.follow(re.compile("^report"))
    user.sees(new.title)
    user.follow("Chart")
    user.follow(re.compile(r"\b4 "))
    user.sees(new.title)
    user.unfold("Download")
    user.reach(user.tab.get_by_role("link", name="CSV"))
    with user.tab.expect_download() as download:
        user.tab.keyboard.press("Enter")
    assert all(each.title in download.value.path().read_text("utf-8") for each in paper.reports)


def test_from_an_alert_to_a_repaired_archive(user, running, host, mail):
    (desk := Desk(host)).publish(14)
    add_site(user, desk.url, 14)
    user.follow("Alerts")
    user.follow(re.compile("channel"))
    user.add_mail(mail)
    user.press("Save")
    open_site(user)
    user.follow("Settings")
    user.type("Collect every", "1s")
    user.type("After a redesign", "Only")
    user.press("Save")

    desk.layout = hashed
    desk.publish(7)
    eventually(lambda: mail.mails, seconds=90)
    assert "authors" in mail.mails[0].get_body().get_content()
    user.follow("Alerts")
    user.follow(re.compile(r"^127\."))
    user.follow("Try a rule for authors")
    user.follow("Pick")
    user.follow(re.compile("|".join(each.byline for each in desk.stories)))
    user.sees("0 lost")
    user.press("Apply and re-extract")
    user.sees("The rule for authors is applied")
    articles = running.call("GET", "/api/articles", limit=50).json()["items"]
    assert {each["title"]: each["authors"] for each in articles} == {each.title: each.authors for each in desk.stories}
