"""Notices what is wrong with a site, says so, and decides on repairs."""

from newsbeat.health._announcing import announce
from newsbeat.health._audit import audit_rules
from newsbeat.health._confirming import confirmed
from newsbeat.health._faults import faults_of, publish_unloaded
from newsbeat.health._gaps import describe_gap, with_gaps
from newsbeat.health._known import most_telling, stories_before
from newsbeat.health._noticing import notice
from newsbeat.health._observed import Observed
from newsbeat.health._outage import Outage, read_outage, write_outage
from newsbeat.health._reach import outage_that_ended, pages_are_out
from newsbeat.health._recent import fetch_time
from newsbeat.health._redesign import plain_stories
from newsbeat.health._repair import Attempt, Outcome, after_attempt, plan_repair, tidied, with_learnt_rules
from newsbeat.health._report import WORST_FIRST, Report, message_report, site_report
from newsbeat.health._state import Faults, site_state
from newsbeat.health._wording import describe, state_of

__all__ = [
    "WORST_FIRST",
    "Attempt",
    "Faults",
    "Observed",
    "Outage",
    "Outcome",
    "Report",
    "after_attempt",
    "announce",
    "audit_rules",
    "confirmed",
    "describe",
    "describe_gap",
    "faults_of",
    "fetch_time",
    "message_report",
    "most_telling",
    "notice",
    "outage_that_ended",
    "pages_are_out",
    "plain_stories",
    "plan_repair",
    "publish_unloaded",
    "read_outage",
    "site_report",
    "site_state",
    "state_of",
    "stories_before",
    "tidied",
    "with_gaps",
    "with_learnt_rules",
    "write_outage",
]
