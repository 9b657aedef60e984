"""The rules that were applied from the bench, so that each can be undone."""

from datetime import datetime

from msgspec import Struct

from newsbeat.records import Rule


class RuleEdit(Struct, frozen=True, kw_only=True):
    field: str
    at: datetime
    before: str | None  # the value in the site's file, as it was written; None if the file had none
    after: tuple[Rule, ...] | None  # likewise None if the file has none


class RuleEdits(Struct, frozen=True, kw_only=True):
    site: str
    written: datetime
    edits: tuple[RuleEdit, ...] = ()  # oldest first
    unfinished: bool = False  # the file was edited, and the re-extraction after that has not ended
