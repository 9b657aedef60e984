"""`rules`: prints the learnt rules as TOML, or takes one back."""

import asyncio
from argparse import Namespace

from newsbeat._clock import Clock
from newsbeat.cli.opening import home_for_reading, store_of
from newsbeat.cli.site_names import tagged_sites
from newsbeat.cli.terminal import as_text, complain, counted, say
from newsbeat.errors import SettingsError, UsageError
from newsbeat.extraction import RULE_FIELDS, as_rule, is_tied
from newsbeat.records import LearntRule
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import Site, rule_as_toml, unknown_site
from newsbeat.store import Store


def run(arguments: Namespace) -> int:
    home = home_for_reading(arguments)
    roster, name = home.load_sites(), arguments.site
    if name in roster.broken:
        raise SettingsError(roster.broken[name])
    if name is not None and name not in roster.sites:
        raise unknown_site(name, roster.names)
    if arguments.undo is not None and (name is None or arguments.undo not in RULE_FIELDS):
        raise UsageError(f"Name a site and one of {', '.join(RULE_FIELDS)}, as in: newsbeat rules daily --undo authors")
    if arguments.undo and arguments.tag:
        raise UsageError("--undo takes back the rule of one site. Leave out --tag.")
    chosen = [*filter(None, [name]), *tagged_sites(arguments, home, roster)]
    with store_of(home) as store:
        if arguments.undo:
            _undo(roster.sites[name], arguments.undo, store, clock_of(home, store))
            return 0
        for each in filter(roster.broken.__contains__, chosen):
            complain(roster.broken[each])
        learnt = {
            each: _in_use(store.sites.get(each).learnt) for each in chosen or roster.sites if each in roster.sites
        }
    if tables := [_table(roster.sites[each], learnt_rules) for each, learnt_rules in learnt.items() if learnt_rules]:
        say("\n\n".join(tables))
    else:
        complain(f"No rule has been learnt for {'these sites' if arguments.tag else name or 'any site'}.")
    return 0


def _in_use(learnt: tuple[LearntRule, ...]) -> tuple[LearntRule, ...]:
    return tuple(each for each in learnt if not is_tied(each.rule))


def _table(site: Site, learnt_rules: tuple[LearntRule, ...]) -> str:
    """With the site's own rules, so that it can replace the table in its file."""
    lines = [f"# For sites/{site.name}.toml, in place of its [fields]", "[fields]"]
    for name in RULE_FIELDS:
        own = [as_rule(rule) for rule in site.rules.fields.get(name, ())]
        learnt = [each for each in reversed(learnt_rules) if each.field == name]
        lines += [f"# {name}: {_origin(each)}" for each in learnt]
        if rules := dict.fromkeys([*own, *(each.rule for each in learnt if each.rule)]):
            lines.append(f"{name} = [{', '.join(map(rule_as_toml, rules))}]")
    return "\n".join(lines)


def _origin(learnt: LearntRule) -> str:
    what = "learnt" if learnt.rule else "no rule is needed"
    return f"{what} for pages since {as_text(learnt.since)}; proved on {counted(learnt.proved_on, 'story', 'stories')}"


def _undo(site: Site, field: str, store: Store, clock: Clock) -> None:
    from newsbeat.reextract.undo import undo_learnt_rule

    _, result = asyncio.run(undo_learnt_rule(site, field, store, clock))
    changed = counted(result.changes.articles, "article")
    complain(
        f'Undid the learnt rule for "{field}", which changed {changed}. None is learnt for it in this layout again.'
    )
