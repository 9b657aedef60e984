"""Rounds and re-extraction on several machines.

Workers report to the store, and tasks go to a queue of each worker's own. So the broker only carries tasks: who is
alive, who has which site in hand and what is done can all be read from the store.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from newsbeat._imports import install_command, on_first_use
from newsbeat.errors import SettingsError
from newsbeat.service.cluster._registry import ConfigHashes, Member, WorkerRegistry
from newsbeat.service.cluster._report import why_idle, workers_report

if TYPE_CHECKING:
    from newsbeat.service.cluster._broker import Broker
    from newsbeat.service.cluster._dispatcher import Dispatcher
    from newsbeat.service.cluster._remote_reextract import WorkerReaders
    from newsbeat.service.cluster._worker import Worker
else:  # these import Celery
    __getattr__ = on_first_use(
        __name__,
        {"_broker": "Broker", "_dispatcher": "Dispatcher", "_remote_reextract": "WorkerReaders", "_worker": "Worker"},
    )

__all__ = [
    "Broker",
    "ConfigHashes",
    "Dispatcher",
    "Member",
    "Worker",
    "WorkerReaders",
    "WorkerRegistry",
    "require_celery",
    "why_idle",
    "workers_report",
]


def require_celery() -> None:
    if missing := [name for name in ("celery", "packaging", "redis") if find_spec(name) is None]:
        raise SettingsError(
            f"A broker needs {', '.join(missing)}. Install the workers extra: {install_command('newsbeat[workers]')}"
        )
