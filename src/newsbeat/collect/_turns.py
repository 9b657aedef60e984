"""Takes a turn in this process."""

from newsbeat.collect._faults import contained
from newsbeat.collect._progress import Progress
from newsbeat.collect._rechecks import run_rechecks
from newsbeat.collect._round import run_round
from newsbeat.collect._timetable import Turn
from newsbeat.collect._work import Services


async def take_turn(turn: Turn, services: Services) -> Progress | None:
    """None if another collector got there first. Raises nothing but StoreError."""
    site, progress = turn.site, Progress(turn.site.name)
    with contained(site, services, progress):
        await services.leases.hold_site(site.name)
        if not turn.is_open(services.store.sites.get(site.name)):
            services.leases.release_site(site.name)
            return None
        await (run_rechecks if turn.rechecks_only else run_round)(site, services, progress)
    return progress
