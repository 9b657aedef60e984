import shutil
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsbeat.web import pages
from newsbeat.web.api import _archive
from newsbeat.web.api._schema import SEARCH

from support.archive import add, story


def test_an_unknown_address_of_the_api_is_explained_in_json(served):
    answer = served.get("/api/nothing")
    assert answer.status == 404
    assert answer.json() == {"error": "There is nothing at this address. The API is described at /openapi.json."}


def test_a_wrong_parameter_is_named(served):
    served.site("daily")
    for query, cause in {
        "since=soon": 'since "soon" is not a date',
        "since=2026-02&until=2026-01": "since 2026-02-01 is after until 2026-01-31",
        "limit=0": "from 1 to 200",
        f"limit={'9' * 5000}": "from 1 to 200",
        "order=oldest": 'neither "best" nor "newest"',
        "after=x": "page token is damaged",
        "site=dialy": 'Did you mean "daily"?',
        "query=ferry": 'no parameter "query"',
    }.items():
        answer = served.get(f"/api/articles?{query}")
        assert answer.status == 400 and cause in answer.json()["error"], query


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["/api/articles", "/feed.atom"]), st.dictionaries(st.sampled_from(SEARCH), st.text(), max_size=2)
)
def test_any_parameters_get_an_answer_or_a_reason(served, path, parameters):
    add(served.store, story("a", "Ferry"))
    assert served.get(path, **parameters).status in (200, 400)


@pytest.mark.parametrize("path", ["/api/articles", "/api/sites", "/feed.atom"])
def test_a_damaged_store_gives_503_with_its_reason(served, path):
    (served.home / "newsbeat.db").write_text("not a database" * 100)
    answer = served.get(path)
    assert answer.status == 503 and "is damaged" in answer.json()["error"]


def test_a_server_that_is_away_gives_503_without_its_password(serve):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"mongodb://ann:hunter2@127.0.0.1:{closed.getsockname()[1]}/news?serverSelectionTimeoutMS=50"
        answer = serve(f'store = "{address}"').get("/api/articles")
    assert answer.status == 503 and "127.0.0.1" in answer.text and "hunter2" not in answer.text


def test_a_fault_of_our_own_is_logged_and_not_shown(served, monkeypatch, caplog):
    monkeypatch.setattr(_archive, "find_article", lambda *_: 1 / 0)
    answer = served.get("/api/articles/a")
    assert answer.status == 500 and "Division" not in answer.text and answer.headers["Content-Security-Policy"]
    assert "ZeroDivisionError" in caplog.text


def test_a_file_that_cannot_be_written_is_no_fault_of_the_server(served):
    for folder in ("sites", "watches"):
        shutil.rmtree(served.home / folder, ignore_errors=True)
        (served.home / folder).symlink_to(served.home / "nowhere")
    for path, body in (("sites", {"addresses": ["http://127.0.0.1:9/"]}), ("watches", {"name": "a", "query": "a"})):
        answer = served.call("POST", f"/api/{path}", body)
        assert answer.status == 409 and path in answer.json()["error"]


def test_a_template_that_is_not_a_page_hands_its_values_to_the_macros():
    """Jinja does that by itself only for a page, and a message that needs them is seldom shown."""
    templates = [each.read_text("utf-8") for each in Path(pages.__file__).parent.rglob("*.html")]
    imports = [
        line
        for text in templates
        if "<html" not in text and "{% extends" not in text
        for line in text.splitlines()
        if "{% import" in line
    ]
    assert imports and [line for line in imports if "with context" not in line] == []


def test_a_watch_that_is_saved_without_the_store_says_so(served):
    (served.home / "newsbeat.db").write_bytes(b"no database" * 99)
    answer = served.call("POST", "/api/watches", {"name": "boats", "query": "ferry"})
    assert answer.status == 503 and "was saved" in answer.text and (served.home / "watches" / "boats.toml").exists()
