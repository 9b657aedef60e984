"""A site, and the table of its settings.

A new setting is one line in `Site`, which gives its type, check, default and effects. The keys that files may hold,
the crawler's options and the hashes are derived from that.
"""

from collections.abc import Callable, Mapping
from hashlib import blake2b
from inspect import get_annotations
from operator import attrgetter
from typing import Annotated, Any

from msgspec import Struct, field

from newsbeat.extraction import DATE_ORDERS, RULE_FIELDS, Rules
from newsbeat.records import LearntRule
from newsbeat.sites.config import _values as values
from newsbeat.sites.config._credentials import Access, named_secrets, secret, secrets
from newsbeat.sites.config._rules import LinkRules, rule_for
from newsbeat.sites.config._tags import tag_list
from newsbeat.sites.config._values import count, duration, header_text, list_of, one_of, positive_duration, size
from newsbeat.sites.scripts._script import Script
from newsbeat.urls.redaction import keys_in, redacted_start

_MIN_EVERY, _MAX_EVERY = 60.0, 4 * 3600.0

Schema = Mapping[str, "Check"]  # the keys of a TOML table
Check = Callable[[object], object] | Schema  # gives the value to use, or raises ValueError


class Setting(Struct, frozen=True):
    """A key of a site's file."""

    check: Check
    key: str = ""  # by default the name of its field. Several keys may make up one field, as its attributes
    own_only: bool = False  # not for [defaults]
    crawl_option: str = ""  # the crawler's option that it sets, unless it is None
    affects_listings: bool = False  # a change has the listings read afresh


# What lets one site in is not for [defaults], from where it would go to every site.
_Access = Annotated[
    Access,
    Setting(secret, "proxy", crawl_option="proxy"),
    Setting(values.text, "ca_file", crawl_option="ca_file"),
    Setting(named_secrets, "headers"),
    Setting(values.flag, "default_secrets", own_only=True),
    Setting(named_secrets, "cookies", own_only=True),
    Setting({"user": secret, "password": secret}, "basic_auth", own_only=True),
    Setting({"url": values.address, "fields": secrets}, "login", own_only=True),
    Setting(list_of(values.address), "credentials_for", own_only=True),
]
_Links = Annotated[LinkRules, Setting(dict.fromkeys(("articles", "follow", "ignore"), list_of(values.pattern)))]
_Rules = Annotated[
    Rules,
    Setting(values.zone, "timezone"),
    Setting(one_of(*DATE_ORDERS), "date_order"),
    Setting({name: list_of(rule_for(name)) for name in RULE_FIELDS}, "fields"),
]


class Site(Struct, frozen=True, kw_only=True):
    """Durations are in seconds. Workers compare a hash of the plain fields, in this order."""

    name: str
    start: Annotated[tuple[str, ...], Setting(list_of(values.address), own_only=True)]
    delay: Annotated[float, Setting(duration, crawl_option="crawl_delay")] = 1.0
    timeout: Annotated[float, Setting(positive_duration, crawl_option="timeout")] = 30.0
    max_size: Annotated[int, Setting(size, crawl_option="max_size", affects_listings=True)] = 10_000_000
    max_header: Annotated[int, Setting(size, crawl_option="max_header")] = 65_536
    max_redirects: Annotated[int, Setting(count, crawl_option="max_redirects")] = 10
    max_age: Annotated[float, Setting(positive_duration, affects_listings=True)] = 7 * 86400.0
    max_requests: Annotated[int, Setting(count)] = 300
    max_time: Annotated[float, Setting(positive_duration)] = 600.0
    script_timeout: Annotated[float, Setting(positive_duration)] = 10.0
    user_agent: Annotated[str | None, Setting(header_text, crawl_option="user_agent", affects_listings=True)] = None
    every: Annotated[float | str | None, Setting(values.schedule)] = None  # an interval or a cron line
    min_every: Annotated[float | None, Setting(positive_duration)] = None
    max_every: Annotated[float | None, Setting(positive_duration)] = None
    recheck: Annotated[tuple[float, ...], Setting(list_of(positive_duration))] = (3600.0, 86400.0)
    paused: Annotated[bool, Setting(values.flag, own_only=True)] = False
    repair: Annotated[str, Setting(one_of("auto", "off"))] = "auto"
    browser: Annotated[str, Setting(one_of("auto", "always", "never"))] = "auto"
    tags: Annotated[tuple[str, ...], Setting(tag_list)] = ()  # in lower case
    alert_after: int = 5  # misses in a row; `after` under [alerts]
    access: _Access = field(default_factory=Access)
    links: _Links = field(default_factory=LinkRules)
    rules: _Rules = field(default_factory=Rules)
    script: Script | None = None

    @property
    def crawl_options(self) -> tuple[tuple[str, Any], ...]:
        """The names and values of the crawler's options that it sets."""
        return tuple([pair for pair in zip(_CRAWL_OPTIONS, _of_crawl(self), strict=True) if pair[1] is not None])

    @property
    def rules_version(self) -> str:
        """Changes with anything but boilerplate under which a stored page could give another article."""
        rules = self.rules
        selected = sorted((name, tuple(selectors)) for name, selectors in rules.fields.items() if selectors)
        written = (selected, str(rules.timezone), rules.date_order, self.script and self.script.source.rstrip())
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
    def link_rules_hash(self) -> str:
        """Changes with any setting under which an unchanged listing could give other stories."""
        kinds = self.links.articles, self.links.follow, self.links.ignore
        patterns = [[each.pattern for each in kind] if kind else [] for kind in kinds]
        script = self.script.source if self.script else ""
        written = repr((self.start, patterns, *_of_listings(self))) + script
        written += self.browser * (self.browser != "auto")  # the default leaves stored hashes as they are
        return blake2b(written.encode(), digest_size=8).hexdigest()


# By key: the field that holds the value, and the setting.
_TABLE: dict[str, tuple[str, Setting]] = {
    setting.key or name: (name, setting)
    for name, annotation in get_annotations(Site).items()
    for setting in getattr(annotation, "__metadata__", ())
}
SITE_KEYS: Schema = {key: setting.check for key, (_, setting) in _TABLE.items()}
DEFAULT_KEYS: Schema = {key: setting.check for key, (_, setting) in _TABLE.items() if not setting.own_only}
ACCESS_KEYS = [key for key, (name, _) in _TABLE.items() if name == "access"]

_BY_PATH = {name if name == key else f"{name}.{key}": setting for key, (name, setting) in _TABLE.items()}
_CRAWL_OPTIONS = {each.crawl_option: path for path, each in _BY_PATH.items() if each.crawl_option}
_of_crawl = attrgetter(*_CRAWL_OPTIONS.values())
_of_listings = attrgetter(*sorted(path for path, each in _BY_PATH.items() if each.affects_listings))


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
