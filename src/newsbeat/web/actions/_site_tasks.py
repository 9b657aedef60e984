"""Renames a site, and accepts its troubles. Either waits for a round to end, so each is a task."""

import asyncio

from newsbeat.errors import ConflictError, UsageError
from newsbeat.extraction import RULE_FIELDS
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.accepting import accept_incidents, chosen_incidents
from newsbeat.service.renaming import check_rename, rename_site
from newsbeat.urls.redaction import redacted
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._sites import as_conflict, require_site

RENAMING, ACCEPTANCE = "renaming", "acceptance"


def start_renaming(context: Context, old: str, new: str, *, join: bool = False) -> Task:
    """It cannot be stopped, since the site would be left under two names.

    Other tasks are kept from the site, as one that waited for it would go on under the old name.
    """
    require_site(context, old)
    # Once it is renamed, nothing knows any more that the old name holds a key.
    home, shown, new = context.home, context.masks.alias_of(old), context.masks.name_of(new.strip())
    with context.unmasked_store(create=False) as store, as_conflict():
        check_rename(home, store, old, new, join=join)

    def take_files() -> None:
        if (file := context.file_of(old)) and file.name not in home.names_in_sites():
            context.reload([old])

    def work(task: Task) -> dict[str, object]:
        def note(done: int) -> None:
            task.done = done
            take_files()

        with context.unmasked_store(create=False) as store:
            task.total = store.articles.count([old]).get(old)
            try:
                renamed = asyncio.run(
                    rename_site(home, store, old, new, clock_of(home, store), join=join, on_progress=note)
                )
            finally:
                take_files()
        task.stopping.clear()
        context.tell(f"{shown}: renamed to {context.masks.alias_of(new)} by the owner.")
        notes = [redacted(each.replace(old, shown)) for each in renamed.notes]
        notes += ["Rename its files on the workers too."] * home.has_broker
        return {"name": new, "articles": renamed.articles, "merged": renamed.merged, "notes": notes}

    return context.tasks.start(RENAMING, shown, work, site=old, alone=True)


def start_accepting(context: Context, name: str, field: str | None) -> Task:
    """The troubles of one field, or all."""
    require_site(context, name)
    if field is not None and field not in RULE_FIELDS:
        raise UsageError(f'There is no field "{field[:100]}". Name one of {", ".join(RULE_FIELDS)}, or none.')
    with context.store() as store:
        try:
            chosen_incidents(name, field, store.sites.get(name).health)
        except UsageError as error:
            raise ConflictError(str(error)) from None

    def work(task: Task) -> dict[str, object]:
        with context.unmasked_store(create=False) as store:
            accepted = asyncio.run(accept_incidents(name, field, store, clock_of(context.home, store)))
        task.stopping.clear()
        for each in accepted.ended:
            context.tell(f"{task.subject}: accepted by the owner: {redacted(each.text)}")
        return {
            "accepted": [redacted(each.text) for each in accepted.ended],
            "still_open": [redacted(each.text) for each in accepted.still_open],
        }

    return context.tasks.start(ACCEPTANCE, context.masks.alias_of(name), work, site=name)
