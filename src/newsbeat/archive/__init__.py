"""What was collected, for those who use it: the Python interface, the formats of an export, backups and pruning."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use

if TYPE_CHECKING:
    from newsbeat.archive._archive import Archive, Changed, Matches, open
    from newsbeat.archive._backup import back_up
    from newsbeat.archive._comparing import incomparable
    from newsbeat.archive._csv import write_csv
    from newsbeat.archive._cursor_file import kept_cursor, write_cursor
    from newsbeat.archive._fields import FIELDS, chosen_fields
    from newsbeat.archive._finding import chosen_sites, find_article
    from newsbeat.archive._jsonl import write_jsonl
    from newsbeat.archive._markdown import MarkdownText, write_markdown, write_markdown_files
    from newsbeat.archive._parquet import write_parquet
    from newsbeat.archive._pruning import Pruned, prune
    from newsbeat.archive._reserved import Reserved
    from newsbeat.archive._whole import whole_file
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_archive": "Archive Changed Matches open",
            "_backup": "back_up",
            "_comparing": "incomparable",
            "_csv": "write_csv",
            "_cursor_file": "kept_cursor write_cursor",
            "_fields": "FIELDS chosen_fields",
            "_finding": "chosen_sites find_article",
            "_jsonl": "write_jsonl",
            "_markdown": "MarkdownText write_markdown write_markdown_files",
            "_parquet": "write_parquet",
            "_pruning": "Pruned prune",
            "_reserved": "Reserved",
            "_whole": "whole_file",
        },
    )

__all__ = [
    "FIELDS",
    "Archive",
    "Changed",
    "MarkdownText",
    "Matches",
    "Pruned",
    "Reserved",
    "back_up",
    "chosen_fields",
    "chosen_sites",
    "find_article",
    "incomparable",
    "kept_cursor",
    "open",
    "prune",
    "whole_file",
    "write_csv",
    "write_cursor",
    "write_jsonl",
    "write_markdown",
    "write_markdown_files",
    "write_parquet",
]
