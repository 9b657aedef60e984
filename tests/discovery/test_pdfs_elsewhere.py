from datetime import UTC, datetime

import pytest

from newsbeat.crawl import Response
from newsbeat.discovery.date_window import window_of
from newsbeat.discovery.findings import Scope, Search
from newsbeat.discovery.page_links import on_page
from newsbeat.sites import LinkRules
from newsbeat.store import ListingRef, Role

START, FILE = "https://example.org/press", "https://documents.example.net/12.pdf"
LINK = f'<a href="{FILE}">Ferry fares rise again in May</a>'


@pytest.mark.parametrize(
    ("markup", "is_a_story"),
    [
        (f"<li>{LINK}</li>", True),
        (f"<li>Communiqué de presse {LINK} (PDF)</li>", True),
        (f'<h3>Ferry fares rise again in May</h3><a href="{FILE}">Download</a>', True),
        (f"<footer>{LINK}</footer>", False),
        (f"<p>Last week the harbour board published {LINK}.</p>", False),
        (f"<p>In {LINK}, the board gives its reasons.</p>", False),
        (f'<li><a href="{FILE}">Advertising rates</a></li>', False),
        (f'<li><a href="{FILE}">Our Newsroom Editorial Standards</a></li>', False),
        (LINK.replace(".pdf", ".html"), False),
    ],
)
def test_a_pdf_on_another_domain_is_a_story_only_if_it_is_listed_as_one(markup, is_a_story):
    window = window_of(datetime(2026, 4, 20, tzinfo=UTC), 86400, None)
    search = Search(ListingRef(START, Role.START), LinkRules(), Scope([START]), window)
    found = on_page(Response(200, {"Content-Type": "text/html"}, f"<body>{markup}", url=START), search)
    assert [each.url for each in found.stories.values()] == [FILE] * is_a_story
    assert found.skipped["other_site"] == (not is_a_story)
