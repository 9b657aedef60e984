"""Remembers where and when a site's links were seen, and why some were skipped.

Links are kept in groups, each with room of its own, so that neither a sitemap's 50,000 old entries nor a page's
changing adverts push the others out. A record is written only if it has changed.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace as changed

from newsbeat._structs import replace
from newsbeat.sites import Site
from newsbeat.store import SEEN_LINKS, SHARDS, SeenLinks, Sighting, Store, seen_key
from newsbeat.urls.addresses import address_id
from newsbeat.urls.redaction import masked, without_keys, without_named_keys
from newsbeat.urls.variants import full_size, without

LATELY = timedelta(days=7)

# The groups of story links: those that a feed or a news sitemap vouched for, and the others.
LISTED, LINKED = STORY_GROUPS = ("listed", "linked")
_IN_SITEMAP = " in a sitemap"  # the other groups are named after a reason, with or without this

# In each of a site's sixteen records.
_ROOM, _ROOM_IF_UNLIKE, _ROOM_IF_LISTED_LATELY = 96, 48, 640
_UNLIKE_STORIES = ("other_site", "file", "trap", "listing_link", "standing_link")

Skipped = tuple[str, str, datetime | None]  # an address, the reason, and the date that its listing gives
Groups = dict[str, dict[str, Sighting]]


def as_number(moment: datetime) -> int:
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp() * 1000)


def as_moment(number: int) -> datetime:
    return datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=number)


def reason_of(group: str) -> str:
    return group.removesuffix(_IN_SITEMAP)


def plain_id(url: str, keys: frozenset[str], ignored: tuple[str, ...]) -> str:
    """What an address shares with its AMP copy, and with itself less keys and a site's ignored parameters."""
    if "?" not in url and not keys:
        return address_id(full_size(url))
    url = without_named_keys(without_keys(url, keys) if keys else url)
    return address_id(without(ignored, full_size(url)))


def seen_by(store: Store, site: str, shards: Iterable[str] = SHARDS) -> list[SeenLinks]:
    return list(store.records(SEEN_LINKS).get([seen_key(site, shard) for shard in shards]).values())


class Reading:
    """What one reading of a listing showed. Give it the links, then save it."""

    def __init__(self, site: Site, listing: str, now: datetime) -> None:
        self._site, self._listing, self._now = site, masked(listing, site.keys), as_number(now)
        self._shown: defaultdict[str, Groups] = defaultdict(lambda: defaultdict(dict))  # by shard
        self._overflowed = False

    def add_story(self, key: str, found: datetime, *, vouched: bool, state: str = "") -> None:
        self._shown[key[0]][LISTED if vouched else LINKED][key] = Sighting(as_number(found), 0, state=state)

    def add_lost(self, url: str, reason: str) -> None:
        """A story that a feed vouched for, and whose link is not taken."""
        key, shown = address_id(url), without_keys(url, self._site.keys)
        self._shown[key[0]][LISTED][key] = Sighting(self._now, 0, state="lost", reason=reason, url=shown)

    def add_skipped(self, skips: Iterable[Skipped], ignored: tuple[str, ...], *, in_sitemap: bool) -> None:
        by_reason: defaultdict[str, list[Skipped]] = defaultdict(list)
        for skip in skips:
            by_reason[skip[1]].append(skip)
        for reason, links in by_reason.items():
            group, keys = f"{reason}{_IN_SITEMAP * in_sitemap}", self._site.keys
            kept = _latest_last(links)[-_room(group) * len(SHARDS) :]
            self._overflowed |= len(kept) < len(links)
            for url, dated in kept:
                key = plain_id(url, keys, ignored)
                self._shown[key[0]][group][key] = Sighting(self._now, 0, dated)

    def save(self, store: Store) -> bool:
        """Whether it had a story link that is still to be counted."""
        known = {each.shard: each for each in seen_by(store, self._site.name, self._shown)}
        pairs = [(known.get(shard), shard, groups) for shard, groups in self._shown.items()]
        merged = [
            (old, self._merged(old or SeenLinks(site=self._site.name, shard=shard), groups))
            for old, shard, groups in pairs
        ]
        store.records(SEEN_LINKS).put([new for old, new in merged if new is not old])
        stories = (new.groups.get(name, {}) for _, new in merged for name in STORY_GROUPS)
        return any(not link.state or link.url for links in stories for link in links.values())

    def _merged(self, old: SeenLinks, shown: Groups) -> SeenLinks:
        listings = tuple(dict.fromkeys([*old.listings, self._listing]))
        groups, place = {name: dict(links) for name, links in old.groups.items()}, listings.index(self._listing)
        overflowed = old.overflowed or self._overflowed
        for name, links in shown.items():
            group = groups.setdefault(name, {})
            for key, link in links.items():
                if key not in group:
                    _enter(groups, name, key, changed(link, listing=place))
                elif name not in STORY_GROUPS:  # what is still shown is the last to go
                    group[key] = group.pop(key)
            if len(group) > _room(name):
                groups[name] = _trimmed(name, group, self._now)
                overflowed |= name not in STORY_GROUPS
        groups = {name: links for name, links in groups.items() if links}
        if groups == old.groups and overflowed == old.overflowed:
            return old
        return _compacted(replace(old, listings=listings, groups=groups, overflowed=overflowed, written=self._now))


def _room(group: str) -> int:
    return _ROOM_IF_UNLIKE if reason_of(group) in _UNLIKE_STORIES else _ROOM


def _latest_last(links: Sequence[Skipped]) -> list[tuple[str, int]]:
    """With their dates. Where there are none, a listing has its latest at one end or the other."""
    ranked = sorted(
        (as_number(dated) if dated else 0, -min(at, len(links) - 1 - at), url)
        for at, (url, _, dated) in enumerate(links)
    )
    return [(url, dated) for dated, _, url in ranked]


def _enter(groups: Groups, name: str, key: str, link: Sighting) -> None:
    """A story is in one group, and a listing has one reason to skip a link."""
    if name == LINKED and key in groups.get(LISTED, ()):
        return
    for other, links in groups.items():
        if key in links and (
            name == LISTED if other == LINKED else other != LISTED and links[key].listing == link.listing
        ):
            del links[key]
    groups[name][key] = link


def _trimmed(name: str, links: Mapping[str, Sighting], now: int) -> dict[str, Sighting]:
    if name not in STORY_GROUPS:
        return dict(sorted(links.items(), key=lambda each: each[1].dated)[-_room(name) :])
    since = as_number(as_moment(now) - LATELY)
    lately = sum(link.seen >= since for link in links.values()) if name == LISTED else 0
    room = min(max(lately, _ROOM), _ROOM_IF_LISTED_LATELY)
    return dict(sorted(links.items(), key=lambda each: (each[1].seen, each[0]))[-room:])


def _compacted(record: SeenLinks) -> SeenLinks:
    """Less the listings that no link is left of."""
    used = sorted({link.listing for links in record.groups.values() for link in links.values()})
    if len(used) == len(record.listings):
        return record
    places = {old: new for new, old in enumerate(used)}
    groups = {
        name: {key: changed(link, listing=places[link.listing]) for key, link in links.items()}
        for name, links in record.groups.items()
    }
    return replace(record, listings=tuple(record.listings[at] for at in used), groups=groups)
