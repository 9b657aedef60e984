"""Chooses the stories on which a rule is tried: all of a small archive, else the newest and a spread of the older."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, islice, zip_longest
from typing import Literal

from newsbeat.errors import DamagedPageError
from newsbeat.records import Article, is_from_pdf
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.store import LARGEST_POSITION, LinkRecord, Store
from newsbeat.web.actions.rules._site_rules import SiteRules

Group = Literal["asked", "trouble", "latest", "older"]

_WHOLE = 100  # articles; an archive of no more is read in full
_LATEST, _OLDER = 20, 40
_RECENT = 300  # the last to arrive, which take in any one round
_MOST_BYTES = 8_000_000


@dataclass(frozen=True, slots=True)
class Sample:
    stories: list[tuple[Group, Article]]  # in the order of the groups, and newest first in each
    is_whole: bool  # it has every article whose page is stored


def choose_sample(rules: SiteRules, field: str, asked: Article | None, store: Store) -> Sample:
    site = rules.site.name
    recent = list(islice(store.articles.latest(site, with_imported=True), _RECENT))
    is_small, beyond = len(recent) <= _WHOLE, list[Article]()
    if len(recent) == _RECENT:
        beyond = [*_spread_over_archive(site, store), *_last_published(site, store)]
    pool = {each.id: each for each in (*recent, *beyond) if is_small or not is_from_pdf(each)}
    with_page = store.pruning.count_pages([key for key in pool if key])
    stories = _newest_first([each for key, each in pool.items() if key in with_page], store)
    latest, older = stories[:_LATEST], stories[_LATEST:]
    older = older if is_small else _of_each_source(older, field)
    shown = (key for trouble in rules.record.health.troubles if trouble.field for key, _ in trouble.samples if key)
    troubled = [each for each in store.changes.load(set(shown)).values() if each.site == site and each not in latest]
    # In turns, so that large pages leave room for some of each.
    in_turns = zip_longest(_as("latest", latest), _as("older", older))
    wanted = [*_as("asked", filter(None, [asked])), *_as("trouble", troubled), *filter(None, chain(*in_turns))]
    chosen, is_all = _within_size(wanted, store)
    groups, places = ("asked", "trouble", "latest", "older"), {each.id: at for at, each in enumerate(stories)}
    chosen.sort(key=lambda each: (groups.index(each[0]), places.get(each[1].id, 0)))
    return Sample(chosen, is_small and is_all)


def _as(group: Group, articles: Iterable[Article]) -> list[tuple[Group, Article]]:
    return [(group, each) for each in articles]


def _spread_over_archive(site: str, store: Store) -> Iterator[Article]:
    """From the first to arrive on, at even steps."""
    for first, _ in store.changes.arrived(0, [site], 1):
        for last, _ in store.changes.latest(LARGEST_POSITION, [site], 1):
            for step in range(_OLDER):
                found = store.changes.arrived(first - 1 + (last - first) * step // _OLDER, [site], 1)
                yield from (article for _, article in found)


def _last_published(site: str, store: Store) -> list[Article]:
    """What arrived last may be old stories, which an import or a look back has brought."""
    if (searcher := Searcher(store)).is_slow_to_catch_up():
        return []
    return searcher.find(filters=Filters(sites=(site,)), newest=True, limit=_LATEST).articles


def _newest_first(articles: list[Article], store: Store) -> list[Article]:
    """A round fetches its newest story first, so the order of arrival will not do."""
    links = store.links.get([each.id or "" for each in articles])
    return sorted(articles, key=lambda each: _recency(each, links.get(each.id or "")), reverse=True)


def _recency(article: Article, link: LinkRecord | None) -> tuple[datetime, datetime, int]:
    """The date may be the very field that is misread. A listing has its newest story on top."""
    found = link.found if link else article.first_seen
    assert found is not None
    published = found
    with suppress(ValueError):
        stated = datetime.fromisoformat(article.published or "")
        published = min(found, stated.replace(tzinfo=stated.tzinfo or UTC))
    return published, found, -link.position if link else 0


def _of_each_source(older: list[Article], field: str) -> list[Article]:
    """Stories that had the field from different places are likely to differ in layout, so each place gets its share."""
    by_source: dict[str | None, list[Article]] = {}
    for each in older:
        by_source.setdefault(each.sources.get(field), []).append(each)
    in_turns = chain(*zip_longest(*map(_ends_first, by_source.values())))
    return list(islice(filter(None, in_turns), _OLDER))


def _ends_first(articles: Sequence[Article]) -> list[Article]:
    """The oldest, the newest, the middle, the quarters and so on: any beginning of this is evenly spread."""
    last, steps = len(articles) - 1, 2 ** len(articles).bit_length()
    shares = sorted(range(1, steps), key=lambda step: -(step & -step))
    return [articles[at] for at in dict.fromkeys([last, 0, *(last * step // steps for step in shares)])]


def _within_size(wanted: list[tuple[Group, Article]], store: Store) -> tuple[list[tuple[Group, Article]], bool]:
    """Each once, and whether there was room for all."""
    chosen, size = dict[str | None, tuple[Group, Article]](), 0
    for group, article in wanted:
        if size > _MOST_BYTES:
            return list(chosen.values()), False
        with suppress(DamagedPageError):
            if article.id not in chosen and (page := store.articles.page(article.id or "", article.revision)):
                chosen[article.id] = group, article
                size += len(page.as_html())
    return list(chosen.values()), True
