"""Has the collector make a round of a site now, or fetch its older stories."""

from concurrent.futures import wait
from typing import TYPE_CHECKING

from newsbeat._days import since_from
from newsbeat.errors import ConflictError
from newsbeat.runtime.progress import Progress
from newsbeat.urls.redaction import redacted_values
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._sites import file_of

if TYPE_CHECKING:
    from newsbeat.service.control import CollectorControl

BACKFILL = "backfill"
_LOOK_EVERY = 0.2  # seconds


def collect_now(context: Context, name: str) -> None:
    _collector_for(context, name).collect_now(name)


def start_backfill(context: Context, name: str, since: str) -> Task:
    """As `collect --since`. It runs here even where there are workers."""
    from newsbeat.service.collect_once import fill_in

    collector = _collector_for(context, name)
    site, oldest = collector.collectable(name), since_from(since.strip(), context.clock.now(), "since")

    def work(task: Task) -> dict[str, object]:
        progress = Progress(name)
        context.tell(f"{task.subject}: the owner asked for its stories since {oldest:%Y-%m-%d}.")
        future = collector.submit(lambda services: fill_in(site, oldest, services, progress))
        while not wait([future], _LOOK_EVERY).done and not (task.stopping.is_set() and future.cancel()):
            task.done, task.total = progress.tried, progress.planned or None
        if not future.cancelled():
            future.result()
        task.done, task.total = progress.tried, progress.planned
        return {"stored": len(progress.headlines), "errors": redacted_values(progress.errors[:])}

    return context.tasks.start(BACKFILL, context.masks.alias_of(name), work, site=name)


def _collector_for(context: Context, name: str) -> "CollectorControl":
    file_of(context, name)
    if context.collector is None:
        raise ConflictError("This dashboard has no collector. To have one, start it with: newsbeat run")
    return context.collector
