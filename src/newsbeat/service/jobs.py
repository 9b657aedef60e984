"""Runs a due round or recheck in this process, so that a fault of ours costs that job alone."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from newsbeat._structs import replace
from newsbeat.collect.rechecks import RoundNeededError, run_rechecks
from newsbeat.collect.round import run_round
from newsbeat.errors import StoreError, first_of
from newsbeat.health import with_interruptions
from newsbeat.runtime.leases import SiteLostError
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.services import Services
from newsbeat.schedule.due_queue import Job
from newsbeat.schedule.intervals import after_round
from newsbeat.sites import Home, Site
from newsbeat.store import RENAMES, RoundSummary, with_round


async def run_job(job: Job, services: Services, progress: Progress | None = None) -> Progress | None:
    """None if another collector got there first. Raises nothing but StoreError."""
    site, progress = job.site, progress or Progress(job.site.name)
    with contained(site, services, progress):
        progress.stage = "waiting"
        await services.leases.hold_site(site.name)
        record = services.store.sites.get(site.name)
        if not job.is_open(record) or (record.last_round is None and renamed_to(site.name, services)):
            services.leases.release_site(site.name)
            return None
        if not job.rechecks_only:
            await run_round(site, record, services, progress)
            return progress
        try:
            await run_rechecks(site, services, progress)
        except RoundNeededError:
            await services.leases.hold_site(site.name)
            await run_round(site, services.store.sites.get(site.name), services, progress)
    return progress


def renamed_to(name: str, services: Services) -> str | None:
    """The new name of a site that was renamed after this process had loaded it."""
    rename = services.store.records(RENAMES).get([name]).get(name)
    return rename.new if rename and services.home and name not in Home(services.home).site_files() else None


@contextmanager
def contained(site: Site, services: Services, progress: Progress) -> Iterator[None]:
    """Records any error as a failed round, and lets go of the site. Only StoreError passes."""
    started = services.clock.now()
    try:
        with services.leases.until_lost(site.name):
            yield
    except SiteLostError:
        progress.notes.append("this process stood still, and another took the round over.")
        progress.stage = "done"
    except Exception as errors:
        try:
            if isinstance(error := first_of(errors), StoreError):
                raise error from None
            progress.errors.append(f"newsbeat itself failed with {error!r}. Please report it")
            failed = RoundSummary(started=started, ended=services.clock.now(), error=progress.errors[-1])
            with suppress(Exception):  # the fault may lie in this very record
                _record(failed, site, services)
        finally:
            progress.stage = "done"
            services.leases.release_site(site.name)


def _record(summary: RoundSummary, site: Site, services: Services) -> None:
    before = services.store.sites.get(site.name)
    schedule = after_round(before.schedule, site, summary)
    record = replace(before, last_round=summary, rounds=with_round(before.rounds, summary))
    record = with_interruptions(before, record, services.store)
    # A recheck that stayed due would meet the fault again at once. The next sound round plans it anew.
    services.store.sites.put(replace(record, schedule=schedule, next_recheck=None, recheck_ages=()))
