"""Bytes in, facts out. Nothing here touches the network, the store or the clock."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use

if TYPE_CHECKING:
    from newsbeat.extraction._design import marks_of_design
    from newsbeat.extraction._edits import is_edit
    from newsbeat.extraction._feeds import MAX_SITEMAP_SIZE, Feed, FeedKind, gunzip, read_feed, read_links
    from newsbeat.extraction._markdown import escaped
    from newsbeat.extraction._notices import dates_itself, is_error_title, is_wall_title
    from newsbeat.extraction._reading import Reading, extract, read_page, slim_page
    from newsbeat.extraction._rules import DATE_ORDERS, RULE_FIELDS, Rules, as_rule, check_selector
    from newsbeat.extraction._template import WINDOW, has_any, learn_boilerplate
    from newsbeat.extraction._verdict import NotStory, is_standing_title
    from newsbeat.extraction.dates import format_pattern
    from newsbeat.extraction.induction import Change, Evidence, Finding, ReferencePage, Verdict, agrees, examine
else:
    # Compiling the extractor's patterns takes as long as a quiet round of a hundred sites.
    __getattr__ = on_first_use(
        __name__,
        {
            "_design": "marks_of_design",
            "dates": "format_pattern",
            "induction": "Change Evidence Finding Verdict ReferencePage agrees examine",
            "_edits": "is_edit",
            "_feeds": "MAX_SITEMAP_SIZE Feed FeedKind gunzip read_feed read_links",
            "_markdown": "escaped",
            "_reading": "Reading extract read_page slim_page",
            "_rules": "DATE_ORDERS RULE_FIELDS Rules as_rule check_selector",
            "_template": "WINDOW has_any learn_boilerplate",
            "_verdict": "NotStory is_standing_title",
            "_notices": "dates_itself is_error_title is_wall_title",
        },
    )

__all__ = [
    "DATE_ORDERS",
    "MAX_SITEMAP_SIZE",
    "RULE_FIELDS",
    "WINDOW",
    "Change",
    "Evidence",
    "Feed",
    "FeedKind",
    "Finding",
    "NotStory",
    "Reading",
    "ReferencePage",
    "Rules",
    "Verdict",
    "agrees",
    "as_rule",
    "check_selector",
    "dates_itself",
    "escaped",
    "examine",
    "extract",
    "format_pattern",
    "gunzip",
    "has_any",
    "is_edit",
    "is_error_title",
    "is_standing_title",
    "is_wall_title",
    "learn_boilerplate",
    "marks_of_design",
    "read_feed",
    "read_links",
    "read_page",
    "slim_page",
]
