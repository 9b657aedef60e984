"""What the steps of one round share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from newsbeat.collect.time_limit import TimeLimit
from newsbeat.crawl import Fetcher, Options
from newsbeat.discovery.findings import Scope
from newsbeat.discovery.window import Window, window_of
from newsbeat.runtime.progress import Progress
from newsbeat.runtime.scripting import SiteScript
from newsbeat.runtime.services import Services, options_for
from newsbeat.sites import Site
from newsbeat.store import TdmRules

_NO_END = 10**9


@dataclass(slots=True)
class RoundContext:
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
    mining: Mapping[str, TdmRules] = field(default_factory=dict)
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
