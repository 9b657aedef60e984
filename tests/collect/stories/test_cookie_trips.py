"""Redirects that leave a story's site."""

from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from support.paper import page, story
from support.web import Answer

PATH = "/news/55501"


def to(url, **headers):
    return Answer(status=302, headers={"Location": url, **headers})


TRIPS = {
    "encoded": lambda url: "/v?u=" + quote(url, safe=""),
    "in Base64": lambda url: "/v?u=" + urlsafe_b64encode(url.encode()).decode().rstrip("="),
    "in the path": lambda url: "/v/" + urlsafe_b64encode(url.encode()).decode().rstrip("="),
    "a token": lambda url: "/v?state=4f1",
    "not at all": lambda url: "/cookie",
}


@pytest.mark.parametrize("by_refresh", [False, True])
@pytest.mark.parametrize("name", TRIPS)
async def test_a_trip_for_a_cookie_and_back_gives_the_story(host, new_host, one_round, stored, name, by_refresh):
    other, trip, back = new_host(), TRIPS[name](host.url + PATH), f"{host.url}/welcome"
    refresh = page("", f'<meta http-equiv="refresh" content="0; url={back}">')
    other.pages |= {trip: to("/step"), "/step": refresh if by_refresh else to(back)}
    host.pages |= {
        "/": page(f'<a href="{PATH}">Ferry</a>'),
        "/welcome": to(PATH, **{"Set-Cookie": "seen=1; Path=/"}),
        PATH: lambda asked: story() if "seen=1" in asked.headers.get("cookie", "") else to(other.url + trip),
    }
    await one_round(host.url + "/")
    assert stored() == [PATH]


@pytest.mark.parametrize(("target", "asked"), [("/news/77701", 0), ("/offer?token=1", 1)])
async def test_a_redirect_that_stays_on_another_site_gives_none(host, new_host, one_round, stored, target, asked):
    other = new_host()
    other.pages[target] = story()
    host.pages |= {"/": page(f'<a href="{PATH}">Ferry</a>'), PATH: to(other.url + target)}
    assert (await one_round(host.url + "/")).counts["other_site"] == 1
    assert (stored(), other.paths.count(target)) == ([], asked)
