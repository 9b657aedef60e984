"""What was collected, for those who use it: the Python interface, the formats of an export, backups and pruning."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use

if TYPE_CHECKING:
    from newsbeat.archive._archive import Archive, Changed, Matches, open
    from newsbeat.archive._atomic_write import atomic_file
    from newsbeat.archive._backup import back_up
    from newsbeat.archive._copies import CollapsedArticle, is_first_copy, ranked, with_aliases, with_copies
    from newsbeat.archive._coverage_table import COVERAGE_FORMATS, write_coverage
    from newsbeat.archive._csv import as_cell, write_csv, write_csv_rows
    from newsbeat.archive._cursors import changes_since, kept_cursor, write_cursor
    from newsbeat.archive._exporting import (
        FORMATS,
        ExportFormat,
        delimiter_named,
        export_from,
        exported,
        installed_formats,
    )
    from newsbeat.archive._markdown import MarkdownText, write_markdown, write_markdown_files
    from newsbeat.archive._pruning import Pruned, prune
    from newsbeat.archive._revisions import not_compared
    from newsbeat.archive._selection import FILTER_NAMES, ReservationFilter, SearchOptions, find_article
    from newsbeat.archive._tables import FIELDS, chosen_fields, write_jsonl, write_parquet
    from newsbeat.archive._xlsx import write_xlsx, write_xlsx_rows
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_archive": "Archive Changed Matches open",
            "_atomic_write": "atomic_file",
            "_backup": "back_up",
            "_csv": "as_cell write_csv write_csv_rows",
            "_copies": "CollapsedArticle is_first_copy ranked with_aliases with_copies",
            "_cursors": "changes_since kept_cursor write_cursor",
            "_coverage_table": "COVERAGE_FORMATS write_coverage",
            "_exporting": "FORMATS ExportFormat delimiter_named export_from exported installed_formats",
            "_markdown": "MarkdownText write_markdown write_markdown_files",
            "_pruning": "Pruned prune",
            "_revisions": "not_compared",
            "_selection": "FILTER_NAMES ReservationFilter SearchOptions find_article",
            "_tables": "FIELDS chosen_fields write_jsonl write_parquet",
            "_xlsx": "write_xlsx write_xlsx_rows",
        },
    )

__all__ = [
    "COVERAGE_FORMATS",
    "FIELDS",
    "FILTER_NAMES",
    "FORMATS",
    "Archive",
    "Changed",
    "CollapsedArticle",
    "ExportFormat",
    "MarkdownText",
    "Matches",
    "Pruned",
    "ReservationFilter",
    "SearchOptions",
    "as_cell",
    "atomic_file",
    "back_up",
    "changes_since",
    "chosen_fields",
    "delimiter_named",
    "export_from",
    "exported",
    "find_article",
    "installed_formats",
    "is_first_copy",
    "kept_cursor",
    "not_compared",
    "open",
    "prune",
    "ranked",
    "with_aliases",
    "with_copies",
    "write_coverage",
    "write_csv",
    "write_csv_rows",
    "write_cursor",
    "write_jsonl",
    "write_markdown",
    "write_markdown_files",
    "write_parquet",
    "write_xlsx",
    "write_xlsx_rows",
]
