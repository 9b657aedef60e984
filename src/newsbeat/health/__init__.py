"""Notices what is wrong with a site, says so, and decides on repairs."""

from newsbeat.health._announcing import announce
from newsbeat.health._audit import audit_rules
from newsbeat.health._confirming import confirmed
from newsbeat.health._digest import Letter, letters_for
from newsbeat.health._known import most_telling, stories_before
from newsbeat.health._noticing import notice
from newsbeat.health._observed import Observed
from newsbeat.health._recent import fetch_time
from newsbeat.health._redesign import plain_stories
from newsbeat.health._repair import Attempt, Outcome, after_attempt, plan_repair, tidied, with_lessons
from newsbeat.health._report import WORST_FIRST, Report, message_report, site_report
from newsbeat.health._wording import describe, state_of

__all__ = [
    "WORST_FIRST",
    "Attempt",
    "Letter",
    "Observed",
    "Outcome",
    "Report",
    "after_attempt",
    "announce",
    "audit_rules",
    "confirmed",
    "describe",
    "fetch_time",
    "letters_for",
    "message_report",
    "most_telling",
    "notice",
    "plain_stories",
    "plan_repair",
    "site_report",
    "state_of",
    "stories_before",
    "tidied",
    "with_lessons",
]
