import asyncio
from urllib.parse import parse_qs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.crawl import Context, CrawlError, Credentials, Fetcher, FormLogin, Options
from newsbeat.crawl._cookies import CookieJar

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


@pytest.mark.parametrize("own", [{"cookies": {"edition": "north"}}, {"headers": {"cookie": "edition=north"}}])
def test_a_server_cannot_replace_a_cookie_that_was_given(host, own):
    host.pages["/robots.txt"] = Answer(headers={"Set-Cookie": "edition=south", "set-cookie": "seen=1"})
    fetch_in_turn((host.url, {"credentials": [Credentials(host.url, **own)]}))
    assert cookies_sent(host, "/") == ["edition=north; seen=1"]


def test_a_robots_txt_that_was_refused_to_a_stranger_is_read_with_the_password(host):
    host.pages["/robots.txt"] = lambda asked: (
        "User-agent: *\nDisallow: /" if asked.headers.get("authorization") == "Basic YW5uOnB3" else Answer(status=401)
    )
    wrong, right = (host.url.replace("//", f"//ann:{password}@") for password in ("no", "pw"))
    with pytest.raises(CrawlError, match="forbids"):
        fetch_in_turn((host.url, {}), (wrong, {}), (host.url, {}), (wrong, {}), (right, {}))
    assert host.paths.count("/robots.txt") == 3


@pytest.mark.parametrize(
    ("set_cookie", "url", "is_sent"),
    [
        ("a=1", "https://www.site.co.uk/news/2", True),
        ("a=1", "https://www.site.co.uk/sport/2", False),
        ("a=1; Path=/", "https://m.www.site.co.uk/", False),
        ("a=1; Path=/; Domain=site.co.uk", "https://m.site.co.uk/", True),
        ("a=1; Path=/; Domain=co.uk", "https://other.co.uk/", False),
        ("a=1; Path=/; Domain=other.co.uk", "https://other.co.uk/", False),
        ("a=1; Path=/; Secure", "http://www.site.co.uk/", False),
        ("a=1; Path=/; Max-Age=0", "https://www.site.co.uk/", False),
        ("a=1; Path=/; Expires=Thu, 01-Jan-1970 00:00:01 GMT", "https://www.site.co.uk/", False),
        ("a=1; Path=/; Expires=never; SameSite=None; Partitioned; Version=1", "https://www.site.co.uk:8443/", True),
    ],
)
def test_a_cookie_goes_only_where_a_browser_would_send_it(set_cookie, url, is_sent):
    (jar := CookieJar()).keep("https://www.site.co.uk/news/1", [set_cookie])
    assert jar.pairs_for(url) == ["a=1"] * is_sent


@pytest.mark.parametrize(
    "attribute",
    ["Domain=", "Domain", "Path=x", 'Path="/"', "Path=/a; Path=/", 'Version="1"', "Version=2", "Port=1", "Max-Age=1.5",
     "Max-Age=" + "9" * 5000, "Expires=Fri, 31 Foo 2030 23:59:59 GMT", "Expires=Fri, 31 Dec 9999 23:59:59 GMT",
     "Expires=Fri, 31 Dec 99999 23:59:59 GMT", "Max-Age=999; Expires=Thu, 01 Jan 1970 00:00:00 GMT"],
    ids=lambda attribute: attribute[:40],
)  # fmt: skip
def test_an_odd_attribute_does_not_lose_its_cookie(attribute):
    (jar := CookieJar()).keep(url := "https://site.test/", [f"a=1; {attribute}"])
    assert jar.pairs_for(url) == ["a=1"]


@pytest.mark.parametrize(
    "date",
    ["Thu, 01-Jan-70 00:00:01 GMT", "Mon, 01 Jan 0001 00:00:00 GMT", "Wed, 31 Dec 1969 23:59:59 GMT",
     "Thu Jan  1 00:00:00 1970", "Thursday, 01-Jan-1970 00:00:00 UTC"],
)  # fmt: skip
def test_any_date_in_the_past_deletes_a_cookie(date):
    (jar := CookieJar()).keep(url := "https://site.test/", ["a=1", f"a=gone; Expires={date}"])
    assert jar.pairs_for(url) == jar.for_browser(url) == []


@pytest.mark.parametrize("host", ["localhost", "wiki", "127.0.0.1"])
def test_a_host_without_a_domain_may_name_itself(host):
    (jar := CookieJar()).keep(url := f"http://{host}:8080/", [f"a=1; Domain={host}", "b=2; Domain=other"])
    assert jar.pairs_for(url) == ["a=1"] and jar.for_browser(url)[0]["domain"] == host


@pytest.mark.parametrize(
    ("setter", "domain", "other"),
    [
        ("www.co.uk", "co.uk", "other.co.uk"),
        ("ann.github.io", "github.io", "bob.github.io"),
        ("10.0.0.1", "0.0.1", "11.0.0.1"),
        ("site.com", "com", "other.com"),
    ],
)
def test_a_cookie_never_leaves_its_registrable_domain(setter, domain, other):
    (jar := CookieJar()).keep(f"http://{setter}/", [f"a=1; Domain={domain}"])
    assert jar.pairs_for(f"http://{other}/") == jar.for_browser(f"http://{other}/") == []


def test_the_cookie_of_the_longer_path_comes_first():
    (jar := CookieJar()).keep("http://site.test/", ["a=1", "a=2; Path=/é", "a=3; Path=/é/b/", "a=4; Path=/é/bc"])
    assert jar.pairs_for("http://site.test/%C3%A9/b/c") == ["a=3", "a=2", "a=1"]


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "site.test"])
@pytest.mark.parametrize("pair", ["a=é", "a=\udce9", 'a="b c"', 'a={"b":[1,2]}', "a[b]=c==", "a="])
def test_a_cookie_comes_back_as_it_was_set(host, pair):
    (jar := CookieJar()).keep(url := f"http://{host}:8080/", [f"{pair}; HttpOnly"])
    assert jar.pairs_for(url) == [pair]
    (cookie,) = jar.for_browser(url)
    assert (f"{cookie['name']}={cookie['value']}", cookie["domain"], cookie["httpOnly"]) == (pair, host, True)


@given(st.lists(st.sampled_from([*'a1=;/. "é\udce9', "Path=", "Domain=", "Max-Age=", "Expires=", "Port", "Version="])))
def test_no_cookie_is_too_odd_for_the_jar(parts):
    (jar := CookieJar()).keep(url := "http://site.test/", ["kept=1", "".join(parts)])
    assert "kept=1" in jar.pairs_for(url)
