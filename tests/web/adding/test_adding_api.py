import time
from urllib.parse import urlencode

import pytest

from newsbeat.sites import Home
from newsbeat.web.api._adding import AddedSites

from support.served import Running, ask

SECRET = "s3cr3t-of-the-environment"


@pytest.fixture
def run_with(newsbeat, monkeypatch):
    """`newsbeat run` with these defaults, and a secret in its environment."""
    monkeypatch.setenv("WIRE_KEY", SECRET)
    started = []

    def start(defaults=""):
        (newsbeat.home / "newsbeat.toml").write_text(f"[defaults]\n{defaults}")
        started.append(Running(newsbeat))
        assert started[0].get("/healthz").status == 200
        return started[0]

    yield start
    started[0].stop()


def await_round(server, name):
    while not server.get(f"/api/sites/{name}").json()["last_round"]:
        time.sleep(0.05)


def test_addresses_are_added_and_each_other_line_is_told(served):
    served.site("daily", "https://daily.example/")
    answer = served.call("POST", "/api/sites", {"addresses": ["a.example", "what", "daily.example"], "tags": ["Coast"]})
    AddedSites.model_validate_json(answer.text, strict=True, extra="forbid")
    assert (answer.status, answer.json()["tagged"]) == (201, {"daily": ["coast"]})
    assert answer.json()["added"] == [
        {"line": 1, "name": "a.example", "address": "https://a.example/", "tags": ["coast"]}
    ]
    assert [(each["line"], each["kind"]) for each in answer.json()["remarks"]] == [(2, "wrong"), (3, "known")]
    assert served.call("POST", "/api/sites", {"addresses": ["a.example"]}).status == 200
    assert served.call("POST", "/api/sites", {"addresses": ["b.example"], "name": "bee"}).status == 201
    assert served.context.roster.names == ["a.example", "bee", "daily"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"addresses": []}, "at least one"),
        ({"addresses": ["what"]}, 'Line 1: "what"'),
        ({"addresses": ["a.example"], "script": "x"}, "script"),
        ({"addresses": ["a.example b.example"], "name": "x"}, "one address"),
        ({"addresses": ["a.example"], "name": "../x"}, "cannot name"),
        ({"addresses": ["a.example"], "name": ""}, "cannot name"),
        ({"addresses": ["a.example"], "name": "\ud800"}, "cannot name"),
        ({"addresses": ["a.example"], "tags": ["\x07"]}, "control character"),
        ({"addresses": ["https://desk:a%0Ab@a.example/"]}, "one line"),
        ({"addresses": ["https://a.example/\ud800"]}, "not a web address"),
        ({"addresses": ["https://a.example/" + "a" * 2000]}, "2,000 characters"),
    ],
)
def test_a_wrong_request_adds_nothing(served, body, cause):
    answer = served.call("POST", "/api/sites", body)
    assert (answer.status, served.context.roster.names) == (400, []) and cause in answer.json()["error"]


def test_a_list_is_uploaded(served, upload):
    data = b"name,url,tags\nThe Post,post.example,coast\n"
    assert upload(served, "/api/site-lists", data, path_of_file="/x").status == 400
    assert "it is a PDF" in upload(served, "/api/site-lists", b"%PDF").json()["error"]
    [added] = upload(served, "/api/site-lists", data, tags="new").json()["added"]
    assert (added["line"], added["name"], added["tags"]) == (2, "the-post", ["coast", "new"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("${WIRE_KEY}", "${WIRE_KEY}"),
        ("%24%7BWIRE_KEY%7D", "${WIRE_KEY}"),
        ("$${WIRE_KEY}", "$${WIRE_KEY}"),
        ("%2524%257BWIRE_KEY%257D", "%24%7BWIRE_KEY%7D"),
        ("a${b-c}", "a${b-c}"),
    ],
)
def test_a_variable_in_an_address_stays_as_it_is(served, upload, typed, meant):
    served.call("POST", "/api/sites", {"addresses": [f"https://{typed}:{typed}@a.example/?q={typed}"]})
    upload(served, "/api/site-lists", f'<opml><outline xmlUrl="https://{typed}:{typed}@b.example/"/>'.encode())
    sites = Home(served.home).load_sites({"WIRE_KEY": SECRET}).sites.values()
    assert [[*each.access.accounts.values()] for each in sites] == [[(meant, meant)]] * 2
    assert SECRET not in repr([each.start for each in sites])


