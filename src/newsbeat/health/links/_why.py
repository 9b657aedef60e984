"""Finds what the store knows of an address, under any of its spellings. It makes no request."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import islice
from urllib.parse import quote

from newsbeat._structs import replace
from newsbeat.health._reasons import PAYWALL
from newsbeat.health.links._answers import (
    Answer,
    Seen,
    of_capture,
    of_link,
    of_listing,
    of_no_site,
    of_skip,
    of_unseen,
    without_secrets,
)
from newsbeat.health.links._completeness import LOST, PARTIAL, WAITING, Story, stories_in
from newsbeat.health.links._seen import STORY_GROUPS, as_moment, plain_id, seen_by
from newsbeat.records import Article
from newsbeat.sites import Roster, Site
from newsbeat.store import CAPTURES, SEEN_LINKS, CaptureLog, LinkRecord, SiteRecord, Store, seen_key
from newsbeat.urls.addresses import address_id, host_of, route_of, same_domain, typed
from newsbeat.urls.redaction import named_keys_in, without_named_keys
from newsbeat.urls.variants import full_size, is_a_part, without

_SEARCHED = 2000  # of a site's latest articles and of its waiting links, for another spelling of an address
_MOST_REDIRECTS = 10
_SITES_AT_ONCE = 200
_END_OF_TIME = datetime.fromisoformat("9000-01-01T00:00Z")
_ONE_ROUND = timedelta(milliseconds=1)  # a round gives all its links one time, of which a Sighting keeps this much


def why(text: str, roster: Roster, store: Store, among: Sequence[str] | None = None) -> Answer:
    """For an address as a person types it. Raises AddressError.

    `among` are the sites whose records and skipped links are read, and must hold those on its domain. By default all.
    """
    url, fragment = typed(text).partition("#")[0], text.strip().strip("<>").partition("#")[2]
    keys = named_keys_in(url).union(*roster.keys.values())
    lookup = _Lookup(url, fragment, keys, roster, store, roster.names if among is None else among)
    return without_secrets(lookup.answer(), keys)


class IncompleteStories:
    """A site's latest stories that are not whole: the lost, the waiting and then the partial, each newest first."""

    def __init__(self, name: str, roster: Roster, store: Store, now: datetime) -> None:
        self._site, self._store, order = _site(name, roster), store, (LOST, WAITING, PARTIAL)
        self._stories = [each for each in stories_in(seen_by(store, name), now) if each.link.state in ("", *order)]
        self._stories.sort(key=lambda each: (order.index(each.link.state or WAITING), each.link.reason == PAYWALL))
        self.counts = {state: len(self._in_state(state)) for state in order}  # as the last round left them

    def answers(self, state: str = "", start: int = 0, stop: int | None = None) -> list[Answer]:
        """Less those that have become whole since."""
        site, store, stories = self._site, self._store, self._in_state(state)[start:stop]
        record, links, answers = store.sites.get(site.name), store.links.get([each.key for each in stories]), []
        for story in stories:
            seen = Seen(story.record, story.group, story.link)
            if link := links.get(story.key):
                answers.append(of_link(link.url, link, seen, site, record, store))
            elif story.link.url:
                answers.append(of_skip(story.link.url, seen, site))
        answers = [each for each in answers if each.outcome != "stored" or each.partial]
        if site.keys or not site.start:
            return [without_secrets(each, site.keys) for each in answers]
        # An id in a public story's address may look like a key.
        return [replace(without_secrets(each, site.keys), url=without_named_keys(each.url)) for each in answers]

    def _in_state(self, state: str) -> list[Story]:
        return [each for each in self._stories if state in ("", each.link.state or WAITING)]


def incomplete_stories(
    name: str, roster: Roster, store: Store, now: datetime, limit: int | None = None
) -> list[Answer]:
    return IncompleteStories(name, roster, store, now).answers(stop=limit)


