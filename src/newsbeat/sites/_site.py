"""One site, as its file describes it."""

from dataclasses import dataclass, field
from hashlib import blake2b

from newsbeat.extraction import Rules
from newsbeat.records import LearntRule
from newsbeat.sites.config._access import Access
from newsbeat.sites.config._rules import LinkRules
from newsbeat.sites.scripts._script import Script
from newsbeat.urls.redaction import keys_in, redacted_start

_MIN_EVERY, _MAX_EVERY = 60.0, 4 * 3600.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Site:
    """Durations are in seconds."""

    name: str
    start: tuple[str, ...]
    delay: float = 1.0
    timeout: float = 30.0
    max_size: int = 10_000_000
    max_header: int = 65_536
    max_redirects: int = 10
    max_age: float = 7 * 86400.0
    max_requests: int = 300
    max_time: float = 600.0
    script_timeout: float = 10.0
    user_agent: str | None = None
    every: float | str | None = None  # an interval or a cron line
    min_every: float | None = None
    max_every: float | None = None
    recheck: tuple[float, ...] = (3600.0, 86400.0)
    paused: bool = False
    repair: str = "auto"
    alert_after: int = 5  # misses in a row
    access: Access = field(default_factory=Access)
    links: LinkRules = field(default_factory=LinkRules)
    rules: Rules = field(default_factory=Rules)
    script: Script | None = None

    @property
    def rules_version(self) -> str:
        """Changes with anything but boilerplate under which a stored page could give another article."""
        rules = self.rules
        fields = sorted((name, tuple(selectors)) for name, selectors in rules.fields.items() if selectors)
        written = (fields, str(rules.timezone), rules.date_order, self.script and self.script.source.rstrip())
        learnt = ", ".join(map(_as_hashed, rules.learnt)) + "," * (len(rules.learnt) == 1)
        text = f"({written!a}, ({learnt}))" if learnt else ascii(written)
        return blake2b(text.encode(), digest_size=6).hexdigest()

    @property
    def keys(self) -> frozenset[str]:
        """The secrets in its start addresses, which a private feed may hand on to its stories."""
        return keys_in(*self.start)

    @property
    def shown_start(self) -> tuple[str, ...]:
        return tuple(map(redacted_start, self.start))

    @property
    def bounds(self) -> tuple[float, float]:
        """Of the interval that adapts. A default gives way to the bound that was written."""
        shortest = self.min_every or min(_MIN_EVERY, self.max_every or _MIN_EVERY)
        return shortest, max(shortest, self.max_every or _MAX_EVERY)

    @property
    def link_rules_digest(self) -> str:
        """Changes with any setting under which an unchanged listing could give other stories."""
        patterns = [
            [each.pattern for each in kind] for kind in (self.links.articles, self.links.follow, self.links.ignore)
        ]
        script = self.script.source if self.script else ""
        written = repr((self.start, patterns, self.max_age, self.max_size, self.user_agent)) + script
        return blake2b(written.encode(), digest_size=8).hexdigest()


def _as_hashed(learnt: LearntRule) -> str:
    """Every stored article holds a hash of this text, so it must never change."""
    rule, layout = learnt.rule, learnt.signs
    where = rule and (
        f"Rule(css={rule.css!a}, without={rule.without!a}, attribute={rule.attribute!a}, match={rule.match!a}, "
        f"plus={rule.plus!a}, format={rule.format!a}, utc={rule.utc})"
    )
    return (
        f"Lesson(field={learnt.field!a}, rule={where}, since={learnt.since!a}, learnt={learnt.learnt!a}, "
        f"proved_on={learnt.proved_on}, signs=Signs(came={layout.came}, gone={layout.gone}), sole={learnt.sole})"
    )
