import json
import os
from datetime import date, timedelta

import pytest
import tantivy

from newsbeat._structs import replace

from support.archive import add, found, story
from support.clock import START

DAY = 24 * 60
BETWEEN = ("--older-than", (START - timedelta(days=500)).date())


@pytest.fixture
def aged(either_store):
    old = [story(f"old{number}", "Ferry", minute=-900 * DAY) for number in range(120)]
    add(either_store, *old, story("other", "Ferry", site="weekly", minute=-900 * DAY))
    add(either_store, story("new", "Ferry", published="1999-01-01"))
    return either_store


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("", "--pages"),
        ("--older-than 1d --shrink", "--pages"),
        ("--articles", "--older-than"),
        ("--articles --older-than 30", "not a date"),
        ("--articles --older-than 2999-01-01", "future"),
        ("--articles --older-than 1d --site dialy", 'Did you mean "daily"'),
    ],
)
def test_nothing_is_dropped_unless_it_is_told_what_and_how_old(newsbeat, store, flags, said):
    add(store, story("a", minute=-900 * DAY))
    assert said in newsbeat("prune", *flags.split(), status=2).stderr and store.articles.page("a", 1)


def test_old_pages_go_as_the_dry_run_says_and_their_articles_stay(newsbeat, aged):
    before = newsbeat.export()
    assert "Would drop 121 pages of 121 articles" in newsbeat("prune", "--pages", *BETWEEN, "--dry-run").stdout
    assert "Dropped 120 pages" in newsbeat("prune", "--pages", *BETWEEN, "--site", "daily").stdout
    assert [bool(aged.articles.page(name, 1)) for name in ("old0", "old119", "other", "new")] == [0, 0, 1, 1]
    assert newsbeat.export() == before and "pruned" in newsbeat("show", "old0", "--html", status=1).stderr
    assert "no page" in newsbeat("prune", "--pages", *BETWEEN, "--site", "daily").stdout


def test_old_articles_leave_the_search_and_the_figures(newsbeat, aged):
    newsbeat("search", "ferry")
    assert "Would drop 121 articles" in newsbeat("prune", "--articles", *BETWEEN, "--dry-run").stdout
    assert "Dropped 121 articles" in newsbeat("prune", "--articles", *BETWEEN).stdout
    assert tantivy.Index.open(str(newsbeat.home / "newsbeat.index")).searcher().doc_freq("title", "ferry") == 1
    assert found(aged, "ferry") == ["new"] and aged.articles.count() == {"daily": 1}
    assert [each.stories for each in aged.figures.days(date(2000, 1, 1))] == [1]
    assert "pruned" in newsbeat("show", "old7", status=2).stderr


def test_the_file_shrinks_when_asked(newsbeat, store):
    add(store, story("a", body=os.urandom(1_000_000).hex(), minute=-900 * DAY))
    assert "prune --shrink" in newsbeat("prune", "--articles", *BETWEEN).stdout
    assert "MB smaller" in newsbeat("prune", "--shrink").stdout
    assert sum(each.stat().st_size for each in newsbeat.home.glob("newsbeat.db*")) < 500_000


@pytest.mark.parametrize("what", ["--pages", "--articles"])
def test_collecting_goes_on_as_if_nothing_had_happened(newsbeat, either_store, new_paper, what):
    paper = new_paper(12)
    newsbeat.site("daily", paper.url)
    newsbeat("collect")
    newsbeat("prune", what, "--older-than", "0h")
    paper.publish(8)
    newsbeat("collect")
    assert len(paper.reports_asked) == len(set(paper.reports_asked)) == 20
    (site,) = json.loads(newsbeat("status", "--json").stdout)["sites"]
    assert (site["state"], site["articles"]) == ("ok", 20 if what == "--pages" else 8)
    result = newsbeat("reextract")
    assert "Read 8 stored pages. 0 articles changed." in result.stdout and not result.stderr
    assert ("Passed over 12 pruned pages" in result.stdout) == (what == "--pages")


def test_it_runs_beside_a_collector(newsbeat, aged, new_paper):
    newsbeat.site("daily", new_paper(30).url, "delay = 0.03")
    collector = newsbeat.start("collect")
    newsbeat("prune", "--articles", *BETWEEN, "--shrink")
    newsbeat.finish(collector)
    assert aged.articles.count() == {"daily": 31}


def test_the_pages_that_a_pending_repair_learns_from_stay(newsbeat, store):
    add(store, *(story(f"old{number}", "Ferry", "Text", minute=number - 900 * DAY) for number in range(100)))
    site, broke = store.sites.get("daily"), store.articles.get("old90").fetched
    store.sites.put(replace(site, repairs=replace(site.repairs, broke=broke)))
    assert "keeping 90 old articles" in newsbeat("prune", "--pages", *BETWEEN).stdout
    assert [number for number in range(100) if not store.articles.page(f"old{number}", 1)] == list(range(10))
