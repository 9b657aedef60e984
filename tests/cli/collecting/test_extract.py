import gzip
import json

import pytest

from support.paper import story

PLEA = "The Gazette lives on the coins of its readers, and it would like some of yours."


def rows(done):
    return [" ".join(line.split()) for line in done.stdout.splitlines()]


def test_extract_prints_each_field_with_its_source_and_tries_a_rule(newsbeat, new_paper):
    paper = new_paper(1)
    url = paper.host.url + paper.reports[0].path
    assert {"authors page Wren Quillfeather", "topics -", paper.reports[0].paragraphs[0]} <= set(
        rows(newsbeat("extract", url))
    )
    done = newsbeat("extract", url, "--rule", "title=.who", "--rule", "topics=.absent")
    assert "title rule:.who Wren Quillfeather" in rows(done) and '"topics" rule gave nothing' in done.stderr
    assert not (newsbeat.home / "newsbeat.db").exists()


def test_extract_reads_a_saved_page_under_the_rules_of_the_site_on_its_host(newsbeat, tmp_path):
    (tmp_path / "page.html.gz").write_bytes(gzip.compress(story("<p>3 March 2026 09:30</p>").encode("utf-16")))
    newsbeat.site("daily", "https://gazette.example/", 'timezone = "Asia/Tokyo"')
    done = newsbeat("extract", "page.html.gz", "--url", "www.gazette.example/a", "--json")
    assert json.loads(done.stdout)["published"] == "2026-03-03T09:30:00+09:00"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["page.html"], "neither a file nor"),
        (["home"], "cannot be read"),
        (["-", "--rule", "h1"], "--rule must look like"),
        (["-", "--rule", "title=//h1"], "XPath"),
    ],
)
def test_extract_names_a_mistake(newsbeat, arguments, message):
    assert message in newsbeat("extract", *arguments, status=2).stderr


def test_extract_fails_with_the_page_s_status(newsbeat, host):
    assert "404" in newsbeat("extract", host.url + "/gone", status=1).stderr


def test_what_the_stories_share_leaves_all_of_them_and_reextract_agrees(newsbeat, new_paper):
    paper = new_paper(0)
    newsbeat.site("daily", paper.url)
    for count, shared in ((2, True), (2, False), (1, False)):
        for report in paper.publish(count):
            pages = paper.host.pages
            pages[report.path] = pages[report.path].replace("</p><p>The", f"</p><p>{PLEA}</p><p>The", 1)
        newsbeat("collect")
        records = newsbeat.export()
        assert [PLEA in record["body"] for record in records] == [shared] * len(paper.reports)
        assert "0 articles changed" in newsbeat("reextract").stdout and newsbeat.export() == records
    assert {record["body"] for record in records} == {report.body for report in paper.reports}
    assert (
        newsbeat("show", records[0]["id"], "--markdown").stdout == f"# {records[0]['title']}\n\n{records[0]['body']}\n"
    )
    assert PLEA in newsbeat("show", records[0]["id"], "--html").stdout
