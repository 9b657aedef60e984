import pytest

from newsbeat import extract

from support.paper import as_html, page, paragraphs

TITLE = "Ferry service returns to the outer islands"
TEXT = paragraphs("details", 5)


def body(before="", after=""):
    return extract(page(f"<div><h1>{TITLE}</h1>{before}{as_html(TEXT)}{after}</div>")).body.split("\n\n")


def listed(*items):
    return f"<ul>{as_html(items, 'li')}</ul>"


FACTS = "<table><tr><th>Author:</th><td>Wren Quillfeather</td></tr><tr><th>Desk:</th><td>Islands</td></tr></table>"


@pytest.mark.parametrize(
    "details",
    [
        listed("Travel", "4 March 2026, 09:30", "Wren Quillfeather and Osric Vale"),
        listed("Travel and the outer islands", "4 min read"),
        "<p>Islands desk / 4 March 2026, 09:30 / Wren Quillfeather and Osric Vale</p>",
        FACTS,
    ],
)
def test_details_under_the_headline_are_not_the_text(details):
    assert body(details) == TEXT


def test_nor_are_they_after_it():
    assert body(after=FACTS) == TEXT


@pytest.mark.parametrize(
    "items",
    [
        ["Boats will sail daily from 1 May 2026 onwards", "Fares stay as they were before the closure"],
        ["1 May 2019: opened", "2 June 2021: closed", "3 July 2024: sold", "4 March 2026: reopened"],
    ],
)
def test_key_points_and_a_timeline_are(items):
    assert body(listed(*items)) == [*items, *TEXT]
