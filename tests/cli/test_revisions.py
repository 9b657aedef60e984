import json
import time
from contextlib import closing

import pytest

from newsbeat._structs import replace
from newsbeat.store import Fingerprint, open_store

from support.paper import as_html, page, paragraphs, story
from support.served import address_of, ask
from support.web import Answer, eventually, in_turn

TEXT = paragraphs("history")


def dated(day, title):
    return story(title=title, head=f'<meta property="article:published_time" content="{day}T10:00:00Z">')


@pytest.fixture
def edited(newsbeat, host):
    host.pages |= {"/": page('<a href="/news/55501">Ferry</a>'), "/news/55501": story(body=as_html(TEXT))}
    newsbeat.site("daily", host.url, "recheck = []")
    newsbeat("collect")
    host.pages["/news/55501"] = story(body=as_html([*TEXT[:3], TEXT[3].replace("agreed", "refused")]))
    key = newsbeat.export()[0]["id"]
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        # The first fetch counts as every recheck up to its own age, however long the machine took over it.
        age = store.links.get([key])[key].checked + 0.1
    newsbeat.site("daily", host.url, f"recheck = [{age}]")
    time.sleep(0.1)
    newsbeat("collect")
    return key


def test_history_shows_the_changed_words_and_each_revision_keeps_its_page(newsbeat, edited):
    out = newsbeat("history", edited[:6]).stdout
    assert TEXT[3].replace("agreed", "[-agreed-]{+refused+}") in out and TEXT[0] not in out
    records = [json.loads(line) for line in newsbeat("history", edited, "--json").stdout.splitlines()]
    assert [(each["revision"], "refused" in each["body"]) for each in records] == [(1, False), (2, True)]
    assert TEXT[3] in newsbeat("show", edited, "--revision", 1, "--html").stdout
    assert "Its latest is 2" in newsbeat("show", edited, "--revision", 3, status=2).stderr


def test_new_rules_apply_to_old_revisions_too(newsbeat, host, edited):
    newsbeat.site("daily", host.url, '[fields]\ntitle = "p"')
    newsbeat("reextract")
    records = [json.loads(line) for line in newsbeat("history", edited, "--json").stdout.splitlines()]
    assert [(each["revision"], each["title"]) for each in records] == [(1, TEXT[0]), (2, TEXT[0])]


def test_what_other_rules_made_of_an_old_revision_is_not_shown_as_an_edit(newsbeat, edited):
    with closing(open_store(newsbeat.home / "newsbeat.db")) as store:
        (old,) = store.articles.earlier(edited)
        sources = old.sources | {"authors": "rule:.byline"}
        store.articles.update([(replace(old, rules="other", authors=["Wilma Okafor"], sources=sources), Fingerprint())])
    url = address_of(newsbeat.start("serve", "--listen", "0"))
    printed, page = newsbeat("history", edited).stdout, ask(url, f"/articles/{edited}/changes").text
    assert all("Wilma" not in shown and "agreed" in shown for shown in (printed, page))
    assert "reextract --site daily" in printed and 'href="/sites/daily/reextract"' in page


@pytest.fixture
def three_days(newsbeat, host):
    pages = {f"/news/5550{day}": dated(f"2026-01-0{day}", f"Report on day {day}") for day in (1, 2, 3)}
    host.pages |= {"/": page("".join(f'<a href="{path}">More</a>' for path in pages)), **pages}
    newsbeat.site("daily", host.url)
    newsbeat("collect")
    host.otherwise, host.pages = Answer(status=500), {}
    return lambda: [each["title"] for each in sorted(newsbeat.export(), key=lambda each: each["url"])]


def test_reextract_takes_a_range_of_days_and_then_just_the_outdated(newsbeat, three_days):
    assert "Read 0 " in newsbeat("reextract", "--outdated").stdout
    (newsbeat.home / "sites" / "daily.py").write_text("def extract(page, article):\n    article.title += '!'\n")
    newsbeat("reextract", "--since", "2026-01-02", "--until", "2026-01-02")
    assert three_days() == ["Report on day 1", "Report on day 2!", "Report on day 3"]
    assert "Read 2 " in newsbeat("reextract", "--outdated").stdout
    assert three_days() == ["Report on day 1!", "Report on day 2!", "Report on day 3!"]
    assert len({each["rules"] for each in newsbeat.export()}) == 1


def test_a_failing_script_leaves_the_archive_as_it_was(newsbeat, three_days):
    before = newsbeat.export()
    (newsbeat.home / "sites" / "daily.py").write_text("def extract(page, article):\n    1 / 0\n")
    assert "daily.py" in newsbeat("reextract", status=1).stderr and newsbeat.export() == before


@pytest.mark.parametrize("flags", [[], ["--outdated"]])
def test_an_article_stored_while_its_script_failed_is_told_and_mended(newsbeat, new_paper, flags):
    newsbeat.site("daily", new_paper(2).url)
    ready = newsbeat.home / "ready"  # so that the script, and with it the version of the rules, stays the same
    script = f"def extract(page, article):\n    open({str(ready)!r}).close()\n    article.topics = ['Sea']\n"
    (newsbeat.home / "sites" / "daily.py").write_text(script)
    result = newsbeat("collect")
    assert "its script failed" in result.stdout + result.stderr
    assert [each["sources"]["script"] for each in newsbeat.export()] == ["failed"] * 2
    ready.touch()
    newsbeat("reextract", *flags)
    assert [(each["topics"], "script" in each["sources"]) for each in newsbeat.export()] == [(["Sea"], False)] * 2


def test_a_dry_run_gives_examples_and_changes_nothing(newsbeat, host, three_days):
    before = newsbeat.export()
    newsbeat.site("daily", host.url, '[fields]\ntitle = "p"\ntopics = "h1"')
    out = newsbeat("reextract", "--dry-run").stdout
    assert "title changed:" in out and "- Report on day 1" in out and "+ Report on day 1" in out
    assert newsbeat.export() == before


def test_extract_runs_the_site_s_script(newsbeat, host):
    host.pages["/news/55501"] = story()
    newsbeat.site("daily", host.url)
    (newsbeat.home / "sites" / "daily.py").write_text("def extract(page, article):\n    article.topics = ['Sea']\n")
    assert json.loads(newsbeat("extract", host.url + "/news/55501", "--json").stdout)["topics"] == ["Sea"]


def test_run_wakes_for_a_recheck_between_rounds(newsbeat, host):
    host.pages |= {"/": page('<a href="/news/55501">Ferry</a>'), "/news/55501": in_turn(story(), Answer(status=410))}
    newsbeat.site("daily", host.url, 'every = "1h"\nrecheck = "1s"')
    newsbeat.start("run")
    eventually(lambda: any(each["taken_down"] for each in newsbeat.export()))
    # The later requests for the front page make sure that the site is up, and has not moved.
    assert host.paths.count("/") == 3 and "in 59 minutes" in newsbeat("status").stdout
