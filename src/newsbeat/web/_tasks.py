"""Work that outlasts the request which began it, such as a re-extraction. It is forgotten at a restart."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from newsbeat._clock import Clock
from newsbeat.errors import ConflictError, NewsbeatError, first_of
from newsbeat.urls.redaction import redacted

_MOST_RUNNING, _MOST_KEPT = 4, 50
_GRACE = 1.0  # seconds for all to stop


@dataclass(slots=True)
class Task:
    """Its work sets `done` and `total` as it goes, may show a `result` early, and ends soon after `stopping` is set."""

    id: str
    kind: str
    subject: str  # such as the name of a site
    started: datetime
    site: str | None = None  # that it works on, by its own name
    is_alone: bool = False  # no other task may work on that site meanwhile
    done: int = 0
    total: int | None = None
    result: dict[str, object] | None = None  # as JSON
    error: str | None = None
    ended: datetime | None = None
    stopping: threading.Event = field(default_factory=threading.Event)

    @property
    def state(self) -> str:
        return (
            "running" if not self.ended else "failed" if self.error else "stopped" if self.stopping.is_set() else "done"
        )

    def to_dict(self) -> dict[str, object]:
        state = self.state  # first, so that a task which has ended has its result
        times = {"started": self.started.isoformat(), "ended": self.ended and self.ended.isoformat()}
        progress = {"state": state, "done": self.done, "total": self.total, "result": self.result, "error": self.error}
        return {"id": self.id, "kind": self.kind, "subject": self.subject, **times, **progress}


Work = Callable[[Task], dict[str, object]]


class Tasks:
    """Each has a thread of its own."""

    def __init__(self, clock: Clock) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._tasks: dict[str, Task] = {}
        self._threads: dict[str, threading.Thread] = {}

    def start(self, kind: str, subject: str, work: Work, *, site: str | None = None, alone: bool = False) -> Task:
        """Raises ConflictError while the same is under way, or too much else. `kind` is a noun, such as "preview"."""
        with self._lock:
            running = [each for each in self._tasks.values() if not each.ended]
            for each in running:
                is_in_the_way = site is not None and each.site == site and (alone or each.is_alone)
                if is_in_the_way or (each.kind, each.subject) == (kind, subject):
                    raise ConflictError(
                        f"The {each.kind} of {subject} is still under way. Try again when it has ended."
                    )
            if len(running) >= _MOST_RUNNING:
                raise ConflictError(f"{len(running)} tasks are under way. Try again when one has ended.")
            for old in [each for each in self._tasks.values() if each.ended][:-_MOST_KEPT]:
                del self._tasks[old.id], self._threads[old.id]
            task = Task(secrets.token_hex(8), kind, subject, self._clock.now(), site, alone)
            thread = threading.Thread(target=self._perform, args=(task, work), name=kind, daemon=True)
            thread.start()
            self._tasks[task.id], self._threads[task.id] = task, thread
        return task

    def get(self, task_id: str) -> Task | None:
        return self._tasks.get(task_id)

    def latest(self, kind: str, subject: str) -> Task | None:
        with self._lock:
            return next(
                (each for each in reversed(self._tasks.values()) if (each.kind, each.subject) == (kind, subject)), None
            )

    def wait(self, task: Task, seconds: float) -> None:
        """So that quick work is answered with its result."""
        if thread := self._threads.get(task.id):
            thread.join(seconds)

    def close(self) -> None:
        with self._lock:
            running = [each for each in self._tasks.values() if not each.ended]
        for task in running:
            task.stopping.set()
        deadline = time.monotonic() + _GRACE
        for task in running:
            self.wait(task, max(0.0, deadline - time.monotonic()))

    def _perform(self, task: Task, work: Work) -> None:
        try:
            task.result = work(task)
        except BaseException as raised:  # a cancelled coroutine raises no Exception
            if isinstance(error := first_of(raised), NewsbeatError):
                task.error = redacted(str(error))
            elif not task.stopping.is_set():
                logging.getLogger(__name__).error("The %s of %s failed.", task.kind, task.subject, exc_info=error)
                task.error = "This is a fault in newsbeat. Its log has the details."
        finally:
            task.ended = self._clock.now()
