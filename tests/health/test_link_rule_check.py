import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.health._link_rule_check import propose_patterns

HOST = "https://example.org"
OTHERS = [
    HOST + path for path in ("/", "/sport/", "/about", "/tag/ferries", "/2026/03/", "/sport/football", "/?page=2")
]


@pytest.mark.parametrize(
    ("seen", "later"),
    [
        (["/2026/03/ferry-back-again", "/2026/03/tunnel-is-shut"], "/2027/11/a-new-bridge"),
        (["/sport/ferry-back-again-48113.html", "/world/tunnel-48114.html"], "/arts/a-bridge-50001.html"),
        (["/sport/ferry-back-again", "/world/tunnel-is-shut"], "/arts/a-new-bridge"),
        (["/ferry-back-again/", "/tunnel-is-shut/"], "/a-new-bridge/"),
        (["/story/48113-ferry", "/story/48114-tunnel"], "/story/9000001-bridge"),
        (["/read.php?id=481", "/read.php?id=482"], "/read.php?lang=en&id=9"),
        (["/?p=481", "/?p=482"], "/?p=9"),
        (["/world/2026/mar/04/ferry-back", "/world/2026/mar/05/tunnel"], "/world/2026/apr/01/bridge"),
    ],
)
def test_a_proposal_matches_later_stories_and_no_listing(seen, later):
    (pattern,) = propose_patterns([HOST + path for path in seen], OTHERS)
    assert all(re.search(pattern, HOST + path) for path in [*seen, later])
    assert not [url for url in OTHERS if re.search(pattern, url)]


@given(st.text("ab1-_./?=&(+%'", max_size=25))
def test_a_proposal_matches_the_address_that_it_came_from(path):
    (pattern,) = propose_patterns([f"{HOST}/{path}"], OTHERS)
    assert re.search(pattern, f"{HOST}/{path}")
