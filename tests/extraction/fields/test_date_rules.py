"""A rule for `published` whose element holds much else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsbeat.extraction import Rules, extract
from newsbeat.records import Rule

from support.clock import START

SENTENCE = "Wren Quill has covered the harbour and its 14 ferries for many years. "
BIOGRAPHY = SENTENCE * 12


def ruled(content, **rule):
    html = f'<html lang="en"><h1>The ferry returns</h1><p>{SENTENCE}</p><div class="about">{content}</div>'
    article = extract(html, rules=Rules({"published": (Rule(".about", **rule),)}), fetched=START)
    return article.published if article.sources.get("published") == "rule:.about" else None


@pytest.mark.parametrize(
    "content",
    [
        f"{BIOGRAPHY} 2 March 2026, 09:30",
        f"<p>{BIOGRAPHY}</p><p>2 March 2026</p><p>09:30</p>",
        "<p>A line</p>" * 120 + "<p>2 March 2026, 09:30</p>",
        f"She joined on 5 May 2019. {BIOGRAPHY} Published 2 March 2026, 09:30",
        f"<p>She joined on 5 May 2019. {BIOGRAPHY}</p><p>2 March 2026, 09:30</p>",
        f"{BIOGRAPHY} Updated 3 March 2026, 11:00. {BIOGRAPHY} 09:30, 2 March 2026",
        f"<p>{BIOGRAPHY}</p><dl><dt>Updated<dd>3 March 2026<dt>Published<dd>2 March 2026, 09:30</dl>",
    ],
    ids=range(7),
)
def test_the_date_is_found_after_a_long_text(content):
    assert ruled(content) == "2026-03-02T09:30:00"


@pytest.mark.parametrize("rule", [{"format": "%d|%m|%Y"}, {"match": r"filed (\S+)", "format": "%d|%m|%Y"}])
def test_so_it_is_by_a_format_and_a_pattern(rule):
    assert ruled(f"{BIOGRAPHY} filed 02|03|2026", **rule) == "2026-03-02"


def test_a_long_text_with_no_date_gives_none():
    assert ruled(f"{BIOGRAPHY} She left 2 hours ago.") is None


@given(st.integers(0, 3000), st.sampled_from(["12 February 2026", "2026-02-12", "February 12, 2026", "12.02.2026"]))
def test_no_length_of_text_before_it_cuts_the_date(length, shown):
    assert ruled(f"{('ferry ' * 500)[:length]} {shown} {BIOGRAPHY}") == "2026-02-12"
