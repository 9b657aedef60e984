"""Tries today's rules on a site's latest stored pages, before a round has to miss."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from newsbeat import extraction
from newsbeat.errors import MarkupError
from newsbeat.records import Fault, Page
from newsbeat.sites import Site
from newsbeat.store import Store

_TRIED = 10  # pages


def audit_rules(site: Site, store: Store) -> Iterator[Fault]:
    if not (site.rules.fields or site.links.articles) or site.paused:
        return
    articles = [each for each in islice(store.articles.latest(site.name), _TRIED) if not each.paywalled]
    if site.links.articles and articles and not any(site.links.is_article(each.url) for each in articles):
        text = f"{site.name}: [links] articles matches none of its last {len(articles)} stories."
        yield Fault(text, f"Unless that is meant, compare it with {articles[0].url}", mild=True)
    pages = [(each.id or "", page) for each in articles if (page := store.articles.page(each.id or "", each.revision))]
    if not pages:
        return
    record, sample = store.sites.get(site.name), pages[0][0][:8]
    version = replace(site, rules=replace(site.rules, learnt=record.learnt)).rules_version
    for field in _unmatched(site, [page for _, page in pages]):
        text = f'{site.name}: its "{field}" rule matches nothing on its last {len(pages)} stored pages.'
        if any(lesson.field == field for lesson in record.learnt):
            yield Fault(text, f"A learnt rule stands in. To paste it: newsbeat rules {site.name}", mild=True)
        else:  # a page was slimmed under the rules of its day, and may lack what a newer rule looks for
            untried = all(each.rules != version for each in articles)
            advice = "If it is for a part that slimming drops, wait for a new story. " * untried
            yield Fault(text, f"{advice}Look at one: newsbeat show {sample} --html")


def _unmatched(site: Site, pages: list[Page]) -> list[str]:
    missed = [name for name, rules in site.rules.fields.items() if rules]
    for page in pages:
        with suppress(MarkupError):
            again = site.rules.missed(extraction.read_page(page, site.rules).article) if missed else []
            missed = [name for name in missed if name in again]
    return missed
