"""The log of `run` and `worker`. It tells what happened and what changed, so that months of it stay readable."""

import logging
import re
from contextlib import suppress
from dataclasses import dataclass

from newsbeat._clock import Clock
from newsbeat.cli.alerting import as_notice
from newsbeat.cli.terminal import complain, counted
from newsbeat.errors import StoreError
from newsbeat.runtime.progress import Progress
from newsbeat.schedule.due_queue import Job
from newsbeat.sites import Site

_NUMBER = re.compile(r"\b(?![45]\d\d\b)\d[\d.,]*")  # but no HTTP status
_STORE_REMINDER = 3600.0


@dataclass(slots=True)
class _Logged:
    site: Site
    errors: frozenset[str] = frozenset()
    notes: frozenset[str] = frozenset()


class Log(logging.Handler):
    """Also takes the warnings that the packages log."""

    def __init__(self, clock: Clock) -> None:
        super().__init__(logging.WARNING)
        self._clock = clock
        self._told: dict[str, _Logged] = {}
        self._store_faults: dict[str, float] = {}  # with the time at which each was told

    def emit(self, record: logging.LogRecord) -> None:
        self.tell(self.format(record))

    def tell(self, message: str) -> None:
        stamp = self._clock.now().astimezone().isoformat(timespec="seconds")
        with suppress(OSError):  # a log that cannot be written is no reason to stop collecting
            complain("\n".join(f"{stamp} {line}" for line in message.splitlines()))

    def store_failed(self, error: StoreError) -> None:
        now, told = self._clock.monotonic(), self._store_faults.get(str(error))
        if told is None or now - told >= _STORE_REMINDER:
            self._store_faults[str(error)] = now
            self.tell(f"{error}\nRounds are tried again until the store works.")

    def store_works(self) -> None:
        if self._store_faults:
            self._store_faults.clear()
            self.tell("The store works again.")

    def job_ended(self, job: Job, progress: Progress) -> None:
        self.store_works()
        told = self._told.setdefault(progress.site, _Logged(job.site))
        if told.site is not job.site:  # after an edit, the operator wants to know what is still wrong
            told.site, told.notes, told.errors = job.site, frozenset(), frozenset({""} if told.errors else ())
        if progress.errors or not job.rechecks_only:
            self._tell_errors(progress, told)
        if counts := _story_counts(progress):
            self.tell(f"{progress.site}: {counts}")
        self._tell_notes(progress, told)
        for message in progress.messages:
            self.tell(as_notice(message))

    def _tell_errors(self, progress: Progress, told: _Logged) -> None:
        for error in progress.errors:
            if _without_numbers(error) not in told.errors:
                self.tell(f"{progress.site} failed. {error}.")
        if told.errors and not progress.errors:
            self.tell(f"{progress.site}: works again.")
        told.errors = frozenset(map(_without_numbers, progress.errors))

    def _tell_notes(self, progress: Progress, told: _Logged) -> None:
        notes = list(progress.notes)
        if progress.failed:
            notes.append(f"story pages that failed: {progress.failed}. See why: newsbeat status {progress.site}")
        for note in notes:
            if _without_numbers(note) not in told.notes:
                self.tell(f"{progress.site}: {note}")
        # Most notes are about stories, so a round without any does not show that one has passed.
        told.notes = frozenset(map(_without_numbers, notes)) | (frozenset() if progress.headlines else told.notes)


def _story_counts(progress: Progress) -> str:
    new, revised, gone = progress.headlines, progress.revised, progress.taken_down
    kinds = ((new, "new"), (revised, "revised"), (gone, "taken down"))
    if not (parts := [counted(len(stories), kind, kind) for stories, kind in kinds if stories]):
        return ""
    article_id, title = (new or revised or gone)[0]
    return f"{', '.join(parts)}. {article_id[:8]} {' '.join(title.split())}"


def _without_numbers(message: str) -> str:
    return _NUMBER.sub("#", message)
