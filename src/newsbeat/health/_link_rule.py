"""Notices that new stories have addresses which [links] articles does not match."""

import json
from collections.abc import Mapping
from dataclasses import replace
from zlib import crc32

from newsbeat.health._observed import Observed
from newsbeat.health._shapes import propose, shape_of
from newsbeat.sites import Site
from newsbeat.store import Health, Incident, Streak, Symptom

_ON_PURPOSE = 3  # rounds in which a shape was left out while new stories matched
_MOST_SHAPES = 40
_LEAST_STRAYS = 2
_SAMPLES = 3


def usual_strays(health: Health, observed: Observed) -> Mapping[str, int]:
    """A rule is there to leave things out. What it left out while it worked is no sign of a change."""
    if not (observed.summary.listed if observed.new_rules else observed.fresh):
        return health.strays
    step = _ON_PURPOSE if observed.new_rules and "rule" not in health.streaks else 1
    seen = {key: min(health.strays.get(key, 0) + step, _ON_PURPOSE) for key in map(_key, observed.strays or ())}
    return dict(list((seen | {key: n for key, n in health.strays.items() if key not in seen}).items())[:_MOST_SHAPES])


def link_rule_streak(old: Streak | None, health: Health, site: Site, observed: Observed) -> Streak | None:
    summary = observed.summary
    if not site.links.articles:
        return None
    if summary.error or (observed.strays is None and not observed.fresh):
        return old if summary.error or old is None else replace(old, confirmed=True)
    nothing = not summary.listed or bool(observed.emptied)
    strays = [url for url in observed.strays or () if health.strays.get(_key(url), 0) < _ON_PURPOSE]
    if len(strays) < (_LEAST_STRAYS if nothing or old else site.alert_after):
        return None if observed.fresh or observed.new_rules else old  # they may be on a feed that did not change
    if observed.fresh and not (old and old.confirmed):
        return None
    others = [*observed.others, *(url for url in observed.strays or () if url not in strays)]
    patterns = [*(each.pattern for each in site.links.articles), *propose(strays, others)]
    incident = Incident(
        symptom=Symptom.LINK_RULE,
        since=old.trouble.since if old else summary.started,
        text=f"{len(strays):,} links look like stories and do not match its [links] articles rule.",
        samples=tuple(("", url) for url in strays[:_SAMPLES]),
        proposal=f"articles = [{', '.join(map(_quoted, patterns))}]",
    )
    return Streak(trouble=incident, confirmed=nothing or old is not None)


def _key(url: str) -> str:
    return f"{crc32(shape_of(url).encode()):x}"


def _quoted(pattern: str) -> str:
    return f"'{pattern}'" if "'" not in pattern and pattern.isprintable() else json.dumps(pattern, ensure_ascii=False)
