"""A watch as it would be after an edit: checked, previewed and tried, with nothing written."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from fastapi import HTTPException

from newsbeat._structs import replace
from newsbeat.archive import SearchOptions
from newsbeat.errors import ConflictError, SettingsError, StoreError, UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.search.language.parser import parse
from newsbeat.sites import SiteTags, edited, name_clash, read_versioned
from newsbeat.sites.config import TomlFile
from newsbeat.watches.delivery.actions import send_trial
from newsbeat.watches.delivery.outbox import destinations
from newsbeat.watches.editing import checked_watch, draft_watch
from newsbeat.watches.files import unknown_watch, watch_files
from newsbeat.watches.frequency import Frequency, frequency_of
from newsbeat.watches.watch import Watch, WatchFilters
from newsbeat.watches.watch_edits import Changes, Table, WatchEdit, written_filters, written_query
from newsbeat.web._context import Context
from newsbeat.web.actions._channels import Trial, trials

_NO_FILE = TomlFile(Path("new.toml"), "", {})
_PREVIEWED, _IN_A_TRIAL = 5, 3  # articles


@dataclass(frozen=True, slots=True)
class Preview:
    frequency: Frequency
    articles: list[Article]  # the newest
    notes: list[str]


def saved_watch(context: Context, name: str, version: str | None = None) -> tuple[TomlFile, str]:
    """Its file, which is found among those that exist, and that file's version."""
    try:
        written, found = read_versioned(_file_of(context, name))
    except SettingsError as error:
        raise ConflictError(f"{error}\nSuch a file cannot be edited here. Mend it, or remove the watch.") from None
    if version not in (None, found):
        raise ConflictError(f"The watch {name} was changed meanwhile, so nothing was done. Look at it again.")
    return written, found


def new_draft(context: Context, name: str, edit: WatchEdit) -> TomlFile:
    """Raises UsageError, or ConflictError if the name is taken."""
    if name.lower().endswith(".atom"):
        raise UsageError('A name cannot end in ".atom", as the addresses of the feeds do.')
    if taken := next((each for each in watch_files(context.home) if each.casefold() == name.casefold()), None):
        raise ConflictError(f'There is a watch "{taken}" already. Choose another name.')
    keys = {key: value for key, value in checked_changes(context, edit, {}).items() if value is not None}
    return draft_watch(context.home, name, keys, context.clock.now())


def drafted(context: Context, edit: WatchEdit, written: TomlFile | None = None, name: str = "") -> Watch:
    """Without a file, a new watch, whose name is not checked."""
    changes = checked_changes(context, edit, written.table if written else {})
    try:
        draft = edited(written or _NO_FILE, {(key,): value for key, value in changes.items()})
    except SettingsError as error:
        raise UsageError(str(error)) from None
    watch = checked_watch(draft, context.clock.now(), context.secrets or {})
    return watch if written else replace(watch, name=" ".join(name.split())[:100] or "A new watch")


def checked_changes(context: Context, edit: WatchEdit, table: Table) -> Changes:
    """A site or a tag that is new to the watch must exist."""
    changes = (edit := _with_real_names(context, edit)).changes_to(table)
    after = {key: value for key, value in {**table, **changes}.items() if value is not None}
    if not _narrows(after) and (not table or _narrows(table)):
        raise UsageError("Give a query or a filter. Without either, every article would be sent.")
    had, has = written_filters(table), written_filters(after)
    sites, tags = (tuple(each for each in has[name] if each not in had[name]) for name in ("site", "tag"))
    sites = tuple(each for each in sites if each not in context.roster.sites)
    if sites or tags:
        with context.store() as store:
            SearchOptions(sites=sites, tags=tags).chosen_sites(
                context.home, store, tell=lambda _: None, roster=context.roster
            )
    return changes


def preview(context: Context, edit: WatchEdit, written: TomlFile | None = None) -> Preview:
    """Only its query and filters are looked at."""
    watch = drafted(context, WatchEdit(query=edit.query, filters=edit.filters), written and _search_alone(written))
    filters, now = filters_of(context, watch.filters), context.clock.now()
    with context.store() as store:
        frequency = frequency_of(Searcher(store), watch.query.text, filters, now.date())
    return Preview(frequency, _newest(context, watch, _PREVIEWED), notes_on_days(watch.filters, filters, now))


def notes_on_days(written: WatchFilters, filters: Filters, now: datetime) -> list[str]:
    """A search for a range of days is seldom meant as a watch."""
    if not filters.until:
        return []
    passed = "today. Clear Until to hear of news" if filters.until < now.date() else f"after {filters.until}"
    return [f'With Until "{written.until}", it passes over what is published {passed}.']


def try_watch(context: Context, watch: Watch) -> list[Trial]:
    """Sends a trial message to each of its channels. Nothing counts as told."""
    if not destinations(watch):
        raise UsageError("It is only a feed, so there is nothing to test. Give it a channel or a webhook.")
    try:
        articles = [context.masks.with_alias(each) for each in _newest(context, watch, _IN_A_TRIAL)]
    except StoreError:  # a channel can be tried without them
        articles = []
    return trials(context, send_trial(watch, articles, context.clock))


def filters_of(context: Context, filters: WatchFilters) -> Filters:
    return filters.resolved(SiteTags(context.roster if filters.tags else {}), context.clock.now())


def _file_of(context: Context, name: str) -> Path:
    if name in (roster := context.watches).watches and name not in roster.broken:
        return roster.watches[name].file
    if name not in (known := watch_files(context.home)):
        raise HTTPException(404, str(unknown_watch(name, known)))
    if clash := name_clash(known[name][0].parent, [each.name for each in known[name]]):
        raise ConflictError(clash)
    return known[name][0]


def _newest(context: Context, watch: Watch, limit: int) -> list[Article]:
    filters = filters_of(context, watch.filters)
    with context.store() as store:
        return Searcher(store).find(watch.query.text, filters, newest=True, limit=limit).articles


def _search_alone(written: TomlFile) -> TomlFile:
    """So that a fault in its other keys does not stand in the way."""
    return edited(written, dict.fromkeys((key,) for key in ("notify", "when", "timezone", "webhook", "secret")))


def _narrows(table: Table) -> bool:
    return bool(written_query(table)) or any(written_filters(table).values())


def _with_real_names(context: Context, edit: WatchEdit) -> WatchEdit:
    masks, query, filters = context.masks, edit.query, edit.filters
    if query and not parse(query).ambiguities:  # their messages quote a part of it
        for name, alias in masks.aliases.items():
            query = query.replace(alias, name)
    if filters:
        filters = {**filters, "site": [masks.name_of(each.strip()) for each in filters.get("site", ())]}
    return replace(edit, query=query, filters=filters)
