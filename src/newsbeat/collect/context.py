"""What the steps of one round share. It does not change, but for the limits and the caches that it holds."""

import math
from datetime import datetime

from msgspec import Struct

from newsbeat._structs import replace
from newsbeat.collect.browser_use import BrowserUse
from newsbeat.collect.limits import RequestBudget, TimeLimit, UnreachableHosts
from newsbeat.collect.tdm_reservations import TdmCache
from newsbeat.crawl import Options
from newsbeat.discovery.date_window import Window, reaching_back, window_of
from newsbeat.discovery.findings import Scope
from newsbeat.discovery.listing_state import unseen_since
from newsbeat.reextract.site_job import as_learnt
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.scripting import SiteScript
from newsbeat.runtime.services import Services, options_for
from newsbeat.sites import Site
from newsbeat.store import SiteRecord, Store


class RoundContext(Struct, frozen=True):
    site: Site  # with its learnt rules, and its start addresses where it has moved to
    services: Services
    store: Store
    progress: Progress
    options: Options
    scope: Scope
    public_starts: frozenset[str]  # those that a public page led to, and that the operator did not name
    script: SiteScript
    window: Window
    ignored_parameters: tuple[str, ...]
    budget: RequestBudget
    time: TimeLimit
    unreachable: UnreachableHosts
    tdm: TdmCache
    browser: BrowserUse

    async def hold_site(self) -> None:
        """Comes before each write, since another collector takes the site over if this one stands still."""
        await self.services.leases.hold_site(self.site.name)

    def hang_up(self, next_round: datetime | None) -> None:
        """An idle connection takes memory, so it is kept only for a round that comes soon."""
        services, back_in = self.services, math.inf
        if services.lasting and next_round:
            back_in = (next_round - services.clock.now()).total_seconds()
        for origin in self.budget.origins:
            services.fetcher.hang_up(origin, back_in=back_in)


def context_for(site: Site, record: SiteRecord, services: Services, progress: Progress) -> RoundContext:
    site, options, now = as_learnt(site, record), options_for(site), services.clock.now()
    named, public_starts = site.start, frozenset[str]()
    if record.hosts and (move := record.hosts.move) and move.starts:
        site = replace(site, start=tuple(dict.fromkeys(move.starts.get(url, url) for url in named)))
        public_starts = frozenset(site.start).difference(named) if move.public_only else public_starts
    window = reaching_back(window_of(now, site.max_age, services.since), unseen_since(record, site.start))
    budget = RequestBudget(None if window.archive else site.max_requests)

    def longest_delay() -> float:
        return max((services.fetcher.delay(f"{each}/", options) for each in budget.origins), default=site.delay)

    return RoundContext(
        site=site,
        services=services,
        store=services.store,
        progress=progress,
        options=options,
        scope=Scope((*named, *site.start)),
        public_starts=public_starts,
        script=SiteScript(services.scripts, site, progress.notes),
        window=window,
        ignored_parameters=record.noise,
        budget=budget,
        time=TimeLimit(None if window.archive else site.max_time, longest_delay, services.clock),
        unreachable=UnreachableHosts(),
        tdm=TdmCache(record.mining, services.fetcher, options, now),
        browser=BrowserUse(site, record, services.fetcher, options, services.clock),
    )
