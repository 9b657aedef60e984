import tomllib
from dataclasses import replace

import pytest

from newsbeat.errors import UsageError
from newsbeat.extraction import Rules
from newsbeat.store import Fingerprint
from newsbeat.web.pages.bench._previewer import RulePreviewer

from support.pages import said, texts, tree
from support.stored import PAGE, article


def test_each_page_is_compared_with_today_and_nothing_is_written(served):
    served.site("daily")
    cases = [("Ann Lee", "Ann Lee"), ("Ann Lee", "Bo Chan"), (None, "Bo Chan"), ("Ann Lee", None), (None, None)]
    for number, (today, shown) in enumerate(cases):
        html = f'<meta name="author" content="Ann Lee"><b class="who">{shown or ""}</b>'.encode()
        stored = article(f"a{number}", authors=[today] if today else [])
        served.store.articles.add(stored, replace(PAGE, html=html), Fingerprint(), [])
    before = list(served.store.articles.each())
    page = tree(served, "/bench", css=".who", format="meant for another field")
    assert texts(page, "tbody .badge")[::-1] == ["Same", "Changed", "Gained", "Lost", "Same"]
    assert texts(page, "[data-spoken] .badge") == ["2 same", "1 changed", "1 gained", "1 lost"]
    assert "nothing in 1 matching element" in said(page, "tbody")
    assert list(served.store.articles.each()) == before


def test_its_toml_loads_as_the_rule_that_was_tried(collected):
    page = tree(collected, "/bench", field="authors", css='[class="byline"]', match=r"By (\w+)")
    toml = page.css_first("#toml").text()
    assert tomllib.loads(toml) == {"fields": {"authors": [{"css": '[class="byline"]', "match": r"By (\w+)"}]}}
    assert texts(page, "tbody td:nth-child(3)") == ["Wren"] * 3
    collected.site("daily", rules=toml)
    assert not collected.live.roster.broken


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ({"css": "//div"}, "looks like XPath"),
        ({"css": "b", "match": "("}, '"match"'),
        ({"css": "b", "match": "(" * 2000 + ")" * 2000}, "could not be tried"),
        ({"css": ".text", "match": r"(.|\w)+\d{9}"}, "too slow counts as no match"),
        ({"css": ".absent"}, "matches nothing"),
        ({"css": "b", "site": "dialy"}, 'Did you mean "daily"?'),
    ],
)
def test_a_wrong_rule_is_explained(collected, rule, words):
    assert words in said(tree(collected, "/bench", **rule), "#outcome")


def test_a_site_without_pages_says_how_to_get_some(served):
    served.site("daily")
    assert "newsbeat collect daily" in said(tree(served, "/bench", css="b"))


def test_a_selector_that_never_ends_is_stopped():
    page, css = replace(PAGE, html=b"<div>" * 300), "div:has(" * 8 + "i" + ")" * 8
    with pytest.raises(UsageError, match="stopped after 2 seconds"):
        RulePreviewer(timeout=2).run("title", {"css": css}, Rules(), [page])
