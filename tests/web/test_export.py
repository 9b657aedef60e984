"""Downloads, which are the files of the commands."""

import io
import socket
from datetime import date
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest
from openpyxl import load_workbook

from newsbeat._processes import private_memory
from newsbeat.web.actions._downloads import Download

from support.archive import add, story
from support.coverage import fill
from support.pages import said, tree
from support.served import Served
from support.web import eventually

KEY = "k3y9x7q2w8z5m1n4b6v0"


@pytest.fixture
def served(newsbeat, clock):
    started = Served(newsbeat.home, clock)
    started.command = newsbeat
    yield started
    started.stop()


@pytest.fixture
def filled(served):
    served.site("daily", rules='tags = ["coast"]')
    served.site("herald", "https://example.com/")
    fill(served.store)
    add(served.store, *(story(f"n{n}", "=Ferry", f"Text {n}", story=f"s{n % 9}") for n in range(30)))
    return served


def download(served, path, **parameters):
    with urlopen(f"{served.url}{path}?{urlencode(parameters, doseq=True)}") as answer:
        body = answer.read()
    assert int(answer.headers["Content-Length"]) == len(body)
    return answer.headers.get_filename(), body


def cells(workbook):
    return [[(each.value, each.data_type) for each in row] for row in load_workbook(io.BytesIO(workbook)).active]


def by_command(served, *words):
    file = served.home / "written.out"
    served.command(*words, "--output", str(file))
    return file.read_bytes()


@pytest.mark.parametrize("form", ["csv", "jsonl", "markdown", "parquet", "xlsx"])
def test_a_search_is_the_file_that_export_writes(filled, form):
    name, body = download(filled, "/api/export", q="ferry", tag="coast", format=form)
    written = by_command(filled, "export", "ferry", "--tag", "coast", "--format", form)
    assert name == f"newsbeat-ferry-2026-03-04.{form.replace('markdown', 'md')}"
    assert (cells(body) == cells(written) and len(cells(body)) == 32) if form == "xlsx" else body == written != b""


def test_collapse_fields_and_delimiter_are_those_of_the_command(filled):
    asked = {"q": "text", "collapse": "true", "fields": "title,copies", "delimiter": "semicolon", "format": "csv"}
    flags = ("--collapse", "--fields", "title,copies", "--delimiter", "semicolon", "--format", "csv")
    body = download(filled, "/download", **asked)[1]
    assert body == by_command(filled, "export", "text", *flags)
    assert len(lines := body.decode().splitlines()) == 10 and lines[1] == '"\'=Ferry";"4"'


def test_coverage_is_the_file_that_its_command_writes(filled):
    asked, words = {"q": ["ferry", "=tram"], "by": "topic"}, ("coverage", "ferry", "=tram", "--by", "topic", "--format")
    assert download(filled, "/api/coverage/export", **asked, format="csv")[1] == by_command(filled, *words, "csv")
    workbook = download(filled, "/coverage/download", **asked, format="xlsx")[1]
    assert cells(workbook) == cells(by_command(filled, *words, "xlsx"))


def test_a_watch_gives_all_its_matches_from_either_store(serve, address):
    served = serve(f'store = "{address}"' if isinstance(address, str) else "")
    fill(served.store)
    (served.home / "watches").mkdir()
    (served.home / "watches" / "boats.toml").write_text('query = "ferry"\nnotify = ["json://127.0.0.1:9/"]')
    assert download(served, "/api/watches/boats/export", fields="id")[1] == b'{"id": "a"}\n{"id": "c"}\n'
    assert served.get("/api/watches/other/export").status == 404


def test_no_key_is_in_a_file_or_its_name(served):
    served.site(name := f"example.org-{KEY}", f"https://example.org/feed?token={KEY}")
    add(served.store, story("a", "Ferry", f"See {KEY}", site=name, url=f"https://example.org/a?token={KEY}"))
    alias = served.context.masks.alias_of(name)
    for path, asked in (("/api/export", {"collapse": "1"}), ("/api/coverage/export", {"by": "site"})):
        file, body = download(served, path, q=f"ferry OR site:{alias}", site=alias, **asked)
        assert KEY[:8] not in file + body.decode() and alias in body.decode()
    assert KEY not in served.get("/coverage", by="site").text


@pytest.mark.parametrize(
    ("subject", "names"),
    [
        ('../"a"\r\nX: \u202e;', '"newsbeat-a-x-2026-03-04.csv"'),
        ("x" * 300, f'"newsbeat-{"x" * 60}-2026-03-04.csv"'),
        ("Я", "\"newsbeat-2026-03-04.csv\"; filename*=UTF-8''newsbeat-%D1%8F-2026-03-04.csv"),
    ],
)
def test_a_name_holds_only_words(subject, names):
    assert Download(subject, date(2026, 3, 4), "csv", print).headers == {
        "Content-Disposition": f"attachment; filename={names}"
    }


def test_a_wrong_request_is_refused_and_the_routes_are_described(filled):
    for wrong in ({"format": "pdf"}, {"limit": 5}, {"fields": "titel"}, {"delimiter": "tab"}, {"site": "nobody"}):
        assert filled.get("/api/export", **wrong).status == 400
    assert '"markdown" is not one of' in said(tree(filled, "/coverage/download", 400, format="markdown"))
    paths = filled.get("/openapi.json").json()["paths"]
    for path in ("/api/export", "/api/coverage/export", "/api/watches/{name}/export"):
        assert "text/csv" in paths[path]["get"]["responses"]["200"]["content"]


def writing(monkeypatch, source):
    """The writer runs this code. It goes to a child, which cannot import the tests."""
    monkeypatch.setattr("newsbeat.web.api._export.Download", lambda *given: Download(*given[:3], Pickled(source)))


class Pickled:
    def __init__(self, source):
        self._source = source

    def __reduce__(self):
        return eval, (f"lambda stream, scratch: exec({self._source!r})",)


@pytest.mark.parametrize(
    ("failure", "words"), [("raise OSError(28, 'No space left')", "No space left"), ("os._exit(3)", "status 3")]
)
def test_a_failure_midway_is_an_error_and_no_file(served, monkeypatch, failure, words):
    writing(monkeypatch, f"import os; stream.write(b'x' * 10**6); {failure}")
    answer = served.get("/api/export")
    assert answer.status == 500 and words in answer.json()["error"] and "Content-Disposition" not in answer.headers
    assert served.get("/api/export", method="HEAD").status == 200


def test_downloads_leave_the_pages_their_threads_and_end_with_their_reader(served, monkeypatch, tmp_path):
    (begun := tmp_path / "begun").mkdir()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    writing(monkeypatch, f"import os, time; os.mkdir({str(begun)!r} + f'/{{os.getpid()}}'); time.sleep(600)")
    where = urlsplit(served.url)
    readers = [socket.create_connection((where.hostname, where.port)) for _ in range(12)]
    for each in readers:
        each.sendall(f"GET /api/export HTTP/1.1\r\nHost: {where.netloc}\r\n\r\n".encode())
    eventually(lambda: len(list(scratch.iterdir())) == 12 and len(list(begun.iterdir())) == 2)
    assert (served.get("/articles").status, served.get("/api/export").status) == (200, 429)
    assert len(list(begun.iterdir())) == 2
    writing(monkeypatch, "stream.write(b'the owner has places of their own')")
    assert served.get("/api/export", served.key).status == 200
    for each in reversed(readers):
        each.close()
    eventually(
        lambda: not list(scratch.iterdir()) and not any(private_memory(int(each.name)) for each in begun.iterdir())
    )
