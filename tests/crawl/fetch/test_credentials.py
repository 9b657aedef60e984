import logging
import traceback
from base64 import b64encode
from urllib.parse import parse_qsl

import pytest

from newsbeat.crawl import Credentials, Failure, FormLogin, Options

from support.web import Answer, linking, moved

BASIC = b64encode(b"ann:hunter2").decode()


def secrets_for(url):
    return Credentials(url, basic=("ann", "hunter2"), headers={"X-Key": "hunter2"}, cookies={"pass": "hunter2"})


def leaks(*things):
    return any(secret in repr(things) for secret in ("hunter2", BASIC))


def test_credentials_reach_their_host_and_no_other(host, new_host, crawl):
    other = new_host()
    host.pages = {"/": Answer(linking("/out", other.url), headers={"Set-Cookie": "own=1"}), "/out": moved(other.url)}
    crawl(host.url, credentials=[secrets_for(host.url)], same_host_only=False, headers={"From": "me"})
    sent = host.asked[-1].headers
    assert (sent["authorization"], sent["x-key"]) == ("Basic " + BASIC, "hunter2")
    assert set(sent["cookie"].split("; ")) == {"own=1", "pass=hunter2"}
    assert other.asked[-1].headers["from"] == "me" and not leaks(other.asked)


def test_credentials_for_https_are_not_sent_over_http(twins, crawl):
    plain, secure = twins
    secure.pages["/"] = moved("http://site.test/")
    crawl("https://www.site.test", credentials=[secrets_for("https://site.test")])
    assert leaks(secure.asked[-1]) and "/" in plain.paths and not leaks(plain.asked)


@pytest.mark.parametrize("url", ["https://site.test:8443/", "https://a.site.test/", "https://site.test.evil.test/"])
def test_credentials_cover_no_other_port_or_subdomain(url):
    assert not secrets_for("https://site.test").covers(url)


