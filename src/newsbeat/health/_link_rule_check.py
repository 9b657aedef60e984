"""Notices that new stories have addresses which [links] articles does not match, and proposes patterns that do."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from urllib.parse import urlsplit
from zlib import crc32

from newsbeat._structs import replace
from newsbeat.health._observations import Observed
from newsbeat.sites import Site
from newsbeat.store import Health, Incident, Streak, Symptom

_ON_PURPOSE = 3  # rounds in which a shape was left out while new stories matched
_MOST_SHAPES = 40
_LEAST_UNMATCHED = 2
_SAMPLES = 3

_ANY = "[^/?]+"
_HOST = "//[^/]+"
_SUFFIX = re.compile(r"\.[a-z]{2,5}$")
_PARTS = (  # the first that fits a whole part of a path stands for it
    (re.compile(r"\d+"), r"\d+"),
    (re.compile(r"\d{3,}[-_].+"), r"\d+[-_][^/?]+"),
    (re.compile(r".+[-_]\d{4,}"), r"[^/?]+[-_]\d+"),
)
_FIXED = re.compile(r"[a-zA-Z]+(?:[-_][a-zA-Z]+)?")
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")
_MOST_PATTERNS = 3

Shape = tuple[str, ...]


def usual_unmatched(health: Health, observed: Observed) -> Mapping[str, int]:
    """A rule is there to leave things out. What it left out while it worked is no sign of a change."""
    if not (observed.summary.listed if observed.new_rules else observed.fresh):
        return health.strays
    step = _ON_PURPOSE if observed.new_rules and "rule" not in health.streaks else 1
    seen = {key: min(health.strays.get(key, 0) + step, _ON_PURPOSE) for key in map(_shape_key, observed.strays or ())}
    return dict(list((seen | {key: n for key, n in health.strays.items() if key not in seen}).items())[:_MOST_SHAPES])


def link_rule_streak(old: Streak | None, health: Health, site: Site, observed: Observed) -> Streak | None:
    summary = observed.summary
    if not site.links.articles:
        return None
    if summary.error or (observed.strays is None and not observed.fresh):
        return old if summary.error or old is None else replace(old, confirmed=True)
    nothing = not summary.listed or bool(observed.emptied)
    unmatched = [url for url in observed.strays or () if health.strays.get(_shape_key(url), 0) < _ON_PURPOSE]
    if len(unmatched) < (_LEAST_UNMATCHED if nothing or old else site.alert_after):
        return None if observed.fresh or observed.new_rules else old  # they may be on a feed that did not change
    if observed.fresh and not (old and old.confirmed):
        return None
    others = [*observed.others, *(url for url in observed.strays or () if url not in unmatched)]
    patterns = [*(each.pattern for each in site.links.articles), *propose_patterns(unmatched, others)]
    incident = Incident(
        symptom=Symptom.LINK_RULE,
        since=old.trouble.since if old else summary.started,
        text=f"{len(unmatched):,} links look like stories and do not match its [links] articles rule.",
        samples=tuple(("", url) for url in unmatched[:_SAMPLES]),
        proposal=rule_line("articles", patterns),
    )
    return Streak(trouble=incident, confirmed=nothing or old is not None)


def rule_line(name: str, patterns: Iterable[str]) -> str:
    return f"{name} = [{', '.join(map(_quoted, patterns))}]"


def _shape_key(url: str) -> str:
    return f"{crc32(_shape_of(url).encode()):x}"


def _quoted(pattern: str) -> str:
    return f"'{pattern}'" if "'" not in pattern and pattern.isprintable() else json.dumps(pattern, ensure_ascii=False)


def _shape_of(url: str) -> str:
    return "".join(_parts(url))


def propose_patterns(stories: Sequence[str], others: Iterable[str]) -> list[str]:
    """Patterns that match most of `stories`, and are no wider than `others` allows."""
    groups: defaultdict[Shape, list[str]] = defaultdict(list)
    for url in stories:
        groups[tuple("word" if _is_word(part) else part for part in _parts(url))].append(url)
    largest = sorted(groups.values(), key=len, reverse=True)[:_MOST_PATTERNS]
    others = list(others)
    return [_pattern(urls, others) for urls in largest if len(urls) > 1 or urls is largest[0]]


def _pattern(urls: list[str], others: list[str]) -> str:
    columns = [sorted(set(column)) for column in zip(*map(_parts, urls), strict=True)]
    wide = "".join(each[0] if len(each) == 1 else f"/{_ANY}" for each in columns)
    named = "".join(each[0] if len(each) == 1 else f"(?:{'|'.join(each)})" for each in columns)
    wordy = re.sub(r"(.*/)\[\^/\?\]\+", r"\1[^/?]+-[^/?]+-[^/?]+", wide, count=1)  # a slug, and no section's name
    tries = [_HOST + each for each in (wide, wordy, named)]
    fitting = [each for each in tries if all(re.search(each, url) for url in urls)]
    return min(fitting or tries, key=lambda each: sum(bool(re.search(each, url)) for url in others))


def _parts(url: str) -> Shape:
    address = urlsplit(url)
    path = address.path.removesuffix("/")
    suffix = found[0] if (found := _SUFFIX.search(path)) else ""
    names = path.removesuffix(suffix).split("/")[1:]
    key = next((found[1] for pair in address.query.split("&") if (found := re.match(r"(\w+)=.*\d", pair))), None)
    parts = ["/" + _part(name, last=place == len(names) and not key) for place, name in enumerate(names, 1)]
    return (*parts, re.escape(suffix) + (rf"/?\?(?:.*&)?{key}=" if key else r"/?(?:\?|$)"))


def _part(name: str, *, last: bool) -> str:
    if general := next((general for form, general in _PARTS if form.fullmatch(name)), None):
        return general
    return name if _FIXED.fullmatch(name) and not last and not _MONTH.fullmatch(name) else _ANY if name else ""


def _is_word(part: str) -> bool:
    return part.startswith("/") and bool(_FIXED.fullmatch(part[1:]))
