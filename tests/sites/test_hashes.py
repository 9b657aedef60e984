from datetime import UTC, datetime

import pytest

from newsbeat._structs import replace
from newsbeat.extraction import Rules
from newsbeat.records import LayoutSignature, LearntRule, Rule
from newsbeat.service.cluster._registry import ConfigHashes
from newsbeat.sites import Site

START = 'start = ["https://example.org/"]\n'
RULES = START + "timezone = 'Europe/Paris'\n[fields]\ntitle = 'h1'\nauthors = ['.a', '.b']\n"


def load(home, text, script=""):
    (home.sites_folder / "daily.toml").write_text(text)
    (home.sites_folder / "daily.py").write_text(script)
    return home.load_sites().sites["daily"]


def test_layout_pace_and_boilerplate_leave_the_version_alone(home):
    site = load(home, RULES)
    other = '# Ours\nfields = { authors = [".a", ".b"], title = ["h1"], body = [] }\n'
    other += 'delay = 9\ntimezone = "Europe/Paris"\n'
    assert load(home, other + START).rules_version == site.rules_version
    assert replace(site, rules=replace(site.rules, furniture=frozenset({1}))).rules_version == site.rules_version


@pytest.mark.parametrize(
    ("text", "script"),
    [
        (RULES.replace("h1", "h2"), ""),
        (RULES.replace("'.a', '.b'", "'.b', '.a'"), ""),
        (RULES.replace("Europe/Paris", "+01:00"), ""),
        ("date_order = 'DMY'\n" + RULES, ""),
        (RULES, "def extract(page, article): pass"),
    ],
)
def test_whatever_can_change_an_article_changes_the_version(home, text, script):
    assert load(home, text, script).rules_version != load(home, RULES).rules_version


def test_a_changed_script_has_the_listings_read_afresh(home):
    scripts = ("", "def should_visit(link): return False", "def should_visit(link): return True")
    assert len({load(home, START, script).link_rules_hash for script in scripts}) == 3


def test_a_script_s_line_ends_leave_the_version_alone(home):
    scripts = ("a = 1\nb = 2", "a = 1\r\nb = 2\r\n", "a = 1\nb = 2\n\n \n")
    assert len({load(home, START, script).rules_version for script in scripts}) == 1


def test_a_script_is_not_run_on_loading(home):
    assert load(home, START, "raise SystemExit").script.source == "raise SystemExit"


@pytest.mark.parametrize("source", [b"a = 1\ndef extract(page:\n", b"a = 1\nreturn a", b"a = 1\n\0", b"a = 1\n# \xe9"])
def test_a_script_that_does_not_compile_breaks_its_site_and_names_the_line(home, source):
    load(home, START)
    (home.sites_folder / "daily.py").write_bytes(source)
    assert "daily.py: line 2 is not" in home.load_sites().broken["daily"]


@pytest.mark.parametrize(("count", "version"), [(0, "70355eae4c0b"), (1, "bd656817ae00"), (2, "d1fcd529329c")])
def test_the_versions_that_stored_articles_hold_stay_as_they_are(count, version):
    at, rule = datetime(2026, 3, 4, 12, tzinfo=UTC), Rule(".a", without="time", match="By (.*)")
    learnt = (
        LearntRule("authors", rule, at, at, 5, LayoutSignature((1, 2), (3,)), False),
        LearntRule("title", None, at),
    )
    rules = Rules(fields={"title": ["h1"]}, learnt=learnt[:count])
    assert Site(name="a", start=("https://example.org/",), rules=rules).rules_version == version


EVERY_KEY = """
delay = 2
timeout = 3
max_size = "4MB"
max_header = "5KB"
max_redirects = 6
max_age = "8d"
max_requests = 9
max_time = 10
script_timeout = 11
user_agent = "desk"
every = "12m"
min_every = 13
max_every = 14
recheck = ["15m"]
repair = "off"
paused = true
links = { articles = ['/a/'], follow = ['/b/'], ignore = ['/c/'] }
"""


@pytest.mark.parametrize(
    ("text", "script", "of_links", "of_workers"),
    [
        (START, "", "aba9eb0118c34996", "75638598d887"),
        (EVERY_KEY + RULES, "a = 1", "9eda6bfd0861e514", "paused 134785f975da"),
    ],
)
def test_the_hashes_that_listings_and_workers_hold_stay_as_they_are(home, text, script, of_links, of_workers):
    site = load(home, text, script)
    assert site.link_rules_hash == of_links
    assert ConfigHashes({"daily": site}).by_site == {"daily": of_workers}
