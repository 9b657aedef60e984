"""Lets records that an older extractor made be compared with today's.

A better extractor may leave a field empty that the old one filled with a label, or cut a text short that had other
stories appended. Beside the stored past, that would look like a site that broke.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from newsbeat import extraction
from newsbeat._structs import replace
from newsbeat.errors import MarkupError
from newsbeat.health._observations import shows_its_page
from newsbeat.records import Article, is_outdated
from newsbeat.sites import Site
from newsbeat.store import Articles, SiteRecord


def latest_read_alike(site: Site, record: SiteRecord, articles: Articles) -> Iterator[Article]:
    """Newest first. Behind a record of today's extractor, older ones are read again, in memory and when asked for.

    The site-wide values are the record's, since this very round may have taken one out of the newer stories.
    """
    is_mixed, rules = False, replace(site.rules, furniture=record.furniture)
    for article in articles.latest(site.name):
        is_mixed |= not is_outdated(article)
        yield _read_again(article, rules, articles) if is_mixed and is_outdated(article) else article


def read_alike(stories: Iterable[Article], rules: extraction.Rules, articles: Articles) -> Iterator[Article]:
    """As today's extractor reads them, less the older ones that it cannot read whole."""
    for story in stories:
        if not is_outdated(story):
            yield story
        elif shows_its_page(again := _read_again(story, rules, articles)):
            yield again


def _read_again(old: Article, rules: extraction.Rules, articles: Articles) -> Article:
    with suppress(MarkupError):
        if page := articles.page(old.id or "", old.revision):
            new = extraction.read_page(page, rules).article
            scripted = {name: source for name, source in old.sources.items() if source == "script"}
            names = (name for name in (*extraction.RULE_FIELDS, "paywalled", "partial") if name not in scripted)
            return replace(old, sources=new.sources | scripted, **{name: getattr(new, name) for name in names})
    return replace(old, partial=True)  # so it says nothing of how the site's pages are read
