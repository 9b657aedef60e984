import json
import signal
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

from support.web import Answer, eventually, linking

PATHS = ["/", "/a", "/b", "/c"]


@pytest.fixture
def site(host):
    host.pages = {path: f"<title>Päge {path}</title>" + linking(*PATHS, "/gone") for path in PATHS}
    return host


def paths_in(file, site):
    if file.suffix == ".jsonl":
        urls = [json.loads(line)["url"] for line in file.read_bytes().splitlines()]
    else:
        with file.open("rb") as stream:
            urls = [record.rec_headers["WARC-Target-URI"] for record in ArchiveIterator(stream, check_digests="raise")]
    return [url.removeprefix(site.url) for url in urls if url]


def test_each_page_is_a_line_of_json_and_a_failed_link_is_only_counted(newsbeat, site):
    done = newsbeat("crawl", site.url.replace("//", "//ann:hunter2@"), "--delay", 0, "--header", "X-Key: k")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(records) == 4 and records[1].pop("fetched")
    assert records[1] == {
        "url": site.url + "/a",
        "status": 200,
        "title": "Päge /a",
        "content_type": "text/html",
        "size": len(site.pages["/a"].encode()),
        "noindex": False,
        "rendered": False,
        "depth": 1,
        "source_url": site.url + "/",
        "link_text": "to /a",
    }
    assert "Visited 4 pages" in done.stderr and "http 404 1" in done.stderr
    assert site.asked[-1].headers["x-key"] == "k" and "hunter2" not in done.stdout + done.stderr


def test_a_warc_holds_the_body_and_the_headers_but_no_cookie(newsbeat, host, tmp_path):
    host.pages["/"] = Answer("Päge", headers={"Set-Cookie": "id=1", "X-Odd": "caf\udce9 é", "X-Plain": "kept"})
    newsbeat("crawl", host.url, "--delay", 0, "--output", tmp_path / "out.warc.gz")
    with (tmp_path / "out.warc.gz").open("rb") as stream:
        records = [(each.rec_type, each.http_headers, each.content_stream().read()) for each in ArchiveIterator(stream)]
    (info, _, _), (kind, headers, body) = records
    assert (info, kind, body.decode()) == ("warcinfo", "response", "Päge")
    assert (headers["X-Plain"], headers["Set-Cookie"]) == ("kept", None)


@pytest.mark.parametrize("name", ["out.jsonl", "out.warc.gz"])
def test_a_resumed_crawl_cuts_a_torn_record_and_repeats_none(newsbeat, site, tmp_path, name):
    out, state = tmp_path / name, tmp_path / "state" / "frontier.db"
    command = ("crawl", site.url, "--delay", 0, "--state", state.parent, "--output", out)
    assert "Run the same command" in newsbeat(*command, "--max-pages", 1).stderr
    behind = state.read_bytes()
    newsbeat(*command, "--max-pages", 2)
    # As after a kill: /a is written but not known to be, and /b is half written.
    state.write_bytes(behind)
    out.write_bytes(out.read_bytes()[:-30])
    newsbeat(*command)
    assert paths_in(out, site) == PATHS
    assert "is complete" in newsbeat(*command).stderr


def test_a_new_state_writes_every_page_even_after_an_earlier_crawl_s(newsbeat, site, tmp_path):
    for state in ("first", "second"):
        newsbeat("crawl", site.url, "--delay", 0, "--state", state, "--output", "out.jsonl")
    assert paths_in(tmp_path / "out.jsonl", site) == PATHS * 2


def test_a_second_crawl_leaves_the_output_alone_and_a_signal_ends_the_first(newsbeat, site, tmp_path):
    out = tmp_path / "out.jsonl"
    site.pages["/a"] = lambda asked: site.stopped.wait(30) and ""
    command = ("crawl", site.url, "--delay", 0, "--state", "state", "--output", out)
    first = newsbeat.start(*command)
    eventually(lambda: "/a" in site.paths)
    out.write_bytes(midway := out.read_bytes() + b'{"url": "http')
    assert "another crawl" in newsbeat(*command, status=1).stderr
    assert out.read_bytes() == midway
    first.send_signal(signal.SIGTERM)
    assert "4 addresses are left" in newsbeat.finish(first, 143).stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_stops_the_crawl_and_loses_no_page(newsbeat, site, tmp_path):
    command = ("crawl", site.url, "--delay", 0, "--state", "state", "--output")
    assert newsbeat(*command, "/dev/full", status=1).stderr.endswith("/dev/full: No space left on device.\n")
    newsbeat(*command, "out.jsonl")
    assert paths_in(tmp_path / "out.jsonl", site) == PATHS


def test_a_reader_that_has_had_enough_ends_the_crawl_quietly(newsbeat, host):
    host.otherwise = lambda asked: linking(f"/{len(host.asked)}")
    process = newsbeat.start("crawl", host.url, "--delay", 0)
    process.stdout.readline()
    process.stdout.close()
    assert "Broken" not in newsbeat.finish(process).stderr


@pytest.mark.parametrize(
    ("pages", "said"),
    [
        ({}, "404"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "robots.txt forbids it"),
    ],
)
def test_a_seed_that_fails_is_named_and_gives_status_one(newsbeat, host, pages, said):
    host.pages = pages
    assert said in newsbeat("crawl", host.url, "--delay", 0, status=1).stderr


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--delay", "-1"], "0 or more"),
        (["--output", "out.csv"], ".jsonl or .warc.gz"),
        (["--output", "notes.jsonl", "--state", "state"], "not the output of a crawl"),
        (["--output", "notes.jsonl/out.jsonl"], "cannot be written"),
        (["--header", "hunter2"], "Name: value"),
        (["--user-agent", "a\nb"], "one line"),
        (["--proxy", "socks5://ann:hunter2@127.0.0.1"], "a proxy must look like"),
        (["http://ann:hunter2/x@127.0.0.1"], "not a web address"),
    ],
)
def test_wrong_usage_gives_status_two_and_makes_no_request(newsbeat, host, tmp_path, flags, said):
    (tmp_path / "notes.jsonl").write_text("my notes\n")
    told = newsbeat("crawl", host.url, *flags, status=2).stderr
    assert said in told and "hunter2" not in told
    assert not host.asked and (tmp_path / "notes.jsonl").read_text() == "my notes\n"
