"""A watch's own page: how it fares, its matches, and what the owner can do with it."""

from collections.abc import Iterable, Sequence
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.errors import IndexNotReadyError, UsageError
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.excerpts import Excerpts, Marked
from newsbeat.watches.digest_times import DigestTime
from newsbeat.watches.files import unknown_watch
from newsbeat.watches.frequency import frequency_of
from newsbeat.watches.watch import Watch
from newsbeat.web._context import Context
from newsbeat.web._requests import USUAL_LIMIT, WithContext
from newsbeat.web.actions import _watches as actions
from newsbeat.web.actions._channels import Trial
from newsbeat.web.actions._watch_drafts import filters_of, notes_on_days, try_watch
from newsbeat.web.pages._formats import channel_names, counted, headline, label, watch_path
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.watches._list import Snapshot

_SENDING_WAIT = 10.0  # seconds, after which it goes on behind the page

router = APIRouter()


@router.get("/watches/{name}")
@router.get("/watches/{name}/matches")
def watch_page(name: str, context: WithContext, request: Request, at: str = "") -> Response:
    states: Snapshot = request.app.state.watch_states.current(context)
    roster, now = states.roster, context.clock.now()
    if name not in roster.watches and name not in roster.broken:
        raise HTTPException(404, str(unknown_watch(name, roster.names)))
    watch, report = roster.watches.get(name), states.report(name, context)
    return render(
        request,
        "watches/watch",
        **(_matches(watch, at, context) if watch else {"page": None, "problem": None, "notes": []}),
        watch=report,
        digest=DigestTime.of(report["when"]),
        local_zone=local_zone(context),
        sending=context.tasks.latest(actions.SENDING, name),
        now=now,
    )


@router.post("/watches/{name}/test")
def test_watch(name: str, context: WithContext, request: Request) -> Response:
    trials = try_watch(context, actions.sending_watch(context, name))
    return see_other(request, watch_path(name), *_told(trials))


@router.post("/watches/{name}/send")
def send_watch(name: str, context: WithContext, request: Request) -> Response:
    context.tasks.wait(task := actions.send_now(context, name), _SENDING_WAIT)
    request.app.state.watch_states.forget()
    result: dict[str, Any] | None = task.result
    if task.error or not result:
        return see_other(request, watch_path(name), task.error or "", "bad")
    lines = [f"Sent {counted(result['sent'], 'match', 'matches')}."] * bool(result["sent"])
    if problems := [label(channel_names(each)) for each in result["problems"]]:
        lines += [*problems, "Nothing is lost: what waits is tried again."]
    text = "\n".join(lines) or "No new match waits, so nothing was sent."
    return see_other(request, watch_path(name), text, "bad" if problems else "good")


@router.post("/watches/{name}/remove")
def remove_watch(name: str, context: WithContext, request: Request) -> Response:
    dropped = actions.remove_watch(context, name)
    unsent = f" Dropped {counted(dropped, 'match', 'matches')} that it had not sent." * bool(dropped)
    return see_other(request, "/watches", f"Removed the watch {name}.{unsent}")


def with_sentences(articles: Iterable[Article], query: str) -> list[tuple[Article, Marked, Marked]]:
    """Each with its title and the sentence that matched."""
    both = ((each, Excerpts(each, query)) for each in articles)
    return [(each, excerpts.marked(headline(each), "title"), excerpts.sentence()) for each, excerpts in both]


def local_zone(context: Context) -> str:
    offset = f"{context.clock.now().astimezone():%z}"
    return "UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}"


def _matches(watch: Watch, at: str, context: Context) -> dict[str, Any]:
    query, filters, now = watch.query.text, filters_of(context, watch.filters), context.clock.now()
    notes = notes_on_days(watch.filters, filters, now)
    try:
        with context.store() as store:
            searcher = Searcher(store)
            page = searcher.numbered_page(query, filters, newest=True, limit=USUAL_LIMIT, at=at or None, collapse=False)
            frequency = frequency_of(searcher, query, filters, now.date())
    except (UsageError, IndexNotReadyError) as error:  # its state and its buttons are of use all the same
        return {"page": None, "problem": str(error), "notes": notes}
    found = with_sentences(page.articles, query)
    return {"page": page, "problem": None, "notes": notes, "found": found, "frequency": frequency}


def _told(trials: Sequence[Trial]) -> tuple[str, str]:
    lines = (
        f"{label(channel_names(each.label))} " + (f"failed: {each.error}" if each.error else "took the test message.")
        for each in trials
    )
    return "\n".join(lines), "bad" if any(each.error for each in trials) else "good"
