"""Bytes in, facts out. Nothing here touches the network, the store or the clock."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use

if TYPE_CHECKING:
    from newsbeat.extraction._boilerplate import (
        WINDOW,
        depends_on,
        has_boilerplate,
        has_shared_field,
        learn_boilerplate,
    )
    from newsbeat.extraction._edits import is_edit
    from newsbeat.extraction._entry_text import section_at
    from newsbeat.extraction._feeds import Feed, FeedKind, gunzip, read_feed, read_links
    from newsbeat.extraction._part_links import PartLink, PartLinks, PartSign, are_titled_alike, continues, part_links
    from newsbeat.extraction._reading import (
        Reading,
        extract,
        lone_page,
        parse_page,
        pdf_page,
        read_page,
        slim_page,
        slim_tree,
    )
    from newsbeat.extraction._rules import (
        DATE_ORDERS,
        RULE_FIELDS,
        Rules,
        as_rule,
        check_selector,
        is_tied,
        layout_hashes,
    )
    from newsbeat.extraction._story_verdict import (
        Doubt,
        NotStory,
        dates_itself,
        is_error_title,
        is_standing_title,
        is_wall_title,
    )
    from newsbeat.extraction.dates._formats import format_pattern
    from newsbeat.extraction.fields._body import escape_markdown
    from newsbeat.extraction.induction._proof import Finding, Verdict, agrees, examine
    from newsbeat.extraction.induction._reference_pages import LayoutChange, ReferencePage, reads_comments
    from newsbeat.extraction.induction._search import Evidence
    from newsbeat.extraction.page._embedded import json_in, shows_little
    from newsbeat.extraction.page._structure import Structure, structure_of
    from newsbeat.extraction.page.assembly._mark import assembled_since, assembly_of
    from newsbeat.extraction.pdf._child import slim_pdf
    from newsbeat.extraction.pdf._format import PDF_SIGNATURE, PdfError, PdfProblem, is_pdf, is_pdf_page
    from newsbeat.extraction.pdf._phrases import (
        is_only_an_offer,
        is_standing_file,
        names_pdf,
        offers_download,
        without_file_notes,
    )
    from newsbeat.extraction.picking._choices import Choice, Picker
    from newsbeat.extraction.picking._shown import Piece
else:
    # Compiling the extractor's patterns takes as long as a quiet round of a hundred sites.
    __getattr__ = on_first_use(
        __name__,
        {
            "_boilerplate": "WINDOW depends_on has_boilerplate has_shared_field learn_boilerplate",
            "_edits": "is_edit",
            "_entry_text": "section_at",
            "_feeds": "Feed FeedKind gunzip read_feed read_links",
            "_part_links": "PartLink PartLinks PartSign are_titled_alike continues part_links",
            "page._embedded": "json_in shows_little",
            "page._structure": "Structure structure_of",
            "page.assembly._mark": "assembled_since assembly_of",
            "_reading": "Reading extract lone_page parse_page pdf_page read_page slim_page slim_tree",
            "_rules": "DATE_ORDERS RULE_FIELDS Rules as_rule check_selector is_tied layout_hashes",
            "_story_verdict": "Doubt NotStory dates_itself is_error_title is_standing_title is_wall_title",
            "dates._formats": "format_pattern",
            "fields._body": "escape_markdown",
            "induction._proof": "Finding Verdict agrees examine",
            "induction._reference_pages": "LayoutChange ReferencePage reads_comments",
            "induction._search": "Evidence",
            "pdf._child": "slim_pdf",
            "pdf._format": "PDF_SIGNATURE PdfError PdfProblem is_pdf is_pdf_page",
            "pdf._phrases": "is_only_an_offer is_standing_file names_pdf offers_download without_file_notes",
            "picking._choices": "Choice Picker",
            "picking._shown": "Piece",
        },
    )

__all__ = [
    "DATE_ORDERS",
    "PDF_SIGNATURE",
    "RULE_FIELDS",
    "WINDOW",
    "Choice",
    "Doubt",
    "Evidence",
    "Feed",
    "FeedKind",
    "Finding",
    "LayoutChange",
    "NotStory",
    "PartLink",
    "PartLinks",
    "PartSign",
    "PdfError",
    "PdfProblem",
    "Picker",
    "Piece",
    "Reading",
    "ReferencePage",
    "Rules",
    "Structure",
    "Verdict",
    "agrees",
    "are_titled_alike",
    "as_rule",
    "assembled_since",
    "assembly_of",
    "check_selector",
    "continues",
    "dates_itself",
    "depends_on",
    "escape_markdown",
    "examine",
    "extract",
    "format_pattern",
    "gunzip",
    "has_boilerplate",
    "has_shared_field",
    "is_edit",
    "is_error_title",
    "is_only_an_offer",
    "is_pdf",
    "is_pdf_page",
    "is_standing_file",
    "is_standing_title",
    "is_tied",
    "is_wall_title",
    "json_in",
    "layout_hashes",
    "learn_boilerplate",
    "lone_page",
    "names_pdf",
    "offers_download",
    "parse_page",
    "part_links",
    "pdf_page",
    "read_feed",
    "read_links",
    "read_page",
    "reads_comments",
    "section_at",
    "shows_little",
    "slim_page",
    "slim_pdf",
    "slim_tree",
    "structure_of",
    "without_file_notes",
]
