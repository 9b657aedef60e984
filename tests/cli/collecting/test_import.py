import json
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from support import command
from support.served import address_of, ask
from support.warcs import packed, page, paragraphs, story, url
from support.web import eventually

SITE = "harbour-post.example"


def test_a_site_that_was_only_imported_makes_sense_in_every_command(newsbeat):
    data = packed(story(number) for number in range(3))
    subprocess.run([*command.COMMAND, "import", "-", "--home", newsbeat.home], input=data, check=True)
    assert not list((newsbeat.home / "sites").iterdir())
    (report,) = json.loads(newsbeat("status", "--json").stdout)["sites"]
    assert (report["name"], report["state"], report["only_imported"], report["articles"]) == (SITE, "ok", True, 3)
    assert "It is not collected" in newsbeat("status", SITE).stdout
    assert json.loads(newsbeat("show", url(1), "--json").stdout)["imported"] == "story"
    assert "Read 3 stored pages. 0 articles changed" in newsbeat("reextract", "--site", SITE).stdout
    newsbeat("prune", "--pages", "--older-than", "1d", "--site", SITE)
    assert "No faults" in newsbeat("doctor", "--full").stdout
    assert [each["body"].split("\n\n") for each in newsbeat.export()] == [paragraphs(number) for number in range(3)]


def test_what_our_own_crawl_wrote_is_imported(newsbeat, host, tmp_path):
    host.pages = {"/": f'<a href="{url(0, "")}">Story</a>', url(0, ""): page(0)}
    newsbeat("crawl", host.url, "--delay", 0, "--output", tmp_path / "crawl.warc.gz")
    counts = json.loads(newsbeat("import", tmp_path / "crawl.warc.gz", "--json").stdout)
    assert (counts["new"], counts["left_out"]) == (1, {"listing_link": 1})
    newsbeat("collect", host.url)
    assert [each["site"] for each in newsbeat.export()] == [each.stem for each in (newsbeat.home / "sites").iterdir()]


def test_a_mistyped_file_is_not_taken_for_an_address(newsbeat):
    assert "neither a file" in newsbeat("import", "crawl.warc.gz", status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_import_is_repeated_and_doubles_nothing(newsbeat, tmp_path, stop):
    def has_begun():
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"file:{newsbeat.home}/newsbeat.db?mode=ro", uri=True)) as file,
        ):
            return file.execute("SELECT count(*) FROM articles").fetchone()[0]

    (file := tmp_path / "crawl.warc.gz").write_bytes(packed(story(number) for number in range(600)))
    process = newsbeat.start("import", file)
    eventually(has_begun)
    process.send_signal(stop)
    newsbeat.finish(process, 130 if stop == signal.SIGINT else -stop)
    counts = json.loads(newsbeat("import", file, "--json").stdout)
    assert counts["new"] and counts["new"] + counts["imported_before"] == 600
    assert sorted(each["url"] for each in newsbeat.export()) == [url(number) for number in range(600)]


def test_it_runs_beside_the_service_whose_dashboard_shows_the_site(newsbeat, tmp_path):
    (file := tmp_path / "crawl.warc").write_bytes(story(0))
    served = address_of(newsbeat.start("run", "--listen", "127.0.0.1:0"))
    newsbeat("import", file)
    assert SITE in ask(served, "/").text and "it is not collected" in ask(served, f"/sites/{SITE}").text
    assert ask(served, f"/api/sites/{SITE}").json()["only_imported"]
    newsbeat("rename", SITE, "post")
    file.write_bytes(story(1))
    newsbeat("import", file)
    assert [each["site"] for each in newsbeat.export()] == ["post", "post"]
