import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.errors import SettingsError
from newsbeat.runtime.services import OPTIONS, options_for
from newsbeat.sites import Home
from newsbeat.sites._site import SITE_KEYS
from newsbeat.sites._site_file import check

START = 'start = ["https://example.org/"]\n'
FULL = """start = ["example.org", "https://example.org/rss"]
every = "*/10 * * * *"
timeout = 5
max_age = "1d 12h"
max_size = "2MB"
recheck = ["1h", "24h"]
timezone = "Europe/Moscow"
date_order = "dmy"
repair = "off"
[links]
articles = '/новости/\\d+'
[fields]
authors = [".byline .name", "meta[name=author]"]
"""


def load(home, text, codec="utf-8"):
    (home.sites_folder / "daily.toml").write_bytes(text.encode(codec))
    return home.load_sites()


@pytest.mark.parametrize(
    ("codec", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_site_file_is_read_however_it_was_saved(home, codec, end):
    site = load(home, FULL.replace("\n", end), codec).sites["daily"]
    assert site.start == ("https://example.org/", "https://example.org/rss")
    assert (site.delay, site.timeout, site.max_age, site.max_size) == (1, 5, 36 * 3600, 2_000_000)
    assert (str(site.rules.timezone), site.rules.date_order) == ("Europe/Moscow", "DMY")
    assert site.links.is_article("https://example.org/%D0%BD%D0%BE%D0%B2%D0%BE%D1%81%D1%82%D0%B8/7")
    assert site.rules.fields == {"authors": (".byline .name", "meta[name=author]")}


def test_a_site_s_own_keys_go_over_the_defaults_one_by_one(home):
    home.settings_file.write_text(
        "[defaults]\ndelay = 3\ntimeout = 9\n[defaults.links]\nignore = '/ad/'\nfollow = '/a/'"
    )
    site = load(home, START + "delay = 0\n[links]\nfollow = '/b/'").sites["daily"]
    assert (site.delay, site.timeout) == (0, 9)
    assert (site.links.ignores("/ad/"), site.links.follows("/a/"), site.links.follows("/b/")) == (True, False, True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "dealy = 3", 'unknown key "dealy". Did you mean "delay"?'),
        (START + "[fields]\nauthor = 'a'", 'unknown key "author" under [fields]. Did you mean "authors"?'),
        (START + "[fields]\ndelay = 3", "It belongs at the top of the file"),
        (START + "title = 'h1'", "It belongs under [fields]"),
        (START + "zzz = 1", "The keys here are start, delay"),
        (START + "links = '/a/'", '"links" is a table'),
        (START + "delay = -1", '"delay": -1 is not a duration'),
        (START + "delay = true", '"delay": true is not a duration'),
        (START + "timeout = 0", '"timeout": it must be more than 0'),
        (START + "timezone = 'Moscow'", 'Did you mean "Europe/Moscow"?'),
        (START + "date_order = 'DDMM'", 'is not one of "DMY"'),
        (START + "[links]\nignore = ['*/tag/*']", "\"links.ignore\": '*/tag/*' is not a regular expression"),
        (START + '[links]\narticles = ["/\\d+"]', "Use single quotes"),
        (START + "[fields]\ntitle = '//h1'", '"fields.title": "//h1" is not a CSS selector. That looks like XPath'),
        (START + "max_age = 7d", 'line 2 ("max_age") is not valid TOML'),
        (START + START, "given twice"),
        ("start = [“https://example.org/”]", "typographic quotes"),
        ("start = ['ftp://example.org']", "is not a web address"),
        ("url = 'https://example.org/'", 'Did you mean "start"?'),
        (START + "[basic_auth]\nuser = 'desk'", '"basic_auth.password" is missing'),
        (START + "[basic_auth]\nuser = 'desk'\npassword = 1234", '"basic_auth.password": it is not text'),
        (START + "headers = {'X Key' = 'a'}", "each name must be one word"),
        ("", '"start" is missing'),
    ],
)
def test_a_fault_is_named_with_its_file_and_its_likely_fix(home, text, message):
    (home.sites_folder / "sound.toml").write_text(START)
    roster = load(home, text)
    assert message in roster.broken["daily"] and "daily.toml" in roster.broken["daily"]
    assert list(roster.sites) == ["sound"]


def test_all_faults_of_a_file_are_named_at_once(home):
    assert len(load(home, START + "dealy = 1\ntimeout = 'soon'").broken["daily"].splitlines()) == 2


def test_an_editor_s_leavings_are_no_sites(home):
    for name in (".#daily.toml", "daily.toml~", "README.md"):
        (home.sites_folder / name).write_text("x")
    assert home.load_sites().names == []


def test_an_unknown_store_is_named_without_its_password(home):
    home.settings_file.write_text('store = "postgres://reader:sesame@db/news"')
    with pytest.raises(SettingsError, match=r"postgres://\.\.\.@db/news") as caught:
        _ = home.store_address
    assert "sesame" not in str(caught.value)


def test_the_flag_goes_before_the_variable(tmp_path):
    environment = {"NEWSBEAT_HOME": str(tmp_path / "variable")}
    assert Home.locate(str(tmp_path / "flag"), environment).path == tmp_path / "flag"
    assert Home.locate(None, environment).path == tmp_path / "variable"
    assert Home.locate(None, {}).path.name == "newsbeat"


def test_the_settings_that_concern_fetching_become_the_crawler_s_options(home):
    own = "delay = 0\ntimeout = 3\nmax_size = 4000\nmax_header = 5000\nmax_redirects = 6\nuser_agent = 'desk'\n"
    (home.sites_folder / "own.toml").write_text(START + own + "proxy = ''")
    (home.sites_folder / "plain.toml").write_text(START)
    own, plain = map(options_for, home.load_sites({}).sites.values())
    assert (own.crawl_delay, own.timeout, own.max_size, own.max_header, own.max_redirects) == (0, 3, 4000, 5000, 6)
    assert (own.user_agent, own.proxy) == ("desk", "")
    assert (plain.crawl_delay, plain.user_agent, plain.proxy) == (1, OPTIONS.user_agent, None)


KEYS = st.sampled_from([*SITE_KEYS, "title", "articles", "x"])
VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(KEYS, VALUES, max_size=3))
def test_every_key_is_either_read_or_named_as_a_problem(table):
    problems = []
    checked = check(table, SITE_KEYS, problems)
    assert all(key in checked or any(json.dumps(key) in problem.text for problem in problems) for key in table)