def test_a_preview_needs_the_collector(served):
    answer = served.call("POST", "/api/previews", {"address": "a.example"})
    assert answer.status == 409 and "needs the collector" in answer.json()["error"]


def test_a_preview_keeps_the_pace_and_leaves_no_trace(run_with, new_paper):
    server, paper = run_with("delay = 0.2"), new_paper(5)
    found = server.finished(server.call("POST", "/api/previews", {"address": paper.host.url[7:]}))["result"]
    assert (found["stories"], found["problem"], found["address"]) == (5, None, paper.url)
    first = found["articles"][0]
    report = next(each for each in paper.reports if each.title == first["title"])
    assert first["authors"] == ["Wren Quillfeather"] and first["opening"].startswith(report.paragraphs[0])
    assert min(paper.host.gaps) >= 0.2
    assert server.get("/api/articles").json()["items"] == server.get("/api/sites").json()["items"] == []
    assert not list(server.home.glob("sites/*"))
    [added] = server.call("POST", "/api/sites", {"addresses": [paper.url]}).json()["added"]
    assert added["name"] == found["name"]
    assert server.call("POST", "/api/previews", {"address": paper.url}).status == 409


def test_the_secret_headers_of_the_defaults_are_not_sent(run_with, new_paper):
    headers = '{ X-Key = "${WIRE_KEY}", Referer = "${WIRE_KEY}", Cookie = "id=written", Accept-Language = "de" }'
    server, paper, own = run_with(f"delay = 0\nheaders = {headers}"), new_paper(2), new_paper(1)
    server.finished(server.call("POST", "/api/previews", {"address": paper.url}))
    server.command("add", own.url, "--name", "own")
    server.call("POST", "/api/sites", {"addresses": [paper.url], "name": "new"})
    await_round(server, "new")
    await_round(server, "own")
    assert len(paper.reports_asked) == 4 and paper.host.asked[-1].headers["accept-language"] == "de"
    assert SECRET not in repr(paper.host.asked) and "written" not in repr(paper.host.asked)
    assert own.host.asked[-1].headers["x-key"] == SECRET


def test_the_default_proxy_is_used_and_its_password_is_not_shown(run_with, new_host):
    proxy, site = new_host(), new_host()
    server = run_with(f'delay = 0\nproxy = "http://desk:${{WIRE_KEY}}@{proxy.name}:{proxy.port}"')
    task = server.finished(server.call("POST", "/api/previews", {"address": site.url}))
    assert site.asked == [] and "proxy-authorization" in proxy.asked[0].headers
    assert task["result"]["problem"] and SECRET not in repr(task)


def test_a_removed_site_that_comes_back_has_a_round_at_once(run_with, new_paper):
    server, paper = run_with('delay = 0\nevery = "4h"'), new_paper(2)
    server.call("POST", "/api/sites", {"addresses": [paper.url], "name": "daily"})
    await_round(server, "daily")
    server.command("remove", "daily")
    while "daily: removed" not in "".join(server.log):
        time.sleep(0.05)
    paper.publish(1)
    assert "It was removed earlier" in server.submit("/add", addresses=paper.url).text
    form = server.key | {"Content-Type": "application/x-www-form-urlencoded"}
    path = ask(server.url, "/add", form, "POST", urlencode({"addresses": paper.url, "add": "now"})).headers["Location"]
    while "has ended" not in (text := server.get(path, server.key).text):
        time.sleep(0.05)
    assert "has ended: 1 story" in text and len(server.get("/api/articles", site="daily").json()["items"]) == 3


def test_a_site_is_named_in_the_script_of_its_domain(served):
    served.call("POST", "/api/sites", {"addresses": ["пример.test", "xn--mgbh0fb.test/news", "xn--a.test"]})
    assert set(served.context.roster.sites) == {"пример.test", "مثال.test-news", "xn-a.test"}


def test_a_bare_domain_that_offers_only_http_is_added_so_without_a_preview(served, monkeypatch):
    monkeypatch.setattr("newsbeat.collect.listings.scheme._listens", lambda host, port: port == 80 or host == "b.test")
    monkeypatch.setattr(served.context, "collector", object())
    served.call("POST", "/api/sites", {"addresses": ["a.test", "b.test", "https://c.test"]})
    starts = [each.start[0] for each in served.context.roster.sites.values()]
    assert starts == ["http://a.test/", "https://b.test/", "https://c.test/"]
