"""Applies a rule, undoes one, and re-extracts. What can be refused at once is; the rest is a task."""

from collections.abc import Callable
from datetime import datetime

from newsbeat.errors import ConflictError, UsageError
from newsbeat.records import Rule
from newsbeat.sites import FieldRules, Site, edit_file, field_change, rule_from
from newsbeat.store import RULE_EDITS, RuleEdit, RuleEdits, Store
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions.rules._reextraction import Steps, start
from newsbeat.web.actions.rules._report import rule_as_json
from newsbeat.web.actions.rules._site_rules import Draft, SiteRules, check_field, site_rules

_MOST_EDITS = 50  # of one site, that can be undone


def apply_rule(
    context: Context, name: str, draft: Draft, *, version: str | None, may_lose: int = 0, dry_run: bool = False
) -> Task:
    """The whole archive has a dry run first. Nothing is written if that loses more than `may_lose` values."""
    rules, field = _rules_of(name, context), draft.field
    if rules.written is None:
        raise rules.refusal()
    if version not in (None, rules.version):
        raise ConflictError(f"The file of {name} was changed meanwhile, so nothing was written. Try the rule again.")
    if isinstance(tried := rule_from(field, draft.keys) if draft.keys else None, str):
        raise UsageError(tried)
    if tried is None and not draft.drop:
        raise UsageError("There is nothing to apply. Give a rule, or drop a present one.")
    chain = draft.rules(tried, rules.present(field))

    async def work(steps: Steps) -> None:
        site = rules.site_with(field, chain)
        await steps.dry_run(site, None if dry_run else may_lose)
        if dry_run:
            return
        if chain != rules.present(field):
            with context.unmasked_store() as store:
                _write(rules, field, chain, context, store)
            steps.show(written=True)
            context.tell(f'{name}: a rule for "{field}" was applied.')
        await _reextract(_in_force(name, context), steps, context)

    asked = {"field": field, "rule": tried and rule_as_json(tried), "drop": sorted(draft.drop), "dry_run": dry_run}
    return start(context, rules, "apply", work, **asked, rules=list(map(rule_as_json, chain)), version=rules.version)


def undo_rule(context: Context, name: str, field: str, applied: datetime | None = None) -> Task:
    """The field's last edit. With `applied`, only if it is the edit of that time."""
    check_field(field)
    rules = _rules_of(name, context)
    if (file := rules.file) is None:
        raise rules.refusal()
    if (edit := rules.last_edit(field)) is None or applied not in (None, edit.at):
        raise ConflictError(f'{name}: there is no such edit of "{field}" to undo. It may have been undone already.')
    if not rules.undoable(field):
        raise ConflictError(f'The rule for "{field}" was edited since it was applied, so it is left as it is.')

    async def work(steps: Steps) -> None:
        with context.unmasked_store() as store:
            # If the store refuses, the file stays as it is.
            _update_edits(name, store, context, lambda edits: edits, unfinished=rules.is_unfinished)
            edit_file(file, field_change(field, edit.before), version=rules.version, check=_loader(context))
            steps.show(written=True)
            _update_edits(name, store, context, lambda edits: _without(edit, edits), unfinished=True)
        context.tell(f'{name}: the last rule that was applied to "{field}" was undone.')
        await _reextract(_in_force(name, context), steps, context)

    return start(context, rules, "undo", work, field=field)


def undo_learnt(context: Context, name: str, field: str, since: datetime | None = None) -> Task:
    """The field's latest learnt rule. With `since`, only if it is the one for pages from that time on."""
    check_field(field)
    rules = _rules_of(name, context)
    if rules.written is None:
        raise rules.refusal()
    if not (learnt := rules.learnt(field)) or since not in (None, learnt[0].since):
        raise ConflictError(f'{name} has no such learnt rule for "{field}". It may have been undone already.')

    async def work(steps: Steps) -> None:
        await steps.undo_learnt(rules.site, field)
        context.tell(f'{name}: the learnt rule for "{field}" was undone.')

    return start(context, rules, "undo_learnt", work, field=field)


def reextract_site(context: Context, name: str, *, may_lose: int = 0, dry_run: bool = False) -> Task:
    """Under its present rules. As with `apply_rule`, a dry run comes first."""
    if not (rules := _rules_of(name, context)).may_reextract:
        raise rules.refusal()

    async def work(steps: Steps) -> None:
        await steps.dry_run(rules.site, None if dry_run else may_lose)
        if not dry_run:
            if _in_force(name, context).rules_version != rules.site.rules_version:
                raise ConflictError(f"The rules of {name} were edited meanwhile, so nothing was changed. Try again.")
            await _reextract(rules.site, steps, context)

    return start(context, rules, "reextract", work, dry_run=dry_run)


async def _reextract(site: Site, steps: Steps, context: Context) -> None:
    await steps.reextract(site)
    with context.unmasked_store() as store:
        if store.records(RULE_EDITS).get([site.name]):
            _update_edits(site.name, store, context, lambda edits: edits, unfinished=False)


def _rules_of(name: str, context: Context) -> SiteRules:
    context.reload()
    with context.store() as store:
        return site_rules(name, context, store)


def _in_force(name: str, context: Context) -> Site:
    """The collector has it too, from its next round on."""
    if not (rules := _rules_of(name, context)).may_reextract:
        raise rules.refusal()
    return rules.site


def _loader(context: Context) -> Callable[..., FieldRules]:
    return lambda written: FieldRules(written, context.home)


def _write(rules: SiteRules, field: str, chain: tuple[Rule, ...], context: Context, store: Store) -> None:
    """The way back is stored first, so that no kill leaves an edit that cannot be undone."""
    assert rules.file and rules.written
    name, value = rules.site.name, rules.written.value_for(field, chain)
    edit = RuleEdit(
        field=field, at=context.clock.now(), before=rules.written.value(field), after=None if value is None else chain
    )
    _update_edits(name, store, context, lambda edits: (*edits, edit)[-_MOST_EDITS:], unfinished=True)
    try:
        edit_file(rules.file, field_change(field, value), version=rules.version, check=_loader(context))
    except Exception:
        _update_edits(name, store, context, lambda edits: _without(edit, edits), unfinished=rules.is_unfinished)
        raise


def _without(edit: RuleEdit, edits: tuple[RuleEdit, ...]) -> tuple[RuleEdit, ...]:
    last = max((at for at, each in enumerate(edits) if each == edit), default=None)
    return tuple(each for at, each in enumerate(edits) if at != last)


def _update_edits(
    name: str,
    store: Store,
    context: Context,
    change: Callable[[tuple[RuleEdit, ...]], tuple[RuleEdit, ...]],
    *,
    unfinished: bool,
) -> None:
    records = store.records(RULE_EDITS)
    kept = records.get([name]).get(name)
    edits = change(kept.edits if kept else ())
    records.put([RuleEdits(site=name, written=context.clock.now(), edits=edits, unfinished=unfinished)])