def test_no_secret_is_in_a_log_an_error_a_repr_or_the_state(host, crawl, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    host.pages = {"/": linking("/junk", "/cut", "/busy"), "/busy": Answer(status=503)}
    host.pages |= {"/junk": lambda asked: [b"junk\r\n\r\n"], "/cut": lambda asked: []}
    seeds = [host.url.replace("//", "//ann:hunter2@"), "ann:hunter2@site.test", "http://ann:hunter2/x@site.test"]
    notes = crawl(seeds, state_dir=tmp_path, credentials=[secrets_for(host.url)])
    assert len(notes.errors) == 3 and leaks(host.asked[-1])
    for error in notes.errors:
        assert not leaks(error, vars(error), error.__context__, traceback.format_exception(error.cause or error))
    login = Credentials(host.url, login=FormLogin(host.url, {"password": "hunter2"}))
    options = Options(credentials=[secrets_for(host.url), login], proxy="http://ann:hunter2@proxy.test")
    assert not leaks(options, caplog.text, notes.contexts, [file.read_bytes() for file in tmp_path.iterdir()])


def test_a_password_in_a_seed_serves_that_host_s_other_pages(host, crawl):
    host.pages["/"] = linking("/a")
    crawl(host.url.replace("//", "//ann:hunter%32@"))
    assert {asked.headers["authorization"] for asked in host.asked} == {"Basic " + BASIC}


@pytest.mark.parametrize(
    "make",
    [
        lambda: Options(headers={"Authorization": "hunter2"}),
        lambda: Options(user_agent="bot\r\nX: hunter2"),
        lambda: Options(proxy="socks5://ann:hunter2@proxy.test"),
        lambda: Credentials("site.test", basic="ann:hunter2"),
        lambda: Credentials("site.test", headers={"X-Key": "hunter2\n"}),
    ],
)
def test_an_unusable_secret_is_refused_without_being_repeated(make):
    with pytest.raises(ValueError) as caught:
        make()
    assert not leaks(caught.value)


class Club:
    """A site whose pages are for members."""

    def __init__(self, host, action="/login"):
        self.host, self.posts, self.session = host, [], None
        self.form = (
            f'<form action="/search"><input name="q"></form><form method="post" action="{action}">'
            '<input type="hidden" name="token" value="t0"><input name="name"><input type="password" name="password">'
            '<input type="checkbox" name="spam"><button name="go" value="1"></button></form>'
        )
        host.pages = {"/robots.txt": "User-agent: *\nDisallow: /login", "/login": self.login, "/leave": self.logout}
        host.otherwise, self.links = self.page, ["/a", "/b"]

    def credentials(self, password="hunter2"):
        login = FormLogin(self.host.url + "/login", {"name": "ann", "password": password})
        return [Credentials(self.host.url, login=login)]

    def login(self, asked):
        if asked.method == "POST":
            self.posts.append(dict(parse_qsl(asked.body.decode())))
            if self.posts[-1] == {"token": "t0", "name": "ann", "password": "hunter2", "go": "1"}:
                self.session = f"id={len(self.posts)}"
                return moved("/welcome", 303, **{"Set-Cookie": self.session})
        return self.form

    def logout(self, asked):
        self.session = None
        return "Goodbye"

    def page(self, asked):
        return linking(*self.links) if asked.headers.get("cookie", "") == self.session else moved("/login?next=1")


def test_a_form_is_filled_in_once_with_its_token(host, crawl):
    club = Club(host)
    assert (crawl(host.url, credentials=club.credentials()).paths, len(club.posts)) == (["/", "/a", "/b"], 1)


def test_a_wrong_password_is_tried_once_and_named(host, crawl):
    club = Club(host)
    notes = crawl([host.url, host.url + "/a"], credentials=club.credentials("hunter2!"))
    assert ([error.kind for error in notes.errors], len(club.posts)) == ([Failure.LOGIN] * 2, 1)
    assert "Check the name and the password" in str(notes.errors[0]) and not leaks(notes.errors)


def test_a_session_that_ends_at_once_is_opened_again(host, crawl):
    club = Club(host)
    club.links = ["/leave", "/a"]
    assert (crawl(host.url, credentials=club.credentials()).paths, len(club.posts)) == (["/", "/leave", "/a"], 2)


@pytest.mark.parametrize(("refusal", "label"), [(Answer(status=401), "http_401"), (moved("/login"), "login")])
def test_pages_that_refuse_every_session_cause_only_a_few_logins(host, crawl, refusal, label):
    club = Club(host)
    club.links = [f"/admin/{number}" for number in range(20)]
    host.pages |= dict.fromkeys(club.links, refusal)
    notes = crawl(host.url, credentials=club.credentials())
    assert (len(club.posts), notes.errors[-1].label) == (5, label)


def test_a_form_that_posts_elsewhere_is_not_filled_in(host, new_host, crawl):
    other = new_host()
    (error,) = crawl(host.url, credentials=Club(host, other.url + "/login").credentials()).errors
    assert f"would send the password to http://{other.name}" in str(error) and not other.asked


def test_a_redirect_does_not_carry_the_form_to_another_host(host, new_host, crawl):
    other, club = new_host(), Club(host, "/post")
    host.pages["/post"] = moved(other.url, 307)
    crawl(host.url, credentials=club.credentials())
    assert [asked.method for asked in other.asked] == ["GET"] and not leaks(other.asked)


@pytest.mark.parametrize("link", ["/logout", "/users/sign_out/", "/LogOff.aspx?next=/", "/wp-login.php?action=logout"])
@pytest.mark.parametrize("by_form", [True, False])
def test_the_link_that_ends_a_session_is_not_followed(host, crawl, link, by_form):
    club = Club(host)
    club.session, club.links = "id=0", [link, "/logout-rates-rise", "/a"]
    given = club.credentials() if by_form else [Credentials(host.url, cookies={"id": "0"})]
    assert crawl(host.url, credentials=given).paths == ["/", "/logout-rates-rise", "/a"]


def test_without_a_session_a_link_that_logs_out_is_a_page_like_any(host, crawl):
    host.pages = {"/": linking("/logout"), "/logout": "Goodbye"}
    assert crawl(host.url).paths == ["/", "/logout"]


def test_an_invisible_character_in_a_header_is_named():
    with pytest.raises(ValueError, match=r"U\+00A0 NO-BREAK SPACE"):
        Options(user_agent="Desk\u00a0Bot")
