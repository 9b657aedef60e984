"""Stores the story links that listings show, and notes where each link was seen."""

import asyncio
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from newsbeat._structs import replace
from newsbeat.collect.context import RoundContext
from newsbeat.collect.retry import is_final, may_be_revived, revived
from newsbeat.collect.stories.feed_entries import next_at_its_address, with_entry
from newsbeat.discovery.findings import Findings, Found, Search
from newsbeat.discovery.link_filter import Skip
from newsbeat.health import ARCHIVED, Reading
from newsbeat.store import TAKEN_DOWN, LinkRecord, LinkState
from newsbeat.urls.addresses import address_id

_BATCH = 500  # links stored before other sites get their turn
_MOST_HELD = 1000  # records


class LinkIntake:
    def __init__(self, context: RoundContext) -> None:
        self._context, self._links = context, context.store.links
        self.met: set[str] = set()  # the ids of the story links seen in this round
        self.fresh: dict[str, str] = {}  # those of them that were new to the store, with their texts
        self.found: dict[str, datetime] = {}  # when the others were first seen
        self.refused: set[str] = set()  # by the site's script
        self.noted = False  # a story link was seen on a listing for the first time, or the rules have changed
        self.shows_stored = False  # a story that is stored, under this site or another
        self.taken_down: dict[str, LinkRecord] = {}  # stories that were found gone, and that a listing still shows
        self._held: dict[str, LinkRecord] = {}

    def records(self, ids: Collection[str]) -> dict[str, LinkRecord]:
        """Those that the store has. One that the round has no work for is read only once, though many steps ask."""
        held, unknown = self._held, [key for key in ids if key not in self._held]
        read = self._links.get(unknown) if unknown else {}
        if len(held) < _MOST_HELD:
            held.update((key, link) for key, link in read.items() if link.state is not LinkState.WAITING)
        return {key: link for key in ids if (link := held.get(key) or read.get(key))}

    async def take(self, findings: Findings, search: Search, *, public: bool) -> bool:
        """False if the site's script failed, so that some links are neither stored nor refused."""
        self._context.progress.counts.update(findings.skipped)
        keys = [key for key in findings.stories if key not in self.refused]
        for start in range(0, len(keys), _BATCH):
            if start:
                await asyncio.sleep(0)
            if not await self._take({key: findings.stories[key] for key in keys[start : start + _BATCH]}, public):
                return False
        if findings.links_hash != search.known.links_hash:
            self._note_seen(findings, search)
        return True

    def take_again(self, stories: Iterable[str], skipped: Mapping[str, int]) -> None:
        """For a listing that is as it was, and whose links are settled."""
        self._context.progress.counts.update(skipped)
        self.met.update(stories)

    def settled_until(self, stories: Mapping[str, Found], latest: datetime) -> datetime | None:
        """Up to when taking these again would change nothing. None if it may at once."""
        known, store = self.records(stories), self._context.store
        if len(known) < len(stories):
            return None
        for key, link in known.items():
            if self._amended(link, stories[key]) or next_at_its_address(link, stories[key], store.articles):
                return None
            if link.reason == TAKEN_DOWN or not (link.state is LinkState.STORED or is_final(link)):
                if link.due is None:
                    return None
                latest = min(latest, link.due)
        return latest

    def _note_seen(self, findings: Findings, search: Search) -> None:
        context, now = self._context, self._context.window.now
        reading, refused = Reading(context.site, search.ref.url, now), list[tuple[str, str, datetime | None]]()
        for key, story in findings.stories.items():
            if key in self.refused:
                refused.append((story.url, Skip.BY_SCRIPT, None))
            elif context.window.archive:
                reading.add_story(key, self.found.get(key, now), vouched=False, state=ARCHIVED)
            else:
                vouched = findings.is_feed or bool(story.entry and story.entry.published)
                reading.add_story(key, self.found.get(key, now), vouched=vouched)
        for url, reason, dated in findings.skips:
            if (
                reason == Skip.FILE
                and not context.window.archive
                and (findings.is_feed or (findings.is_news and dated))
            ):
                reading.add_lost(url, reason)
        reading.add_skipped([*findings.skips, *refused], context.ignored_parameters, in_sitemap=findings.is_sitemap)
        self.noted |= reading.save(context.store) or not search.known.links_hash

    async def _take(self, stories: Mapping[str, Found], public: bool) -> bool:
        context, known = self._context, self.records(stories)
        later = (next_at_its_address(link, stories[key], context.store.articles) for key, link in known.items())
        if others := {address_id(each.url): each for each in later if each}:
            stories, known = {**stories, **others}, known | self._links.get(others)
        amended = [link for key in known if (link := self._amended(known[key], stories[key]))]
        for link in amended:
            self._held.pop(link.id, None)
        self._links.update([link for link in amended if known[link.id].state is not LinkState.STORED])
        self._links.put([link for link in amended if known[link.id].state is LinkState.STORED])  # edited entries
        self.found.update((key, link.found) for key, link in known.items() if key not in self.fresh)
        self.shows_stored = self.shows_stored or any(link.article for link in known.values())
        self.taken_down |= {key: link for key, link in known.items() if link.reason == TAKEN_DOWN}
        new = {key: story for key, story in stories.items() if key not in known and key not in self.met}
        if (verdicts := await context.script.wanted([(story.url, story.text) for story in new.values()])) is None:
            return False
        records = []
        for (key, story), wanted in zip(new.items(), verdicts, strict=True):
            if wanted:
                self.fresh[key] = story.text
                records.append(self._record(key, story, public))
            else:
                self.refused.add(key)
                context.progress.counts[Skip.BY_SCRIPT] += 1
        self._links.add(records)
        self.met.update(stories.keys() - self.refused)
        return True

    def _record(self, key: str, story: Found, public: bool) -> LinkRecord:
        return LinkRecord(
            id=key,
            site=self._context.site.name,
            url=story.url,
            found=self._context.window.now,
            position=len(self.fresh),
            public_only=public,
            entry=story.entry,
        )

    def _amended(self, link: LinkRecord, story: Found) -> LinkRecord | None:
        """A waiting link changes if its site's file was renamed, or if a feed tells more of it.

        A dropped one is tried again from time to time, for as long as it is shown.
        """
        site, names = self._context.site.name, self._context.services.site_names
        if link.site != site and link.site in names:
            return None
        told = with_entry(link, story.entry)
        if link.state is LinkState.STORED or (told and told.state is LinkState.WAITING):
            return told and replace(told, site=site)
        if link.state is LinkState.DROPPED:
            due = may_be_revived(link, self._context.window.now)
            return replace(revived(link), site=site, entry=(told or link).entry or story.entry) if due else told
        return None if link.site == site else replace(link, site=site)
