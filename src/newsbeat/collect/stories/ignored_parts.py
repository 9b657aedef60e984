"""Remembers the later pages that an `ignore` rule keeps out, and takes their stories up again when it goes.

The story's own link is settled, so that it is rechecked like any other. Each such page has a dropped link that names
the story.
"""

from newsbeat._structs import replace
from newsbeat.collect.page_reading import Fetched
from newsbeat.collect.retry import PART_IGNORED
from newsbeat.discovery.findings import why_ruled_out
from newsbeat.discovery.link_filter import Skip
from newsbeat.records import Article
from newsbeat.sites import LinkRules, Site
from newsbeat.store import LinkRecord, Links, LinkState, Store
from newsbeat.urls.addresses import address_id


def ignored_parts(link: LinkRecord, article_id: str | None, fetched: Fetched, rules: LinkRules) -> list[LinkRecord]:
    """The page that the story lacks, and its one-page view, which would do as well."""
    if fetched.missing is None or fetched.missing.reason != Skip.IGNORED_BY_RULE:
        return []
    urls = {fetched.missing.url, *([view.url] if (view := fetched.links.one_page) else [])}
    dropped = replace(link, state=LinkState.DROPPED, reason=PART_IGNORED, article=article_id)
    dropped = replace(dropped, attempts=0, due=None, entry=None, checked=None, etag=None)
    return [replace(dropped, id=address_id(url), url=url) for url in sorted(urls) if rules.ignores(url)]


def reopen_stories(store: Store, site: Site) -> None:
    """Makes due the stories that lack a page which the site's rules now allow."""
    for part in store.links.dropped(site.name):
        if part.reason != PART_IGNORED or site.links.ignores(part.url):
            continue
        article = store.articles.get(part.article or "")
        if article and article.partial and (link := _link_of(article, store.links)):
            if why_ruled_out(link.url, site.links):
                continue
            store.links.put([replace(link, state=LinkState.WAITING, reason=None, attempts=0, due=None, checked=None)])
        store.links.forget([part.id])


def _link_of(article: Article, links: Links) -> LinkRecord | None:
    """That of its page, which is not its first if the site has moved. A record's address may lack the page's key."""
    known = links.get(ids := [address_id(article.url), article.id or ""])
    link = next((known[key] for key in ids if key in known), None)
    return link and links.get([own := address_id(link.url)]).get(own, link)
