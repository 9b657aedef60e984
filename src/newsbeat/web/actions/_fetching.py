"""Fetches one story by its address, as `newsbeat import URL` does."""

import asyncio
from functools import partial

from newsbeat.errors import ConflictError
from newsbeat.health import in_words, why
from newsbeat.runtime.shared_clock import clock_of
from newsbeat.service.recounting import recount
from newsbeat.sites.lists import start_address
from newsbeat.urls.addresses import typed_with_userinfo
from newsbeat.urls.redaction import masked, redacted
from newsbeat.web._context import Context
from newsbeat.web._tasks import Task
from newsbeat.web.actions._stopping import until_stopped

_IF_STORED = {
    "new": "It was fetched and stored.",
    "revised": "It was fetched, and stored as an edit.",
    "completed": "It was fetched, and more of it is stored now.",
    "part": "It is a later page of a story that is stored.",
    "unchanged": "It was fetched, and gave no more than is stored.",
    "duplicate": "It was fetched, and is stored under another address.",
    "imported_before": "It was stored already.",
}


def fetch_story(context: Context, text: str) -> Task:
    """Raises AddressError for anything but a web address. A file is never read."""
    url = start_address(text)
    if context.collector is None:
        raise ConflictError("This server only shows the archive, and fetches nothing. To collect too: newsbeat run")
    shown = redacted(masked(url, frozenset().union(*context.roster.keys.values())))
    return context.tasks.start("import", shown, partial(_fetch, context, typed_with_userinfo(text.strip().strip("<>"))))


def _fetch(context: Context, address: str, task: Task) -> dict[str, object]:
    from newsbeat.importing.single_address import import_address

    with context.unmasked_store() as store:
        outcome = asyncio.run(until_stopped(import_address(context.home, store, address, context.tell), task))
        if outcome in _IF_STORED and (site := context.roster.sites.get(why(address, context.roster, store).site or "")):
            asyncio.run(recount(site, store, clock_of(context.home, store)))
    text = _IF_STORED.get(outcome) or f"It was not stored: {in_words(outcome, lower=True)}."
    context.tell(f"{task.subject} was asked for in the dashboard. {text}")
    with context.store() as store:
        answer = why(address, context.roster, store)
    return {"stored": outcome in _IF_STORED, "outcome": outcome, "text": text, "answer": answer.to_dict()}
