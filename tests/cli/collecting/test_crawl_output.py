"""A crawl replaces an earlier output only if it ends well."""

import json
import signal

import pytest

from support.web import eventually, linking


def urls_in(file):
    return [json.loads(line)["url"] for line in file.read_bytes().splitlines()]


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").mkdir()
    (file := tmp_path / "out/pages.jsonl").write_text('{"url": "earlier"}\n')
    file.chmod(0o600)
    return file


def test_one_that_fetches_nothing_leaves_it(newsbeat, host, earlier):
    assert "left as it is" in newsbeat("crawl", host.url + "/gone", "--delay", 0, "--output", earlier, status=1).stderr
    assert urls_in(earlier) == ["earlier"] and list(earlier.parent.iterdir()) == [earlier]


def test_one_that_ends_well_replaces_it_and_keeps_its_mode(newsbeat, host, earlier):
    host.pages["/"] = linking("/gone")
    newsbeat("crawl", host.url, "--delay", 0, "--output", earlier)
    assert urls_in(earlier) == [host.url + "/"] and list(earlier.parent.iterdir()) == [earlier]
    assert earlier.stat().st_mode & 0o777 == 0o600


def test_one_with_a_failed_seed_keeps_its_pages_beside_it(newsbeat, host, earlier):
    host.pages["/"] = "<p>Front"
    for name in ("pages.partial.jsonl", "pages.partial-2.jsonl"):
        assert name in newsbeat("crawl", host.url, host.url + "/x", "--delay", 0, "--output", earlier, status=1).stderr
        assert urls_in(earlier) == ["earlier"] and urls_in(earlier.with_name(name)) == [host.url + "/"]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_one_that_is_interrupted_loses_neither(newsbeat, host, earlier, number, status):
    host.pages["/"] = linking(*(f"/{n}" for n in range(500)))
    process = newsbeat.start("crawl", host.url, "--delay", 0.2, "--output", earlier)
    partial = earlier.with_name("pages.partial.jsonl")
    eventually(lambda: partial.exists() and partial.stat().st_size)
    process.send_signal(number)
    newsbeat.finish(process, status)
    assert urls_in(earlier) == ["earlier"] and urls_in(partial) == [host.url + "/"]