class _Lookup:
    def __init__(
        self, url: str, fragment: str, keys: frozenset[str], roster: Roster, store: Store, among: Sequence[str]
    ) -> None:
        self._url, self._keys, self._roster, self._store, self._among = url, keys, roster, store, among
        self._own = {record.name: record for record in self._sites_on(host_of(url))}
        self._ignored = tuple(name for record in self._own.values() for name in record.noise)
        self._plain = self._plain_id(url)
        place = route_of(f"#{fragment}") or f"#{quote(fragment, safe='/!%=:,;+@', errors='replace')}"
        entries = [url + place] * bool(fragment)
        self._entries = {address_id(each): each for each in entries}  # those of a feed may point into one page
        spellings = (url, without(self._ignored, url), without_named_keys(url), full_size(url))
        self._ids = list(dict.fromkeys([*self._entries, *map(address_id, spellings), self._plain]))

    def answer(self) -> Answer:
        known = self._store.links.get(self._ids)
        links = [known[key] for key in self._ids if key in known]
        if link := next((link for link in links if link.article or link.id in self._entries), None):
            return self._of_link(link)
        if (captured := self._captured()) and captured.article:
            return self._of_capture(captured)
        if answer := self._as_listing(self._own.values()):
            return answer
        if link := next(iter(links), None) or self._under_another_spelling():
            return self._of_link(link)
        if seen := self._seen(self._own, self._ids):
            return of_skip(self._url, seen, _site(seen.record.site, self._roster))
        return self._by_other_sites() or (self._of_capture(captured) if captured else self._unseen())

    def _captured(self) -> CaptureLog | None:
        """What imports met there, or where its redirects led."""
        logs = self._store.records(CAPTURES)
        known = logs.get(self._ids)
        found = [known[key] for key in self._ids if key in known]
        log = next((each for each in found if each.article), found[0]) if found else None
        for _ in range(_MOST_REDIRECTS):
            if log and log.redirect and not log.article:
                log = logs.get([log.redirect]).get(log.redirect, log)
        return log

    def _of_capture(self, log: CaptureLog) -> Answer:
        return of_capture(self._url, log, next((_site(name, self._roster) for name in self._own), None), self._store)

    def _sites_on(self, host: str) -> list[SiteRecord]:
        """Those that start on its domain, the nearest first. Failing that, those whose starts have led there."""
        sites, asked = {name: site for name in self._among if (site := self._roster.sites.get(name))}, _bare(self._url)
        likeness = {
            site.name: max(len(each) for each in ("", *map(_bare, site.start)) if asked.startswith(each))
            for site in sites.values()
            if any(same_domain(host, host_of(each)) for each in site.start)
        }
        if likeness:
            return [self._store.sites.get(name) for name in sorted(likeness, key=lambda name: -likeness[name])]
        return [
            record
            for record in self._records(sites)
            if record.hosts
            and any(each and same_domain(host, each) for each in (*record.hosts.starts, record.hosts.stories))
        ]

    def _records(self, names: Iterable[str]) -> Iterator[SiteRecord]:
        return map(self._store.sites.get, self._store.sites.reading_ahead(names))

    def _plain_id(self, url: str) -> str:
        return plain_id(url, self._keys, self._ignored)

    def _of_link(self, link: LinkRecord) -> Answer:
        seen = self._seen([link.site], [link.id], stories=True) or self._source_of(link)
        record = self._own.get(link.site) or self._store.sites.get(link.site)
        url = self._entries.get(link.id, self._url)
        return of_link(url, link, seen, _site(link.site, self._roster), record, self._store)

    def _source_of(self, link: LinkRecord) -> Seen | None:
        """A redirect's target was seen as the link that led there."""
        together = {
            key: Seen(record, group, each)
            for record in (seen_by(self._store, link.site) if link.article else ())
            for group in STORY_GROUPS
            for key, each in record.groups.get(group, {}).items()
            if abs(as_moment(each.seen) - link.found) <= _ONE_ROUND
        }
        sources = self._store.links.get(together)
        return next((together[key] for key, each in sources.items() if each.article == link.article), None)

    def _seen(self, sites: Iterable[str], ids: list[str], *, stories: bool = False) -> Seen | None:
        """Among story links, or else among all: then the latest reason to skip it comes first."""
        keys, found = (seen_key(site, shard) for site in sites for shard in {key[0] for key in ids}), list[Seen]()
        while batch := list(islice(keys, _SITES_AT_ONCE)):
            for record in self._store.records(SEEN_LINKS).get(batch).values():
                groups = ((name, links) for name, links in record.groups.items() if name in STORY_GROUPS or not stories)
                found += [Seen(record, name, links[key]) for name, links in groups for key in ids if key in links]
        found.sort(key=lambda each: (each.group != "other_site", each.group not in STORY_GROUPS, each.link.seen))
        return found[-1] if found else None

    def _under_another_spelling(self) -> LinkRecord | None:
        """A link may have a key or an AMP suffix that was not typed. An article has a canonical address, and parts."""
        store = self._store
        for name in self._own:
            articles = list(filter(self._is_of, islice(store.articles.latest(name), _SEARCHED)))
            if len(articles) == 1:  # some sites give all their stories one canonical address
                return next(iter(store.links.get([articles[0].id or ""]).values()), None)
            for link in (*store.links.due(name, _END_OF_TIME, _SEARCHED), *store.links.dropped(name)):
                if self._plain_id(link.url) == self._plain:
                    return link
        return None

    def _is_of(self, article: Article) -> bool:
        urls = [article.url, article.canonical_url]
        if is_a_part(self._url, article.url) and (
            page := self._store.articles.page(article.id or "", article.revision)
        ):
            urls += [part.url for part in page.parts]
        return any(url and self._plain_id(url) == self._plain for url in urls)

    def _as_listing(self, records: Iterable[SiteRecord]) -> Answer | None:
        host = host_of(full_size(self._url)).removeprefix("www.")
        for record in records:
            site = _site(record.name, self._roster)
            for url, listing in record.listings.items():
                spellings = (each for each in (url, listing.validated_at) if each and host in each)
                if (listing.read or listing.rest_until or url in site.start) and self._plain in map(
                    self._plain_id, spellings
                ):
                    return of_listing(self._url, url, site, record)
        return None

    def _by_other_sites(self) -> Answer | None:
        """A feed and its stories may be on any host, and a page may link anywhere."""
        others = [name for name in self._among if name not in self._own]
        if answer := self._as_listing(self._records(others)):
            return answer
        if (seen := self._seen(others, self._ids)) is None or (self._own and seen.group == "other_site"):
            return None
        return of_skip(self._url, seen, _site(seen.record.site, self._roster))

    def _unseen(self) -> Answer:
        if not self._own:
            return of_no_site(self._url, self._roster.broken)
        record = next(iter(self._own.values()))
        overflowed = any(each.overflowed for name in self._own for each in seen_by(self._store, name, self._plain[0]))
        return of_unseen(self._url, self._roster.sites[record.name], record, overflowed=overflowed)


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


def _site(name: str, roster: Roster) -> Site:
    """One whose file is gone or does not load has no start."""
    return roster.sites.get(name) or Site(name=name, start=())
