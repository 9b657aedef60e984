"""The steps of a task that re-extracts one site. It has a thread, a loop and a connection to the store of its own."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from newsbeat.errors import ConflictError
from newsbeat.health import headline, shown_incidents
from newsbeat.reextract.archive_job import ArchiveJob
from newsbeat.reextract.site_job import Reextraction, Selection
from newsbeat.reextract.trial import Trial
from newsbeat.reextract.undo import undo_learnt_rule
from newsbeat.runtime.leases import open_leases
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.reextracting import run_archive_job
from newsbeat.sites import Site
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._stopping import until_stopped
from newsbeat.web.actions.rules._report import report_of
from newsbeat.web.actions.rules._site_rules import KIND, SiteRules

_BLANK = dict.fromkeys(("field", "rule", "drop", "rules", "version", "report", "troubles"))


class Steps:
    def __init__(self, context: Context, task: Task, known: dict[str, object]) -> None:
        self._context, self._task = context, task
        self.result = task.result = known

    def show(self, **news: object) -> None:
        """Other threads read the result meanwhile, so it is replaced."""
        self.result = self._task.result = self.result | news

    async def dry_run(self, site: Site, may_lose: int | None) -> None:
        """Of the whole archive. Raises ConflictError if more values would be lost."""
        self._begin("checking")
        result = Reextraction()
        with self._context.store() as store, Trial() as trial:
            await trial.dry_run(site, store, Selection(), result, self._count)
            self.show(report=report_of(result, store))
        if may_lose is not None and (lost := result.changes.lost) > may_lose:
            self.show(stage="refused")
            raise ConflictError(
                f"Nothing was changed, because {lost:,} value{'s' * (lost > 1)} would be lost. "
                f"To accept that, send may_lose = {lost}."
            )

    async def reextract(self, site: Site) -> None:
        """It waits for a round to end, which would otherwise go on storing stories under the former rules."""
        self._begin("waiting")
        home, tell = self._context.home, self._context.tell
        with self._context.unmasked_store() as store:
            clock = clock_of(home, store)
            async with open_leases(store.leases, clock) as leases:
                await leases.hold_site(site.name)
                job = ArchiveJob(store, Selection(), clock, tell, on_article=self._count, is_held=True)
                await run_archive_job(job, [site], home, store, clock, tell)
        self._report(site.name, job.results[site.name])

    async def undo_learnt(self, site: Site, field: str) -> None:
        self._begin("waiting")
        with self._context.unmasked_store() as store:
            _, result = await undo_learnt_rule(site, field, store, clock_of(self._context.home, store), self._count)
        self._report(site.name, result)

    def _begin(self, stage: str) -> None:
        self._task.done = 0
        self.show(stage=stage, report=None)

    def _count(self) -> None:
        if self.result["stage"] == "waiting":
            self.show(stage="extracting")
        self._task.done += 1
        self._task.total = max(self._task.total or 0, self._task.done)

    def _report(self, name: str, result: Reextraction) -> None:
        with self._context.store() as store:
            troubles = shown_incidents(store.sites.get(name).health)
            self.show(report=report_of(result, store), troubles=headline(troubles) if troubles else None)
        self._context.tell(f"{name}: re-extracted. Pages read: {result.read:,}; changed: {result.changes.articles:,}.")


Work = Callable[[Steps], Coroutine[Any, Any, None]]


def start(context: Context, rules: SiteRules, action: str, work: Work, /, **known: object) -> Task:
    """Raises ConflictError while the site has another."""

    def perform(task: Task) -> dict[str, object]:
        task.total = rules.articles
        first = {"action": action, "dry_run": False, "stage": "checking", "written": False}
        steps = Steps(context, task, _BLANK | first | known)
        asyncio.run(until_stopped(work(steps), task))
        task.stopping.clear()  # a request to stop has come too late
        return steps.result | {"stage": "done"}

    return context.tasks.start(KIND, rules.site.name, perform, site=rules.site.name)
