"""Articles put straight into a store."""

from datetime import timedelta

from newsbeat.records import Article, Page
from newsbeat.search.engine import Searcher
from newsbeat.store import Fingerprint, LinkRecord, LinkState

from support.clock import START

PAGE = Page("https://example.org/", b"<p>A page</p>", START, 1)


def story(name, title=None, body=None, *, minute=0, **fields):
    seen = START + timedelta(minutes=minute)
    given = {"id": name, "site": "daily", "url": f"https://example.org/{name}", "first_seen": seen, "fetched": seen}
    return Article(title=title, body=body, **given | fields)


def add(store, *articles):
    for each in articles:
        link = LinkRecord(
            id=each.id, site=each.site, url=each.url, found=START, state=LinkState.STORED, article=each.id, checked=0
        )
        store.articles.add(each, PAGE, Fingerprint((7,)), [link])


def ids(articles):
    return [each.id for each in articles]


def found(store, *arguments, **options):
    return ids(Searcher(store).find(*arguments, **options).articles)
