"""What the steps of one round share."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from newsbeat._clock import Clock
from newsbeat.collect._discovery import Scope
from newsbeat.collect._leases import Leaseholder
from newsbeat.collect._ledger import Ledger
from newsbeat.collect._progress import Progress
from newsbeat.collect._quarantine import Quarantine
from newsbeat.collect._scripting import SiteScript
from newsbeat.collect._time_limit import TimeLimit
from newsbeat.collect._window import Window, window_of
from newsbeat.crawl import Credentials, Fetcher, FormLogin, Options
from newsbeat.sites import ScriptRunner, Site
from newsbeat.store import MiningRules, Store

# There are more connections than rounds in flight, so that each round keeps its own from one request to the next.
# The next round is the real retry, so one more try is enough here, and robots.txt is asked for again in any round.
OPTIONS = Options(retries=1, robots_retry=0, max_connections=600)

_OPTION_NAMES = {name: name for name in ("timeout", "max_size", "max_header", "max_redirects")} | {
    "delay": "crawl_delay",
    "access.proxy": "proxy",
    "access.ca_file": "ca_file",
}
_SETTINGS = attrgetter(*_OPTION_NAMES)
_NO_END = 10**9


@dataclass(frozen=True, slots=True)
class Services:
    store: Store
    fetcher: Fetcher
    leases: Leaseholder
    clock: Clock
    site_names: Collection[str]  # of every site in the home folder
    scripts: ScriptRunner
    quarantine: Quarantine
    ledger: Ledger
    since: datetime | None = None  # rounds fill in the archive back to this


@dataclass(slots=True)
class Work:
    site: Site
    services: Services
    progress: Progress
    options: Options = field(init=False)
    scope: Scope = field(init=False)
    script: SiteScript = field(init=False)
    window: Window = field(init=False)
    budget: int = field(init=False)  # addresses that may still be fetched
    unreachable: set[str] = field(default_factory=set)  # origins given up on for this round
    asked: set[str] = field(default_factory=set)  # the origins of this round's requests
    time: TimeLimit = field(init=False)
    notices: tuple[str, ...] = ()  # see SiteRecord
    noise: tuple[str, ...] = ()  # see SiteRecord, as for the next
    mining: Mapping[str, MiningRules] = field(default_factory=dict)
    duplicates: dict[str, set[str]] = field(default_factory=dict)  # stories met again, by the parameter that differed

    def __post_init__(self) -> None:
        self.options = options_for(self.site)
        self.window = window_of(self.services.clock.now(), self.site.max_age, self.services.since)
        self.scope, self.budget = Scope(self.site.start), _NO_END if self.window.archive else self.site.max_requests
        self.script = SiteScript(self.services.scripts, self.site, self.progress.notes)
        delay = partial(_longest_delay, self.services.fetcher, self.asked, self.options)
        self.time = TimeLimit(None if self.window.archive else self.site.max_time, delay, self.services.clock)


def _longest_delay(fetcher: Fetcher, origins: set[str], options: Options) -> float:
    return max((fetcher.delay(origin + "/", options) for origin in origins), default=options.crawl_delay)


def options_for(site: Site) -> Options:
    """The crawler's options with the site's own settings in them."""
    options = _options_with(_SETTINGS(site), site.user_agent or OPTIONS.user_agent)
    # Sites with the same login share its session, since a server may allow an account only one.
    return replace(options, credentials=_credentials(site), cookie_jar="" if site.access.login else site.name)


@lru_cache(64)  # most sites have the same
def _options_with(settings: tuple[Any, ...], user_agent: str) -> Options:
    return replace(OPTIONS, user_agent=user_agent, **dict(zip(_OPTION_NAMES.values(), settings, strict=True)))


def _credentials(site: Site) -> list[Credentials]:
    access = site.access
    accounts = [Credentials(origin, basic=basic) for origin, basic in access.accounts.items()]
    if not (access.headers or access.cookies or access.basic or access.login):
        return accounts
    login = FormLogin(*access.login) if access.login else None
    return [
        Credentials(url, basic=access.basic, headers=access.headers, cookies=access.cookies, login=login)
        for url in access.hosts
    ] + accounts
