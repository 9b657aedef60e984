"""Imports one address that was entered in the dashboard."""

import gc
from collections.abc import Callable
from contextlib import aclosing, closing

from newsbeat.errors import SettingsError
from newsbeat.importing.captures import Tally
from newsbeat.importing.job import Import
from newsbeat.importing.site_choice import SiteChoice
from newsbeat.importing.spool import Spool
from newsbeat.importing.workers import Workers
from newsbeat.runtime.services import open_services
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Home
from newsbeat.store import Store


async def import_address(home: Home, store: Store, address: str, tell: Callable[[str], None]) -> str:
    """Gives its Outcome, or the reason why it was left out.

    It has leases of its own, as another process would. The collector's would not keep it apart from the site's round.
    """
    sites, tally = SiteChoice(home, store, None, defaults_go_anywhere=False), Tally()
    async with (
        open_services(store, set(sites.roster.names), clock_of(home, store)) as services,
        aclosing(Workers(1, sites.largest_page, gc.freeze)) as workers,
    ):
        with closing(Spool()) as spool:
            await Import(services, sites, workers, spool, tally, tell).run([], [address])
    if sites.broken:
        raise SettingsError("\n".join(sites.broken.values()))
    return str(next(iter(tally.outcomes)))
