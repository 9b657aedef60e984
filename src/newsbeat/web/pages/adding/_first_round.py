"""The page on which the first round of new sites arrives."""

from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from fastapi import APIRouter, Request, Response

from newsbeat.records import Article
from newsbeat.store import RoundSummary, Store
from newsbeat.urls.redaction import masked, redacted
from newsbeat.web._context import Context
from newsbeat.web._requests import WithContext
from newsbeat.web.access._signing_in import OWNER_ONLY
from newsbeat.web.actions._adding import Addition
from newsbeat.web.actions._site_lists import NewSite
from newsbeat.web.pages._notices import see_other
from newsbeat.web.pages._paging import Paging
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages.adding._drafts import Draft, drafts_of

if TYPE_CHECKING:
    from newsbeat.service.control import RoundProgress

_HEADLINES, _HEADLINES_OF_ONE = 3, 10
_MOST_LOOKS = 200  # at the sites of other pages, in one request
_MOST_NAMED = 20  # sites in a link to a search

router = APIRouter()


@dataclass(frozen=True, slots=True, kw_only=True)
class FirstRound:
    name: str
    address: str
    is_active: bool  # it has not been paused, renamed or removed since
    summary: RoundSummary | None  # once it has ended
    progress: "RoundProgress | None"  # while it is queued or under way
    latest: list[Article]
    error: str | None
    notes: list[str]


@router.get("/add/{draft_id}/round", dependencies=OWNER_ONLY)
def first_round(context: WithContext, request: Request, draft_id: str, page: int = 1) -> Response:
    if (addition := (draft := drafts_of(request).get(draft_id)).addition) is None:
        return see_other(request, draft.path)
    added, sites = addition.added, context.roster.sites
    paging = Paging.of(len(added), page)
    shown = added[paging.start : paging.stop]
    active = {each.name for each in added if each.name in sites and not sites[each.name].paused}
    with context.store() as store, draft.lock:
        # Rounds begin in the order of the sites' names, so the first that are left are those that may have ended.
        looked_at = {*(each.name for each in shown), *sorted(active - draft.first_rounds.keys())[:_MOST_LOOKS]}
        _note_ended(draft.first_rounds, looked_at, addition, store)
        most = _HEADLINES if added[1:] else _HEADLINES_OF_ONE
        rounds = [_first_round(context, store, each, draft, each.name in active, most) for each in shown]
        ended = dict(draft.first_rounds)
        # Counted in the store, since a worker tells nothing of a round until it has ended.
        arrived = store.articles.count(
            [name for name in looked_at - ended.keys() if name not in addition.earlier_rounds]
        )
    return render(
        request,
        "adding/round",
        path=f"{draft.path}/round",
        addition=addition,
        rounds=rounds,
        ended=len(ended),
        failed=sum(bool(each.error) for each in ended.values()),
        stories=sum(each.stored for each in ended.values()) + sum(arrived.values()),
        collecting=context.collector is not None,
        is_live=context.collector is not None and bool(active - ended.keys()),
        searched=[each.name for each in added if each.name in sites] if len(added) <= _MOST_NAMED else [],
        paging=paging,
    )


def _note_ended(ended: dict[str, RoundSummary], names: set[str], addition: Addition, store: Store) -> None:
    for name in store.sites.reading_ahead(names - ended.keys()):
        if (last := store.sites.get(name).last_round) and last.ended != addition.earlier_rounds.get(name):
            ended[name] = last


def _first_round(context: Context, store: Store, new: NewSite, draft: Draft, is_active: bool, most: int) -> FirstRound:
    summary, site = draft.first_rounds.get(new.name), context.roster.sites.get(new.name)

    def shown(text: str) -> str:
        return redacted(masked(text, site.keys if site else ()))

    return FirstRound(
        name=new.name,
        address=new.address,
        is_active=is_active,
        summary=summary,
        progress=context.collector.progress_of(new.name) if context.collector else None,
        latest=list(islice(store.articles.latest(new.name), most)),
        error=shown(summary.error.removeprefix(f"{new.start.url}: ")) if summary and summary.error else None,
        notes=[*map(shown, summary.notes)] if summary else [],
    )
