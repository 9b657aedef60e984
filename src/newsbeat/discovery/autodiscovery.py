"""The feeds, frames and forwards that a start page points to."""

import re

from newsbeat.crawl import Response, forwarding
from newsbeat.discovery.findings import Scope
from newsbeat.store import ListingRef, Role
from newsbeat.text.lazy_patterns import compile_lazily
from newsbeat.urls.addresses import path_of, resolve

_MOST_ANNOUNCED = 3
_MOST_LINKED = 20
_MOST_FRAMES = 4
_FEED_TYPE = compile_lazily(r"rss|atom|feed\+json|rdf", re.I)
_PLAIN_TYPES = ("application/json", "application/xml", "text/xml")
_FEED_NAME = compile_lazily(r"feed|rss|atom", re.I)  # in the title or address of what has only a plain type
_FEED_PATH = compile_lazily(r"(?:\.(?:xml|rss|atom|rdf)|/(?:feed|rss|atom)(?:\.\w+|/)?)$", re.I)
_COMMENT_FEED = compile_lazily(
    r"comment(?:s|aires|i\b|[-_/. ]?(?:feed|rss))|kommentar|coment[aá]rio|комментари|评论", re.I
)
_USUAL_FEEDS = ("/feed", "/rss.xml")


def announced_feeds(page: Response) -> list[str]:
    urls = []
    for node in page.tree.css("link[rel~=alternate i][href][type]"):
        href, kind, title = (node.attrs.get(name) or "" for name in ("href", "type", "title"))
        is_feed = _FEED_TYPE.search(kind) or (kind in _PLAIN_TYPES and _FEED_NAME.search(f"{title} {href}"))
        if is_feed and not _COMMENT_FEED.search(f"{title} {href}") and (url := resolve(page.base_url, href)):
            urls.append(url)
    return list(dict.fromkeys(urls))[:_MOST_ANNOUNCED]


def other_listings(page: Response, scope: Scope, *, scripted: bool) -> list[ListingRef]:
    """For a page that shows no story and announces no feed."""
    if onward := forwarding(page):
        return [ListingRef(onward, Role.START)]
    frames = [link.url for link in page.links if link.tag == "frame" and link.url in scope]
    feeds = [link.url for link in page.links if link.tag == "a" and _FEED_PATH.search(path_of(link.url))]
    if scripted and not feeds and path_of(page.url) == "/":
        feeds = [url for path in _USUAL_FEEDS if (url := resolve(page.url, path))]
    return [
        *(ListingRef(url, Role.FOLLOW) for url in frames[:_MOST_FRAMES]),
        *(ListingRef(url, Role.FEED) for url in list(dict.fromkeys(feeds))[:_MOST_LINKED]),
    ]
