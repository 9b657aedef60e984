"""A site's rules as its file has them now, and a change to them that is in hand."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fastapi import HTTPException

from newsbeat._structs import replace
from newsbeat.errors import ConflictError, SettingsError, UsageError
from newsbeat.extraction import RULE_FIELDS, as_rule, is_tied
from newsbeat.records import LearntRule, Rule
from newsbeat.sites import FieldRules, Site, read_versioned, unknown_site
from newsbeat.store import RULE_EDITS, RuleEdit, SiteRecord, Store
from newsbeat.web._context import Context

Standing = Literal["loaded", "broken", "imported", "removed"]

KIND = "re-extraction"  # of the task of every action, so that a site has only one at a time
_LONGEST = 2000  # characters in one key of a rule
_WHY_FIXED = {
    "broken": "This site's file or script does not load. Rules can be applied once that is mended.",
    "imported": "This site's stories were imported, so it has no file that could hold a rule. Add it as a site first.",
    "removed": "This site was removed, so its articles stay as they are. Restore it to change them.",
}


@dataclass(frozen=True, slots=True)
class SiteRules:
    site: Site  # with the defaults, where it has no file that ever loaded
    standing: Standing
    record: SiteRecord
    edits: tuple[RuleEdit, ...]  # oldest first
    articles: int
    is_busy: bool  # it is being re-extracted
    is_unfinished: bool  # the re-extraction after its last edit has not ended
    file: Path | None = None  # these three only if it is "loaded"
    written: FieldRules | None = None
    version: str | None = None

    @property
    def why_fixed(self) -> str | None:
        """Why no rule can be applied."""
        return _WHY_FIXED.get(self.standing)

    @property
    def may_reextract(self) -> bool:
        return self.standing in ("loaded", "imported")

    @property
    def ruled_fields(self) -> list[str]:
        return [field for field in RULE_FIELDS if self.present(field) or self.learnt(field) or self.undoable(field)]

    def refusal(self) -> ConflictError:
        return ConflictError(self.why_fixed)

    def present(self, field: str) -> tuple[Rule, ...]:
        return tuple(map(as_rule, self.site.rules.fields.get(field, ())))

    def learnt(self, field: str) -> list[LearntRule]:
        """Newest first. The first is the one that an undo takes back."""
        return [each for each in reversed(self.record.learnt) if each.field == field]

    def learnt_in_use(self, field: str) -> list[Rule]:
        return [each.rule for each in self.learnt(field) if each.rule and not is_tied(each.rule)]

    def last_edit(self, field: str) -> RuleEdit | None:
        return next((each for each in reversed(self.edits) if each.field == field), None)

    def undoable(self, field: str) -> RuleEdit | None:
        """The last edit, unless the rule was edited since."""
        edit = self.last_edit(field)
        return edit if edit and self.written and self.written.own(field) == edit.after else None

    def site_with(self, field: str, rules: tuple[Rule, ...]) -> Site:
        return replace(self.site, rules=replace(self.site.rules, fields={**self.site.rules.fields, field: rules}))


@dataclass(frozen=True, slots=True)
class Draft:
    """`keys` are those of a rule in a site's file, not yet checked. With none, there is no new rule."""

    field: str
    keys: Mapping[str, object]
    drop: frozenset[int] = frozenset()  # positions among the present rules, from 0

    def __post_init__(self) -> None:
        check_field(self.field)
        if long := [key for key, value in self.keys.items() if len(str(value)) > _LONGEST]:
            raise UsageError(f'"{long[0]}" is longer than {_LONGEST:,} characters.')

    def rules(self, tried: Rule | None, present: tuple[Rule, ...]) -> tuple[Rule, ...]:
        """The tried rule first, and behind it the present ones that are kept."""
        if unknown := self.drop.difference(range(len(present))):
            raise UsageError(f'drop: "{self.field}" has no rule at position {min(unknown)}. The first is 0.')
        kept = (rule for at, rule in enumerate(present) if at not in self.drop)
        return tuple(dict.fromkeys(filter(None, (tried, *kept))))


def check_field(field: str) -> None:
    if field not in RULE_FIELDS:
        raise UsageError(f'field "{field}" is none of {", ".join(RULE_FIELDS)}.')


def site_rules(name: str, context: Context, store: Store) -> SiteRules:
    """The file is read afresh, so that its version is that of the rules. Nothing here grows with the other sites."""
    roster, home = context.roster, context.home
    articles = store.articles.count([name]).get(name, 0)
    is_listed = name in roster.sites or name in roster.broken
    if not (is_listed or articles):
        raise HTTPException(404, str(unknown_site(name, roster.names)))
    kept = store.records(RULE_EDITS).get([name]).get(name)
    site = roster.sites.get(name) or home.site_without_file(name)
    is_busy = bool((task := context.tasks.latest(KIND, name)) and not task.ended)
    edits, is_unfinished = (kept.edits, kept.unfinished) if kept else ((), False)
    found = SiteRules(site, "broken", store.sites.get(name), edits, articles, is_busy, is_unfinished)
    if not is_listed:
        return replace(found, standing="removed" if any(store.articles.passages(name)) else "imported")
    if name not in context.faults.files and (file := context.file_of(name)):
        with suppress(SettingsError):
            toml, version = read_versioned(file)
            written = FieldRules(toml, home, site.script)
            return replace(found, site=written.site, standing="loaded", file=file, written=written, version=version)
    return found
