import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from newsbeat import extract
from newsbeat.extraction import Rules
from newsbeat.markup import parse
from newsbeat.markup.numbering import Numbering


def markdown(html):
    return extract(f"<main>{html}</main>", rules=Rules({"body": ("main",)}), markdown=True).body


def numbers(html):
    numbering = Numbering()
    return [numbering.number_of(item) for item in parse(html.encode()).css("li")]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol><li>a<li>b</ol><ul><li>c</ul><li>d", [1, 2, None, None]),
        ("<ol start=' 0th'><li>a<li value=-3>b<li value=x>c</ol>", [0, -3, -2]),
        ("<ol reversed><li>a<ol><li>b</ol><div><li>c</div></ol>", [2, 1, 1]),
        (f"<ol reversed start=10><li>a<li>b</ol><ol start={'9' * 5000}><li>c</ol>", [10, 9, 1]),
    ],
)
def test_items_are_counted_as_in_a_browser(html, expected):
    assert numbers(html) == expected


def test_markdown_writes_each_item_s_own_number():
    assert markdown("<ol start=9><li>a<li>b<ol><li>c<li>d</ol></ol>") == "9. a\n10. b\n    1. c\n    2. d"


def lists(inner):
    item = st.builds("<li {}>text{}</li>".format, st.sampled_from(["", "", "value=20"]), inner)
    kind = st.sampled_from(["ol", "ol start=9", "ol reversed start=30", "ul"])
    return st.builds(lambda kind, items: f"<{kind}>{''.join(items)}</{kind[:2]}>", kind, st.lists(item, max_size=3))


@given(st.recursive(st.just(""), lists, max_leaves=8))
def test_rendered_markdown_shows_the_page_s_numbers(html):
    assert numbers(MarkdownIt().render(markdown(html) or "")) == numbers(html)
