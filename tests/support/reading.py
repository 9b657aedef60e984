"""Reads a page both ways."""

from newsbeat import extract
from newsbeat.extraction import Rules, read_page, slim_page

from support.clock import START

URL = "https://gazette.example/news/55501"
NO_RULES = Rules()


def read(html, rules=NO_RULES, **options):
    """The article, which must be the same from the whole page and from its slim one."""
    whole = extract(html, URL, rules=rules, fetched=START, **options)
    slim = read_page(slim_page(html.encode(), URL, START, None, rules), rules, **options).article
    for name in ("title", "authors", "body", "links", "images"):
        assert getattr(slim, name) == getattr(whole, name), name
    return whole
