"""A fault of ours costs one round."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from newsbeat.collect._cadence import after_round
from newsbeat.collect._leases import SiteLostError
from newsbeat.collect._progress import Progress
from newsbeat.collect._work import Services
from newsbeat.errors import StoreError
from newsbeat.sites import Site
from newsbeat.store import RoundSummary, with_round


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


def first_of(error: BaseException) -> BaseException:
    return first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error


def _record(summary: RoundSummary, site: Site, services: Services) -> None:
    record = services.store.sites.get(site.name)
    schedule = after_round(record.schedule, site, summary)
    record = replace(record, last_round=summary, rounds=with_round(record.rounds, summary))
    # A recheck that stayed due would meet the fault again at once. The next sound round plans it anew.
    services.store.sites.put(replace(record, schedule=schedule, next_recheck=None, recheck_ages=()))
