"""`crawl --browser`."""

import json

import pytest
from warcio.archiveiterator import ArchiveIterator

from newsbeat.cli.commands.collecting.crawl_output import Warc, open_output
from newsbeat.crawl import Context, Response

from support.apps import STORY, app
from support.servers import require


def records(file):
    with file.open("rb") as stream:
        return [(each.rec_type, each.rec_headers, each.content_stream().read()) for each in ArchiveIterator(stream)]


def test_the_links_that_a_script_draws_are_followed(newsbeat, host):
    require("chromium", "playwright")
    host.pages = {"/": app("show('<h2><a href=/' + 'ferry>Ferry fares rise again in May</a></h2>')"), "/ferry": STORY}
    lines = newsbeat("crawl", host.url, "--delay", 0, "--browser", "auto").stdout.splitlines()
    found = [(each["url"].removeprefix(host.url), each["rendered"]) for each in map(json.loads, lines)]
    assert found == [("/", True), ("/ferry", False)]


def test_a_missing_browser_is_told_before_any_request(newsbeat, host, monkeypatch):
    monkeypatch.setenv("NEWSBEAT_CHROMIUM", "/no/such/chromium")
    assert "/no/such/chromium" in newsbeat("crawl", host.url, "--browser", "always", status=2).stderr
    assert not host.asked


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # warcio leaves its buffers to the collector
def test_a_warc_holds_the_response_and_its_conversion_once_even_if_a_kill_came_between_them(tmp_path):
    file, url, headers = tmp_path / "pages.warc.gz", "http://news.test/", {"Content-Type": "text/html"}
    sent = Response(200, headers, "shell", url=url)
    drawn = Response(200, headers, "story", url=url, rendered=True, original=sent)
    for cut in (0, 20, 0):
        if cut:
            file.write_bytes(file.read_bytes()[:-cut])
        output = open_output(file, Warc(), append=True, resumed=True)
        output.write(Context(url), drawn)
        output.close()
    _, response, conversion = records(file)
    assert (response[::2], conversion[::2]) == (("response", b"shell"), ("conversion", b"story"))
    assert conversion[1]["WARC-Refers-To"] == response[1]["WARC-Record-ID"]
