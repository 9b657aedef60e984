import pytest

from newsbeat.collect.listings.request import discover
from newsbeat.crawl import Response
from newsbeat.discovery.date_window import window_of
from newsbeat.discovery.findings import Scope, Search
from newsbeat.sites import LinkRules
from newsbeat.store import ListingRef, Role
from newsbeat.urls.addresses import address_id

from support.clock import START

SITE = "https://example.org"


def older(html, path="/news/", number=1):
    response = Response(status=200, headers={"Content-Type": "text/html"}, body=html.encode(), url=SITE + path)
    passed = [address_id(SITE + "/news/")]
    search = Search(
        ListingRef(SITE + path, Role.START), LinkRules(), Scope([SITE + "/"]), window_of(START, 1, None), number, passed
    )
    findings = discover(response, search)
    assert not findings.older or address_id(findings.older.url) not in findings.stories
    return findings.older and findings.older.url.removeprefix(SITE)


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/x?before=1772625600", "← Older posts"),
        ("/news/?before=1772625600", "Next"),
        ("/b", "Ältere Beiträge"),
        ("/b", "Articles plus anciens"),
        ("/b", "Entradas anteriores"),
        ("/b", "Предыдущие записи"),
        ("/news/index_1.html", "下一页"),
        ("/news/?offset=20", "Load more"),
        ("/news/?from=b", "»"),
        ("/news/?from=b", "Next 20 articles »"),
        ("/news/?from=b", "Weitere Artikel laden"),
        ("/news/?from=b", "Voir plus"),
        ("/news/page/2/", ""),
        ("/news/?page=2", "Last"),
        ("/news?PAGEN_1=2", ""),
        ("/news/?page=1", "2"),
        ("/news/?start=10", "2"),
    ],
)
def test_these_lead_to_the_older_page(href, text):
    assert older(f'<a href="/news/page/9/">9</a><a href="{href}">{text}</a>') == href


@pytest.mark.parametrize(
    ("href", "text"),
    [
        ("/post/55501", "Older people take the ferry"),
        ("/post/55501", "Next"),
        ("/2026/03/02/", "2"),
        ("/sport/", "More news"),
        ("/sport/page/2/", ""),
        ("#", "Next"),
        ("https://example.net/page/2/", "Older posts"),
    ],
)
def test_these_do_not(href, text):
    assert older(f'<a href="{href}">{text}</a>') is None


def test_the_way_back_to_newer_pages_is_not_taken():
    html = '<a rel="next" href="/news/">Next</a><a href="/news/page/3/">3</a>'
    assert older(html, "/news/page/2/", 2) == "/news/page/3/"


def test_a_wordpress_page_without_a_pager_has_one_guessed():
    assert older('<meta name="generator" content="WordPress 6">', "/news/page/2/", 2) == "/news/page/3/"


def test_a_button_that_loads_more_leads_to_the_address_in_it():
    buttons = '<button data-url="/share/1">Share</button><button data-url="/more?page=2"> Load more </button>'
    assert older(buttons) == "/more?page=2"
