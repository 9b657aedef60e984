"""Rounds: finding a site's fresh stories, and storing them."""

from typing import TYPE_CHECKING

from newsbeat._imports import on_first_use
from newsbeat.collect._changes import KINDS, Example
from newsbeat.collect._checkup import check_archive
from newsbeat.collect._collector import collect
from newsbeat.collect._progress import Progress
from newsbeat.collect._pulse import Pulse
from newsbeat.collect._reextraction import Reextraction, Selection, reextract
from newsbeat.collect._scheme import working_address
from newsbeat.collect._sending import send, why_unusable
from newsbeat.collect._shared_clock import SharedClock
from newsbeat.collect._single import apply_script, fetch_page
from newsbeat.collect._store_alarm import StoreAlarm
from newsbeat.collect._unlearning import undo_lesson

if TYPE_CHECKING:
    from newsbeat.collect._archive_job import ArchiveJob
    from newsbeat.collect._reader_pool import ReaderPool
    from newsbeat.collect._scheduler import Scheduler
    from newsbeat.collect._timetable import Turn
    from newsbeat.collect._watch import Watch
else:
    __getattr__ = on_first_use(
        __name__,
        {
            "_archive_job": "ArchiveJob",
            "_reader_pool": "ReaderPool",
            "_scheduler": "Scheduler",
            "_timetable": "Turn",
            "_watch": "Watch",
        },
    )

__all__ = [
    "KINDS",
    "ArchiveJob",
    "Example",
    "Progress",
    "Pulse",
    "ReaderPool",
    "Reextraction",
    "Scheduler",
    "Selection",
    "SharedClock",
    "StoreAlarm",
    "Turn",
    "Watch",
    "apply_script",
    "check_archive",
    "collect",
    "fetch_page",
    "reextract",
    "send",
    "undo_lesson",
    "why_unusable",
    "working_address",
]
