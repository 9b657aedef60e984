"""What a site's page shows of the work on that site, and which actions it offers."""

from dataclasses import dataclass
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from newsbeat.records import Article
from newsbeat.sites import removed_sites
from newsbeat.store import RENAMES, RoundSummary, SiteRecord, Store
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._rounds import BACKFILL
from newsbeat.web.actions._site_tasks import ACCEPTANCE, RENAMING
from newsbeat.web.pages.sites._suggestions import suggestions_for

if TYPE_CHECKING:
    from newsbeat.service.control import RoundProgress

_SHOWN = 5  # of a round's stories


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity:
    has_file: bool
    can_pause: bool
    is_paused: bool
    can_restore: bool
    can_collect: bool
    has_collector: bool
    has_workers: bool
    round: "RoundProgress | None"
    is_followed: bool  # the visitor waits for the round, so the page may reload itself
    found: list[Article]  # by that round
    ended: RoundSummary | None  # the round that was followed
    tasks: list[Task]  # those under way, and one that was followed
    half_renamed_to: str | None
    has_suggestion: bool  # for its settings
    now: float

    @property
    def is_live(self) -> bool:
        return self.is_followed and (self.round is not None or any(not each.ended for each in self.tasks))


def activity_of(
    context: Context, record: SiteRecord, store: Store, progress: "RoundProgress | None", asked: float | None
) -> Activity:
    name, last = record.name, record.last_round
    site, has_file = context.roster.sites.get(name), context.file_of(name) is not None
    if asked is not None and last and last.started.timestamp() >= asked:
        progress = None  # that is a later one
    latest = (context.tasks.latest(kind, context.masks.alias_of(name)) for kind in (BACKFILL, ACCEPTANCE, RENAMING))
    tasks = [each for each in latest if each and (not each.ended or (asked and each.started.timestamp() >= asked))]
    has_ended = asked is not None and last and last.ended.timestamp() >= asked and not (progress or tasks)
    rename = store.records(RENAMES).get([name]).get(name)
    is_renaming = any(each.kind == RENAMING and not each.ended for each in tasks)
    return Activity(
        has_file=has_file,
        can_pause=site is not None and name not in context.faults.files,
        is_paused=bool(site and site.paused),
        can_restore=not has_file and name in removed_sites(context.home),
        can_collect=bool(context.collector and site and not site.paused),
        has_collector=context.collector is not None,
        has_workers=context.home.has_broker,
        round=progress,
        is_followed=asked is not None or last is None,
        found=_found_since(last, name, store) if progress and progress.stage != "queued" else [],
        ended=last if has_ended else None,
        tasks=tasks,
        half_renamed_to=rename.new if rename and not rename.done and not is_renaming else None,
        has_suggestion=bool(suggestions_for(record, site)),
        now=context.clock.now().timestamp(),
    )


def _found_since(last: RoundSummary | None, site: str, store: Store) -> list[Article]:
    """From the store, which is all that is known of a worker's round."""
    latest = islice(store.articles.latest(site), _SHOWN)
    return list(takewhile(lambda each: last is None or (each.fetched and each.fetched > last.ended), latest))
