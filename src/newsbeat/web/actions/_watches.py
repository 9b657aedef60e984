"""Adds, edits and removes a watch, and sends what it has gathered."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock

from fastapi import HTTPException

from newsbeat._clock import Clock
from newsbeat.errors import ConflictError, SettingsError, StoreError, UsageError
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.sites import edit_file
from newsbeat.sites.config import TomlFile
from newsbeat.store import Store
from newsbeat.watches import editing
from newsbeat.watches.delivery.actions import Report, forget, send_waiting, start
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.files import load_watches
from newsbeat.watches.watch import Watch
from newsbeat.watches.watch_edits import WatchEdit
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._watch_drafts import checked_changes, new_draft, saved_watch

SENDING = "sending"  # the kind of task

_adding = Lock()  # two names that differ in letter case are one file on some systems


def add_watch(context: Context, name: str, edit: WatchEdit) -> None:
    """What is collected once this has returned is news to it."""
    with _adding:
        editing.write_watch(new_draft(context, name, edit))
    # Without the store, a collector begins it at the time of its file.
    with suppress(StoreError), _own_store(context) as (store, clock):
        if store.exists:
            start(name, context.home, store, clock)
    context.tell(f"The owner added the watch {name}.")


def edit_watch(context: Context, name: str, edit: WatchEdit, version: str | None) -> bool:
    """Whether that changed its file. The watch keeps its place, and what waits goes to the channels as they are now."""
    written, version = saved_watch(context, name, version)
    changes = checked_changes(context, edit, written.table)

    def check(draft: TomlFile) -> None:
        editing.checked_watch(draft, context.clock.now(), {})

    keys: dict[tuple[str, ...], object] = {(key,): value for key, value in changes.items()}
    private = any(changes.get(key) for key in editing.SECRET_KEYS)
    if is_changed := edit_file(written.path, keys, version=version, check=check, private=private) != version:
        context.tell(f"The owner changed the watch {name}: {', '.join(changes)}.")
    return is_changed


def remove_watch(context: Context, name: str) -> int:
    """Gives the number of matches that it had not sent."""
    try:
        editing.remove_watch(context.home, name)
    except UsageError as error:
        raise HTTPException(404, str(error)) from None
    context.tell(f"The owner removed the watch {name}.")
    with suppress(StoreError), _own_store(context) as (store, clock):  # else a collector drops them
        return forget(name, store, clock) if store.exists else 0
    return 0


def send_now(context: Context, name: str) -> Task:
    """Its result has `sent` and `problems`."""
    if not destinations(watch := sending_watch(context, name)):
        raise UsageError(f"{name} is only a feed, so it has nothing to send.")
    if context.secrets is None and any(each.problem for each in destinations(watch)):
        raise ConflictError("This watch needs the collector's environment, and no collector runs in this process.")

    def work(_: Task) -> dict[str, object]:
        with _own_store(context) as (store, clock):
            report = Report(0, [])
            if store.exists:
                report = asyncio.run(send_waiting(watch, context.home, store, clock, context.roster))
        context.tell(f"The owner had the watch {name} send what waited: {report.sent:,} sent.")
        return {"sent": report.sent, "problems": report.problems}

    return context.tasks.start(SENDING, name, work)


def sending_watch(context: Context, name: str) -> Watch:
    """As its file is now, with the variables that this names."""
    try:
        return load_watches(context.home, context.secrets, only=name).get(name)
    except UsageError as error:
        raise HTTPException(404, str(error)) from None
    except SettingsError as error:
        raise ConflictError(str(error)) from None


@contextmanager
def _own_store(context: Context) -> Iterator[tuple[Store, Clock]]:
    with context.unmasked_store(create=False) as store:
        yield store, clock_of(context.home, store, context.clock)
