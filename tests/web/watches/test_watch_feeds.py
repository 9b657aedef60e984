import html
import re
from xml.etree.ElementTree import fromstring

import pytest

from newsbeat.store import Fingerprint
from newsbeat.web.api import _schema as schema

from support.served import as_described
from support.stored import PAGE, article

ATOM = {"": "http://www.w3.org/2005/Atom"}
SENTENCE = "The Harbour Trust said that <b>fees</b> & dues would rise."
TOKEN = "a-token-of-some-length"


def write(served, name, text):
    (served.home / "watches").mkdir(exist_ok=True)
    (served.home / "watches" / f"{name}.toml").write_text(text, encoding="utf-8")


def fill(served):
    served.site("courier", rules='tags = "coast"')
    served.site("herald", "https://example.net/")
    stories = {
        "a": ("courier", SENTENCE),
        "b": ("herald", SENTENCE),
        "c": ("courier", "No."),
        "d": ("courier", SENTENCE),
    }
    for number, (name, (site, said)) in enumerate(stories.items()):
        story = article(name, site=site, title=f"Story {name}", body=f"It rained all day.\n\nBoats came in. {said} So.")
        served.store.articles.add(story, PAGE, Fingerprint((number,), b""), [])
    write(served, "trust", "query = '\"Harbour Trust\"'\ntags = 'coast'\nnotify = 'json://localhost/hunter2'\n")


@pytest.fixture
def filled(served):
    fill(served)
    return served


def entries(answer):
    assert answer.status == 200, answer.text
    return fromstring(answer.text).findall("entry", ATOM)


def titles(answer):
    return [each.findtext("title", namespaces=ATOM) for each in entries(answer)]


def test_a_watch_is_a_feed_of_its_matches_with_their_sentences(filled):
    answer = filled.get("/watches/trust.atom")
    assert (
        titles(answer) == ["Story d", "Story a"] == titles(filled.get("/feed.atom", q='"Harbour Trust"', tag="coast"))
    )
    assert answer.headers["Content-Type"].startswith("application/atom+xml")
    assert entries(answer)[0].findtext("summary", namespaces=ATOM) == SENTENCE
    content = entries(answer)[0].findtext("content", namespaces=ATOM)
    assert content.startswith(f"<blockquote><p>{html.escape(SENTENCE)}</p></blockquote>") and "It rained" in content
    assert filled.get("/watches/trust.atom", {"If-None-Match": answer.headers["ETag"]}).status == 304


def test_its_feed_has_pages_and_takes_no_other_search(filled):
    first = filled.get("/watches/trust.atom", limit=1)
    following = fromstring(first.text).find("link[@rel='next']", ATOM).get("href").removeprefix(filled.url)
    assert titles(first) + titles(filled.get(following)) == ["Story d", "Story a"]
    assert filled.get("/watches/trust.atom", q="boats").status == 400


def test_the_feed_follows_the_file_and_keeps_its_id_and_last_good_version(filled):
    before = filled.get("/watches/trust.atom")
    write(filled, "trust", "query = 'boats'\nsite = 'herald'")
    assert titles(after := filled.get("/watches/trust.atom")) == ["Story b"]
    assert len({fromstring(each.text).findtext("id", namespaces=ATOM) for each in (before, after)}) == 1
    write(filled, "trust", "query = '(boats'")
    assert titles(filled.get("/watches/trust.atom")) == ["Story b"]
    assert filled.get("/api/watches/trust").json()["state"] == "broken"
    write(filled, "trust", "query = 'boats'\ntags = 'nowhere'")
    assert titles(filled.get("/watches/trust.atom")) == []
    (filled.home / "watches" / "trust.toml").unlink()
    assert filled.get("/watches/trust.atom").status == 404


def test_a_feed_that_cannot_be_given_says_why(filled):
    write(filled, "bad", "query = '(boats'")
    answers = [filled.get(f"/watches/{name}.atom") for name in ("bad", "trsut", "..%2Fsites%2Fcourier")]
    assert [each.status for each in answers] == [503, 404, 404]
    assert "Read as: boats" in answers[0].json()["error"] and 'Did you mean "trust"?' in answers[1].json()["error"]


def test_the_api_lists_watches_and_their_matches_and_no_secret(filled):
    write(filled, "bad", "query =")
    bad, trust = as_described(answer := filled.get("/api/watches"), schema.Watches)["items"]
    assert (bad["state"], bad["query"]) == ("broken", None) and "hunter2" not in answer.text
    assert (trust["filters"], trust["feed"]) == ({"tag": ["coast"]}, "/watches/trust.atom")
    assert as_described(filled.get("/api/watches/trust"), schema.Watch) == trust
    found = filled.get("/api/articles", q=trust["query"], order="newest", **trust["filters"]).json()["items"]
    assert filled.get("/api/watches/trust/articles").json()["items"] == found and len(found) == 2
    assert filled.get("/api/watches/other").status == 404


def test_the_dashboard_leads_to_each_watch_s_matches_and_feed(served):
    assert 'href="/watches"' in served.get("/").text and "No watches yet" in served.get("/watches").text
    fill(served)
    write(served, "порт & <i>", "query = '\"<script>\"'\nauthor = '<script>'")
    page = served.get("/watches").text
    assert "hunter2" not in page and "<i>" not in page and "<script>" not in page
    feeds = re.findall(r'<link rel="alternate"[^>]* href="([^"]+)"', page)
    assert [len(entries(served.get(each))) for each in feeds] == [2, 0]
    matches = served.get(html.unescape(re.search(r'<h2><a href="([^"]+)"', page)[1])).text
    assert "Story a" in matches and "Story b" not in matches


@pytest.mark.parametrize(
    "path", ["/watches", "/watches/trust", "/watches/trust.atom", "/api/watches", "/api/watches/trust/articles"]
)
def test_watches_are_behind_the_token(serve, path):
    fill(served := serve(token=TOKEN))
    assert served.get(path).status == 401
    assert served.get(path, {"Authorization": f"Bearer {TOKEN}"}).status == 200
