from base64 import b64encode

import pytest
from starlette.requests import Request

from newsbeat.sites import Listening
from newsbeat.web import CannotListenError
from newsbeat.web.access._guard import why_refuse
from newsbeat.web.access._visitor import Visitor

TOKEN = "a-token:long-enough"
LINK = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}


def status(address="/", listening=None, **headers):
    path, _, query = address.partition("?")
    pairs = [
        (name.replace("_", "-").encode(), text.encode()) for name, text in ({"host": "localhost"} | headers).items()
    ]
    request = Request({"type": "http", "method": "GET", "path": path, "query_string": query.encode(), "headers": pairs})
    refusal = why_refuse(request, Visitor.READER, listening or Listening(hosts=("news.example",)), lambda scope: True)
    return refusal.status if refusal else 200


@pytest.mark.parametrize("host", ["localhost:1", "LOCALHOST.", "127.0.0.1:8477", "[::1]:8477", "news.example:443"])
def test_its_own_names_are_admitted(host):
    assert status(host=host) == 200


@pytest.mark.parametrize(
    "host", ["", "other.example", "localhost.other.example", "127.0.0.1.example", "localhost:1@x", "192.0.2.1", "[::"]
)
def test_other_names_are_not(host):
    assert status(host=host) == 421


def test_beyond_loopback_any_number_will_do_but_no_other_name():
    everywhere = Listening(host="0.0.0.0", token=TOKEN)
    assert [status("/healthz", everywhere, host=host) for host in ("192.0.2.1:80", "other.example")] == [200, 421]


def test_other_sites_may_only_link_to_cheap_pages():
    link = {"sec_fetch_site": "cross-site", "sec_fetch_dest": "document"}
    assert [status(each, **link) for each in ("/articles/a", "/articles?q=a", "/api/sites")] == [200, 403, 403]
    assert status(sec_fetch_site="same-site", sec_fetch_dest="iframe") == 403
    assert status("/?q=a", sec_fetch_site="same-origin") == status("/?q=a", sec_fetch_site="none") == 200


def test_without_fetch_metadata_the_sender_s_address_decides():
    assert status(origin="null") == status(referer="http://localhost:3000/") == 403
    assert status("/?q=a", referer="http://localhost/x") == status("/?q=a", origin="https://news.example") == 200


def test_a_link_from_elsewhere_to_a_search_asks_first(served):
    answer = served.get('/articles?q="><b>', LINK)
    assert answer.status == 403 and 'href="?q=&quot;&gt;&lt;b&gt;"' in answer.text


def test_the_token_is_taken_as_a_bearer_or_as_a_password(serve):
    served = serve(token=TOKEN)
    basic = b64encode(f"anyone:{TOKEN}".encode()).decode()
    for right in (f"Bearer {TOKEN}", f"basic {basic}"):
        assert served.get("/api/articles", {"Authorization": right}).status == 200
    for wrong in ("", "Bearer", f"Bearer {TOKEN}x", "Bearer é", "Basic é", "Basic a", f"Digest {TOKEN}"):
        assert served.get("/api/articles", {"Authorization": wrong}).status == 401
    for path in ("/", "/metrics", "/feed.atom", "/openapi.json", "/healthz/../metrics"):
        assert served.get(path).headers["WWW-Authenticate"].startswith("Basic")
    assert served.get("/healthz").status == 200


def test_only_reading_is_allowed(served):
    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        answer = served.get("/api/articles", method=method)
        assert (answer.status, answer.headers["Allow"]) == (405, "GET, HEAD")
    head = served.get("/api/articles", method="HEAD")
    assert (head.status, head.text) == (200, "") and int(head.headers["Content-Length"])


def test_every_answer_has_the_safety_headers_and_none_invites_other_sites(served):
    for answer in (served.get("/api/sites"), served.get("/docs"), served.get("/", {"Host": "other.example"})):
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert "Access-Control-Allow-Origin" not in answer.headers and "swagger" not in answer.text


def test_it_serves_on_ipv6(serve):
    try:
        served = serve(host="::1")
    except CannotListenError:
        pytest.skip("this machine has no IPv6")
    assert served.url.startswith("http://[::1]:") and served.get("/healthz").status == 200
