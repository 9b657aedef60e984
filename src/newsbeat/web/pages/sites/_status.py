"""The page of one site."""

from datetime import datetime
from itertools import islice

from fastapi import APIRouter, HTTPException, Request, Response

from newsbeat.extraction import RULE_FIELDS
from newsbeat.health import (
    incomplete_stories,
    site_report,
)
from newsbeat.records import Article
from newsbeat.search.engine import Searcher
from newsbeat.search.filters import Filters
from newsbeat.sites import removed_sites, unknown_site
from newsbeat.store import Store, logged_rounds, with_round
from newsbeat.web._requests import WithContext
from newsbeat.web.actions.rules._site_rules import site_rules
from newsbeat.web.pages._advice import stored_samples
from newsbeat.web.pages._charts import days_up_to, fill_rates
from newsbeat.web.pages._rendering import render
from newsbeat.web.pages._rule_in_hand import rule_in_hand
from newsbeat.web.pages.sites._activity import activity_of
from newsbeat.web.pages.sites._site_status import site_status

_STORIES, _MESSAGES, _INCOMPLETE = 6, 10, 10  # on a site's page

router = APIRouter()


@router.get("/sites/{name}")
def site_page(context: WithContext, request: Request, name: str, asked: float | None = None) -> Response:
    """`asked` is when the round was asked for that the visitor follows."""
    # Before the record is read, or a round that ends in between would be shown neither as under way nor as ended.
    progress = context.collector.progress_of(name) if context.collector else None
    roster, faults, now = context.roster, context.faults, context.clock.now()
    days = days_up_to(now)
    with context.store() as store:
        articles = store.articles.count([name]).get(name, 0)
        if name not in roster.names and not articles and name not in removed_sites(context.home):
            raise HTTPException(404, str(unknown_site(name, roster.names)))
        record, report = store.sites.get(name), site_report(name, roster, faults, store, articles)
        figures, messages = store.figures.days(days[0], name), store.messages.recent(name, _MESSAGES)
        latest, incomplete = _latest_stories(name, store), incomplete_stories(name, roster, store, now, _INCOMPLETE + 1)
        rules = site_rules(name, context, store)
        activity = activity_of(context, record, store, progress, asked)
        stored = stored_samples(messages, store)
    stories, last = {each.day: each.stories for each in figures}, record.last_round
    return render(
        request,
        "sites/site",
        site=site_status(record, roster, faults, articles, imported=report["only_imported"]),
        report=report,
        activity=activity,
        broken_fields=[field for field in RULE_FIELDS if any(each.field == field for each in record.health.troubles)],
        accepted=[(datetime.fromisoformat(each["at"]), each["text"]) for each in report["accepted"]],
        days=days,
        stories=[stories.get(day, 0) for day in days],
        rates=fill_rates(days, figures),
        latest=latest,
        incomplete=incomplete[:_INCOMPLETE],
        more_incomplete=len(incomplete) > _INCOMPLETE,
        messages=messages,
        rules=rules,
        in_hand=rule_in_hand(request),
        stored=stored,
        rounds=logged_rounds(record.rounds or (with_round("", last) if last else "")),
        skipped={
            "In the last round": last.counts if last else {},
            "To be tried again": report["retrying"],
            "Fetched, and dropped for good": report["dropped"],
        },
        now=now,
    )


def _latest_stories(site: str, store: Store) -> list[Article]:
    """A round fetches the newest first, so the order of arrival serves only while the index is far behind."""
    if Searcher(store).is_slow_to_catch_up():
        return list(islice(store.articles.latest(site, with_imported=True), _STORIES))
    return Searcher(store).find(filters=Filters(sites=(site,)), newest=True, limit=_STORIES).articles
