"""Fetches known stories again, and examines each field on them."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from newsbeat._addresses import address_id
from newsbeat._likeness import containment, resemblance, runs_in
from newsbeat.collect._cut_pages import Ending, ending_of
from newsbeat.collect._page_reading import read_response
from newsbeat.collect._work import Work
from newsbeat.crawl import Context, CrawlError, Response
from newsbeat.errors import MarkupError
from newsbeat.extraction import Evidence, Finding, Rules, Verdict, Witness, agrees, examine, marks_of_design, read_page
from newsbeat.health import Attempt, fetch_time, most_telling, plain_stories, stories_before
from newsbeat.records import Article, Page

MOST_REQUESTS = 15
_GLANCE, _ENOUGH, _PROVING = 4, 11, 4  # stories
_LEAST = 4
_MOST_RECENT = 16
_STILL_ITSELF = 0.5  # the share of its text that a page must show
_SAME_LAYOUT, _OTHER_LAYOUT = 0.9, 0.6


async def examine_site(work: Work, attempt: Attempt) -> list[Finding] | str:
    """A finding for each field, or why there are none. The last stories fetched are kept apart for the proof."""
    past = stories_before(attempt.known_before, work.site.name, work.services.store.articles)
    if len(past) < _LEAST:
        return "too few stories were collected before the change to learn from"
    summons = _Summons(work, past)
    witnesses = await summons.more(_GLANCE)
    evidence = Evidence(work.site.rules, witnesses, (), _recent(work, attempt), past)
    if len(witnesses) >= _LEAST - 1 and await asyncio.to_thread(_all_is_well, attempt.fields, evidence):
        return [Finding(name, Verdict.SOUND) for name in attempt.fields]
    witnesses = await asyncio.to_thread(_in_new_layout, witnesses + await summons.more(_ENOUGH - len(witnesses)))
    if len(witnesses) < _LEAST:
        return f"only {len(witnesses)} of the older stories could be fetched again"
    proving = min(_PROVING, len(witnesses) // 2)
    evidence = replace(evidence, inducing=witnesses[:-proving], proving=witnesses[-proving:])
    findings = {name: await asyncio.to_thread(examine, name, evidence) for name in attempt.fields}
    unproved = [name for name, each in findings.items() if each.verdict is Verdict.UNPROVED]
    if unproved and len(further := await summons.more(_PROVING)) > 1:
        evidence = replace(evidence, inducing=witnesses, proving=further)
        findings |= {name: await asyncio.to_thread(examine, name, evidence) for name in unproved}
    return list(findings.values())


class _Summons:
    def __init__(self, work: Work, stories: Sequence[Article]) -> None:
        self._work, self._stories, self._left = work, most_telling(stories), MOST_REQUESTS
        self._options = replace(work.options, retries=0)

    async def more(self, count: int) -> list[Witness]:
        found: list[Witness] = []
        while len(found) < count and self._left > 0 and (story := next(self._stories, None)):
            old = self._work.services.store.articles.page(story.id or "", story.revision)
            if old and (response := await self._fetch(story)):
                new = Page(old.url, response.utf8, self._work.services.clock.now(), 0, old.entry)
                found += await asyncio.to_thread(self._witness, old, new)
        return found

    async def _fetch(self, story: Article) -> Response | None:
        work, key = self._work, address_id(story.url)
        if (link := work.services.store.links.get([key]).get(key)) is None or work.site.links.ignores(story.url):
            return None
        await work.services.leases.hold_site(work.site.name)
        self._spend(story.url)
        try:
            ctx = Context(story.url, public_only=link.public_only)
            response = await work.services.fetcher.fetch(ctx, options=self._options, may_follow=self._spend)
            if not (response.ok and response.is_html) or ending_of(response) is Ending.CUT:
                return None
            await read_response(work, response, None)  # under quarantine, which the examination is not
        except MarkupError:
            return None
        except CrawlError as error:
            work.progress.counts[f"repair_{error.label}"] += 1
            return None
        return response

    def _spend(self, url: str) -> bool:
        self._left -= 1
        return self._left >= 0 and not self._work.site.links.ignores(url)

    def _witness(self, old: Page, new: Page) -> list[Witness]:
        """The stored page is read again, so that neither a script nor a change of rules counts as a difference."""
        rules = self._work.site.rules
        try:
            witness = Witness(_trusted(read_page(old, rules).article, rules), old, new, rules)
            known, today = witness.known, witness.today
            shown = (
                witness.now.shows(known.title or "")
                or containment(runs_in(known.body or ""), runs_in(today.body or "")) > _STILL_ITSELF
            )
        except MarkupError:
            return []
        return [witness] if shown and not today.paywalled else []


def _trusted(article: Article, rules: Rules) -> Article:
    """Where the operator's rule found no author, the one that the extractor saw is likely someone else."""
    guessed = "authors" in rules.missed(article) and article.sources.get("authors") == "page"
    return replace(article, authors=[]) if guessed else article


def _all_is_well(fields: Sequence[str], evidence: Evidence) -> bool:
    return all(agrees(name, evidence.witnesses) and not evidence.has_thinned(name) for name in fields)


def _in_new_layout(witnesses: list[Witness]) -> list[Witness]:
    """A cache may still serve some stories in the old one."""
    alike = [
        resemblance(marks_of_design(each.old.html), marks_of_design(each.slim(each.rules).html)) for each in witnesses
    ]
    if sum(each < _OTHER_LAYOUT for each in alike) < _LEAST:
        return witnesses
    return [witness for witness, share in zip(witnesses, alike, strict=True) if share < _SAME_LAYOUT]


def _recent(work: Work, attempt: Attempt) -> list[tuple[Article, Page]]:
    articles = work.services.store.articles
    stories = takewhile(lambda each: fetch_time(each) >= attempt.since, plain_stories(articles, work.site.name))
    return [
        (each, page) for each in islice(stories, _MOST_RECENT) if (page := articles.page(each.id or "", each.revision))
    ]
