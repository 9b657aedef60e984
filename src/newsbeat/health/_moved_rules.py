"""Rewrites link patterns that name the host which a site has left."""

import re
from collections.abc import Iterable

from newsbeat._structs import replace
from newsbeat.health._link_rule_check import rule_line
from newsbeat.sites import Site
from newsbeat.store import Health, Move, Symptom

TOLD_WITH_MOVE = "told_with_move"  # a cause: the alert of a move has named it, with the next step

_DOT = r"(?:\\?\.|\[\.\])"
_WWW = rf"(?:\((?:\?:)?www{_DOT}\)\?|www{_DOT})?"


def explained_by(move: Move, health: Health, site: Site) -> Health:
    """Links that the rule leaves out because of a move are no second trouble."""
    if not (health.troubles and (added := patterns_after(move, site.links.articles))):
        return health
    text = f"it has moved to {move.origin}/, and its [links] articles rule names the old host."
    line = rule_line("articles", [*(each.pattern for each in site.links.articles), *added])
    cause = TOLD_WITH_MOVE if move.told == move.origin else ""
    troubles = (
        replace(each, text=text, proposal=line, cause=cause) if each.symptom is Symptom.LINK_RULE else each
        for each in health.troubles
    )
    return replace(health, troubles=tuple(troubles))


def patterns_after(move: Move, patterns: Iterable[re.Pattern[str]]) -> list[str]:
    """For the new host, in the place of each that fits only a former one. Empty if none is lacking."""
    new, known = move.origin.partition("://")[2], [each.pattern for each in patterns]
    pairs = [(old, new) for old in move.former]
    pairs += [(old.partition(":")[0], new.partition(":")[0]) for old in move.former]  # less the ports
    found = (next(filter(None, (_rewritten(each, *pair) for pair in pairs)), None) for each in known)
    return [each for each in found if each and each not in known]


def _rewritten(pattern: str, old: str, new: str) -> str | None:
    name = _DOT.join(r"\\?-".join(map(re.escape, label.split("-"))) for label in old.split("."))
    if (found := re.search(rf"(?<![\w-]){_WWW}{name}(?![\w-])", pattern, re.I)) is None:
        return None
    is_open = not (pattern[: found.start()].endswith("/") or "www" in found[0])
    if is_open and new.endswith(old):  # it fits a subdomain as it is
        return None
    return pattern[: found.start()] + new.replace(".", r"\.").replace("[", r"\[") + pattern[found.end() :]
