import tomllib

import pytest

from support.layouts import Desk, collect_through_redesign, hashed


@pytest.fixture
def repaired(newsbeat, host):
    desk = Desk(host)
    newsbeat.site("daily", desk.url, 'timezone = "UTC"\n[fields]\nauthors = ".name"')
    told = collect_through_redesign(newsbeat, desk, hashed)
    assert "repaired" in told
    return desk


def values(newsbeat):
    return [[each[name] for name in ("title", "authors", "published", "topics", "body")] for each in newsbeat.export()]


def test_learnt_rules_are_printed_as_toml_that_does_the_same(newsbeat, repaired):
    table, before = newsbeat("rules", "daily").stdout, values(newsbeat)
    assert tomllib.loads(table)["fields"]["authors"] == [".name", "span.z2"]
    newsbeat.site("daily", repaired.url, f'timezone = "UTC"\n{table}')
    newsbeat("reextract")
    assert values(newsbeat) == before and newsbeat.export()[-1]["sources"]["authors"] == "rule:span.z2"


def test_an_undone_rule_leaves_the_archive_and_is_not_learnt_again(newsbeat, repaired):
    assert "changed 7 articles" in newsbeat("rules", "daily", "--undo", "authors").stderr
    repaired.publish(6)
    newsbeat("collect")
    assert "z2" not in newsbeat("rules").stdout and "was undone" in newsbeat("status", "daily").stdout
    assert "no learnt rule" in newsbeat("rules", "daily", "--undo", "authors", status=2).stderr
    assert "--undo authors" in newsbeat("rules", "--undo", "authors", status=2).stderr
