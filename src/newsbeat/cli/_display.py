"""What a round's progress looks like."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING

from newsbeat.cli._live import showing
from newsbeat.runtime.progress import Progress
from newsbeat.text.sanitize import sanitize

if TYPE_CHECKING:
    from rich.console import RenderableType

_ROWS = 12
_STAGES = {
    "waiting": "waiting for another collector",
    "reading": "looking for stories",
    "repairing": "checking its rules",
}


def watching(progress: Sequence[Progress]) -> AbstractAsyncContextManager[None]:
    return showing(lambda: _totals(progress), lambda: _table(progress))


def _totals(progress: Sequence[Progress]) -> str:
    done, stored = sum(each.stage == "done" for each in progress), sum(len(each.headlines) for each in progress)
    tried, planned = sum(each.tried for each in progress), sum(each.planned for each in progress)
    return f"sites {done:,}/{len(progress):,}   links {tried:,}/{planned:,}   new stories {stored:,}"


def _table(progress: Sequence[Progress]) -> "RenderableType":
    from rich.console import Group
    from rich.progress_bar import ProgressBar
    from rich.table import Table
    from rich.text import Text

    table = Table.grid(padding=(0, 2), expand=True)
    table.add_column(style="bold", no_wrap=True, max_width=28)
    table.add_column(width=16)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(style="dim", no_wrap=True, ratio=1)
    for each in [each for each in progress if each.stage not in ("queued", "done")][:_ROWS]:
        fetching = each.stage == "fetching"
        latest = each.headlines[-1][1] if each.headlines else _STAGES.get(each.stage, "")
        bar = ProgressBar(total=each.planned if fetching else None, completed=each.tried, width=16)
        table.add_row(Text(each.site), bar, f"{each.tried}/{each.planned}" * fetching, Text(sanitize(latest)))
    return Group(table, Text(_totals(progress)))
