"""Shows progress on standard error: live on a terminal, else a line now and then."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TYPE_CHECKING

from newsbeat.cli.terminal import complain
from newsbeat.text.sanitize import sanitize

if TYPE_CHECKING:
    from rich.console import RenderableType

    from newsbeat.runtime.progress import Progress


_LOG_EVERY = 10.0

_ROWS = 12
_STAGES = {
    "waiting": "waiting for another collector",
    "reading": "looking for stories",
    "repairing": "checking its rules",
}


@asynccontextmanager
async def show_progress(line: Callable[[], str], renderable: Callable[[], "RenderableType"]) -> AsyncIterator[None]:
    display = asyncio.create_task(_keep_showing(line, renderable))
    try:
        yield
    finally:
        display.cancel()
        await asyncio.wait([display])


async def _keep_showing(line: Callable[[], str], renderable: Callable[[], "RenderableType"]) -> None:
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        await asyncio.sleep(1)
        while True:
            complain(line())
            await asyncio.sleep(_LOG_EVERY)
    from rich.console import Console
    from rich.live import Live

    with Live(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:
        while True:
            live.update(renderable(), refresh=True)
            await asyncio.sleep(0.2)


def show_rounds(progress: Sequence["Progress"]) -> AbstractAsyncContextManager[None]:
    return show_progress(lambda: _totals(progress), lambda: _table(progress))


def _totals(progress: Sequence["Progress"]) -> str:
    done, stored = sum(each.stage == "done" for each in progress), sum(len(each.headlines) for each in progress)
    tried, planned = sum(each.tried for each in progress), sum(each.planned for each in progress)
    return f"sites {done:,}/{len(progress):,}   links {tried:,}/{planned:,}   new stories {stored:,}"


def _table(progress: Sequence["Progress"]) -> "RenderableType":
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
