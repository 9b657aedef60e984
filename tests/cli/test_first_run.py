"""The README's first steps. CI also runs these against the built wheel."""

import json
import re

from newsbeat.records import Article

from support.served import address_of, ask


def test_an_address_without_a_scheme_is_collected_shown_and_exported(newsbeat, new_paper):
    paper = new_paper(3)
    first = newsbeat("collect", paper.url.removeprefix("http://"))
    assert all(report.title in first.stdout for report in paper.reports) and "3 new stories" in first.stderr
    again = newsbeat("collect", paper.url)
    assert (again.stdout, len(paper.reports_asked)) == ("", 3) and "No new stories from 1 site" in again.stderr

    record, report = newsbeat.export("--format", "jsonl")[0], paper.reports[-1]
    assert list(record) == list(Article.__dataclass_fields__)
    assert (record["url"], record["title"], record["body"]) == (paper.host.url + report.path, report.title, report.body)
    assert (record["authors"], record["published"]) == (["Wren Quillfeather"], "2026-03-03T09:30:00")

    assert report.body in newsbeat("show", first.stdout.splitlines()[1].split()[0]).stdout
    assert json.loads(newsbeat("show", record["url"], "--json").stdout) == record
    html = newsbeat("show", record["id"], "--html").stdout
    assert "Wren Quillfeather" in html and not any(gone in html for gone in ("track()", "Sign in", "A reader writes"))


def test_the_dashboard_is_served_with_its_own_files(newsbeat, new_paper):
    newsbeat("collect", new_paper(2).url)
    url = address_of(newsbeat.start("serve", "--listen", "0"))
    bench = ask(url, "/bench", css=".who").text
    assert "2 same" in bench
    assert [ask(url, path).status for path in set(re.findall(r'"(/static/[^"]+)', bench))] == [200] * 5
