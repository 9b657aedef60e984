import asyncio
from urllib.parse import parse_qs

import pytest

from newsbeat.crawl import Context, CrawlError, Credentials, Fetcher, FormLogin, Options

from support.web import Answer, moved


def fetch_in_turn(*calls):
    """Each call is a target, the keywords of its options, and perhaps its headers."""

    async def main():
        async with Fetcher() as fetcher:
            for target, keywords, *headers in calls:
                await fetcher.fetch(target, options=Options(crawl_delay=0, **keywords), headers=dict(*headers))

    asyncio.run(main())


def cookies_sent(host, path):
    return [asked.headers.get("cookie") for asked in host.asked if asked.path == path]


def test_each_login_has_its_own_session_and_a_stranger_has_none(host):
    host.pages["/enter"] = "<form action=/session><input name=who></form>"
    host.pages["/session"] = lambda asked: moved(
        "/in", **{"Set-Cookie": f"member={parse_qs(asked.body.decode())['who'][0]}"}
    )
    host.pages["/in"] = "Welcome"
    ann, bob = (
        {"credentials": [Credentials(host.url, login=FormLogin(host.url + "/enter", {"who": who}))]}
        for who in ("ann", "bob")
    )
    fetch_in_turn(*((host.url, who) for who in (ann, bob, {}, ann, ann | {"cookie_jar": "other"})))
    assert cookies_sent(host, "/") == ["member=ann", "member=bob", None, "member=ann", "member=ann"]
    assert host.paths.count("/session") == 3


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
@pytest.mark.parametrize("secret", [{"basic": ("ann", "pw")}, {"headers": {"X-Key": "k"}}, {"cookies": {"pass": "k"}}])
def test_a_session_that_a_secret_opened_is_not_sent_without_it(host, secret, path):
    host.pages[path] = Answer(headers={"Set-Cookie": "session=ann"})
    member = {"credentials": [Credentials(host.url, **secret)]}
    fetch_in_turn((host.url, member), (host.url + "/next", {}), (host.url + "/next", member))
    stranger, again = cookies_sent(host, "/next")
    assert stranger is None and "session=ann" in again


def test_a_session_that_one_call_s_address_or_header_opened_stays_with_it(host):
    host.pages["/"] = Answer(headers={"Set-Cookie": "session=ann"})
    with_password = Context(host.url.replace("//", "//ann:pw@"))
    fetch_in_turn((with_password, {}), (host.url, {}, {"Authorization": "Bearer k"}), (host.url, {}))
    assert cookies_sent(host, "/") == [None, None, None]
    assert host.asked[1].headers["authorization"] == "Basic YW5uOnB3"


def test_named_jars_are_apart(host):
    host.pages["/"] = Answer(headers={"Set-Cookie": "seen=1"})
    fetch_in_turn(*((host.url, {"cookie_jar": name}) for name in "aba"))
    assert cookies_sent(host, "/") == [None, None, "seen=1"]


@pytest.mark.parametrize("given", [{"cookies": {"edition": "north"}}, {"headers": {"cookie": "edition=north"}}])
def test_a_server_cannot_replace_a_cookie_that_was_given(host, given):
    host.pages["/robots.txt"] = Answer(headers={"Set-Cookie": "edition=south", "set-cookie": "seen=1"})
    fetch_in_turn((host.url, {"credentials": [Credentials(host.url, **given)]}))
    assert cookies_sent(host, "/") == ["edition=north; seen=1"]


def test_a_robots_txt_that_was_refused_to_a_stranger_is_read_with_the_password(host):
    host.pages["/robots.txt"] = lambda asked: (
        "User-agent: *\nDisallow: /" if asked.headers.get("authorization") == "Basic YW5uOnB3" else Answer(status=401)
    )
    wrong, right = (host.url.replace("//", f"//ann:{password}@") for password in ("no", "pw"))
    with pytest.raises(CrawlError, match="forbids"):
        fetch_in_turn((host.url, {}), (wrong, {}), (host.url, {}), (wrong, {}), (right, {}))
    assert host.paths.count("/robots.txt") == 3
