"""Finds a site's incidents, queues alerts, decides on repairs, and says what came of each link. No request."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.health._acceptance import is_acceptable, with_accepted
from newsbeat.health._advice import SCRIPTED, advice_without_links, setup_of
from newsbeat.health._changed_sites import ChangedSites
from newsbeat.health._incidents import find_incidents
from newsbeat.health._interruptions import interruptions_of, with_interruptions
from newsbeat.health._link_rule_check import rule_line
from newsbeat.health._messages import describe, headline, queue_alerts, state_of
from newsbeat.health._moved_rules import patterns_after
from newsbeat.health._observations import Observed, fetch_time
from newsbeat.health._older_records import read_alike
from newsbeat.health._outages_and_dead_links import after_backfill, outage_that_ended, pages_are_out
from newsbeat.health._reasons import in_words
from newsbeat.health._redesign import plain_stories
from newsbeat.health._repair import (
    RepairAttempt,
    RepairResult,
    after_attempt,
    most_varied_first,
    plan_relearning,
    plan_repair,
    stories_before,
    tidy_incidents,
    with_learnt_rules,
)
from newsbeat.health._rule_checks import audit_rules, confirm_finding, wrongly_learnt
from newsbeat.health._silence_and_gaps import describe_gap, with_gaps
from newsbeat.health._status import (
    WORST_FIRST,
    Faults,
    Outage,
    Report,
    faults_of,
    imported_sites,
    is_only_imported,
    message_report,
    publish_unloaded,
    read_outage,
    shown_incidents,
    site_report,
    site_state,
    write_outage,
)
from newsbeat.health.links._completeness import ARCHIVED, STATES, Count, completeness_report, count_stories, is_stale
from newsbeat.health.links._seen import Reading

if TYPE_CHECKING:
    from newsbeat.health.links._answers import Answer
    from newsbeat.health.links._why import IncompleteStories, incomplete_stories, why
else:
    __getattr__ = on_first_use(
        __name__, {"links._answers": "Answer", "links._why": "IncompleteStories incomplete_stories why"}
    )

__all__ = [
    "ARCHIVED",
    "SCRIPTED",
    "STATES",
    "WORST_FIRST",
    "Answer",
    "ChangedSites",
    "Count",
    "Faults",
    "IncompleteStories",
    "Observed",
    "Outage",
    "Reading",
    "RepairAttempt",
    "RepairResult",
    "Report",
    "advice_without_links",
    "after_attempt",
    "after_backfill",
    "audit_rules",
    "completeness_report",
    "confirm_finding",
    "count_stories",
    "describe",
    "describe_gap",
    "faults_of",
    "fetch_time",
    "find_incidents",
    "headline",
    "imported_sites",
    "in_words",
    "incomplete_stories",
    "interruptions_of",
    "is_acceptable",
    "is_only_imported",
    "is_stale",
    "message_report",
    "most_varied_first",
    "outage_that_ended",
    "pages_are_out",
    "patterns_after",
    "plain_stories",
    "plan_relearning",
    "plan_repair",
    "publish_unloaded",
    "queue_alerts",
    "read_alike",
    "read_outage",
    "rule_line",
    "setup_of",
    "shown_incidents",
    "site_report",
    "site_state",
    "state_of",
    "stories_before",
    "tidy_incidents",
    "why",
    "with_accepted",
    "with_gaps",
    "with_interruptions",
    "with_learnt_rules",
    "write_outage",
    "wrongly_learnt",
]
