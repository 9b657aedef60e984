import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.records import Rule
from newsbeat.sites import rule_as_toml


@given(st.text(min_size=1), st.none() | st.text(min_size=1), st.booleans())
def test_any_rule_is_written_as_toml_that_says_the_same(css, match, utc):
    read = tomllib.loads(f"rule = {rule_as_toml(rule := Rule(css, match=match, utc=utc))}")["rule"]
    assert (Rule(read) if isinstance(read, str) else Rule(**read)) == rule


FAULTS = {
    'authors = [{ without = "b" }]': '"css" is missing',
    'authors = { css = "p", atribute = "x" }': 'Did you mean "attribute"',
    'authors = { css = "p", format = "DMY" }': 'only for "published"',
    'published = { css = "p", format = "%d.%m" }': "name the day, month and year",
    'published = { css = "p", format = "%d.%m.%Y %Q" }': "%Q is not one of",
    "title = { css = 'p', match = '(' }": "not a regular expression",
}


@pytest.mark.parametrize("line", FAULTS)
def test_a_wrong_rule_is_named_with_its_line(home, line):
    (home.sites_folder / "daily.toml").write_text(f'start = "https://example.org/"\n[fields]\n{line}\n')
    problem = home.load_sites().broken["daily"]
    assert "line 3" in problem and FAULTS[line] in problem
