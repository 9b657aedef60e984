import os
import socket
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.web import Owner

from support.clock import START
from support.served import Running, ask
from support.tabs import assert_usable

TOKEN = "the-token-that-only-reads"


def follow(served, link, headers=None, method="GET"):
    return served.get(link.removeprefix(served.url), headers, method)


def cookie_of(answer):
    return {"Cookie": answer.headers["Set-Cookie"].partition(";")[0]}


def is_owner(served, cookie):
    return "Sign out" in served.get("/articles", cookie).text


def test_a_link_signs_in_once_and_needs_no_token(serve):
    served = serve(token=TOKEN)
    first = follow(served, link := served.sign_in_link())
    assert (first.status, first.headers["Location"]) == (303, "/") and is_owner(served, cookie_of(first))
    assert "HttpOnly" in first.headers["Set-Cookie"] and "SameSite=lax" in first.headers["Set-Cookie"]
    assert served.context.owner.key() not in link + first.headers["Set-Cookie"]
    again = follow(served, link)
    assert again.status == 403 and "works once" in again.text and "Set-Cookie" not in again.headers
    assert follow(served, link, cookie_of(first)).status == 303


def test_a_look_ahead_does_not_use_the_link_up(served):
    link = served.sign_in_link()
    for early in (follow(served, link, method="HEAD"), follow(served, link, {"Sec-Purpose": "prefetch;prerender"})):
        assert "Set-Cookie" not in early.headers
    assert is_owner(served, cookie_of(follow(served, link)))


def test_links_and_sign_ins_end(served, clock):
    cookie, link = cookie_of(follow(served, served.sign_in_link())), served.sign_in_link()
    clock.seconds += 16 * 60
    assert follow(served, link).status == 403 and is_owner(served, cookie)
    clock.seconds += 92 * 86400
    assert not is_owner(served, cookie)
    follow(served, served.sign_in_link())
    assert len(list((served.home / "sign-ins").iterdir())) == 2


def test_signing_out_ends_that_sign_in_even_for_a_copy_of_its_cookie(served):
    one, other = (cookie_of(follow(served, served.sign_in_link())) for _ in range(2))
    assert served.get("/sign-out", one | {"Origin": served.url}, "POST").status == 303
    assert not is_owner(served, one) and is_owner(served, other)


def test_a_new_key_ends_every_sign_in(served):
    cookie, old = cookie_of(follow(served, served.sign_in_link())), served.key
    (served.home / "owner.key").unlink()
    assert not is_owner(served, cookie)
    served.context.owner.make_key()
    assert [is_owner(served, each) for each in (cookie, old, served.key)] == [False, False, True]


def test_two_homes_on_one_machine_do_not_share_an_owner(serve):
    one, other = serve(), serve()
    cookies = [cookie_of(follow(each, each.sign_in_link()))["Cookie"] for each in (one, other)]
    assert len({each.partition("=")[0] for each in cookies}) == 2
    assert not is_owner(other, {"Cookie": cookies[0]})
    assert other.get(one.sign_in_link().removeprefix(one.url)).status == 403


@pytest.mark.parametrize("text", ["", "\n", "short", "two words " * 8])
def test_a_file_without_a_key_admits_nobody(tmp_path, text):
    (tmp_path / "owner.key").write_text(text)
    assert not Owner(tmp_path).is_key(text.strip().encode())
    with pytest.raises(SettingsError, match="holds no key"):
        Owner(tmp_path).new_link_code(START)


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    (made := Owner(tmp_path_factory.mktemp("home"))).make_key()
    return made


@given(at=st.integers(0, 80), cut=st.integers(0, 3), text=st.text(max_size=3) | st.text("0123456789af-", max_size=3))
def test_no_altered_link_or_cookie_is_taken(owner, at, cut, text):
    code, later = owner.new_link_code(START), START + timedelta(seconds=1)
    if (altered := code[:at] + text + code[at + cut :]) != code:
        assert owner.sign_in(altered, later) is None
    cookie = owner.sign_in(code, later)
    altered = cookie[:at] + text + cookie[at + cut :]
    assert owner.is_signed_in(altered, later) == (altered == cookie)
    assert owner.sign_in(cookie, later) is None


def test_open_finds_the_server_and_a_sign_in_outlasts_a_restart(newsbeat):
    first = Running(newsbeat)
    link = first.sign_in_link()
    cookie = cookie_of(follow(first, link))
    first.stop()
    second = Running(newsbeat)
    assert is_owner(second, cookie) and ask(second.url, link.removeprefix(first.url)).status == 403
    second.stop()
    key = newsbeat.home / "owner.key"
    assert key.read_text().strip() not in "".join(first.log + second.log) and link not in "".join(first.log)
    assert os.name != "posix" or key.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(os.name != "posix", reason="the browser is a shell script")
def test_open_hands_the_link_to_the_browser(newsbeat, tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    done = newsbeat("open", "--url", "https://news.example.org")
    assert (tmp_path / "opened").read_text() == done.stdout and done.stdout.startswith(
        "https://news.example.org/sign-in/"
    )


def test_open_says_when_nothing_runs_though_a_killed_server_left_its_address(newsbeat):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        (newsbeat.home / ".dashboard").write_text(f"http://127.0.0.1:{unused.getsockname()[1]}/")
        done = newsbeat("open", status=1)
    assert "No dashboard is running" in done.stderr and not done.stdout


@pytest.mark.parametrize(
    "url", ["news.example.org", "https://news.example.org/news", "http://[", "http://a:b", "file:///"]
)
def test_open_refuses_what_is_not_the_dashboard_s_address(newsbeat, url):
    assert "--url takes" in newsbeat("open", "--url", url, status=2).stderr


def test_a_person_who_is_refused_gets_a_page_that_tells_nothing_of_the_home(serve):
    served = serve(token=TOKEN)
    for path, headers in (
        ("/", {}),
        ("/bench", {"Accept": "text/html"}),
        ("/feed.atom", {"Sec-Fetch-Dest": "document"}),
    ):
        answer = served.get(path, headers)
        assert (
            answer.status == 401 and "<h1>This needs the token" in answer.text and str(served.home) not in answer.text
        )
    assert "Bearer" in served.get("/api/sites", {"Accept": "text/html, image/gif, */*"}).json()["error"]


def test_another_site_s_form_changes_nothing_in_a_browser_that_is_signed_in(served, tabs, host):
    """The other site differs by its port alone, so the browser does send the cookie."""
    host.pages["/"] = (
        f'<link rel="icon" href="data:,"><form method="post" action="{served.url}/sign-out"><button>Win</button>'
    )
    tab = tabs.open(served, "/articles", owner=True)
    other = tab.context.new_page()
    other.goto(host.url)
    other.click("button")
    assert other.inner_text("h1") == "Sent by another site"
    tab.reload()
    tab.get_by_role("button", name="Sign out").click()
    tab.locator("footer").get_by_role("link", name="Sign in").click()
    assert tab.inner_text("h1") == "Sign in as the owner"
    assert_usable(tab)
