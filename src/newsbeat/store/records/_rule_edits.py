"""The rules that were applied from the bench, so that each can be undone."""

from dataclasses import dataclass
from datetime import datetime

from newsbeat.records import Rule


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleEdit:
    field: str
    at: datetime
    before: str | None  # the value in the site's file, as it was written; None if the file had none
    after: tuple[Rule, ...] | None  # likewise None if the file has none


@dataclass(frozen=True, slots=True, kw_only=True)
class RuleEdits:
    site: str
    written: datetime
    edits: tuple[RuleEdit, ...] = ()  # oldest first
    unfinished: bool = False  # the file was edited, and the re-extraction after that has not ended
