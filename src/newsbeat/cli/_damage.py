"""Tells of the damaged records that a command passed over."""

import logging

from newsbeat.cli._terminal import complain, counted
from newsbeat.text.sanitize import sanitize

_LOGGER = "newsbeat.store.damage"
_MOST_NAMED = 20
_ADVICE = "All else was read. For what to do: newsbeat doctor --full"


class DamageReport(logging.Filter):
    """Each is named once, however often the store is opened. Use it in a `with`."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = sanitize(record.getMessage()), ()
        if record.msg in self.seen:
            return False
        self.seen.add(record.msg)
        return len(self.seen) <= _MOST_NAMED

    def __enter__(self) -> "DamageReport":
        logging.getLogger(_LOGGER).addFilter(self)
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        logging.getLogger(_LOGGER).removeFilter(self)
        if (more := len(self.seen) - _MOST_NAMED) > 0:
            complain(f"Besides these, {counted(more, 'record')} could not be read.")
        if self.seen and error is None:
            complain(_ADVICE)
