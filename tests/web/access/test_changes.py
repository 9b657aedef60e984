"""Only the owner changes anything. The routes are taken from the application, so a new one is tested unasked."""

import re
from base64 import b64encode
from http.client import HTTPConnection
from http.cookies import SimpleCookie

import pytest
from fastapi.routing import iter_route_contexts

from newsbeat.web import create_app

from support.served import ask
from support.stored import fill

TOKEN = "the-token-that-only-reads"
OURS = {"Sec-Fetch-Site": "same-origin"}


@pytest.fixture(params=[None, TOKEN], ids=["no token", "token"])
def home(serve, request, host):
    served = serve(token=request.param, hosts=("news.example",))
    served.site("daily", host.url + "/")
    fill(served.store)
    (served.home / "watches").mkdir()
    (served.home / "watches" / "daily.toml").write_text(f'query = "ferry"\nnotify = ["json{host.url[4:]}/"]\n')
    return served


def routes(served):
    """Each method and path, with a site, a watch or an article that exists in place of each name."""
    for route in iter_route_contexts(create_app(served.context).routes):
        path = re.sub(r"\{\w+}", "a" if "/articles/" in route.path_format else "daily", route.path_format)
        yield from ((method, path) for method in sorted(route.methods - {"HEAD"}))


def changing(served):
    found = [(method, path) for method, path in routes(served) if method != "GET"]
    assert ("POST", "/sign-out") in found and ("POST", "/api/tasks/daily/stop") in found
    return found


def state_of(served):
    files = [file for file in served.home.rglob("*") if file.suffix in (".toml", ".py", ".key", ".json")]
    files = [file for file in files if "newsbeat.index" not in file.parts] + [*served.home.glob("sign-ins/*")]
    store = served.store
    return {file: file.read_bytes() for file in files}, list(store.articles.each()), store.sites.get("daily")


def signed_in(served):
    answer = ask(served.url, served.sign_in_link().removeprefix(served.url))
    return {
        "Cookie": "; ".join(f"{name}={each.value}" for name, each in SimpleCookie(answer.headers["Set-Cookie"]).items())
    }


def basic(password):
    return {"Authorization": "Basic " + b64encode(f"me:{password}".encode()).decode()}


def test_every_change_is_refused_without_the_key_with_the_token_and_from_another_origin(home, host):
    cookie, key = signed_in(home), home.context.owner.key()
    name, _, value = cookie["Cookie"].partition("=")
    refused = [
        {},
        OURS,
        {"Authorization": f"Bearer {TOKEN}"},
        basic(TOKEN) | OURS,
        {"Authorization": f"Bearer {key[:-1]}"},
        basic(key) | OURS,
        {"Cookie": f"{name}={key}"} | OURS,
        {"Cookie": f"{name}={home.sign_in_link().rpartition('/')[2]}"} | OURS,
        {"Cookie": f"{name}=9{value}"} | OURS,
        cookie,
        cookie | {"Referer": home.url + "/"},
        cookie | {"Sec-Fetch-Site": "none"},
    ]
    for proof in (cookie, home.key):
        refused += [proof | {"Sec-Fetch-Site": relation} for relation in ("cross-site", "same-site")]
        origins = ("https://other.example", "null", "http://127.0.0.1:1", "https://news.example:8443", home.url + "0")
        refused += [proof | {"Origin": origin} for origin in origins]
    before = state_of(home)
    for method, path in changing(home):
        assert [each for each in refused if home.get(path, each, method).status != 403] == [], (method, path)
    assert state_of(home) == before and not host.asked


def test_the_owner_is_admitted_to_each(home):
    for method, path in changing(home):
        for origin in (OURS, {"Origin": home.url}, {"Origin": "https://news.example"}):
            assert home.get(path, signed_in(home) | origin, method).status not in (401, 403, 405, 500), (method, path)
        assert home.get(path, home.key, method).status not in (401, 403, 405, 500), (method, path)


def test_no_get_changes_anything_asks_a_site_or_shows_the_key(home, host):
    cookie, before = signed_in(home), state_of(home)
    asked = {"site": "daily", "field": "title", "css": "h1", "q": "ferry", "url": host.url + "/new", "article": "a"}
    for path in [path for method, path in routes(home) if method == "GET"]:
        for parameters in ({}, asked):
            answer = home.get(path, cookie, **parameters)
            assert answer.status != 500 and home.context.owner.key() not in answer.text, path
    assert state_of(home) == before and not host.asked


def test_a_reader_is_offered_no_form_that_would_be_refused(home):
    for path in [path for method, path in routes(home) if method == "GET"]:
        assert not re.search(r'method="?post', home.get(path, basic(TOKEN)).text, re.I), path


def test_a_key_that_was_given_out_as_the_token_only_reads(serve):
    served = serve(token=TOKEN * 2)
    (served.home / "owner.key").write_text(TOKEN * 2)
    assert served.get("/api/sites", served.key).status == 200
    assert served.get("/sign-out", served.key, "POST").status == 403


def test_a_body_past_the_limit_is_refused_before_it_is_sent(served):
    connection = HTTPConnection(served.url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/sign-out", headers=served.key | {"Content-Length": "25000001"})
    with connection.getresponse() as answer:
        assert answer.status == 413 and b"25 MB" in answer.read()
    connection.close()
