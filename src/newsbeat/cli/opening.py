"""Opens the home folder and its store for a command, and reports the damaged records that it passes over."""

import logging
from argparse import Namespace
from contextlib import closing, suppress

from newsbeat._structs import replace
from newsbeat.cli.index_progress import IndexProgress
from newsbeat.cli.terminal import complain, counted
from newsbeat.errors import SettingsError
from newsbeat.extraction import Rules
from newsbeat.runtime.home_index import index_of
from newsbeat.sites import Home, Masks, Site
from newsbeat.store import DAMAGE_LOG, Store, open_store
from newsbeat.text.sanitize import sanitize

_SERVICE_LOCK_TIMEOUT = 2.0  # seconds

_MOST_DAMAGE_NAMED = 20
_DAMAGE_ADVICE = "All else was read. For what to do: newsbeat doctor --full"


def home_for_writing(arguments: Namespace) -> Home:
    home = Home.locate(arguments.home)
    if home.settings_problem:
        raise SettingsError(home.settings_problem)
    return home


def home_for_collecting(arguments: Namespace) -> Home:
    home = home_for_writing(arguments)
    if home.broker_problem:
        raise SettingsError(home.broker_problem)
    return home


def home_for_reading(arguments: Namespace) -> Home:
    home = Home.locate(arguments.home)
    if home.settings_problem:
        complain(home.settings_problem)
    return home


def store_of(home: Home, *, create: bool = False, masks: Masks | None = None) -> "closing[Store]":
    index = replace(index_of(home), on_progress=IndexProgress())
    return closing(open_store(home.store_address, create=create, masking=masks, index=index))


def store_for_service(home: Home) -> "closing[Store]":
    """All of a service stands still while it waits for a lock, and it can try again later."""
    return closing(open_store(home.store_address, lock_wait=_SERVICE_LOCK_TIMEOUT, index=index_of(home)))


def learnt_rules(site: Site, store: Store) -> Rules:
    """The site's rules, with what was learnt of it."""
    record = store.sites.get(site.name)
    return replace(site.rules, furniture=record.furniture, learnt=record.learnt)


def no_sites(home: Home) -> str:
    return f"There are no sites in {home.path} yet. Begin with: newsbeat collect https://example.org/"


class WarningsShown(logging.Handler):
    """Stands in for Python's handler of last resort, which would print keys and control characters. Use in a `with`."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._before = logging.lastResort

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # a warning that cannot be written is no reason to stop
            complain(self.format(record))

    def __enter__(self) -> None:
        logging.lastResort = self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        logging.lastResort = self._before


class DamageReport(logging.Filter):
    """Names each damaged record once, however often the store is opened. Use it in a `with`."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = sanitize(record.getMessage()), ()
        if record.msg in self.seen:
            return False
        self.seen.add(record.msg)
        return len(self.seen) <= _MOST_DAMAGE_NAMED

    def __enter__(self) -> "DamageReport":
        DAMAGE_LOG.addFilter(self)
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        DAMAGE_LOG.removeFilter(self)
        if (more := len(self.seen) - _MOST_DAMAGE_NAMED) > 0:
            complain(f"Besides these, {counted(more, 'record')} could not be read.")
        if self.seen and error is None:
            complain(_DAMAGE_ADVICE)
